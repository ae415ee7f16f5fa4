/* Keeps a steered walker out of ground that is too high to step onto. */
#ifndef LOPE_WALKER_WALLS_H
#define LOPE_WALKER_WALLS_H

#include "walker/intent.h"

/* Turns the intent along any wall that the body touches. Returns the unit direction into that wall,
 * or zero. */
LOPEI_PRIVATE lope_vec3 lopei_steer_along_wall(lope_walker *walker, lopei_intent *intent);
/* What is left of a move against that wall. The velocity loses the same part. */
LOPEI_PRIVATE lope_vec3 lopei_stop_at_wall(lope_walker *walker, lope_vec3 wall, lope_vec3 moved,
                                           float seconds);

#endif
