// How tall a character is, and making it another height.
#ifndef LOPE_SCENE_SIZE_H
#define LOPE_SCENE_SIZE_H

#include "scene/scene.h"

// The Y extent of the bind pose: of the mesh, or else of the joints. Without a standing bind pose,
// that of the tallest frame. A scene that is completely flat gives its width, and a single point 1.
float scene_height(const Scene *scene);

// Scales everything about the origin, in place. The scene has no gait yet.
void scene_scale(Arena *arena, Scene *scene, float factor);

#endif
