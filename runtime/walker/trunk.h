/* Bends the back and the neck, for the posture and for looking. */
#ifndef LOPE_WALKER_TRUNK_H
#define LOPE_WALKER_TRUNK_H

#include "core/private.h"
#include "lope_rig.h"

/* Radians: a roll to the right, then a pitch forward, then a yaw to the left. */
typedef struct lopei_angles {
    float pitch, yaw, roll;
} lopei_angles;

LOPEI_PRIVATE lope_quat lopei_rotation_of(lopei_angles angles);

/* Given that the hips have been turned by `hips`, turns the chest and the head by their angles in
 * all, and each joint on the way by its share. */
LOPEI_PRIVATE void lopei_bend_trunk(lope_pose *pose, const lope_body *body, lopei_angles hips,
                                    lopei_angles chest, lopei_angles head);

#endif
