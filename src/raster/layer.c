// The depth-buffered rasteriser.
#include "raster/layer.h"

#include <math.h>
#include <string.h>

// The compiler turns arithmetic on these into whatever vector instructions the target has.
typedef float Floats __attribute__((vector_size(LANES * 4), aligned(4), may_alias));
typedef uint32_t Words __attribute__((vector_size(LANES * 4), aligned(4), may_alias));
typedef int32_t Ints __attribute__((vector_size(LANES * 4), aligned(4), may_alias));

// A pixel this far outside a triangle, as a corner's weight, is still filled. That is more than any
// rounding error, so neighbours leave no cracks.
static const float OVERLAP = 1e-4f;
// Pixels. A triangle no wider or taller than this is taken as hidden if its box's corners are.
enum { SMALL = 24 };
// A pixel's top byte for a light of 1.
enum { FULL_LIGHT = 120 };
// A quad lies on a face, so it is brought forward by this share of its distance.
static const float QUAD_LIFT = 1.002f;

void layer_clear(const Layer *layer) {
    size_t count = (size_t)layer->canvas.width * (size_t)layer->canvas.height;
    memset(layer->nearness, 0, count * sizeof *layer->nearness);
}

typedef struct Corners {
    Dot a, b, c;
} Corners;

static inline Corners corners_of(const lope_triangle *triangle, const Dot *dots) {
    const uint32_t *at = triangle->corners;
    return (Corners){dots[at[0]], dots[at[1]], dots[at[2]]};
}

// Twice the area: above zero from the front.
static inline float area_of(const Corners *t) {
    return (t->c.x - t->a.x) * (t->b.y - t->a.y) - (t->b.x - t->a.x) * (t->c.y - t->a.y);
}

// Finds the pixels whose centres may be inside, and says whether there are any.
static inline bool find_box(const Layer *layer, const Corners *t, Box *box) {
    float width = layer->canvas.width, height = layer->canvas.height;
    box->left = (int)between(lesser(lesser(t->a.x, t->b.x), t->c.x) + 0.499f, 0, width);
    box->right = (int)between(greater(greater(t->a.x, t->b.x), t->c.x) + 0.501f, 0, width);
    box->top = (int)between(lesser(lesser(t->a.y, t->b.y), t->c.y) + 0.499f, 0, height);
    box->bottom = (int)between(greater(greater(t->a.y, t->b.y), t->c.y) + 0.501f, 0, height);
    return (box->left < box->right) & (box->top < box->bottom) &
           (lesser(lesser(t->a.nearness, t->b.nearness), t->c.nearness) > 0);
}

static inline bool seems_hidden(const Layer *layer, const Corners *t, Box box) {
    const float *top = layer->nearness + box.top * layer->canvas.width;
    const float *bottom = layer->nearness + (box.bottom - 1) * layer->canvas.width;
    float drawn = lesser(lesser(top[box.left], top[box.right - 1]),
                         lesser(bottom[box.left], bottom[box.right - 1]));
    return (drawn > greater(greater(t->a.nearness, t->b.nearness), t->c.nearness)) &
           (box.right - box.left <= SMALL) & (box.bottom - box.top <= SMALL);
}

