// Trims a rig until Scratch can play it at 30 frames a second on a slow computer.
#ifndef LOPE_SCRATCH_LIGHTEN_H
#define LOPE_SCRATCH_LIGHTEN_H

#include "scene/scene.h"

// Leaves out the skin weights and joints that show least, while a frame would cost more blocks than
// its budget, and notes what went. Joints keep their numbers: one that is left out has no vertices
// and no children, so a string does not hold it. The scene has no joint scales or blend shapes.
// Gives the faces that the budget then allows: the scene's own number, or fewer.
int lighten_rig(Context *ctx, Scene *scene);

#endif
