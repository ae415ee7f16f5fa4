// Quantizes one frame of a skeletal clip: within the tolerance, and in few bits.
#ifndef LOPE_PACK_FIT_SOLVER_H
#define LOPE_PACK_FIT_SOLVER_H

#include "pack/fit/linear_model.h"
#include "pack/fit/point_blocks.h"

// A clip's channels before quantization.
typedef struct ExactChannels {
    float *channels; // frames x the track's channels
    bool *still;     // frames x joints: it and its ancestors have not moved since the frame before
} ExactChannels;

typedef struct FrameSolver {
    LinearModel model;
    PointBlocks *blocks;
    Track *track;
    ExactChannels exact;
    uint64_t random;
    int frame;
    bool *at_fault;  // per joint: it moves a point that made some frame fail
    int fault_count; // of such joints

    ValueCost *costs; // per unknown, like the moves, which are in whole steps
    float *moves, *best_moves;
    float *weights; // per marker, like the errors
    vec3s *errors;
    bool *strained;       // per link, in a repair: some marker below it is in excess
    int *strained_levers; // of the link that is being repaired
} FrameSolver;

// For the track's present modes.
FrameSolver solver_new(Arena *arena, PointBlocks *blocks, Track *track, ExactChannels exact,
                       float tolerance);

// Finds values for a frame that keep every point within the tolerance. A still joint keeps those of
// the frame before. A failure adds to `at_fault`.
bool solve_frame(FrameSolver *solver, int frame);

// Looks for values that take fewer bits for a solved frame, given the frames around it. The
// channels' predictors must be fitted.
void improve_frame(FrameSolver *solver, int frame);

#endif
