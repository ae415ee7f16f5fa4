/* Rolls a foot from its heel to its toes, on the footprint that feet.c has for it. */
#ifndef LOPE_WALKER_FOOT_ROLL_H
#define LOPE_WALKER_FOOT_ROLL_H

#include "walker/blend.h"
#include "walker/leg_goal.h"

/* Fills in all of a goal but its chain. `to_leg_space` is from the world. */
LOPEI_PRIVATE void lopei_roll_foot(const lope_walker *walker, const lopei_blend *blend,
                                   lope_quat to_leg_space, int index, lopei_leg_goal *goal);
/* Raises the heel of a foot that is on lower ground than its leg can reach. */
LOPEI_PRIVATE void lopei_stand_on_tiptoe(const lopei_leg *leg, lopei_leg_goal *goal);

#endif
