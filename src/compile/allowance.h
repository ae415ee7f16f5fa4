// Keeps a likeness about as small as a stick figure, however long its clips are.
#ifndef LOPE_COMPILE_ALLOWANCE_H
#define LOPE_COMPILE_ALLOWANCE_H

#include "compile/character.h"

enum { LIKENESS_ALLOWANCE = 700 }; // bytes more than the stick figure

// Whether the options leave a likeness's size and error to lope.
bool allowance_applies(const CompileOptions *options);

// As character_pack. Where the default error would take more than the allowance beyond `stick`, the
// same character's stick figure, the error grows by as little as it can, and the report says so.
bool pack_within_allowance(Context *ctx, const Character *likeness, const Character *stick,
                           Encoding encoding, Encoded *encoded);

#endif
