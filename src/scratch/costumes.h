// The costumes that the scripts switch between.
#ifndef LOPE_SCRATCH_COSTUMES_H
#define LOPE_SCRATCH_COSTUMES_H

#include "scratch/builder/sprite.h"

// Shadows, from the flattest to a circle. A stamp cannot be squashed, so each flatness is a
// costume.
enum { SHADOW_COSTUMES = 8 };

typedef struct CostumeSet {
    bool
        letters; // one named after each letter of the delta string, from -128 to 128. They go first
    bool shadows; // "shadow 1" and so on, each 100 pixels wide
} CostumeSet;

// Gives a sprite those, "figure", which is a little stick figure, and "empty", which has no size.
void dress_sprite(Arena *arena, CostumeSet set, Sprite *sprite);

#endif
