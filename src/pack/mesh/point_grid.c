// A hashed grid whose cells are much wider than the reach, so that most searches look in one.
#include "pack/mesh/point_grid.h"

#include "pack/quantized_rig.h"

enum { CELL_REACHES = 12, MAX_BUCKET_SEARCH = 64 };

static int32_t cell_at(const PointGrid *grid, float coordinate) {
    return round_steps(coordinate / (CELL_REACHES * grid->reach));
}

static uint32_t bucket_of(const PointGrid *grid, int32_t x, int32_t y, int32_t z) {
    uint32_t hash = ((uint32_t)x * 0x9E3779B1u + (uint32_t)y) * 0x85EBCA6Bu + (uint32_t)z;
    return (hash * 0xC2B2AE35u >> 4) % grid->bucket_count;
}

PointGrid point_grid_new(Arena *arena, const WeldedMesh *welded, float reach) {
    PointGrid grid = {welded, reach, .bucket_count = 2 * (uint32_t)welded->point_count + 1};
    grid.latest = NEW(arena, int, grid.bucket_count);
    grid.earlier = NEW(arena, int, welded->point_count);
    for (int p = 0; p < welded->point_count; p++) {
        vec3s at = point_position(welded, p);
        int *latest = &grid.latest[bucket_of(&grid, cell_at(&grid, at.x), cell_at(&grid, at.y),
                                             cell_at(&grid, at.z))];
        grid.earlier[p] = *latest;
        *latest = p + 1;
    }
    return grid;
}

int point_grid_find(const PointGrid *grid, vec3s place, const int *ranks, int last_rank) {
    int32_t low[3], high[3];
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = cell_at(grid, place.raw[axis] - grid->reach);
        high[axis] = cell_at(grid, place.raw[axis] + grid->reach);
    }
    int nearest = -1;
    float least = grid->reach * grid->reach;
    for (int corner = 0; corner < 8; corner++) {
        int32_t x = low[0] + (corner & 1), y = low[1] + (corner >> 1 & 1),
                z = low[2] + (corner >> 2);
        if (x > high[0] || y > high[1] || z > high[2])
            continue;
        int p = grid->latest[bucket_of(grid, x, y, z)] - 1;
        for (int i = 0; p >= 0 && i < MAX_BUCKET_SEARCH; i++, p = grid->earlier[p] - 1) {
            float squared = glms_vec3_distance2(point_position(grid->welded, p), place);
            if (squared <= least && ranks[p] <= last_rank) {
                least = squared;
                nearest = p;
            }
        }
    }
    return nearest;
}
