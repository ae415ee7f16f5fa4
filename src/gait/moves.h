// Gives a gait keys for its other moves, wherever the scene has clips of them.
#ifndef LOPE_GAIT_MOVES_H
#define LOPE_GAIT_MOVES_H

#include "scene/gait.h"

// Looks for strafes, backward and crouched cycles, a crouched idle, and a jump, a fall and a
// landing, and reports those that it finds. `taken` has a flag for each clip: it passes over the
// clips whose flags are set, and `used` is set for those that it uses. The gait must just have been
// built from this scene. Only one that locks two feet gets moves.
void gait_add_moves(Context *ctx, Scene *scene, const bool *taken, bool *used);

#endif
