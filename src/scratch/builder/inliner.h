// Makes an engine's scripts fewer and smaller, and quicker to run.
#ifndef LOPE_SCRATCH_BUILDER_INLINER_H
#define LOPE_SCRATCH_BUILDER_INLINER_H

#include "scratch/builder/blocks.h"

// Writes each of the engine's custom blocks that is used once in the place of its use, where that
// does the same. Those are left with no script.
void inline_engine_blocks(Arena *arena, Declarations *declarations);

#endif
