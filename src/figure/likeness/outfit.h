// Dresses a mesh that has no colours of its own.
#ifndef LOPE_FIGURE_LIKENESS_OUTFIT_H
#define LOPE_FIGURE_LIKENESS_OUTFIT_H

#include "scene/scene.h"

// If every triangle is blank, gives the scene new ones in the mannequin's colours, and says so.
bool dress_if_blank(Arena *arena, Scene *scene);

#endif
