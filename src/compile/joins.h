// Finds where motions were laid end to end in a take, on any skeleton.
#ifndef LOPE_COMPILE_JOINS_H
#define LOPE_COMPILE_JOINS_H

#include "scene/scene.h"

typedef LIST(int) Joins;

// The numbers of the frames that the pose jumps to. The ends are left out, since a capture may
// start with a T-pose.
Joins find_joins(Arena *arena, const Scene *scene, const Clip *take);

#endif
