/* The path of a leg that is off the ground. */
#ifndef LOPE_WALKER_SWING_H
#define LOPE_WALKER_SWING_H

#include "walker/leg_goal.h"
#include "walker/posture.h"

/* Gives a swinging foot's goal the style of the keys, and takes it round the other foot and over
 * the floor. `goals` are every foot's. */
LOPEI_PRIVATE void lopei_shape_swing(const lope_walker *walker, const lopei_blend *blend,
                                     const lopei_carriage *carriage, const lope_pose *pose,
                                     int index, lopei_leg_goal *goals);
/* In the air, draws a foot up toward its hip and lets it hang. */
LOPEI_PRIVATE void lopei_tuck_leg(const lopei_carriage *carriage, int foot, lopei_leg_goal *goal);

/* A turn's lean moves the hips over the feet, which can undo a swing's detour. This is the last
 * word: whichever of a pair is swinging passes to its own side of the other. */
LOPEI_PRIVATE void lopei_keep_ankles_apart(const lope_walker *walker, lopei_leg_goal *left,
                                           lopei_leg_goal *right);

#endif
