// The delta string's alphabet: one character for each number from -128 to 128.
//
// "." is 0, capitals count up and small letters count down: "cba.ABC" is -3 to 3. Any other whole
// number is written out in brackets, as "(-300)". No character is touched by Scratch's list import
// or by Unicode normalisation.
#ifndef LOPE_PACK_ALPHABET_H
#define LOPE_PACK_ALPHABET_H

#include "base/buffer.h"

#include <stdbool.h>

enum { ALPHABET_MAX_VALUE = 128, ALPHABET_SIZE = 2 * ALPHABET_MAX_VALUE + 1 };

// Appends a number, as its character or in brackets.
void alphabet_write(Buffer *text, int32_t number);
// Reads one number and steps past it. Returns false, and stays, where no whole number starts.
bool alphabet_read(const char **text, int32_t *number);

#endif
