// Scripts as the blocks that Scratch will show: names looked up, `const` and `inline` declarations
// expanded, and branches that can never run left out.
#ifndef LOPE_SCRATCH_BUILDER_BLOCKS_H
#define LOPE_SCRATCH_BUILDER_BLOCKS_H

#include "scratch/builder/catalogue.h"
#include "scratch/builder/notation.h"

typedef enum ScratchBlockKind {
    BLOCK_NUMBER,
    BLOCK_TEXT,
    BLOCK_DATA,      // a variable or a list
    BLOCK_PARAMETER, // of the custom block that it is in
    BLOCK_BUILTIN,   // one from the catalogue
    BLOCK_CALL,      // of a custom block
    BLOCK_DEFINITION,
} ScratchBlockKind;

// A block, or what fills a slot of one.
typedef struct ScratchBlock {
    ScratchBlockKind kind;
    double number;
    const char *text;            // a text, or a parameter's name
    const BlockSpec *spec;       // for BLOCK_BUILTIN
    const Declaration *declared; // for data, calls and definitions
    const struct ScratchBlock *inputs[MAX_ARGUMENTS];
    int input_count;
    struct ScratchBlock *body, *otherwise, *next;
} ScratchBlock;

// Whether it goes in a slot, and not in a stack.
bool block_is_value(const ScratchBlock *block);
// Whether it is a number or a text.
bool block_is_literal(const ScratchBlock *block);
// Whether it is the catalogue's block of this name. It may be NULL.
bool block_is_builtin(const ScratchBlock *block, const char *name);

// Reads a sprite's files, then builds each script that a hat or a public block reaches.
bool blocks_build(Context *ctx, const Sprite *sprite, Declarations *declarations);

#endif
