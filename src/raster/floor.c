// Casts a soft shadow, and paints the floor a row at a time.
#include "raster/floor.h"

#include <math.h>

#define FLOOR_COLOUR 0xEAE5DAu
#define MARK_COLOUR 0xBDB4A2u
#define SHADOW_COLOUR 0x5C5666u

// The shadow's square is this many heights wide, unless the figure needs more.
static const float SHADOW_SPAN = 1.7f;
// How dark the shadow of a sole is. Higher parts let more of the sky in, and cast less.
static const float SHADOW_DARKNESS = 0.5f, SHADOW_FADE_A_HEIGHT = 1.8f;
// Texels left clear around the shadow, for the blur to spread into.
enum { SHADOW_MARGIN = 6 };
// Marks are this wide, as a share of the floor's radius.
static const float MARK_WIDTH = 0.0024f;
// Finer steps of a mark's strength would not be seen, and would make a GIF larger.
enum { MARK_SHADES = 6 };

// Blurs along `step`, in each of the lines that start `across` apart.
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

void shadow_cast(Shadow *shadow, const Floor *floor, float height, const lope_figure *figure,
                 const lope_vec3 *positions, Dot *dots) {
    float left = INFINITY, right = -INFINITY, top = INFINITY, bottom = -INFINITY, widest = 0;
    for (int i = 0; i < figure->vertex_count; i++) {
        float up = greater(positions[i].y - floor->origin.y, 0);
        // Drawn as nearness, the darkest wins: that of whatever is lowest.
        dots[i] =
            (Dot){.x = positions[i].x - up * (SUN.x / SUN.y),
                  .y = positions[i].z - up * (SUN.z / SUN.y),
                  .nearness = SHADOW_DARKNESS * height / (height + SHADOW_FADE_A_HEIGHT * up)};
        left = lesser(dots[i].x, left);
        right = greater(dots[i].x, right);
        top = lesser(dots[i].y, top);
        bottom = greater(dots[i].y, bottom);
    }
    for (int i = 0; i < figure->line_count; i++)
        widest = greater(figure->lines[i].width, widest);

    float span = greater(greater(right - left, bottom - top) + widest, SHADOW_SPAN * height);
    float scale = (SHADOW_SIZE - 2 * SHADOW_MARGIN) / span;
    shadow->texels_a_metre = scale;
    // Whole texels, so that the shadow of a planted foot does not shimmer.
    shadow->x = floorf(((left + right) * scale - SHADOW_SIZE) / 2) / scale;
    shadow->z = floorf(((top + bottom) * scale - SHADOW_SIZE) / 2) / scale;
    for (int i = 0; i < figure->vertex_count; i++)
        dots[i] = (Dot){(dots[i].x - shadow->x) * scale, (dots[i].y - shadow->z) * scale,
                        dots[i].nearness, scale};

    Layer layer = {{.width = SHADOW_SIZE, .height = SHADOW_SIZE}, shadow->darkness};
    layer_clear(&layer);
    layer_silhouette(&layer, figure, dots);
    blur(shadow->darkness, 1, SHADOW_SIZE);
    blur(shadow->darkness, SHADOW_SIZE, 1);
}

// A row of pixels on the floor. The camera never rolls, so it is an evenly spaced line there.
typedef struct Row {
    uint32_t *pixels;
    int width;
    float x, z;           // metres: under the first pixel
    float step_x, step_z; // from one pixel to the next
    float down_x, down_z; // from the middle pixel to the one below
} Row;

// Narrows [*first, *end) to the pixels at which start + step * pixel is between low and high.
static void narrow(float start, float step, float low, float high, float *first, float *end) {
    step = fabsf(step) > 1e-12f ? step : 1e-12f;
    float a = (low - start) / step, b = (high - start) / step;
    *first = between(lesser(a, b), *first, *end);
    *end = between(greater(a, b), *first, *end);
}

// One of the two sets of parallel marks, along a row. Lengths are in spacings.
typedef struct Marks {
    float start, step; // where the first pixel is, and how much further each next; never negative
    float pixel;       // how much of the floor a pixel covers, across the marks
    float width;
} Marks;

