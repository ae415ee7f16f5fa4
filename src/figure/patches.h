// Summarises each triangle of a mesh in its bind pose, for measuring the mesh joint by joint.
#ifndef LOPE_FIGURE_PATCHES_H
#define LOPE_FIGURE_PATCHES_H

#include "scene/scene.h"

typedef struct MeshPatch {
    vec3s centre, normal;
    float area;     // square metres
    float exposure; // the share of it that can be seen from outside, on the side of its normal
    uint32_t colour;
    int joint; // the one that moves it most, or NO_JOINT
} MeshPatch;

// One per triangle. The mesh has skin weights.
MeshPatch *mesh_patches(Arena *arena, const Mesh *mesh);

#endif
