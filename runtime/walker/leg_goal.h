/* What the foot lock works out for one leg, step by step: foot_roll.c, hip_height.c, swing.c. */
#ifndef LOPE_WALKER_LEG_GOAL_H
#define LOPE_WALKER_LEG_GOAL_H

#include "walker/leg_ik.h"

/* One leg of the blended pose, and where its ankle is to go. Leg space, and metres. */
typedef struct lopei_leg_goal {
    lopei_leg_chain chain;
    lopei_rigid target;
    lope_quat toes;                      /* the ball's local rotation at the target */
    float pitch;                         /* radians that the foot is rolled, heel up */
    float swing_weight;                  /* 0 in stance, rising to 1 in mid-swing */
    float clearance;                     /* the least height of the foot above the floor */
    float ball_height;                   /* above the floor, while the foot is flat */
    lope_vec3 floor_point, floor_normal; /* under the foot */
    float unevenness;                    /* how far that is above the plane that the body is on */
    lope_vec3 shift; /* of the target, from where it would be on a level floor */
    float overshoot; /* the body's travel until it lands, or (negative) since it lifted off */
} lopei_leg_goal;

#endif
