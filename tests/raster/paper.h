// Canvases for tests, each allocated exactly so that a sanitizer sees any pixel out of bounds.
#ifndef LOPE_TESTS_RASTER_PAPER_H
#define LOPE_TESTS_RASTER_PAPER_H

#include "raster/canvas.h"
#include "support/support.h"

// It starts black.
static inline Canvas new_canvas(Context *ctx, int width, int height) {
    return (Canvas){NEW(ctx->arena, uint32_t, width * height), width, height};
}

static inline uint32_t pixel_at(const Canvas *canvas, float x, float y) {
    return canvas->pixels[(int)y * canvas->width + (int)x];
}

// The area in pixels that white has covered on black.
static inline double white_area(const Canvas *canvas) {
    double sum = 0;
    for (int i = 0; i < canvas->width * canvas->height; i++)
        sum += (canvas->pixels[i] & 0xFF) / 255.0;
    return sum;
}

static inline int count_differences(const Canvas *a, const Canvas *b) {
    int count = 0;
    for (int i = 0; i < a->width * a->height; i++)
        count += a->pixels[i] != b->pixels[i];
    return count;
}

// Mostly an ordinary number, and now and then one that breaks careless arithmetic.
static inline float extreme_number(uint64_t *seed, float usual) {
    static const float EXTREMES[] = {0,      1e-30f,   1e9f,      -1e9f, 3e38f,
                                     -3e38f, INFINITY, -INFINITY, NAN};
    uint32_t choice = random_bits(seed) % 64;
    return choice < (uint32_t)COUNT_OF(EXTREMES) ? EXTREMES[choice]
                                                 : random_between(seed, -usual, usual);
}

#endif
