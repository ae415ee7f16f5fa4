// A scene's gait: an idle pose and a few key poses of each cycle, which the runtime's walker plays.
#ifndef LOPE_SCENE_GAIT_H
#define LOPE_SCENE_GAIT_H

#include "scene/gait_moves.h"

typedef struct Gait {
    // Cycles (name, speed, stride), stances and legs, just as the runtime holds them. Its `keys`,
    // `moves` and derived fields are not used here.
    lopei_gait plan;
    // The key poses, as the frames of a clip: the idle, then each cycle's `plan.key_count` in turn.
    // They are in place, on y = 0 and facing +Z.
    Clip keys;
    const GaitMoves *moves; // NULL without any
} Gait;

// The frame of `keys` that holds a key of a cycle.
static inline int gait_frame(const Gait *gait, int cycle, int key) {
    return 1 + cycle * gait->plan.key_count + key;
}

// What to call a frame of `keys`: "idle", "walk: left pass", "run: right reach", or "walk: key 3"
// where a cycle does not have four.
const char *gait_label(Arena *arena, const Gait *gait, int frame);

// Negates the rotations of `count` poses that are in the other hemisphere from the idle's.
void gait_align(Transform *poses, int count, const Transform *idle, int joint_count);
// The weighted sum of `count` aligned transforms, `step` apart in their array. Its rotation is not
// normalised.
Transform gait_sum(const Transform *keys, int step, const float *weights, int count);

// Blends the keys into one local transform per joint, as the runtime does before it leans the body
// and locks the feet.
void gait_pose(const Scene *scene, float speed, float phase, Transform *local);

// The gait with only those of its moves that a string holds and Scratch plays: the poses of a jump.
const Gait *gait_with_only_jumps(Arena *arena, const Gait *gait, int joint_count);

// Sets `needed[joint]` for each joint that the walker must find in a packed skeleton.
void gait_mark_joints(const Gait *gait, bool *needed);
// A copy of the plan for a skeleton in which each joint has become `new_joint[joint]`.
lopei_gait gait_renumbered(const Gait *gait, const int *new_joint);

#endif
