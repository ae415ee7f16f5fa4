// Pixels, and the flat shapes that are painted on them with smooth edges.
//
// Nothing in this folder does I/O, so that it also runs inside a web page, and only decoding an
// image allocates. Positions are in pixels from the top left corner; the first pixel's centre is at
// (0.5, 0.5).
#ifndef LOPE_RASTER_CANVAS_H
#define LOPE_RASTER_CANVAS_H

#include <stdint.h>

typedef struct Canvas {
    uint32_t *pixels; // 0xRRGGBB, row by row from the top
    int width, height;
} Canvas;

// A line with round ends. With both ends at one point it is a disc.
typedef struct Capsule {
    float x0, y0, x1, y1;
    float width;
    uint32_t colour;
} Capsule;

// The pixels from (left, top) up to but not including (right, bottom).
typedef struct PixelRect {
    int left, top, right, bottom;
} PixelRect;

void canvas_clear(const Canvas *canvas, uint32_t colour);
// Blends every pixel toward a colour by `weight`.
void canvas_fade(const Canvas *canvas, uint32_t colour, float weight);
void canvas_capsule(const Canvas *canvas, Capsule capsule);
// Copies all of `from`, with its top left corner at (left, top). It must fit.
void canvas_paste(const Canvas *canvas, const Canvas *from, int left, int top);
// The pixels that a rectangle touches. Any numbers will do: NaN gives an empty rectangle.
PixelRect canvas_rect(const Canvas *canvas, float left, float top, float right, float bottom);

// The pixels of row `y` that may lie within `radius` of a capsule's centre line.
PixelRect capsule_row(const Canvas *canvas, const Capsule *capsule, int y, float radius);

// fminf and fmaxf are calls into libm on some targets. These are one instruction.
static inline float fast_min(float a, float b) {
    return a < b ? a : b;
}

static inline float fast_max(float a, float b) {
    return a > b ? a : b;
}

// NaN gives `low`.
static inline float fast_clamp(float value, float low, float high) {
    return fast_min(fast_max(value, low), high);
}

// `a` where `weight` is 0, and `b` where it is 1.
static inline uint32_t colour_mix(uint32_t a, uint32_t b, float weight) {
    uint32_t of_b = (uint32_t)(int)(weight * 256 + 0.5f), of_a = 256 - of_b;
    uint32_t red_blue = (a & 0xFF00FF) * of_a + (b & 0xFF00FF) * of_b + 0x800080;
    uint32_t green = (a & 0xFF00) * of_a + (b & 0xFF00) * of_b + 0x8000;
    return (red_blue >> 8 & 0xFF00FF) | (green >> 8 & 0xFF00);
}

// The parameter of the closest point on a capsule's centre line, from 0 at its start to 1 at its
// end.
static inline float capsule_along(const Capsule *capsule, float x, float y) {
    float dx = capsule->x1 - capsule->x0, dy = capsule->y1 - capsule->y0;
    float length_squared = fast_max(dx * dx + dy * dy, 1e-12f);
    return fast_clamp(((x - capsule->x0) * dx + (y - capsule->y0) * dy) / length_squared, 0, 1);
}

// The squared distance from a point to the centre line.
static inline float capsule_distance_squared(const Capsule *capsule, float x, float y) {
    float along = capsule_along(capsule, x, y);
    x -= capsule->x0 + along * (capsule->x1 - capsule->x0);
    y -= capsule->y0 + along * (capsule->y1 - capsule->y0);
    return x * x + y * y;
}

#endif
