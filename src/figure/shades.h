// Colours for pen strokes, which have no outline or lighting to tell one from the next.
#ifndef LOPE_FIGURE_SHADES_H
#define LOPE_FIGURE_SHADES_H

#include "base/maths.h"

// The mannequin's colours, which a character with none of its own wears.
#define OUTFIT_SKIN 0xEDB384u
#define OUTFIT_HAIR 0x4B2E25u
#define OUTFIT_SHIRT 0xE8553Eu
#define OUTFIT_TROUSERS 0x34568Bu
#define OUTFIT_SHOES 0xF2B632u

// What a mesh is when it has no material, or has lost its texture: a pale grey or white.
bool is_blank(uint32_t colour);

// Red, green and blue from 0 to 255, where whole numbers stay exact through sums.
vec3s colour_to_bytes(uint32_t colour);
uint32_t colour_from_bytes(vec3s channels);
// The sum of the channels' differences.
float colour_distance(vec3s a, vec3s b);

// A shade that shows against a colour: darker, unless it is dark already.
uint32_t contrasting_shade(uint32_t colour);
// Darkens a colour near white, which would vanish on a pale stage.
uint32_t dim_white(uint32_t colour);
// White or near-black, whichever shows better on a colour.
uint32_t ink_for(uint32_t colour);

#endif
