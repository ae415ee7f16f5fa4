// Colours for pen strokes, which have no outline or lighting to tell one from the next.
#ifndef LOPE_FIGURE_SHADES_H
#define LOPE_FIGURE_SHADES_H

#include "base/maths.h"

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
