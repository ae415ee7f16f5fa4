// A gait's keys for its other moves: sideways, backward, crouched and in the air.
#ifndef LOPE_SCENE_GAIT_MOVES_H
#define LOPE_SCENE_GAIT_MOVES_H

#include "scene/scene.h"

#include "walker/moves.h"

typedef struct GaitMoves {
    lopei_moves plan; // as the runtime holds it. Its `keys` and derived fields are not used here
    Clip keys;        // `plan.pose_count` frames
} GaitMoves;

// Degrees from the way that it faces to the way that it goes: 90 is to its left, and 180 backward.
int move_gait_direction(const lopei_move_gait *move);
// "goes backward", "goes crouched 90 degrees to the left".
const char *move_gait_label(Arena *arena, const lopei_move_gait *move);
// "crouch", "rise", "apex", "fall", "reach" or "land".
const char *move_pose_label(lopei_pose_kind kind);

#endif
