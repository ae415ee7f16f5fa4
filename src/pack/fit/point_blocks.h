// Checks every point against the tolerance. A dense mesh makes this the fit's hottest loop, so
// neighbours on the same joints are skinned together, laid out for a compiler to vectorise.
#ifndef LOPE_PACK_FIT_POINT_BLOCKS_H
#define LOPE_PACK_FIT_POINT_BLOCKS_H

#include "pack/fit/block_bound.h"

typedef struct PointBlocks {
    ErrorPoints *points;
    int count;
    struct PointBlock *blocks;
    BlockBound *bounds; // per block
    JointGap *gaps;     // working space, per joint
    float *worst_squares;
    int *worst_points;
} PointBlocks;

PointBlocks point_blocks_new(Arena *arena, ErrorPoints *points);
// Whether every point is within `tolerance` in the poses of points_seek and points_pose. If not,
// the worst on each joint becomes a marker.
bool point_blocks_within(PointBlocks *blocks, float tolerance);

#endif
