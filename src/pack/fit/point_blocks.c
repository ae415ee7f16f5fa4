// Sorts the points into blocks, and skins those that their bounds do not clear.
#include "pack/fit/point_blocks.h"

#include <stdlib.h>
#include <string.h>

enum { LANES = 32, CELLS_PER_HEIGHT = 512, CELL_BITS = 14 };

// A joint's weight on each point of a block.
typedef struct BlockInfluence {
    int joint;
    float weights[LANES];
} BlockInfluence;

typedef struct BlockSkin {
    float positions[3][LANES];
    LIST(BlockInfluence) influences;
} BlockSkin;

typedef struct PointBlock {
    int points[LANES]; // the last block repeats its last
    BlockSkin source, quantized;
} PointBlock;

typedef struct SortedPoint {
    uint64_t key; // its main joint, and then its place along a Z-order curve
    int point;
} SortedPoint;

static int compare_points(const void *first, const void *second) {
    const SortedPoint *a = first, *b = second;
    return a->key != b->key ? (a->key > b->key ? 1 : -1) : a->point - b->point;
}

static uint64_t sort_key(const ErrorPoints *points, int point) {
    uint64_t key = (uint64_t)point_joint(points, point);
    uint32_t cell[3];
    for (int axis = 0; axis < 3; axis++)
        cell[axis] = (uint32_t)round_steps((double)points->source.positions[point].raw[axis] /
                                           points->rig->source->height * CELLS_PER_HEIGHT);
    for (int bit = CELL_BITS - 1; bit >= 0; bit--)
        for (int axis = 0; axis < 3; axis++)
            key = key << 1 | (cell[axis] >> bit & 1);
    return key;
}

// Leaves out the points that no joint moves, which no channel can help.
static SortedPoint *sort_points(Arena *arena, const ErrorPoints *points, int *count) {
    SortedPoint *sorted = NEW(arena, SortedPoint, points->count);
    *count = 0;
    for (int p = 0; p < points->count; p++)
        if (point_joint(points, p) != NO_JOINT)
            sorted[(*count)++] = (SortedPoint){.key = sort_key(points, p), .point = p};
    qsort(sorted, (size_t)*count, sizeof *sorted, compare_points);
    return sorted;
}

static void fill_lane(Arena *arena, BlockSkin *block, int lane, const PointSkin *skin, int point) {
    for (int axis = 0; axis < 3; axis++)
        block->positions[axis][lane] = skin->positions[point].raw[axis];
    for (int i = skin->first_influence[point]; i < skin->first_influence[point + 1]; i++) {
        int at = 0, joint = skin->influences[i].joint;
        while (at < block->influences.count && block->influences.items[at].joint != joint)
            at++;
        if (at == block->influences.count)
            LIST_ADD(arena, block->influences, (BlockInfluence){.joint = joint});
        block->influences.items[at].weights[lane] += skin->influences[i].weight;
    }
}

PointBlocks point_blocks_new(Arena *arena, ErrorPoints *points) {
    int count, joints = points->rig->quantized.joint_count;
    const SortedPoint *sorted = sort_points(arena, points, &count);
    PointBlocks blocks = {
        .points = points,
        .count = (count + LANES - 1) / LANES,
        .gaps = NEW(arena, JointGap, joints),
        .worst_squares = NEW(arena, float, joints),
        .worst_points = NEW(arena, int, joints),
    };
    blocks.blocks = NEW(arena, PointBlock, blocks.count);
    for (int i = 0; i < blocks.count * LANES; i++) {
        PointBlock *block = &blocks.blocks[i / LANES];
        int point = block->points[i % LANES] = sorted[min_int(i, count - 1)].point;
        fill_lane(arena, &block->source, i % LANES, &points->source, point);
        fill_lane(arena, &block->quantized, i % LANES, &points->quantized, point);
    }
    blocks.bounds = NEW(arena, BlockBound, blocks.count);
    for (int i = 0; i < blocks.count; i++)
        blocks.bounds[i] = block_bound_new(arena, points, blocks.blocks[i].points, LANES);
    return blocks;
}

// skin_point, for each lane.
static void skin_block(const BlockSkin *restrict block, const mat4s *restrict matrices,
                       float skinned[restrict 3][LANES]) {
    const float *x = block->positions[0], *y = block->positions[1], *z = block->positions[2];
    for (int i = 0; i < block->influences.count; i++) {
        const float *restrict weights = block->influences.items[i].weights;
        mat4s m = matrices[block->influences.items[i].joint];
        for (int lane = 0; lane < LANES; lane++)
            for (int k = 0; k < 3; k++)
                skinned[k][lane] += weights[lane] * (m.raw[0][k] * x[lane] + m.raw[1][k] * y[lane] +
                                                     m.raw[2][k] * z[lane] + m.raw[3][k]);
    }
}

static void check_block(PointBlocks *blocks, const PointBlock *block, float limit) {
    float source[3][LANES] = {{0}}, quantized[3][LANES] = {{0}}, squares[LANES];
    skin_block(&block->source, blocks->points->source.matrices, source);
    skin_block(&block->quantized, blocks->points->quantized.matrices, quantized);
    int outside = 0;
    for (int lane = 0; lane < LANES; lane++) {
        float x = source[0][lane] - quantized[0][lane], y = source[1][lane] - quantized[1][lane],
              z = source[2][lane] - quantized[2][lane];
        squares[lane] = x * x + y * y + z * z;
        outside += squares[lane] > limit;
    }
    for (int lane = 0; outside && lane < LANES; lane++) {
        int joint = point_joint(blocks->points, block->points[lane]);
        if (squares[lane] > limit && squares[lane] > blocks->worst_squares[joint]) {
            blocks->worst_squares[joint] = squares[lane];
            blocks->worst_points[joint] = block->points[lane];
        }
    }
}

bool point_blocks_within(PointBlocks *blocks, float tolerance) {
    int joints = blocks->points->rig->quantized.joint_count;
    memset(blocks->worst_squares, 0, (size_t)joints * sizeof(float));
    measure_joint_gaps(blocks->points, blocks->gaps);
    for (int i = 0; i < blocks->count; i++)
        if (!block_bound_within(&blocks->bounds[i], blocks->gaps, tolerance))
            check_block(blocks, &blocks->blocks[i], tolerance * tolerance);
    bool holds = true;
    for (int j = 0; j < joints; j++)
        if (blocks->worst_squares[j] > 0) {
            points_add_marker(blocks->points, blocks->worst_points[j]);
            holds = false;
        }
    return holds;
}
