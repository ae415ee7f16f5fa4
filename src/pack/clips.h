// The sections of clips and of a gait.
#ifndef LOPE_PACK_CLIPS_H
#define LOPE_PACK_CLIPS_H

#include "pack/fit/fit.h"

// What a look at a clip found, whatever the error. All are metres.
typedef struct ClipFacts {
    float extent;   // the furthest that it goes from the origin
    float morphing; // the furthest that its morphs move a vertex
    float gap;      // from its last frame to its first, a lap on; infinite if it is no closed loop
} ClipFacts;

ClipFacts clip_facts(const Scene *scene, const Clip *clip);

// How a clip is stored, at some error.
typedef struct ClipPlan {
    bool has_poses, has_positions;
    bool exact_loop; // its last frame is left out, and played as its first
    float neglected; // metres of error that these choices cause
} ClipPlan;

ClipPlan clip_plan(const Scene *scene, const Clip *clip, ClipFacts facts, double error, bool text);

// `fit` has its rig, error, sweeps and progress. False means that the error was out of reach.
bool write_clip(Writer *writer, Fit fit, const Clip *clip, ClipPlan plan);
bool write_gait_section(Writer *writer, Fit fit);

#endif
