// Describes moves in words.
#include "scene/gait_moves.h"

#include <stdlib.h>

int move_gait_direction(const lopei_move_gait *move) {
    int line = (int)round(move->line * 180 / PI);
    return !move->backward ? line : line > 0 ? line - 180 : line + 180;
}

const char *move_gait_label(Arena *arena, const lopei_move_gait *move) {
    const char *verb = move->crouched ? "goes crouched" : "goes";
    int degrees = move_gait_direction(move);
    if (degrees % 180 == 0)
        return arena_printf(arena, "%s %s", verb, degrees ? "backward" : "forward");
    return arena_printf(arena, "%s %d degrees to the %s", verb, abs(degrees),
                        degrees > 0 ? "left" : "right");
}

const char *move_pose_label(lopei_pose_kind kind) {
    static const char *const LABELS[LOPEI_POSE_KINDS] = {"crouch", "rise",  "apex",
                                                         "fall",   "reach", "land"};
    return LABELS[kind];
}
