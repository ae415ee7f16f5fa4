/* Decides how much each of a gait's moves counts, from the walker's direction, speed, crouch and
 * flight. Without moves, every weight stays 0. */
#ifndef LOPE_WALKER_MOVE_WEIGHTS_H
#define LOPE_WALKER_MOVE_WEIGHTS_H

#include "walker/moves.h"

/* Eases the gaits' weights toward a travel `angle` radians from the facing. With the `stiffness` of
 * the legs' yaw, the two keep in step. The gait must have moves. */
LOPEI_PRIVATE void lopei_weigh_move_gaits(lope_walker *walker, float angle, float stiffness,
                                          float seconds);
/* Eases the weights of the poses in the air. */
LOPEI_PRIVATE void lopei_weigh_flight_poses(lope_walker *walker, float seconds);
/* Sets them all at once, for a walker that goes forward on the ground. */
LOPEI_PRIVATE void lopei_reset_move_weights(lope_walker *walker);

/* 1 if the gait that goes at just this angle does so with its legs going forward, -1 if backward,
 * and 0 if there is none. */
LOPEI_PRIVATE int lopei_keyed_sense(const lope_walker *walker, float angle);

#endif
