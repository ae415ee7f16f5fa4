/* What the game asks of a walker, and the speed and heading that will come of it. Steering moves
 * the body by these predictions, and the feet choose where to land by them. */
#ifndef LOPE_WALKER_INTENT_H
#define LOPE_WALKER_INTENT_H

#include "core/private.h"
#include "lope_walker.h"

typedef struct lopei_intent {
    float speed, heading;                  /* the targets: metres a second, radians */
    float speed_stiffness, turn_stiffness; /* of their springs, in radians a second */
    bool game_sets_velocity;               /* lope_walker_follow, as opposed to lope_walker_steer */
} lopei_intent;

/* The speed and the heading that the walker will have in `seconds`, if its intent holds. */
LOPEI_PRIVATE lope_spring lopei_predict_speed(const lope_walker *walker, const lopei_intent *intent,
                                              float seconds);
LOPEI_PRIVATE lope_spring lopei_predict_heading(const lope_walker *walker,
                                                const lopei_intent *intent, float seconds);

#endif
