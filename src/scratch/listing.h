// What a character's lists hold before anything runs: its string, its names and its colours.
#ifndef LOPE_SCRATCH_LISTING_H
#define LOPE_SCRATCH_LISTING_H

#include "scene/scene.h"
#include "scratch/builder/sprite.h"

// `scene` is what the string holds.
void listing_fill(Arena *arena, const char *string, const Scene *scene, const Scene *source,
                  Sprite *sprite);

// The few letters by which `load` knows that the lists are still those of its string.
const char *listing_mark(Arena *arena, const char *string);

#endif
