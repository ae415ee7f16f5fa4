// Fills flat shapes with round-ended strokes, which are all that Scratch's pen can draw.
#ifndef LOPE_DRAW_FILL_H
#define LOPE_DRAW_FILL_H

#include "draw/strokes.h"

// Strokes needed, squared, for each pixel by which an ellipse departs from a single stroke.
#define ELLIPSE_DETAIL 0.66f
// Pixels. A ring this near the edges leaves no gap that the neighbours' bleed does not cover.
#define LAST_INSET 2.0f
// Enough for any shape that fits the stage; they bound the work for one that does not.
enum { MAX_ELLIPSE_STROKES = 12, MAX_TRIANGLE_RINGS = 12 };

typedef struct StagePoint {
    float x, y; // stage pixels
} StagePoint;

// One stroke, its size clamped to what the pen allows.
void fill_stroke(StagePoint from, StagePoint to, float size, uint32_t colour, Pen pen);

// The ellipse through a quad's corners, to within a pixel or two. An eye takes one stroke.
void fill_ellipse(const StagePoint corners[4], uint32_t colour, Pen pen);

// A counter-clockwise triangle, overdrawn by TRIANGLE_BLEED so that neighbours leave no cracks.
#define TRIANGLE_BLEED 1.5f // pixels
// One whose inscribed circle has a smaller radius than this is overdrawn by up to this much.
#define THIN_RADIUS 2.25f // pixels
void fill_triangle(const StagePoint corners[3], uint32_t colour, Pen pen);

// Twice a triangle's area: above zero if its corners run counter-clockwise.
static inline float signed_area(StagePoint a, StagePoint b, StagePoint c) {
    return (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y);
}

#endif
