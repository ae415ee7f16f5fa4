// Variants of one character for a viewer to switch between, each packed and loaded as a game would
// have it.
#ifndef LOPE_COMPILE_VARIANTS_H
#define LOPE_COMPILE_VARIANTS_H

#include "compile/character.h"
#include "lope.h"

typedef struct Variant {
    FigureKind figure;
    bool toggles_plain; // the gait is plain if the options' is not, and the other way round
} Variant;

// Takes the steps that variants share, and sets `asked` to the one that the options ask for.
bool variants_open(Context *ctx, const CompileOptions *options, Character *character,
                   Variant *asked);
bool variant_load(Context *ctx, const Character *character, Variant variant,
                  lope_character **loaded);

#endif
