/* Where a foot can stand on uneven ground, and what it must clear to get there. */
#ifndef LOPE_WALKER_FOOTHOLD_H
#define LOPE_WALKER_FOOTHOLD_H

#include "walker/gait.h"

/* Moves a step's goal onto the ground, and tilts it to lie there. */
LOPEI_PRIVATE void lopei_fit_goal_to_ground(const lope_walker *walker, const lopei_leg *leg,
                                            lopei_step *step);
/* Metres that the ground stands above the straight line between two footholds. */
LOPEI_PRIVATE float lopei_hurdle_between(const lope_walker *walker, const lopei_leg *leg,
                                         lope_vec3 from, lope_vec3 to);

#endif
