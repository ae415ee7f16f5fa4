// Writes the sections of clips and of a gait.
#ifndef LOPE_PACK_CLIPS_H
#define LOPE_PACK_CLIPS_H

#include "pack/fit/fit.h"

// What is measured of a clip once, whatever error is allowed. All are metres.
typedef struct ClipMeasures {
    float extent;         // the furthest that it goes from the origin
    float morph_distance; // the furthest that its morphs move a vertex
    float loop_gap; // from its last frame to its first plus the root motion; infinite unless closed
} ClipMeasures;

ClipMeasures measure_clip(const Scene *scene, const Clip *clip);

// How a clip is stored, at some error.
typedef struct ClipPlan {
    bool has_poses, has_positions;
    bool exact_loop;   // its last frame is left out, and played as its first
    float spent_error; // metres of error that these choices cause
} ClipPlan;

ClipPlan clip_plan(const Scene *scene, const Clip *clip, ClipMeasures measures, double error,
                   bool text);

// `fit` comes with its rig, tolerance, sweeps and progress. False means that the tolerance cannot
// be met.
bool write_clip(Writer *writer, ClipFit fit, const Clip *clip, ClipPlan plan);
// A string, being for Scratch, leaves out the gait's moves.
bool write_gait_sections(Writer *writer, ClipFit fit);

#endif
