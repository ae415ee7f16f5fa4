// Small characters for the tight coder's tests. The frozen files are made from `frozen_worm`, so
// what these functions give must not change.
#ifndef LOPE_TESTS_PACK_WORM_H
#define LOPE_TESTS_PACK_WORM_H

#include "scene/scene.h"

enum { WORM_VERTICES_PER_JOINT = 4 };

// A branching skeleton with skewed axes, under a metre tall, with vertices of one to six weights
// and one of none, a line, a quad and two triangles. It has no clips yet.
Scene worm_new(Arena *arena, int joint_count, uint64_t seed);

// Each adds a clip and returns it.
// Every joint sways by up to `radians`, once in `frames - 1` steps, and the root bobs.
Clip *worm_sway(Arena *arena, Scene *worm, int frames, float radians);
// The same, with the joints growing and shrinking, unevenly too.
Clip *worm_swell(Arena *arena, Scene *worm, int frames);
// A vertex clip, in which the first vertex stays still.
Clip *worm_ripple(Arena *arena, Scene *worm, int frames);

// Five joints, with a travelling closed loop, a clip with a restart, and the other two kinds.
Scene frozen_worm(Arena *arena);
#define FROZEN_ERROR 0.004 // metres

#endif
