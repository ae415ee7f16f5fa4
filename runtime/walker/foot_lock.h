/* The lock stage: IK that puts the feet where the walker has them. */
#ifndef LOPE_WALKER_FOOT_LOCK_H
#define LOPE_WALKER_FOOT_LOCK_H

#include "walker/posture.h"

/* Lowers the hips and bends the legs of a pose that is in leg space. */
LOPEI_PRIVATE void lopei_lock_feet(const lope_walker *walker, const lopei_blend *blend,
                                   const lopei_cover *cover, const lopei_carriage *carriage,
                                   lope_pose *pose);

#endif
