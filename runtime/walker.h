/* What the parts of the walker share. Not a public header.
 *
 * walker.c moves the body and walker_feet.c the feet, in steps of time, with no pose at hand. The
 * pose is a pure function of what they leave: walker_pose.c blends it, walker_legs.c bends it. */
#ifndef LOPE_WALKER_PARTS_H
#define LOPE_WALKER_PARTS_H

#include "character.h"
#include "gait.h"
#include "gait_maths.h"

/* What the walker is heading for during an update. */
typedef struct lope_intent {
    float speed, heading;            /* metres a second, radians */
    float speed_spring, turn_spring; /* how stiffly each is sought, in radians a second */
    bool is_carried;                 /* the game sets the velocity */
} lope_intent;

/* Moves a critically damped spring on by `seconds`. */
lope_spring lope_spring_toward(lope_spring spring, float target, float stiffness, float seconds);
/* The speed and the heading that the walker will have in `seconds`, if its intent holds. */
lope_spring lope_speed_in(const lope_walker *walker, const lope_intent *intent, float seconds);
lope_spring lope_heading_in(const lope_walker *walker, const lope_intent *intent, float seconds);

static inline lope_quat lope_facing(float heading) {
    return lope_about(lope_v3(0, 1, 0), heading);
}

static inline lope_vec3 lope_ahead(float heading, float distance) {
    return lope_v3(distance * lope_sine(heading / LOPE_TURN), 0,
                   distance * lope_cosine(heading / LOPE_TURN));
}

/* The way along x from a foot to the other of its pair. */
static inline float lope_inward(int foot) {
    return foot % 2 ? 1.0f : -1.0f;
}

/* A joint's channels in a pose, for lope_read_quat and its kin. */
static inline float *lope_rotation_in(const lope_pose *pose, int joint) {
    return pose->channels + lope_rotation_at(joint);
}

static inline float *lope_translation_in(const lope_pose *pose, int joint) {
    return pose->channels + lope_placement_at(pose->character, joint);
}

/* The height of the ground at a place, for a walker that has a callback. */
float lope_ground_at(const lope_walker *walker, lope_vec3 place);

/* A foot's stance at this pace. */
lope_stance lope_stance_at(const lope_gait *gait, const lope_pace *pace, int foot);

/* Puts the feet where they would be after walking straight on at the walker's speed. */
void lope_place_feet(lope_walker *walker);
/* Moves them on after the body has, its phase by `advance` at `cadence` cycles a second. */
void lope_move_feet(lope_walker *walker, const lope_intent *intent, const lope_pace *pace,
                    float advance, float cadence);

/* Fills in what a leg derives from the keys. `idle` is the first of them, as a pose. */
void lope_measure_leg(const lope_gait *gait, const lope_pose *idle, lope_leg *leg);
/* Bends the legs of a blended pose so that its feet are where the walker has them. */
void lope_lock_feet(const lope_walker *walker, const lope_pace *pace, lope_pose *pose);

/* Turns a pose about the origin, and then moves it. */
void lope_move_roots(lope_pose *pose, lope_quat turn, lope_vec3 shift);
/* Moves the clip over the gait on. */
void lope_advance_overlay(lope_walker *walker, float seconds);

#endif
