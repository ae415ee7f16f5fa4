// A gait as ordinary looping clips, for engines that do not run the walker.
#ifndef LOPE_WRITE_GLB_LOOPS_H
#define LOPE_WRITE_GLB_LOOPS_H

#include "write/glb/animation.h"

enum { MAX_GAIT_LOOPS = 4 };

// Samples the packed gait into closed loops, which all start at phase 0 and have as many frames.
bool glb_gait_loops(Context *ctx, Arena *arena, const Scene *scene, Bytes packed,
                    GlbAnimation *loops, int *count);

#endif
