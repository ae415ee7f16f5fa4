// Picking faces by the name of their mesh or material, and cutting a mesh down to some of its
// faces.
#ifndef LOPE_FIGURE_SELECT_H
#define LOPE_FIGURE_SELECT_H

#include "scene/scene.h"

// Sets picked[t] for each triangle that a pattern picks. `option` is named in errors.
bool pick_triangles(Context *ctx, const Mesh *mesh, const char *option, const char *const *patterns,
                    int pattern_count, bool *picked);

// Leaves out the triangles for which `kept` is false.
void keep_triangles(Arena *arena, Mesh *mesh, const bool *kept);

// Leaves out the vertices that nothing drawn uses, from the mesh, its morphs and its vertex clips.
// The rest keep their order.
void drop_unused_vertices(Arena *arena, Scene *scene);
// Makes vertex v a copy of the old `sources[v]`, with its weights, morphs and motion. The caller
// renumbers the faces.
void gather_vertices(Arena *arena, Scene *scene, const int *sources, int count);

#endif
