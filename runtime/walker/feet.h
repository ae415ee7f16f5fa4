/* Foot placement in the world. It works on a walker's state alone, with no pose. */
#ifndef LOPE_WALKER_FEET_H
#define LOPE_WALKER_FEET_H

#include "walker/gait.h"
#include "walker/intent.h"

/* The height of the ground at a position, for a walker that has a callback. */
LOPEI_PRIVATE float lopei_ground_at(const lope_walker *walker, lope_vec3 position);

/* Puts the feet where they would be after walking straight on at the walker's speed. */
LOPEI_PRIVATE void lopei_place_feet(lope_walker *walker);
/* Updates them after the body has moved, and its phase has gone `advance` cycles further at
 * `cadence` cycles a second. */
LOPEI_PRIVATE void lopei_move_feet(lope_walker *walker, const lopei_intent *intent,
                                   const lopei_pace *pace, float advance, float cadence);

#endif
