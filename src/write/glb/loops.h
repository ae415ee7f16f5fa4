// A gait and its moves as ordinary clips, for engines that do not run the walker.
#ifndef LOPE_WRITE_GLB_LOOPS_H
#define LOPE_WRITE_GLB_LOOPS_H

#include "write/glb/animation.h"

enum { MAX_GAIT_LOOPS = 4, MAX_GAIT_MOVES = 14 };

// Every loop is closed, starts at phase 0 and has as many frames as the others.
typedef struct GaitAnimations {
    GlbAnimation loops[MAX_GAIT_LOOPS]; // straight ahead, slowest first
    GlbAnimation moves[MAX_GAIT_MOVES]; // loops in other directions and crouched, then a jump
    int loop_count, move_count;
} GaitAnimations;

// Records the packed gait. One that does not lock its feet has no IK for the moves, and gets none.
bool glb_record_gait(Context *ctx, Arena *arena, const Scene *scene, Bytes packed,
                     GaitAnimations *gait);

#endif
