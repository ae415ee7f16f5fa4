// Fills flat shapes with round-ended strokes, which are all that Scratch's pen can draw.
#ifndef LOPE_DRAW_FILL_H
#define LOPE_DRAW_FILL_H

#include "draw/strokes.h"

typedef struct Spot {
    float x, y; // stage pixels
} Spot;

// One stroke, its size kept to what the pen allows.
void fill_stroke(Spot from, Spot to, float size, uint32_t colour, Pen pen);

// The ellipse through a quad's corners, to within a pixel or two. An eye takes one stroke.
void fill_ellipse(const Spot corners[4], uint32_t colour, Pen pen);

// A counter-clockwise triangle, overdrawn by TRIANGLE_BLEED so that neighbours leave no cracks.
#define TRIANGLE_BLEED 1.5f // pixels
// One whose inscribed circle has a smaller radius than this is overdrawn by up to this much.
#define THIN_RADIUS 2.25f // pixels
void fill_triangle(const Spot corners[3], uint32_t colour, Pen pen);

// Twice a triangle's area: above zero if its corners run counter-clockwise.
static inline float spot_area(Spot a, Spot b, Spot c) {
    return (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y);
}

#endif
