/* The posture stage: the procedural offsets that make every move out of the forward keys. */
#ifndef LOPE_WALKER_POSTURE_H
#define LOPE_WALKER_POSTURE_H

#include "walker/blend.h"
#include "walker/layer_blend.h"

/* What the posture asks of the stages after it. */
typedef struct lopei_carriage {
    float leg_yaw;   /* radians from model space to leg space, which the pose is still in */
    float lag;       /* metres to lower the finished pose by, feet and all */
    float sink;      /* metres to lower the hips by, with the feet staying where they are */
    float setback;   /* metres that the hips have been moved back */
    float tuck;      /* 0 to 1: the legs drawn up */
    float toe_point; /* radians that the feet hang down */
} lopei_carriage;

LOPEI_PRIVATE void lopei_apply_posture(const lope_walker *walker, const lopei_blend *blend,
                                       const lopei_cover *cover, lope_pose *pose,
                                       lopei_carriage *carriage);

#endif
