// Scratch's scripts rotate and translate joints, or move vertices. They neither scale joints nor
// blend shapes, and they play one kind of clip at a time.
#ifndef LOPE_SCRATCH_RIGID_H
#define LOPE_SCRATCH_RIGID_H

#include "scene/scene.h"

// Folds joint scales and blend shapes into the skeleton and the mesh, at their mean. Where that
// would show, or where some clips move vertices already, all clips become vertex clips instead,
// unless there is a gait. Notes what it did. A scene that needs nothing is left as it is.
// Returns the metres by which that moved a vertex, at most.
float make_rigid(Context *ctx, Scene *scene);

#endif
