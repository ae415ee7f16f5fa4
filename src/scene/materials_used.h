// The materials and images that a mesh's triangles show, each once: what an output stores.
#ifndef LOPE_SCENE_MATERIALS_USED_H
#define LOPE_SCENE_MATERIALS_USED_H

#include "scene/scene.h"

// Both lists are in the order of the parts. A mesh without parts has one plain material.
typedef struct MaterialsUsed {
    LIST(Material) materials;
    LIST(const Image *) images;
    int *of_triangle; // each triangle's material
} MaterialsUsed;

// Materials that differ only in their names count as one unless `by_name`.
MaterialsUsed materials_used(Arena *arena, const Mesh *mesh, bool by_name);
// Its place among the images, or -1 for NULL.
int image_number(const MaterialsUsed *used, const Image *image);

#endif
