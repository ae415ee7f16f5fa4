// Checks the invariants that scene.h and gait.h state, so that a fault shows in the step that made
// it.
#ifndef LOPE_SCENE_VALIDATE_H
#define LOPE_SCENE_VALIDATE_H

#include "scene/scene.h"

// Fails with ERROR_INTERNAL and the first broken invariant. What is filled in after reading may
// still be zero. It reads every vertex and frame once, and allocates nothing.
bool scene_validate(Context *ctx, const Scene *scene);

#endif
