/* How far the hips are lowered from the blended pose. */
#ifndef LOPE_WALKER_HIP_HEIGHT_H
#define LOPE_WALKER_HIP_HEIGHT_H

#include "walker/leg_goal.h"
#include "walker/posture.h"

/* Metres, given every foot's goal. */
LOPEI_PRIVATE float lopei_hip_drop(const lope_walker *walker, const lopei_blend *blend,
                                   const lopei_carriage *carriage, const lopei_leg_goal *goals);

#endif
