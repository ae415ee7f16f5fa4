// Scripts as the blocks that Scratch will show: names looked up, constants and inline pieces
// written out, and branches that can never run left out.
#ifndef LOPE_SCRATCH_BUILDER_BLOCKS_H
#define LOPE_SCRATCH_BUILDER_BLOCKS_H

#include "scratch/builder/catalogue.h"
#include "scratch/builder/notation.h"

typedef enum PieceKind {
    PIECE_NUMBER,
    PIECE_TEXT,
    PIECE_DATA,      // a variable or a list
    PIECE_PARAMETER, // of the custom block that it is in
    PIECE_BLOCK,     // one from the catalogue
    PIECE_CALL,      // of a custom block
    PIECE_DEFINITION,
} PieceKind;

// A block, or what fills a slot of one.
typedef struct Piece {
    PieceKind kind;
    double number;
    const char *text;            // a text, or a parameter's name
    const BlockKind *block;      // for PIECE_BLOCK
    const Declaration *declared; // for data, calls and definitions
    const struct Piece *inputs[MAX_ARGUMENTS];
    int input_count;
    struct Piece *body, *otherwise, *next;
} Piece;

// Whether it goes in a slot, and not in a stack.
bool piece_is_value(const Piece *piece);

// Reads a sprite's files, then builds each script that a hat or a public block reaches.
bool blocks_build(Context *ctx, const Sprite *sprite, Declarations *declarations);

#endif
