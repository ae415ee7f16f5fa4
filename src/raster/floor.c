// Casts a soft shadow, and paints the floor a row at a time.
#include "raster/floor.h"

#include <math.h>

#define FLOOR_COLOUR 0xEAE5DAu
#define GRID_COLOUR 0xBDB4A2u

// The shadow's square is this many heights wide, unless the figure needs more.
static const float SHADOW_SPAN = 1.7f;
// How dark the shadow of a sole is. Higher parts let more of the sky in, and cast less.
static const float SHADOW_DARKNESS = 0.5f, SHADOW_FADE_A_HEIGHT = 1.8f;
// Texels left clear around the shadow, for the blur to spread into.
enum { SHADOW_MARGIN = 6 };
// Grid lines are this wide, as a fraction of the floor's radius.
static const float GRID_LINE_WIDTH = 0.0024f;
// Finer steps of a grid line's opacity would not be seen, and would make a GIF larger.
enum { GRID_SHADES = 6 };

// A five-tap blur along `step`, in each of the lines that start `across` apart.
static void blur(float *darkness, int step, int across) {
    for (int line = 0; line < SHADOW_SIZE; line++) {
        float *at = darkness + line * across, before = 0, last = 0;
        for (int i = 0; i < SHADOW_SIZE - 2; i++, at += step) {
            float here = *at;
            *at = (before + at[2 * step] + 2 * (last + here + at[step])) * 0.125f;
            before = last;
            last = here;
        }
    }
}

void shadow_cast(Shadow *shadow, float level, float height, const lope_figure *figure,
                 const lope_vec3 *positions, ScreenVertex *projected) {
    float left = INFINITY, right = -INFINITY, top = INFINITY, bottom = -INFINITY, widest = 0;
    for (int i = 0; i < figure->vertex_count; i++) {
        float up = fast_max(positions[i].y - level, 0);
        // Darkness is drawn as inverse depth, so the depth test keeps the darkest: that of the
        // lowest part.
        projected[i] = (ScreenVertex){.x = positions[i].x - up * (SUN.x / SUN.y),
                                      .y = positions[i].z - up * (SUN.z / SUN.y),
                                      .inverse_depth = SHADOW_DARKNESS * height /
                                                       (height + SHADOW_FADE_A_HEIGHT * up)};
        left = fast_min(projected[i].x, left);
        right = fast_max(projected[i].x, right);
        top = fast_min(projected[i].y, top);
        bottom = fast_max(projected[i].y, bottom);
    }
    for (int i = 0; i < figure->line_count; i++)
        widest = fast_max(figure->lines[i].width, widest);

    float span = fast_max(fast_max(right - left, bottom - top) + widest, SHADOW_SPAN * height);
    float scale = (SHADOW_SIZE - 2 * SHADOW_MARGIN) / span;
    shadow->level = level;
    shadow->texels_a_metre = scale;
    // Whole texels, so that the shadow of a planted foot does not shimmer.
    shadow->x = floorf(((left + right) * scale - SHADOW_SIZE) / 2) / scale;
    shadow->z = floorf(((top + bottom) * scale - SHADOW_SIZE) / 2) / scale;
    for (int i = 0; i < figure->vertex_count; i++)
        projected[i] = (ScreenVertex){.x = (projected[i].x - shadow->x) * scale,
                                      .y = (projected[i].y - shadow->z) * scale,
                                      .inverse_depth = projected[i].inverse_depth,
                                      .scale = scale};

    Layer layer = {{.width = SHADOW_SIZE, .height = SHADOW_SIZE}, shadow->darkness};
    layer_clear(&layer);
    layer_silhouette(&layer, figure, projected);
    blur(shadow->darkness, 1, SHADOW_SIZE);
    blur(shadow->darkness, SHADOW_SIZE, 1);
}

// Samples the shadow texture bilinearly.
static inline float darkness_at_texel(const Shadow *shadow, float u, float v) {
    u = fast_clamp(u - 0.5f, 0, SHADOW_SIZE - 2);
    v = fast_clamp(v - 0.5f, 0, SHADOW_SIZE - 2);
    int column = (int)u, line = (int)v;
    const float *at = shadow->darkness + line * SHADOW_SIZE + column, *next = at + SHADOW_SIZE;
    float upper = at[0] + (at[1] - at[0]) * (u - column);
    float lower = next[0] + (next[1] - next[0]) * (u - column);
    return upper + (lower - upper) * (v - line);
}

// A point, moved along the sun's rays to the shadow's level: its x and z are then in texels.
static lope_vec3 in_texels(const Shadow *shadow, lope_vec3 point) {
    float up = point.y - shadow->level;
    return (lope_vec3){.x = (point.x - up * (SUN.x / SUN.y) - shadow->x) * shadow->texels_a_metre,
                       .z = (point.z - up * (SUN.z / SUN.y) - shadow->z) * shadow->texels_a_metre};
}

float shadow_at(const Shadow *shadow, lope_vec3 point) {
    lope_vec3 texel = in_texels(shadow, point);
    return darkness_at_texel(shadow, texel.x, texel.z);
}

// A row of pixels on the floor. The camera never rolls, so it is an evenly spaced line there.
typedef struct FloorRow {
    uint32_t *pixels;
    int width;
    float x, z;           // metres: under the first pixel
    float step_x, step_z; // from one pixel to the next
    float down_x, down_z; // from the middle pixel to the one below
} FloorRow;

// Narrows [*first, *end) to the pixels at which start + step * pixel is between low and high.
static void clip_span(float start, float step, float low, float high, float *first, float *end) {
    step = fabsf(step) > 1e-12f ? step : 1e-12f;
    float a = (low - start) / step, b = (high - start) / step;
    *first = fast_clamp(fast_min(a, b), *first, *end);
    *end = fast_clamp(fast_max(a, b), *first, *end);
}

