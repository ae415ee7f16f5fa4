// A decoded image with its mipmaps, and bilinear sampling of them.
#ifndef LOPE_RASTER_MIPMAP_H
#define LOPE_RASTER_MIPMAP_H

#include "lope.h"

enum { MAX_MIP_LEVELS = 12, MAX_MIP_SIDE = 1 << (MAX_MIP_LEVELS - 1) };

typedef struct MipLevel {
    uint32_t *texels; // 0xAARRGGBB, row by row from the top
    int width, height;
} MipLevel;

typedef struct Mipmap {
    MipLevel levels[MAX_MIP_LEVELS]; // each has half the sides of the one before, down to a texel
    int level_count;
    bool has_alpha; // some texel is not opaque
} Mipmap;

// The texels in all the levels of an image whose first is halved until it is within `max_side`,
// which is at most MAX_MIP_SIDE.
size_t mipmap_texel_count(lope_image image, int max_side);
// `texels` has room for that many. False if the image is damaged, or not of the size that it says.
bool mipmap_decode(Mipmap *mipmap, lope_image image, int max_side, uint32_t *texels);

// The level that suits a pixel which covers this share of the image's area.
const MipLevel *mipmap_level(const Mipmap *mipmap, float share);
// With the material's wrapping and filter. Any numbers will do.
uint32_t mipmap_sample(const MipLevel *level, const lope_material *material, float u, float v);

#endif
