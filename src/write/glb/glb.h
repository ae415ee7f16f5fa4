// Writes a character as binary glTF 2.0, for engines and modelling tools.
#ifndef LOPE_WRITE_GLB_GLB_H
#define LOPE_WRITE_GLB_GLB_H

#include "base/buffer.h"
#include "scene/scene.h"

// The skinned, coloured figure and its clips, under a node called `name`. A gait becomes the loops
// "idle", "walk", "jog" and "run", as the runtime plays them from `packed`, the scene's .lope
// bytes; without a gait those are not read.
bool write_glb(Context *ctx, const char *name, const Scene *scene, Bytes packed, Buffer *out);

#endif
