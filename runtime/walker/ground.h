/* Questions about the ground, for a walker that has a callback: how high, how far, and which way
 * a wall faces. */
#ifndef LOPE_WALKER_GROUND_H
#define LOPE_WALKER_GROUND_H

#include "walker/gait.h"

/* The height of the ground at a position; where there is none, the height under the walker. */
LOPEI_PRIVATE float lopei_ground_at(const lope_walker *walker, lope_vec3 position);

static inline lope_vec3 lopei_on_ground(const lope_walker *walker, lope_vec3 position) {
    position.y = lopei_ground_at(walker, position);
    return position;
}

/* Sets `*reached` to the furthest point on the ground, on the way from the walker to `to`, that
 * takes no step higher than max_step. Returns 0 if that is `to`, and else the height of the step
 * that is in the way: positive for a wall, negative for a drop. */
LOPEI_PRIVATE float lopei_trace_ground(const lope_walker *walker, lope_vec3 to, lope_vec3 *reached);

/* Whether the ground at a position is too high to step onto. */
LOPEI_PRIVATE bool lopei_is_wall(const lope_walker *walker, lope_vec3 position);
/* The unit direction into a wall that the body touches, on the side that it is going to; else zero.
 */
LOPEI_PRIVATE lope_vec3 lopei_find_wall(const lope_walker *walker, lope_vec3 velocity);

#endif
