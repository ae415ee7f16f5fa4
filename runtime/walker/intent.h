/* What the game asks of a walker, and the motion that will come of it. Steering moves the body by
 * these predictions, and the feet choose where to land by them. */
#ifndef LOPE_WALKER_INTENT_H
#define LOPE_WALKER_INTENT_H

#include "core/private.h"
#include "lope_walker.h"

typedef struct lopei_intent {
    lope_vec3 velocity;                                   /* horizontal */
    float speed;                                          /* its length */
    float heading, leg_yaw;                               /* radians */
    float speed_stiffness, turn_stiffness, leg_stiffness; /* of the springs, in radians a second */
    float max_turn_rate;                                  /* radians a second; 0 for any */
    bool has_facing;         /* the heading is given, and need not be the velocity's */
    bool drifts;             /* it goes straight for the velocity, rather than by turning */
    bool game_sets_velocity; /* anything but LOPE_STEER */
} lopei_intent;

/* A walker's springs some seconds from now, if its intent holds. */
typedef struct lopei_prediction {
    lopei_spring heading, forward, drift_x, drift_z;
    lope_vec3 displacement; /* metres that they move it by then */
} lopei_prediction;

LOPEI_PRIVATE void lopei_predict(const lope_walker *walker, const lopei_intent *intent,
                                 float seconds, lopei_prediction *prediction);

#endif
