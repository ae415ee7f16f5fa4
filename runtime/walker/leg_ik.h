/* Analytic two-bone IK for a leg with a hinged knee. */
#ifndef LOPE_WALKER_LEG_IK_H
#define LOPE_WALKER_LEG_IK_H

#include "rig/joints.h"
#include "walker/gait.h"

/* One leg of a pose, in model space. */
typedef struct lopei_leg_chain {
    lopei_rigid hip, knee, ankle;
    float max_length; /* metres that the leg may extend to */
} lopei_leg_chain;

/* `max_extension` is the fraction of its straight length that the leg may extend to. */
LOPEI_PRIVATE void lopei_find_leg_chain(const lope_pose *pose, const lopei_leg *leg,
                                        float max_extension, lopei_leg_chain *chain);

/* Bends the leg so that its ankle has the target's rotation, and its position if that is in range.
 * `chain` is the leg as the pose has it now. */
LOPEI_PRIVATE void lopei_solve_leg(lope_pose *pose, const lopei_leg *leg,
                                   const lopei_leg_chain *chain, const lopei_rigid *target);

#endif
