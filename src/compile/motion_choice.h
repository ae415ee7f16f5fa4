// The second step: which of a character's motion goes into the outputs.
#ifndef LOPE_COMPILE_MOTION_CHOICE_H
#define LOPE_COMPILE_MOTION_CHOICE_H

#include "compile/character.h"

// Builds or keeps the gait, and leaves in the scene the clips that are wanted beside it, edited as
// the options ask. Errors name the file.
bool character_select_motion(Context *ctx, Character *character);

// Edits other clips of the character in the same way: in place, and at the rate asked for.
bool character_edit_clips(Context *ctx, const Character *character, Clip *clips, int count);

#endif
