// Shrinks an image by area averaging. Unlike a wider kernel, a box neither rings nor reaches past
// the pixel that it makes, so the swatches of an atlas stay pure.
#include "base/colour.h"
#include "figure/images/pixels.h"

enum { LEVELS = 256 };

// The light that each of an image's levels stands for.
typedef struct LevelTable {
    double light[LEVELS];
} LevelTable;

static LevelTable level_table(bool is_srgb) {
    LevelTable table;
    for (int i = 0; i < LEVELS; i++) {
        float value = (float)i / UINT8_MAX;
        table.light[i] = is_srgb ? linear_from_srgb(v3(value, 0, 0)).x : value;
    }
    return table;
}

static uint8_t nearest_level(const LevelTable *table, double light) {
    int level = 0;
    for (int step = LEVELS / 2; step; step /= 2)
        if (2 * light > table->light[level + step - 1] + table->light[level + step])
            level += step;
    return (uint8_t)level;
}

// How much of an old pixel lies in a new one, along a side that has so many of each.
static int overlap(int old, int old_count, int made, int made_count) {
    return min_int((old + 1) * made_count, (made + 1) * old_count) -
           max_int(old * made_count, made * old_count);
}

// Clear pixels count a little, so that where all are clear their colour stays for filtering to use.
static void average(Pixels from, Pixels to, int x, int y, const LevelTable *table, bool has_alpha) {
    const double clear_weight = 1e-3; // of one level of alpha
    double light[3] = {0}, alpha = 0, total = 0;
    for (int v = y * from.height / to.height; v * to.height < (y + 1) * from.height; v++) {
        double tall = overlap(v, from.height, y, to.height);
        for (int u = x * from.width / to.width; u * to.width < (x + 1) * from.width; u++) {
            const uint8_t *pixel = pixel_at(from, u, v);
            double area = tall * overlap(u, from.width, x, to.width);
            double cover = area * (has_alpha ? pixel[3] : UINT8_MAX);
            double weight = cover + area * clear_weight;
            for (int c = 0; c < 3; c++)
                light[c] += weight * table->light[pixel[c]];
            alpha += cover;
            total += weight;
        }
    }
    uint8_t *result = pixel_at(to, x, y);
    for (int c = 0; c < 3; c++)
        result[c] = nearest_level(table, light[c] / total);
    result[3] = (uint8_t)round(alpha / from.width / from.height);
}

Pixels pixels_shrink(Arena *arena, Pixels from, int side, PixelMeaning meaning) {
    int longer = max_int(from.width, from.height);
    if (longer <= side)
        return from;
    Pixels to = {.width = max_int((from.width * side + longer / 2) / longer, 1),
                 .height = max_int((from.height * side + longer / 2) / longer, 1)};
    to.rgba = NEW(arena, uint8_t, 4 * to.width * to.height);
    LevelTable table = level_table(meaning.is_srgb);
    for (int y = 0; y < to.height; y++)
        for (int x = 0; x < to.width; x++)
            average(from, to, x, y, &table, meaning.has_alpha);
    return to;
}
