// A mesh's hard edges, as its normals show them, and normals from hard edges.
#ifndef LOPE_SCENE_NORMALS_H
#define LOPE_SCENE_NORMALS_H

#include "scene/scene.h"

// For each corner of each triangle, the first corner that is shaded smoothly with it: one in the
// same place with the same normal, though a seam may give it another vertex. An edge is hard where
// its two sides differ in this. In a mesh without normals, the corners of each vertex are a group.
int *mesh_smoothing_groups(Arena *arena, const Mesh *mesh);

// A normal for each corner: the mean, by area, of the faces that have a corner in its group.
// Groups are any numbers below the count of corners.
vec3s *mesh_group_normals(Arena *arena, const Mesh *mesh, const int *groups);

// A direction of any length at unit length, or `otherwise` if it is zero or not finite.
vec3s unit_normal(vec3s direction, vec3s otherwise);

#endif
