// Chooses the whole numbers of one frame of a skeletal clip: within the error, and cheap to write.
#ifndef LOPE_PACK_FIT_SOLVER_H
#define LOPE_PACK_FIT_SOLVER_H

#include "pack/fit/model.h"

// A clip's channels before rounding.
typedef struct Exact {
    float *channels; // frames x the track's channels
    bool *held;      // frames x joints: it and all above it are as they were a frame ago
} Exact;

typedef struct Solver {
    Model model;
    Track *track;
    Exact exact;
    uint64_t random;
    int frame;
    int culprit; // after a failure: the point that missed most

    Price *prices; // an unknown each, like the next two
    float *moves, *best_moves;
    float *weights; // a probe each, like the next
    vec3s *misses;
} Solver;

// For the track's present modes.
Solver solver_new(Arena *arena, Points *points, Track *track, Exact exact, float error);

// Finds values for a frame that keep every point within the error. A held joint keeps those of the
// frame before.
bool solve_frame(Solver *solver, int frame);

// Looks for cheaper values for a solved frame, given those around it; the channels are fitted.
void improve_frame(Solver *solver, int frame);

#endif
