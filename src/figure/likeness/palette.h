// Reduces a mesh's colours to the few that someone would draw it with.
#ifndef LOPE_FIGURE_LIKENESS_PALETTE_H
#define LOPE_FIGURE_LIKENESS_PALETTE_H

#include "figure/likeness/reference.h"
#include "figure/samples.h"

// Fills in the palette, and the colours of the triangles and the points, which are `samples`.
void find_palette(Arena *arena, Reference *reference, SurfaceSamples samples);

// Returns the new swatch. There is room for two.
int palette_add_eye(Reference *reference, uint32_t colour);

// How different two colours look, from 0 to 1, which they reach well before black and white.
float colour_contrast(uint32_t a, uint32_t b);

#endif
