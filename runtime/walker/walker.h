/* What the parts of the walker share. Not a public header.
 *
 * walker.c moves the body and walker_feet.c the feet, in steps of time, with no pose at hand. The
 * pose is a pure function of what they leave: walker_pose.c blends it, walker_legs.c bends it. */
#ifndef LOPE_WALKER_PARTS_H
#define LOPE_WALKER_PARTS_H

#include "core/character.h"
#include "walker/gait.h"
#include "walker/maths.h"

/* What the walker is heading for during an update. */
typedef struct lopei_intent {
    float speed, heading;            /* metres a second, radians */
    float speed_spring, turn_spring; /* how stiffly each is sought, in radians a second */
    bool is_carried;                 /* the game sets the velocity */
} lopei_intent;

/* Moves a critically damped spring on by `seconds`. */
lope_spring lopei_spring_toward(lope_spring spring, float target, float stiffness, float seconds);
/* The speed and the heading that the walker will have in `seconds`, if its intent holds. */
lope_spring lopei_speed_in(const lope_walker *walker, const lopei_intent *intent, float seconds);
lope_spring lopei_heading_in(const lope_walker *walker, const lopei_intent *intent, float seconds);

static inline lope_quat lopei_facing(float heading) {
    return lopei_about(lopei_v3(0, 1, 0), heading);
}

static inline lope_vec3 lopei_ahead(float heading, float distance) {
    return lopei_v3(distance * lopei_sine(heading / LOPEI_TURN), 0,
                    distance * lopei_cosine(heading / LOPEI_TURN));
}

/* The way along x from a foot to the other of its pair. */
static inline float lopei_inward(int foot) {
    return foot % 2 ? 1.0f : -1.0f;
}

/* A joint's channels in a pose, for lopei_read_quat and its kin. */
static inline float *lopei_rotation_in(const lope_pose *pose, int joint) {
    return pose->channels + lopei_rotation_at(joint);
}

static inline float *lopei_translation_in(const lope_pose *pose, int joint) {
    return pose->channels + lopei_placement_at(pose->character, joint);
}

/* The height of the ground at a place, for a walker that has a callback. */
float lopei_ground_at(const lope_walker *walker, lope_vec3 place);

/* A foot's stance at this pace. */
lopei_stance lopei_stance_at(const lopei_gait *gait, const lopei_pace *pace, int foot);

/* Puts the feet where they would be after walking straight on at the walker's speed. */
void lopei_place_feet(lope_walker *walker);
/* Moves them on after the body has, its phase by `advance` at `cadence` cycles a second. */
void lopei_move_feet(lope_walker *walker, const lopei_intent *intent, const lopei_pace *pace,
                     float advance, float cadence);

/* Fills in what a leg derives from the keys. `idle` is the first of them, as a pose. */
void lopei_measure_leg(const lopei_gait *gait, const lope_pose *idle, lopei_leg *leg);
/* Bends the legs of a blended pose so that its feet are where the walker has them. */
void lopei_lock_feet(const lope_walker *walker, const lopei_pace *pace, lope_pose *pose);

/* Turns a pose about the origin, and then moves it. */
void lopei_move_roots(lope_pose *pose, lope_quat turn, lope_vec3 shift);
/* Moves the clip over the gait on. */
void lopei_advance_overlay(lope_walker *walker, float seconds);

#endif