// `place` is the first pixel's, in metres from the floor's centre, and `centre` that from its
// origin.
static Marks marks_along(const Floor *floor, float place, float centre, float step, float down) {
    float unit = 1 / floor->spacing, shift = centre * unit;
    float start = (place * unit + shift - floorf(shift)) * (step < 0 ? -1 : 1);
    return (Marks){.start = start - floorf(start) + 1,
                   .step = greater(fabsf(step) * unit, 1e-9f),
                   .pixel = (fabsf(step) + fabsf(down)) * unit,
                   .width = MARK_WIDTH * floor->radius * unit};
}

// The share of a pixel that a mark covers. Lowers `clear` to the pixels until one next might.
static inline float mark_cover(const Marks *marks, int pixel, float *clear) {
    float place = between(marks->start + marks->step * pixel, 0, 1e6f);
    float past = place - (float)(int)place, reach = (marks->pixel + marks->width) / 2;
    *clear = lesser(past < reach ? 0 : (1 - reach - past) / marks->step, *clear);
    return between(reach - lesser(past, 1 - past), 0, lesser(marks->pixel, marks->width)) /
           marks->pixel;
}

static void paint_marks(const Row *row, const Floor *floor) {
    float first = 0, end = row->width, radius = floor->radius;
    float x = row->x - floor->centre.x, z = row->z - floor->centre.z;
    narrow(x, row->step_x, -radius, radius, &first, &end);
    narrow(z, row->step_z, -radius, radius, &first, &end);
    Marks along_x =
        marks_along(floor, x, floor->centre.x - floor->origin.x, row->step_x, row->down_x);
    Marks along_z =
        marks_along(floor, z, floor->centre.z - floor->origin.z, row->step_z, row->down_z);
    for (int i = (int)first; i < (int)end;) {
        float clear = row->width, cover = mark_cover(&along_x, i, &clear);
        cover = greater(cover, mark_cover(&along_z, i, &clear));
        float here_x = x + row->step_x * i, here_z = z + row->step_z * i;
        float fade = 1 - (here_x * here_x + here_z * here_z) / (radius * radius);
        int shade = (int)(between(cover * fade * fabsf(fade), 0, 1) * MARK_SHADES + 0.5f);
        row->pixels[i] = colour_mix(row->pixels[i], MARK_COLOUR, (float)shade / MARK_SHADES);
        i += 1 + (int)between(clear, 0, row->width);
    }
}

static void paint_shadow(const Row *row, const Shadow *shadow) {
    float first = 0, end = row->width, scale = shadow->texels_a_metre;
    float u = (row->x - shadow->x) * scale - 0.5f, v = (row->z - shadow->z) * scale - 0.5f;
    narrow(u, row->step_x * scale, 0, SHADOW_SIZE, &first, &end);
    narrow(v, row->step_z * scale, 0, SHADOW_SIZE, &first, &end);
    for (int i = (int)first; i < (int)end; i++) {
        float here_u = between(u + row->step_x * scale * i, 0, SHADOW_SIZE - 2);
        float here_v = between(v + row->step_z * scale * i, 0, SHADOW_SIZE - 2);
        int column = (int)here_u, line = (int)here_v;
        const float *at = shadow->darkness + line * SHADOW_SIZE + column, *next = at + SHADOW_SIZE;
        float upper = at[0] + (at[1] - at[0]) * (here_u - column);
        float lower = next[0] + (next[1] - next[0]) * (here_u - column);
        float darkness = upper + (lower - upper) * (here_v - line);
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
        float nearness = above > 0 && fall > 0 ? (to_centre + 2 * floor->radius - ahead) : 0;
        nearness = between(nearness / (2 * floor->radius), 0, 1);
        Canvas strip = {canvas->pixels + y * canvas->width, canvas->width, 1};
        canvas_clear(&strip, colour_mix(SKY_COLOUR, FLOOR_COLOUR, nearness * nearness));
        if (nearness == 0)
            continue;

        float ray_x = view->forward.x + view->up.x * up, ray_z = view->forward.z + view->up.z * up;
        float step = ahead * pixel, to_first = (0.5f - canvas->width / 2.0f) * step;
        Row row = {
            .pixels = strip.pixels,
            .width = strip.width,
            .x = view->position.x + ray_x * ahead + view->right.x * to_first,
            .z = view->position.z + ray_z * ahead + view->right.z * to_first,
            .step_x = view->right.x * step,
            .step_z = view->right.z * step,
            .down_x = -(view->up.x + ray_x * view->up.y / fall) * step,
            .down_z = -(view->up.z + ray_z * view->up.y / fall) * step,
        };
        paint_marks(&row, floor);
        paint_shadow(&row, shadow);
    }
}
