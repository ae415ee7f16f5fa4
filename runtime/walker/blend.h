/* The blend stage: the one place that says which keys make the base pose, and where the feet tread,
 * for the walker's speed, direction, crouch and flight. Every later stage, and the feet's update,
 * takes both from here.
 *
 * All of it is in leg space: model space turned by the legs' yaw, so that they walk along Z. */
#ifndef LOPE_WALKER_BLEND_H
#define LOPE_WALKER_BLEND_H

#include "walker/moves.h"

/* What no keys supply of each move, and is left to the posture's offsets. */
typedef struct lopei_procedural {
    float twist;      /* radians of the trunk, from the legs' line back to the facing */
    float back_twist; /* radians more, where a clip has replaced the keys' own twisted back */
    /* Weights, from 0 to 1. */
    float crouch;  /* the lowered hips and the bent back */
    float flight;  /* the tuck and the arms */
    float landing; /* the knees and the back giving way */
} lopei_procedural;

/* The forward gait, or a move's, as it counts in a blend. */
typedef struct lopei_source {
    const lopei_gait *gait;
    const float *keys; /* the channels of its first cycle's first key */
    lopei_pace pace;
    float weight;
    float along; /* the cosine of the angle between the travel and the way that its keys go */
} lopei_source;

typedef struct lopei_blend {
    lopei_pace pace; /* the forward gait's cycles, with the stride as it is blended and shortened */
    float cadence;   /* cycles a second, brisk steps counted */
    lopei_stance stances[LOPE_MAX_FEET];
    float jog;             /* 0 to 1: how near it is to half way between two cycles */
    float swing_from_keys; /* 0 to 1: how far the keys' legs can be trusted to take these steps */
    float free_legs;       /* 0 to 1: how far they are to be left as the keys have them */
    lopei_procedural procedural;

    int source_count;
    lopei_source sources[1 + LOPEI_MAX_MOVE_GAITS]; /* their weights sum to 1 */
    float flight, landing; /* the weights of the poses that are laid over them, in turn */
} lopei_blend;

/* Both are pure functions of the walker. The first runs in each update as well as for each pose. */
LOPEI_PRIVATE void lopei_choose_blend(const lope_walker *walker, lopei_blend *blend);
LOPEI_PRIVATE void lopei_blend_keys(const lope_walker *walker, const lopei_blend *blend,
                                    lope_pose *pose);

#endif
