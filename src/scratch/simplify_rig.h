// Skeleton and skin level of detail: simplifies a rig until Scratch can play it at 30 frames a
// second on a slow computer.
#ifndef LOPE_SCRATCH_SIMPLIFY_RIG_H
#define LOPE_SCRATCH_SIMPLIFY_RIG_H

#include "scene/scene.h"

// Leaves out the skin weights and joints that are least visible, while a frame would cost more
// blocks than its budget, and notes what went. Joints keep their numbers: one that is left out has
// no vertices and no children, so a string does not hold it. The scene has no joint scales or blend
// shapes. Returns the faces that the budget then allows: the scene's own number, or fewer.
// With `keeps_shape`, only what does not show at all is left out. Adds to `moved` the metres by
// which a vertex moved, at most.
int simplify_rig(Context *ctx, Scene *scene, bool keeps_shape, float *moved);

#endif
