// Notes for options that were given and had nothing to act on.
#ifndef LOPE_COMPILE_UNUSED_OPTIONS_H
#define LOPE_COMPILE_UNUSED_OPTIONS_H

#include "compile/character.h"

// Once the character's motion is chosen.
void note_unused_options(Context *ctx, const Character *character);

#endif
