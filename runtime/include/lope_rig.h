/* lope_rig.h: finds a body's joints, and bends any pose by inverse kinematics. Part of lope.h.
 *
 *     lope_body body = lope_find_body(hero);                     once
 *
 *     lope_sample(pose, idle, seconds, LOPE_LOOP);
 *     lope_aim(pose, body.head, bird, 1, NULL);
 *     lope_reach(pose, body.arms[LOPE_RIGHT], handle, 1, NULL);
 *
 * Targets are in the space that the pose's matrices come out in: model space, or the world after
 * lope_walker_to_world. Options may be NULL, and their zeros are the defaults. A call changes
 * nothing if a joint is invalid, or a target is not finite. */
#ifndef LOPE_RIG_H
#define LOPE_RIG_H

#include "lope_core.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Joints by their role ------------------------------------------------------------------- */

enum { LOPE_LEFT, LOPE_RIGHT }; /* the character's own */

/* Shoulder, elbow and wrist; or hip, knee and ankle. Each descends from the one before. */
typedef struct lope_limb {
    int upper, lower, end;
} lope_limb;

/* Each is a joint, or LOPE_NONE if the character has none for that role. */
typedef struct lope_body {
    int hips;
    int spine; /* the first joint above the hips: the branch for an upper-body clip */
    int chest; /* where the arms part; it may be `spine` */
    int neck, head;
    lope_limb arms[2], legs[2]; /* LOPE_LEFT, LOPE_RIGHT. On four legs the arms are the forelegs */
} lope_body;

/* The legs are the gait's, or else found by the feet's names. The rest is found by name and by
 * shape. This searches the skeleton, so keep the answer. */
lope_body lope_find_body(const lope_character *character);

/* ---- Inverse kinematics --------------------------------------------------------------------- */

typedef struct lope_reach_options {
    lope_vec3 bend;            /* the way to point the elbow or knee; zero for as the pose has it */
    const lope_quat *rotation; /* for the hand or foot; NULL lets it turn with the limb */
} lope_reach_options;

/* Two-bone IK. Moves a limb's end by `weight` (0 to 1) toward a target, or as near as it can get.
 * Only rotations change. */
void lope_reach(lope_pose *pose, lope_limb limb, lope_vec3 target, float weight,
                const lope_reach_options *options);

typedef struct lope_aim_options {
    lope_vec3 axis;  /* what to point, in the joint's space; zero for what is +Z in the bind pose */
    int ancestors;   /* how many joints above it share the turn equally, as a spine does */
    float max_angle; /* radians that it may turn in all; 0 for any */
} lope_aim_options;

/* Turns a joint by `weight` (0 to 1) to point at a target, by the shortest arc. */
void lope_aim(lope_pose *pose, int joint, lope_vec3 target, float weight,
              const lope_aim_options *options);

#ifdef __cplusplus
}
#endif

#endif
