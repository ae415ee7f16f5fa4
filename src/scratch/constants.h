// The constants that the scripts share with C. A script reads each as `C.NAME`.
#ifndef LOPE_SCRATCH_CONSTANTS_H
#define LOPE_SCRATCH_CONSTANTS_H

#include "scratch/builder/sprite.h"

// Sets the sprite's imports to all of them.
void import_constants(Arena *arena, Sprite *sprite);

#endif
