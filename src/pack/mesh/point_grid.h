// Finds the point of a welded mesh that lies at a place, by spatial hashing.
#ifndef LOPE_PACK_MESH_POINT_GRID_H
#define LOPE_PACK_MESH_POINT_GRID_H

#include "pack/mesh/welded.h"

typedef struct PointGrid {
    const WeldedMesh *welded;
    float reach; // metres: how far from a place a point may be
    uint32_t bucket_count;
    int *latest, *earlier; // each bucket's last point, and each point's predecessor; both plus 1
} PointGrid;

PointGrid point_grid_new(Arena *arena, const WeldedMesh *welded, float reach);
// The nearest within reach whose `ranks` entry is at most `last_rank`, or -1.
int point_grid_find(const PointGrid *grid, vec3s place, const int *ranks, int last_rank);

#endif
