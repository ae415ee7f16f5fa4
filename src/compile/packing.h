// The fourth step: a figure as bytes, within the error or the size that the options allow.
#ifndef LOPE_COMPILE_PACKING_H
#define LOPE_COMPILE_PACKING_H

#include "compile/character.h"

// Notes the bytes and the error that it reached. Errors name the file.
bool character_pack(Context *ctx, const Character *figure, Encoding encoding, Encoded *encoded);

#endif
