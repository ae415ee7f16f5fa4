// One Gauss-Newton step for a pose: the Jacobian of the markers with respect to each moving
// channel, and the least-squares moves that bring them nearest their targets.
//
// A channel moves only what lies below its joint, so the normal equations have the sparsity of the
// hierarchy: each channel meets only those on its path from the root. Gaussian elimination from the
// leaves causes no fill-in. Back substitution from the root can then round as it goes, each channel
// compensating for the rounding of those above it (Babai's nearest-plane method).
#ifndef LOPE_PACK_FIT_LINEAR_MODEL_H
#define LOPE_PACK_FIT_LINEAR_MODEL_H

#include "pack/fit/points.h"
#include "pack/track.h"

// A moving channel.
typedef struct Unknown {
    int channel, joint;
    int above;  // the unknown before it on its path, or -1
    int depth;  // how many there are before it
    int *path;  // those, from the root, and then itself
    float *row; // its normal equation: a coefficient for each of `path`
    float rhs;  // and that equation's right-hand side
    vec3s axis; // in model space: of one step's translation, rotation or scaling
    int first_entry, entry_count;

    // Regularisation: the move that it would make if the markers did not matter, in steps from the
    // pose, and the weight of that.
    float prior, prior_weight;
    bool locked; // it must stay as it is
} Unknown;

// How far one step of an unknown moves a marker, in tolerances.
typedef struct JacobianEntry {
    int marker;
    vec3s displacement;
} JacobianEntry;

// The derivatives of one marker with respect to all the unknowns along one path. A marker has a
// chain for each of its joints that is not an ancestor of another.
typedef struct JacobianChain {
    int marker, leaf; // `leaf` is the path's last unknown
    int shared;       // unknowns that an earlier chain of the marker has too
    float fraction;   // of the marker's weight
    int first;        // in `jacobian`: all the x, then the y, then the z
} JacobianChain;

typedef struct LinearModel {
    Arena *arena;
    ErrorPoints *points;
    const Track *track;
    float tolerance; // metres

    int count;
    Unknown *unknowns;
    int *last_unknown; // per joint: the last on its path, or -1
    float *rows;
    size_t row_floats;

    float *channels; // the pose
    mat4s *world;
    vec3s *targets; // per marker: where the source has it
    vec3s *errors;  // per marker: from its target, in tolerances
    LIST(JacobianChain) chains;
    LIST(float) jacobian;
    LIST(JacobianEntry) entries;
} LinearModel;

// For the channels that move now. The track's steps may change later, but not its modes.
LinearModel model_new(Arena *arena, ErrorPoints *points, const Track *track, float tolerance);
// Whether an unknown is `leaf`, which may be -1, or above it.
bool model_is_on_path(const LinearModel *model, int unknown, int leaf);
// Poses `channels`, writes each marker's error, and returns the square of the largest.
float model_errors(LinearModel *model, vec3s *errors);
// Takes `channels` as the pose to start from, with the source where points_seek left it.
void model_linearise(LinearModel *model);
// Sets up and eliminates the normal equations, which weigh each marker's squared error against the
// priors.
void model_eliminate(LinearModel *model, const float *weights);
// Back substitution: an unknown's best move in steps, given the moves of those above it.
float model_best_move(const LinearModel *model, int index, const float *moves);
// Adds the linear effect of moving an unknown to `errors`.
void model_move(const LinearModel *model, int index, float steps, vec3s *errors);

#endif
