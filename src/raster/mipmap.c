// Decodes an image with stb, halves it by a box filter, and samples it in fixed point.
#include "raster/mipmap.h"

#include "base/stb.h"
#include "raster/canvas.h"

#include <limits.h>
#include <string.h>

// Two channels at a time fit in a word, with eight bits to spare above each.
enum { PAIR = 0xFF00FF };
enum { STEPS = 256 }; // across a texel

static MipLevel half_of(MipLevel level, uint32_t *texels) {
    return (MipLevel){texels, level.width > 1 ? level.width / 2 : 1,
                      level.height > 1 ? level.height / 2 : 1};
}

static size_t texels_in(MipLevel level) {
    return (size_t)level.width * (size_t)level.height;
}

static bool is_within(MipLevel level, int side) {
    return level.width <= side && level.height <= side;
}

size_t mipmap_texel_count(lope_image image, int max_side) {
    size_t count = 1;
    for (MipLevel level = {NULL, image.width, image.height}; !is_within(level, 1);
         level = half_of(level, NULL))
        count += is_within(level, max_side) ? texels_in(level) : 0;
    return count;
}

// `texels` may be the level's own.
static MipLevel halve(MipLevel from, uint32_t *texels) {
    MipLevel to = half_of(from, texels);
    int right = from.width > 1, down = from.height > 1 ? from.width : 0;
    for (int y = 0; y < to.height; y++) {
        const uint32_t *row = from.texels + (size_t)(y * from.height / to.height) * from.width;
        for (int x = 0; x < to.width; x++) {
            const uint32_t *at = row + x * from.width / to.width;
            const uint32_t square[] = {at[0], at[right], at[down], at[down + right]};
            uint32_t low = 0x20002, high = 0x20002;
            for (int i = 0; i < 4; i++) {
                low += square[i] & PAIR;
                high += square[i] >> 8 & PAIR;
            }
            *texels++ = (low >> 2 & PAIR) | (high >> 2 & PAIR) << 8;
        }
    }
    return to;
}

// The caller frees the texels. They are NULL on failure.
static MipLevel decode(lope_image image) {
    MipLevel level = {0};
    int size = image.size < INT_MAX ? (int)image.size : 0;
    if (!stbi_info_from_memory(image.bytes, size, &level.width, &level.height, NULL) ||
        level.width != image.width || level.height != image.height)
        return level;
    void *decoded = stbi_load_from_memory(image.bytes, size, &level.width, &level.height, NULL, 4);
    const uint8_t *rgba = decoded;
    level.texels = decoded;
    for (size_t i = 0; decoded && i < texels_in(level); i++, rgba += 4)
        level.texels[i] =
            (uint32_t)rgba[3] << 24 | (uint32_t)(rgba[0] << 16 | rgba[1] << 8 | rgba[2]);
    return level;
}

bool mipmap_decode(Mipmap *mipmap, lope_image image, int max_side, uint32_t *texels) {
    MipLevel level = decode(image);
    if (!level.texels)
        return false;
    while (!is_within(level, max_side))
        level = halve(level, level.texels);
    memcpy(texels, level.texels, texels_in(level) * sizeof *texels);
    stbi_image_free(level.texels);
    level.texels = texels;

    *mipmap = (Mipmap){.levels = {level}, .level_count = 1};
    for (size_t i = 0; i < texels_in(level); i++)
        mipmap->has_alpha |= texels[i] >> 24 < UINT8_MAX;
    while (!is_within(level, 1)) {
        level = halve(level, level.texels + texels_in(level));
        mipmap->levels[mipmap->level_count++] = level;
    }
    return true;
}

// A pixel gets up to two texels each way, which is all that a bilinear sample reads.
const MipLevel *mipmap_level(const Mipmap *mipmap, float share) {
    const MipLevel *level = mipmap->levels, *last = level + mipmap->level_count - 1;
    while (level < last && share * (level->width * level->height) > 4)
        level++;
    return level;
}

static inline int wrap_texel(int texel, int count, lope_wrap wrap) {
    if (texel >= 0 && texel < count)
        return texel;
    if (wrap == LOPE_CLAMP)
        return texel < 0 ? 0 : count - 1;
    texel = (texel % (2 * count) + 2 * count) % (2 * count);
    return texel < count ? texel : wrap == LOPE_MIRROR ? 2 * count - 1 - texel : texel - count;
}

// The two texels on either side of a coordinate, and the second's weight out of STEPS.
typedef struct TexelSpan {
    int first, second;
    uint32_t weight;
} TexelSpan;

static inline TexelSpan span_at(float coordinate, int count, lope_wrap wrap, bool nearest) {
    enum { BIAS = 1 << 29 }; // steps: added so that the division rounds down
    int steps = BIAS + (int)fast_clamp(coordinate * (count * STEPS) - (nearest ? 0 : STEPS / 2),
                                       -BIAS, BIAS);
    int texel = steps / STEPS - BIAS / STEPS;
    return (TexelSpan){wrap_texel(texel, count, wrap), wrap_texel(texel + 1, count, wrap),
                       nearest ? 0 : (uint32_t)steps % STEPS};
}

static inline uint32_t mix_texels(uint32_t a, uint32_t b, uint32_t weight) {
    uint32_t low = (a & PAIR) * (STEPS - weight) + (b & PAIR) * weight + 0x800080;
    uint32_t high = (a >> 8 & PAIR) * (STEPS - weight) + (b >> 8 & PAIR) * weight + 0x800080;
    return (low >> 8 & PAIR) | (high & ~(uint32_t)PAIR);
}

uint32_t mipmap_sample(const MipLevel *level, const lope_material *material, float u, float v) {
    TexelSpan x = span_at(u, level->width, material->wrap[0], material->nearest);
    TexelSpan y = span_at(v, level->height, material->wrap[1], material->nearest);
    const uint32_t *upper = level->texels + y.first * level->width;
    const uint32_t *lower = level->texels + y.second * level->width;
    return mix_texels(mix_texels(upper[x.first], upper[x.second], x.weight),
                      mix_texels(lower[x.first], lower[x.second], x.weight), y.weight);
}
