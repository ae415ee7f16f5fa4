/* Moves the springs that the posture stage reads: lean, crouch, flight and landing. */
#ifndef LOPE_WALKER_BALANCE_H
#define LOPE_WALKER_BALANCE_H

#include "walker/blend.h"

/* Seconds after which breathing and shifting weight both repeat. */
#define LOPEI_IDLE_PERIOD 36.0f

LOPEI_PRIVATE void lopei_update_balance(lope_walker *walker, float crouch, float seconds);
/* Starts them at rest, for a walker that has been placed. It keeps its crouch. */
LOPEI_PRIVATE void lopei_reset_balance(lope_walker *walker);

#endif