// Most triangles are a few pixels wide, so this has no branch on a pixel: one would be
// mispredicted. With no `light`, only the nearness is drawn.
static inline void fill(const Layer *layer, const Corners *t, Box box, uint32_t colour,
                        const float *light) {
    // The weights of the corners b and c are linear in the offset from a.
    float scale = 1 / area_of(t);
    float b_x = (t->a.y - t->c.y) * scale, b_y = (t->c.x - t->a.x) * scale;
    float c_x = (t->b.y - t->a.y) * scale, c_y = (t->a.x - t->b.x) * scale;
    float near = t->a.nearness, near_b = t->b.nearness - near, near_c = t->c.nearness - near;
    float lit = light ? light[0] * FULL_LIGHT + 0.5f : 0;
    float lit_b = light ? (light[1] - light[0]) * FULL_LIGHT : 0;
    float lit_c = light ? (light[2] - light[0]) * FULL_LIGHT : 0;
    int width = layer->canvas.width;
    float *nearnesses = layer->nearness;
    uint32_t *pixels = layer->canvas.pixels;

    for (int x = box.left & -LANES; x < box.right; x += LANES) {
        Floats across = (Floats){0.5f, 1.5f, 2.5f, 3.5f} + (x - t->a.x);
        Floats b_across = across * b_x, c_across = across * c_x;
        float down = box.top + 0.5f - t->a.y;
        for (int at = box.top * width + x; at < box.bottom * width; at += width) {
            Floats b = b_across + down * b_y, c = c_across + down * c_y;
            Floats nearness = near + near_b * b + near_c * c, *old = (Floats *)(nearnesses + at);
            Ints shows =
                (b > -OVERLAP) & (c > -OVERLAP) & (b + c < 1 + OVERLAP) & (nearness > *old);
            *old = (Floats)((shows & (Ints)nearness) | (~shows & (Ints)*old));
            if (light) {
                Floats level = (Floats)(shows & (Ints)(lit + lit_b * b + lit_c * c));
                Words *pixel = (Words *)(pixels + at);
                Words fresh = (Words) __builtin_convertvector(level, Ints) << 24 | colour;
                *pixel = ((Words)shows & fresh) | (~(Words)shows & *pixel);
            }
            down += 1;
        }
    }
}

static void draw_line(const Layer *layer, const lope_line *line, const Dot *dots) {
    Dot from = dots[line->ends[0]], to = dots[line->ends[1]];
    if (!(from.nearness > 0 && to.nearness > 0))
        return;
    Capsule capsule = {.x0 = from.x, .y0 = from.y, .x1 = to.x, .y1 = to.y};
    float reach = greater(line->width * (from.scale + to.scale) / 4, 0.75f);
    Box rows = canvas_box(&layer->canvas, 0, lesser(from.y, to.y) - reach, 0,
                          greater(from.y, to.y) + reach);
    for (int y = rows.top; y < rows.bottom; y++) {
        Box row = capsule_row(&layer->canvas, &capsule, y, reach);
        for (int x = row.left, at = y * layer->canvas.width + x; x < row.right; x++, at++) {
            float along = capsule_along(&capsule, x + 0.5f, y + 0.5f);
            float nearness = from.nearness + (to.nearness - from.nearness) * along;
            if (nearness > layer->nearness[at] &&
                capsule_distance_squared(&capsule, x + 0.5f, y + 0.5f) < reach * reach) {
                layer->nearness[at] = nearness;
                if (layer->canvas.pixels)
                    layer->canvas.pixels[at] = line->colour | FULL_LIGHT << 24;
            }
        }
    }
}

// The ellipse through a quad's corners, as a fan of triangles.
static void draw_quad(const Layer *layer, const lope_quad *quad, const Dot *dots) {
    static const float COSINES[] = {1, 0.966f, 0.866f, 0.707f, 0.5f, 0.259f, 0};
    enum { STEPS = 6 };
    Dot centre = {0};
    for (int i = 0; i < 4; i++) {
        Dot corner = dots[quad->corners[i]];
        if (!(corner.nearness > 0))
            return;
        centre.x += corner.x / 4;
        centre.y += corner.y / 4;
        centre.nearness = greater(centre.nearness, corner.nearness * QUAD_LIFT);
    }
    for (int side = 0; side < 4; side++) {
        Dot from = dots[quad->corners[side]], to = dots[quad->corners[(side + 1) % 4]];
        Dot last = {.x = from.x, .y = from.y, .nearness = centre.nearness};
        for (int step = 1; step <= STEPS; step++) {
            float of_from = COSINES[step], of_to = COSINES[STEPS - step];
            Dot next = centre;
            next.x += (from.x - centre.x) * of_from + (to.x - centre.x) * of_to;
            next.y += (from.y - centre.y) * of_from + (to.y - centre.y) * of_to;
            Corners slice = {centre, last, next};
            Box box;
            if (area_of(&slice) > 0 && find_box(layer, &slice, &box))
                fill(layer, &slice, box, quad->colour, (const float[]){1, 1, 1});
            last = next;
        }
    }
}

