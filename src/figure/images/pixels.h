// Decoded images: making them, resizing them, and encoding them again.
#ifndef LOPE_FIGURE_IMAGES_PIXELS_H
#define LOPE_FIGURE_IMAGES_PIXELS_H

#include "scene/material.h"

typedef struct Pixels {
    int width, height;
    uint8_t *rgba; // the top row first
} Pixels;

// What an image's numbers mean to the materials that show it.
typedef struct PixelMeaning {
    bool is_srgb; // else they are linear data, such as normals
    bool has_alpha;
} PixelMeaning;

static inline uint8_t *pixel_at(Pixels pixels, int x, int y) {
    return pixels.rgba + 4 * ((size_t)y * (size_t)pixels.width + (size_t)x);
}

// With its layers flattened. False for one that is damaged or too large.
bool image_decode(Arena *arena, const Image *image, Pixels *pixels);
bool pixels_have_alpha(Pixels pixels);

// Makes the longer side `side`, by a box filter in linear light, with colours weighted by alpha.
// One that is no larger is returned as it is.
Pixels pixels_shrink(Arena *arena, Pixels from, int side, PixelMeaning meaning);

// These give an image with no name.
Image encode_png(Arena *arena, Pixels pixels, bool with_alpha);
Image encode_jpeg(Arena *arena, Pixels pixels, int quality);

#endif
