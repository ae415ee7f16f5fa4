// Finds the poses of a crouch, a jump, a fall and a landing.
#ifndef LOPE_GAIT_MOVE_POSES_H
#define LOPE_GAIT_MOVE_POSES_H

#include "gait/move_search.h"

// Fills in the plan's poses, from the clips that hold no cycle, and reports them.
void find_move_poses(Context *ctx, MoveSearch *moves);

#endif
