// The one way to drop, copy, weld or reorder a mesh's vertices and triangles, so that all that
// belongs to them follows: weights, morphs, vertex clips, UVs, normals, colours and parts.
#ifndef LOPE_SCENE_REMAP_H
#define LOPE_SCENE_REMAP_H

#include "scene/scene.h"

// Where the new mesh's vertices and triangles come from. What is left NULL stays as it was.
typedef struct MeshRemap {
    int vertex_count;
    const int *vertex_sources; // for each new vertex, the old one that it copies
    // For each old vertex, the new one that lines and faces use in its place, which welds. By
    // default that is its first copy.
    const int *vertex_numbers;

    int triangle_count;
    // Three for each new triangle: the old corners that it copies. The first's triangle gives the
    // colour and the part. One triangle's corners in reverse are its back, with opposite normals.
    const int *corner_sources;
    // Three for each new triangle: its new vertices, where they are not those corners' own.
    const uint32_t *corner_vertices;
} MeshRemap;

// Arrays are replaced, never changed, so an earlier copy of the Scene stays as it was.
void mesh_remap(Arena *arena, Scene *scene, const MeshRemap *remap);

// Leaves out the vertices that nothing drawn uses. The rest keep their order.
void drop_unused_vertices(Arena *arena, Scene *scene);
// Leaves out the triangles for which `kept` is false, and then the unused vertices.
void keep_triangles(Arena *arena, Scene *scene, const bool *kept);

#endif
