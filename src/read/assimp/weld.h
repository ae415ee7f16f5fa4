// Joins the vertices of a mesh that are the same in every way.
#ifndef LOPE_READ_ASSIMP_WELD_H
#define LOPE_READ_ASSIMP_WELD_H

#include "read/import/import.h"

// What else tells a vertex from another at its place.
typedef struct VertexLook {
    float uv[2], colour[4];
} VertexLook;

// Keeps the first of each set of vertices with one position, look and list of weights, in order,
// and renumbers the faces, lines and weights. The mesh must have no morphs.
void weld_vertices(ImportMesh *mesh, const VertexLook *looks);

#endif
