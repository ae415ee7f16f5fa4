// Finds the cycles that go sideways, backward or crouched, and fits their keys.
#ifndef LOPE_GAIT_MOVE_CYCLES_H
#define LOPE_GAIT_MOVE_CYCLES_H

#include "gait/move_search.h"

// Fills in the plan's gaits, in the context's arena, and reports each cycle.
void find_move_cycles(Context *ctx, MoveSearch *search);

#endif