// One of the two sets of parallel grid lines, along a row. Lengths are in spacings.
typedef struct GridLines {
    float start, step; // where the first pixel is, and how much further each next; never negative
    float pixel;       // how much of the floor a pixel covers, across the lines
    float width;
} GridLines;

// `position` is the first pixel's, in metres from the floor's centre, and `centre` that from its
// origin.
static GridLines grid_lines_along(const Floor *floor, float position, float centre, float step,
                                  float down) {
    float unit = 1 / floor->spacing, shift = centre * unit;
    float start = (position * unit + shift - floorf(shift)) * (step < 0 ? -1 : 1);
    return (GridLines){.start = start - floorf(start) + 1,
                       .step = fast_max(fabsf(step) * unit, 1e-9f),
                       .pixel = (fabsf(step) + fabsf(down)) * unit,
                       .width = GRID_LINE_WIDTH * floor->radius * unit};
}

// The fraction of a pixel that a grid line covers. Lowers `clear` to the number of pixels before
// the next line.
static inline float line_coverage(const GridLines *lines, int pixel, float *clear) {
    float position = fast_clamp(lines->start + lines->step * pixel, 0, 1e6f);
    float past = position - (float)(int)position, radius = (lines->pixel + lines->width) / 2;
    *clear = fast_min(past < radius ? 0 : (1 - radius - past) / lines->step, *clear);
    return fast_clamp(radius - fast_min(past, 1 - past), 0, fast_min(lines->pixel, lines->width)) /
           lines->pixel;
}

static void paint_grid(const FloorRow *row, const Floor *floor) {
    float first = 0, end = row->width, radius = floor->radius;
    float x = row->x - floor->centre.x, z = row->z - floor->centre.z;
    clip_span(x, row->step_x, -radius, radius, &first, &end);
    clip_span(z, row->step_z, -radius, radius, &first, &end);
    GridLines along_x =
        grid_lines_along(floor, x, floor->centre.x - floor->origin.x, row->step_x, row->down_x);
    GridLines along_z =
        grid_lines_along(floor, z, floor->centre.z - floor->origin.z, row->step_z, row->down_z);
    for (int i = (int)first; i < (int)end;) {
        float clear = row->width, coverage = line_coverage(&along_x, i, &clear);
        coverage = fast_max(coverage, line_coverage(&along_z, i, &clear));
        float here_x = x + row->step_x * i, here_z = z + row->step_z * i;
        float fade = 1 - (here_x * here_x + here_z * here_z) / (radius * radius);
        int shade = (int)(fast_clamp(coverage * fade * fabsf(fade), 0, 1) * GRID_SHADES + 0.5f);
        row->pixels[i] = colour_mix(row->pixels[i], GRID_COLOUR, (float)shade / GRID_SHADES);
        i += 1 + (int)fast_clamp(clear, 0, row->width);
    }
}

static void paint_shadow(const FloorRow *row, const Floor *floor, const Shadow *shadow) {
    float first = 0, end = row->width;
    float step_u = row->step_x * shadow->texels_a_metre,
          step_v = row->step_z * shadow->texels_a_metre;
    lope_vec3 start = in_texels(shadow, (lope_vec3){row->x, floor->origin.y, row->z});
    clip_span(start.x, step_u, 0, SHADOW_SIZE, &first, &end);
    clip_span(start.z, step_v, 0, SHADOW_SIZE, &first, &end);
    for (int i = (int)first; i < (int)end; i++) {
        float darkness = darkness_at_texel(shadow, start.x + step_u * i, start.z + step_v * i);
        if (darkness > 0)
            row->pixels[i] = colour_mix(row->pixels[i], SHADOW_COLOUR, darkness);
    }
}

void floor_paint(const Canvas *canvas, const View *view, const Floor *floor, const Shadow *shadow) {
    float above = view->position.y - floor->origin.y, pixel = 1 / view->focal_length;
    float to_centre = view_point(view, floor->centre).z;
    for (int y = 0; y < canvas->height; y++) {
        // The ray through the middle of the row meets the floor this far ahead.
        float up = (canvas->height / 2.0f - y - 0.5f) * pixel;
        float fall = -(view->forward.y + view->up.y * up), ahead = above / fall;
        float visibility = above > 0 && fall > 0 ? (to_centre + 2 * floor->radius - ahead) : 0;
        visibility = fast_clamp(visibility / (2 * floor->radius), 0, 1);
        Canvas strip = {canvas->pixels + y * canvas->width, canvas->width, 1};
        canvas_clear(&strip, colour_mix(SKY_COLOUR, FLOOR_COLOUR, visibility * visibility));
        if (visibility == 0)
            continue;

        float ray_x = view->forward.x + view->up.x * up, ray_z = view->forward.z + view->up.z * up;
        float step = ahead * pixel, to_first = (0.5f - canvas->width / 2.0f) * step;
        FloorRow row = {
            .pixels = strip.pixels,
            .width = strip.width,
            .x = view->position.x + ray_x * ahead + view->right.x * to_first,
            .z = view->position.z + ray_z * ahead + view->right.z * to_first,
            .step_x = view->right.x * step,
            .step_z = view->right.z * step,
            .down_x = -(view->up.x + ray_x * view->up.y / fall) * step,
            .down_z = -(view->up.z + ray_z * view->up.y / fall) * step,
        };
        paint_grid(&row, floor);
        paint_shadow(&row, floor, shadow);
    }
}
