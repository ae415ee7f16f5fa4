// Making clips of the parts of a take that holds several motions.
#ifndef LOPE_COMPILE_CUTS_H
#define LOPE_COMPILE_CUTS_H

#include "compile/character.h"

// Puts the cuts that the options name in the place of their takes. Where there are none and a gait
// is demanded, it adds those that it finds by their motion.
bool character_cut_takes(Context *ctx, Character *character);

// Says how to cut the longest take, if that seems to hold several motions.
void note_possible_cuts(Context *ctx, const Scene *scene);

#endif
