// The fourth step: a figure as bytes, within the error or the size that the options allow.
#ifndef LOPE_COMPILE_PACKING_H
#define LOPE_COMPILE_PACKING_H

#include "compile/character.h"

// Notes the bytes and the error that it reached. Errors name the file.
bool character_pack(Context *ctx, const Character *figure, Encoding encoding, Encoded *encoded);
// The figure and its gait alone, for an output that records the runtime playing them and holds no
// packed bytes. Its size would not change with --error or --size, so the error is the default.
bool character_pack_gait(Context *ctx, const Character *figure, const char *extension,
                         Encoded *encoded);

#endif
