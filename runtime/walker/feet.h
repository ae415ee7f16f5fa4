/* Foot placement in the world. It works on a walker's state alone, with no pose. */
#ifndef LOPE_WALKER_FEET_H
#define LOPE_WALKER_FEET_H

#include "walker/blend.h"
#include "walker/intent.h"

/* Puts the feet where they would be after walking straight on at the walker's speed. */
LOPEI_PRIVATE void lopei_place_feet(lope_walker *walker, const lopei_blend *blend);
/* Updates them after the body has moved, and its phase has gone `advance` cycles further. */
LOPEI_PRIVATE void lopei_move_feet(lope_walker *walker, const lopei_intent *intent,
                                   const lopei_blend *blend, float advance, float seconds);
/* Shifts them, and then turns them by some radians about the walker's position. */
LOPEI_PRIVATE void lopei_carry_feet(lope_walker *walker, lope_vec3 shift, float turn);
/* Puts them on the ground, as the walker comes down from the air. */
LOPEI_PRIVATE void lopei_land_feet(lope_walker *walker);

#endif
