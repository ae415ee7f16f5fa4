// Writes a character's mesh and skin as glTF.
#ifndef LOPE_WRITE_GLB_FIGURE_H
#define LOPE_WRITE_GLB_FIGURE_H

#include "scene/scene.h"
#include "write/glb/document.h"

// Adds "materials", "meshes" and "skins", as far as the scene has them.
void glb_add_figure(Context *ctx, GlbDocument *document, const Scene *scene);

#endif
