// A character as a Scratch project, or as a sprite for someone else's.
#ifndef LOPE_SCRATCH_PROJECT_H
#define LOPE_SCRATCH_PROJECT_H

#include "base/buffer.h"
#include "scratch/engine.h"

// Both report their budget, and refuse what Scratch could not save or play.

// An .sb3: a small game if there is a gait, and otherwise the clips one after another.
bool scratch_project(Context *ctx, ScratchCharacter character, Buffer *out);
// A .sprite3, which plays any string of the same codec.
bool scratch_sprite(Context *ctx, ScratchCharacter character, Buffer *out);

#endif
