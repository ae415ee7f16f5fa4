/* The blend stage: the one place that says which keys make the base pose, and where the feet tread,
 * for the walker's speed, direction, crouch and flight. Every later stage, and the feet's update,
 * takes both from here. docs/internals/walker.md says how more keys can join in.
 *
 * All of it is in leg space: model space turned by the legs' yaw, so that they walk along Z. */
#ifndef LOPE_WALKER_BLEND_H
#define LOPE_WALKER_BLEND_H

#include "walker/gait.h"

/* For each move, the weight (0 to 1) of its procedural offsets: the part that no keys supply. */
typedef struct lopei_procedural {
    float twist;   /* of the trunk, from the legs' line back to the facing */
    float crouch;  /* the lowered hips and the bent back */
    float flight;  /* the push-off, the tuck and the arms */
    float landing; /* the knees and the back giving way */
} lopei_procedural;

typedef struct lopei_blend {
    lopei_pace pace; /* with the stride as it is shortened */
    float cadence;   /* cycles a second, brisk steps counted */
    lopei_stance stances[LOPE_MAX_FEET];
    float swing_from_keys; /* 0 to 1: how far the keys' legs can be trusted to take these steps */
    lopei_procedural procedural;
} lopei_blend;

/* Both are pure functions of the walker. The first runs in each update as well as for each pose. */
LOPEI_PRIVATE void lopei_choose_blend(const lope_walker *walker, lopei_blend *blend);
LOPEI_PRIVATE void lopei_blend_keys(const lope_walker *walker, const lopei_blend *blend,
                                    lope_pose *pose);

#endif
