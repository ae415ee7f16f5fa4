// The costumes that scripts/letters.blocks and scripts/load.blocks switch between.
#ifndef LOPE_SCRATCH_LETTERS_H
#define LOPE_SCRATCH_LETTERS_H

#include "pack/alphabet.h"
#include "scratch/builder/sprite.h"

enum { BASE_COSTUME_COUNT = 2, LETTER_COSTUME_COUNT = ALPHABET_SIZE + BASE_COSTUME_COUNT };

// "figure", a little stick figure, and "empty", which has no size.
extern const Costume BASE_COSTUMES[BASE_COSTUME_COUNT];

// One costume named after each letter of the delta string, from -128 to 128, then those two.
const Costume *letter_costumes(Arena *arena);

#endif
