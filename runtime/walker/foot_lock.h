/* Foot locking: the IK stage of a walker's pose. */
#ifndef LOPE_WALKER_FOOT_LOCK_H
#define LOPE_WALKER_FOOT_LOCK_H

#include "walker/gait.h"

/* Bends the legs of a blended pose so that its feet are where the walker has them. */
LOPEI_PRIVATE void lopei_lock_feet(const lope_walker *walker, const lopei_pace *pace,
                                   lope_pose *pose);

#endif
