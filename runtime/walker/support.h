/* What holds the body up: it follows the ground, leaves it, flies and lands. */
#ifndef LOPE_WALKER_SUPPORT_H
#define LOPE_WALKER_SUPPORT_H

#include "walker/blend.h"

/* Starts a flight at some metres a second upward, or changes one that has begun. */
LOPEI_PRIVATE void lopei_take_off(lope_walker *walker, float launch);

/* Advances position.y, after the walker has moved over the ground. True if it lands. */
LOPEI_PRIVATE bool lopei_move_vertically(lope_walker *walker, const lope_controls *controls,
                                         float seconds);

/* Advances the legs' tempo in the air, and returns it: a fraction of `cadence`. */
LOPEI_PRIVATE float lopei_pace_flight(lope_walker *walker, float cadence, float seconds);

/* 0 to 1, through the push-off of a jump; 1 at any other time. */
LOPEI_PRIVATE float lopei_push_progress(const lope_walker *walker);
/* Metres that the pose trails below the position, while the legs are still pushing. */
LOPEI_PRIVATE float lopei_push_lag(const lope_walker *walker);

#endif
