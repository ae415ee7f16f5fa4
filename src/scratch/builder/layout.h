// Places scripts and comments in the editor so that none covers another: a column for each file,
// and each comment above its script.
#ifndef LOPE_SCRATCH_BUILDER_LAYOUT_H
#define LOPE_SCRATCH_BUILDER_LAYOUT_H

#include "scratch/builder/blocks.h"

enum { COMMENT_WIDTH = 640 };

// In the editor's units, with y down.
typedef struct ScriptPosition {
    int x, comment_y, comment_height, script_y;
} ScriptPosition;

// One position for each declaration. Only those of notes and built scripts mean anything.
ScriptPosition *layout_scripts(Arena *arena, const Declarations *declarations);

#endif
