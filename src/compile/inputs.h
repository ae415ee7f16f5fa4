// The first step: from paths to one character, with all the clips of all its inputs.
#ifndef LOPE_COMPILE_INPUTS_H
#define LOPE_COMPILE_INPUTS_H

#include "compile/character.h"

// Reads and merges the inputs, cuts takes, drops parts and rescales. Errors name the file. The
// character keeps the pointer to `options`.
bool character_open(Context *ctx, const CompileOptions *options, Character *character);

#endif
