// The costumes that scripts/letters.blocks and scripts/load.blocks switch between.
#ifndef LOPE_SCRATCH_LETTERS_H
#define LOPE_SCRATCH_LETTERS_H

#include "pack/alphabet.h"
#include "scratch/builder/sprite.h"

enum { PLAIN_COSTUMES = 2, LETTER_COSTUMES = ALPHABET_SIZE + PLAIN_COSTUMES };

// "figure", a little stick figure, and "empty", which has no size.
extern const Costume PLAIN_COSTUME_LIST[PLAIN_COSTUMES];

// One costume named after each letter of the delta string, from -128 to 128, then the plain ones.
const Costume *letter_costumes(Arena *arena);

#endif
