// How the probes move, near one pose, for a step of each moving channel; and the whole numbers of
// steps that bring them nearest their targets.
//
// A channel moves only what lies below its joint, so the normal equations have the shape of the
// skeleton: each channel meets only those on its path from the root. They are eliminated from the
// leaves without filling in, and then rounded from the root, each channel making up for the
// rounding of those above it.
#ifndef LOPE_PACK_FIT_MODEL_H
#define LOPE_PACK_FIT_MODEL_H

#include "pack/fit/points.h"
#include "pack/track.h"

// A moving channel.
typedef struct Unknown {
    int channel, joint;
    int above;  // the unknown before it on its path, or -1
    int depth;  // how many there are before it
    int *path;  // those, from the root, and then itself
    float *row; // its normal equation: a coefficient for each of `path`
    float pull; // and that equation's right side
    vec3s axis; // in model space: of a step's shift, turn or stretch
    int first_effect, effect_count;

    // What it would be if the probes did not matter, in steps from the pose, and how much it cares.
    float wish, will;
    bool pinned; // it must stay as it is
} Unknown;

// How far a step of some unknown moves a probe, in allowed errors.
typedef struct Effect {
    int probe;
    vec3s shift;
} Effect;

// The effects on one probe of all the unknowns along one path. A probe has a branch for each of its
// joints that is not above another.
typedef struct Branch {
    int probe, leaf; // `leaf` is the path's last unknown
    int shared;      // unknowns that an earlier branch of the probe has too
    float share;     // of the probe's weight
    int first;       // in `slopes`: all the x, then the y, then the z
} Branch;

typedef struct Model {
    Arena *arena;
    Points *points;
    const Track *track;
    float error; // metres

    int count;
    Unknown *unknowns;
    int *last_unknown; // a joint each: the last on its path, or -1
    float *rows;
    size_t row_floats;

    float *channels; // the pose
    mat4s *world;
    vec3s *targets; // a probe each
    vec3s *misses;  // likewise: from its target, in allowed errors
    LIST(Branch) branches;
    LIST(float) slopes;
    LIST(Effect) effects;
} Model;

// For the channels that move now. The track's steps may change later, but not its modes.
Model model_new(Arena *arena, Points *points, const Track *track, float error);
// Whether an unknown is `leaf`, which may be -1, or above it.
bool model_is_on_path(const Model *model, int unknown, int leaf);
// Poses `channels`, writes each probe's miss, and gives the square of the largest.
float model_misses(Model *model, vec3s *misses);
// Takes `channels` as the pose to start from, with the source where points_seek left it.
void model_linearise(Model *model);
// Sets up and eliminates the equations that weigh each probe's squared miss against the wishes.
void model_eliminate(Model *model, const float *weights);
// An unknown's best move, given the moves of those above it.
float model_best_move(const Model *model, int index, const float *moves);
// Adds what moving an unknown does to the misses.
void model_move(const Model *model, int index, float steps, vec3s *misses);

#endif