static void draw_side(const Layer *layer, const lope_figure *figure, const Dot *dots, bool back,
                      const Lighting *lighting) {
    for (int i = 0; i < figure->triangle_count; i++) {
        const lope_triangle *triangle = &figure->triangles[i];
        Corners corners = corners_of(triangle, dots);
        Box box;
        if (!(area_of(&corners) * (back ? -1 : 1) > 0) || !find_box(layer, &corners, &box) ||
            (back && seems_hidden(layer, &corners, box)))
            continue;
        float light[3];
        lighting->corners(lighting->user, triangle, back, light);
        fill(layer, &corners, box, triangle->colour, light);
    }
}

void layer_figure(const Layer *layer, const lope_figure *figure, const Dot *dots,
                  const Lighting *lighting) {
    // Fronts go first. Backs then show only on capes and the like, and cost little elsewhere.
    draw_side(layer, figure, dots, false, lighting);
    draw_side(layer, figure, dots, true, lighting);
    for (int i = 0; i < figure->line_count; i++)
        draw_line(layer, &figure->lines[i], dots);
    for (int i = 0; i < figure->quad_count; i++)
        draw_quad(layer, &figure->quads[i], dots);
}

void layer_silhouette(const Layer *layer, const lope_figure *figure, const Dot *dots) {
    for (int i = 0; i < figure->triangle_count; i++) {
        Corners corners = corners_of(&figure->triangles[i], dots);
        Box box;
        if (find_box(layer, &corners, &box))
            fill(layer, &corners, box, 0, NULL);
    }
    for (int i = 0; i < figure->line_count; i++)
        draw_line(layer, &figure->lines[i], dots);
}

// Shade is a little blue, as it is outdoors: that keeps dark sides from looking muddy.
static inline uint32_t lit_colour(uint32_t colour, float light) {
    if (light > 1)
        return colour_mix(colour, 0xFFFFFF, light - 1);
    return colour_mix((colour >> 2 & 0x3F3F3F) + 0x040818, colour, light);
}

// The mean colour and the mean light of a square of the layer, over `behind` where it is not full.
static inline uint32_t flatten_square(const Layer *layer, int at, int size, uint32_t behind) {
    uint32_t count = 0, red_blue = 0, light_green = 0;
    for (int y = 0; y < size; y++, at += layer->canvas.width) {
        for (int x = 0; x < size; x++) {
            if (layer->nearness[at + x] > 0) {
                count++;
                red_blue += layer->canvas.pixels[at + x] & 0xFF00FF;
                light_green += layer->canvas.pixels[at + x] >> 8 & 0xFF00FF;
            }
        }
    }
    if (count == 0)
        return behind;
    uint32_t each = (0xFFFF + count) / count; // one over the count, in 16 bits, rounded up
    uint32_t colour = ((red_blue >> 16) * each & 0xFF0000) |
                      ((light_green & 0xFFFF) * each >> 8 & 0xFF00) |
                      (red_blue & 0xFFFF) * each >> 16;
    colour = lit_colour(colour, (int)((light_green >> 16) * each) / (65536.0f * FULL_LIGHT));
    return colour_mix(behind, colour, (int)count * (1.0f / (size * size)));
}

void layer_flatten(const Layer *layer, int size, const Canvas *canvas, Box box) {
    for (int y = box.top; y < box.bottom; y++) {
        uint32_t *row = canvas->pixels + y * canvas->width;
        int at = (y - box.top) * size * layer->canvas.width;
        // The size that a window uses is spelled out, so that its loops unroll.
        for (int x = box.left; x < box.right; x++, at += size)
            row[x] = size == 2 ? flatten_square(layer, at, 2, row[x])
                               : flatten_square(layer, at, size, row[x]);
    }
}
