// The mannequin, and the ways in which real clips and rigs differ from its tidy ones.
#ifndef LOPE_TESTS_GAIT_CAST_H
#define LOPE_TESTS_GAIT_CAST_H

#include "gait/build.h"
#include "read/mannequin/mannequin.h"
#include "support/support.h"

#define ALL_THREE                                                                                  \
    ((GaitClips){                                                                                  \
        .idle = MANNEQUIN_IDLE, .walk = MANNEQUIN_WALK, .runs = {MANNEQUIN_RUN}, .run_count = 1})
#define WALK_ALONE ((GaitClips){.idle = NO_CLIP, .walk = MANNEQUIN_WALK})

// With its body found and its clips analysed, and capacity for more clips.
Scene cast_mannequin(Context *ctx);

// How to make a new clip from one of the mannequin's. All zero copies it.
typedef struct ClipVariant {
    const char *name;
    int start, frames; // the frames to copy, wrapping round; 0 frames is one cycle
    int held;          // how many of them, at each end, are copies of the one next to them
    float heading;     // radians
    float tempo;       // 0 means 1
    vec3s offset;
    bool in_place, backward, t_pose_first;
} ClipVariant;

// Adds the clip to the scene, and returns its number.
int cast_add_variant(Context *ctx, Scene *scene, int source, ClipVariant variant);

// Makes the ankles roots, as on an IK rig. Nothing moves differently.
void cast_loosen_feet(Context *ctx, Scene *scene);

// The same, and each leg then ends in a new joint that moves nothing, which has the ankle's role.
void cast_hide_feet(Context *ctx, Scene *scene);

// Gives it forelegs: a copy of its legs, ahead of them and half a cycle out of step.
void cast_add_forelegs(Context *ctx, Scene *scene);

lope_pose *new_pose(Context *ctx, const lope_character *character);

#endif
