// Cuts a mesh's faces so small that one flat colour and one joint will do for each.
#ifndef LOPE_FIGURE_LIKENESS_TESSELLATION_H
#define LOPE_FIGURE_LIKENESS_TESSELLATION_H

#include "scene/scene.h"

// The faces take their colours from the textures, so eyes and belts that are only painted on become
// faces, and what is cut out is gone. The result has no UVs, normals or morphs.
Mesh tessellate(Arena *arena, const Scene *scene);

#endif
