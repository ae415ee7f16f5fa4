// Merges several inputs into one character.
#ifndef LOPE_RIGGING_MERGE_H
#define LOPE_RIGGING_MERGE_H

#include "scene/scene.h"

// The first input with a mesh is the character, or else the first of all. `out` has its skeleton,
// mesh, height and body, and every input's clips in order, retargeted to that skeleton. Each input
// must have its height and body filled in. Errors and notes get their file from `paths`.
bool scene_merge(Context *ctx, Scene *inputs, const char *const *paths, int count, Scene *out);

#endif
