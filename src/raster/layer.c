// The depth-buffered rasteriser.
#include "raster/layer.h"

#include "raster/triangle.h"

#include <math.h>
#include <string.h>

// The compiler turns arithmetic on these into whatever vector instructions the target has.
typedef float FloatLanes __attribute__((vector_size(LANES * 4), aligned(4), may_alias));
typedef uint32_t WordLanes __attribute__((vector_size(LANES * 4), aligned(4), may_alias));
typedef int32_t IntLanes __attribute__((vector_size(LANES * 4), aligned(4), may_alias));

// Pixels. A triangle no wider or taller than this is taken as hidden if the corners of its bounds
// are.
enum { SMALL_TRIANGLE = 24 };
// A quad lies on a face, so it is brought forward by this factor on its inverse depth.
static const float QUAD_LIFT = 1.002f;

void layer_clear(const Layer *layer) {
    size_t count = (size_t)layer->canvas.width * (size_t)layer->canvas.height;
    memset(layer->inverse_depth, 0, count * sizeof *layer->inverse_depth);
}

static inline bool seems_hidden(const Layer *layer, const ScreenTriangle *t, PixelRect rect) {
    const float *top = layer->inverse_depth + rect.top * layer->canvas.width;
    const float *bottom = layer->inverse_depth + (rect.bottom - 1) * layer->canvas.width;
    float drawn = fast_min(fast_min(top[rect.left], top[rect.right - 1]),
                           fast_min(bottom[rect.left], bottom[rect.right - 1]));
    return (drawn >
            fast_max(fast_max(t->a.inverse_depth, t->b.inverse_depth), t->c.inverse_depth)) &
           (rect.right - rect.left <= SMALL_TRIANGLE) & (rect.bottom - rect.top <= SMALL_TRIANGLE);
}

// Most triangles are a few pixels wide, so this has no branch on a pixel: one would be
// mispredicted. With no `light`, only the depth is drawn.
static inline void fill(const Layer *layer, const ScreenTriangle *t, PixelRect rect,
                        uint32_t colour, const float *light) {
    // The barycentric coordinates of b and c are linear in the offset from a.
    float scale = 1 / area_of(t);
    float b_x = (t->a.y - t->c.y) * scale, b_y = (t->c.x - t->a.x) * scale;
    float c_x = (t->b.y - t->a.y) * scale, c_y = (t->a.x - t->b.x) * scale;
    float depth_a = t->a.inverse_depth, depth_b = t->b.inverse_depth - depth_a,
          depth_c = t->c.inverse_depth - depth_a;
    float lit = light ? light[0] * FULL_LIGHT + 0.5f : 0;
    float lit_b = light ? (light[1] - light[0]) * FULL_LIGHT : 0;
    float lit_c = light ? (light[2] - light[0]) * FULL_LIGHT : 0;
    int width = layer->canvas.width;
    float *depth_buffer = layer->inverse_depth;
    uint32_t *pixels = layer->canvas.pixels;

    for (int x = rect.left & -LANES; x < rect.right; x += LANES) {
        FloatLanes across = (FloatLanes){0.5f, 1.5f, 2.5f, 3.5f} + (x - t->a.x);
        FloatLanes b_across = across * b_x, c_across = across * c_x;
        float down = rect.top + 0.5f - t->a.y;
        for (int at = rect.top * width + x; at < rect.bottom * width; at += width) {
            FloatLanes b = b_across + down * b_y, c = c_across + down * c_y;
            FloatLanes inverse_depth = depth_a + depth_b * b + depth_c * c,
                       *old = (FloatLanes *)(depth_buffer + at);
            IntLanes passes =
                (b > -OVERLAP) & (c > -OVERLAP) & (b + c < 1 + OVERLAP) & (inverse_depth > *old);
            *old = (FloatLanes)((passes & (IntLanes)inverse_depth) | (~passes & (IntLanes)*old));
            if (light) {
                FloatLanes level = (FloatLanes)(passes & (IntLanes)(lit + lit_b * b + lit_c * c));
                WordLanes *pixel = (WordLanes *)(pixels + at);
                WordLanes fresh =
                    (WordLanes) __builtin_convertvector(level, IntLanes) << 24 | colour;
                *pixel = ((WordLanes)passes & fresh) | (~(WordLanes)passes & *pixel);
            }
            down += 1;
        }
    }
}

static void draw_line(const Layer *layer, const lope_line *line, const ScreenVertex *projected) {
    ScreenVertex from = projected[line->ends[0]], to = projected[line->ends[1]];
    if (!(from.inverse_depth > 0 && to.inverse_depth > 0))
        return;
    Capsule capsule = {.x0 = from.x, .y0 = from.y, .x1 = to.x, .y1 = to.y};
    float radius = fast_max(line->width * (from.scale + to.scale) / 4, 0.75f);
    PixelRect rows = canvas_rect(&layer->canvas, 0, fast_min(from.y, to.y) - radius, 0,
                                 fast_max(from.y, to.y) + radius);
    for (int y = rows.top; y < rows.bottom; y++) {
        PixelRect row = capsule_row(&layer->canvas, &capsule, y, radius);
        for (int x = row.left, at = y * layer->canvas.width + x; x < row.right; x++, at++) {
            float along = capsule_along(&capsule, x + 0.5f, y + 0.5f);
            float inverse_depth =
                from.inverse_depth + (to.inverse_depth - from.inverse_depth) * along;
            if (inverse_depth > layer->inverse_depth[at] &&
                capsule_distance_squared(&capsule, x + 0.5f, y + 0.5f) < radius * radius) {
                layer->inverse_depth[at] = inverse_depth;
                if (layer->canvas.pixels)
                    layer->canvas.pixels[at] = line->colour | FULL_LIGHT << 24;
            }
        }
    }
}

// The ellipse through a quad's corners, as a fan of triangles.
static void draw_quad(const Layer *layer, const lope_quad *quad, const ScreenVertex *projected) {
    static const float COSINES[] = {1, 0.966f, 0.866f, 0.707f, 0.5f, 0.259f, 0};
    static const float UNLIT[] = {1, 1, 1};
    enum { STEPS = 6 };
    ScreenVertex centre = {0};
    for (int i = 0; i < 4; i++) {
        ScreenVertex corner = projected[quad->corners[i]];
        if (!(corner.inverse_depth > 0))
            return;
        centre.x += corner.x / 4;
        centre.y += corner.y / 4;
        centre.inverse_depth = fast_max(centre.inverse_depth, corner.inverse_depth * QUAD_LIFT);
    }
    for (int side = 0; side < 4; side++) {
        ScreenVertex from = projected[quad->corners[side]],
                     to = projected[quad->corners[(side + 1) % 4]];
        ScreenVertex last = {.x = from.x, .y = from.y, .inverse_depth = centre.inverse_depth};
        for (int step = 1; step <= STEPS; step++) {
            float of_from = COSINES[step], of_to = COSINES[STEPS - step];
            ScreenVertex next = centre;
            next.x += (from.x - centre.x) * of_from + (to.x - centre.x) * of_to;
            next.y += (from.y - centre.y) * of_from + (to.y - centre.y) * of_to;
            ScreenTriangle slice = {centre, last, next};
            PixelRect rect;
            if (area_of(&slice) > 0 && find_bounds(layer, &slice, &rect))
                fill(layer, &slice, rect, quad->colour, layer->canvas.pixels ? UNLIT : NULL);
            last = next;
        }
    }
}

void layer_side(const Layer *layer, const lope_figure *figure, const ScreenVertex *projected,
                bool back, const Lighting *lighting) {
    for (int i = 0; i < figure->triangle_count; i++) {
        const lope_triangle *triangle = &figure->triangles[i];
        ScreenTriangle corners = corners_of(triangle, projected);
        PixelRect rect;
        if (!(area_of(&corners) * (back ? -1 : 1) > 0) || !find_bounds(layer, &corners, &rect) ||
            (back && seems_hidden(layer, &corners, rect)))
            continue;
        float light[3];
        lighting->corners(lighting->user, triangle, back, light);
        fill(layer, &corners, rect, triangle->colour, light);
    }
}

void layer_figure(const Layer *layer, const lope_figure *figure, const ScreenVertex *projected,
                  const Lighting *lighting) {
    // Fronts go first. Backs then show only on capes and the like, and cost little elsewhere.
    layer_side(layer, figure, projected, false, lighting);
    layer_side(layer, figure, projected, true, lighting);
    for (int i = 0; i < figure->line_count; i++)
        draw_line(layer, &figure->lines[i], projected);
    for (int i = 0; i < figure->quad_count; i++)
        draw_quad(layer, &figure->quads[i], projected);
}

void layer_silhouette(const Layer *layer, const lope_figure *figure,
                      const ScreenVertex *projected) {
    for (int i = 0; i < figure->triangle_count; i++) {
        ScreenTriangle corners = corners_of(&figure->triangles[i], projected);
        PixelRect rect;
        if (find_bounds(layer, &corners, &rect))
            fill(layer, &corners, rect, 0, NULL);
    }
    for (int i = 0; i < figure->line_count; i++)
        draw_line(layer, &figure->lines[i], projected);
    for (int i = 0; i < figure->quad_count; i++)
        draw_quad(layer, &figure->quads[i], projected);
}

// The mean colour and the mean light of a square of the layer, over `behind` where it is not full.
static inline uint32_t resolve_pixel(const Layer *layer, int at, int size, uint32_t behind) {
    uint32_t count = 0, red_blue = 0, light_green = 0;
    for (int y = 0; y < size; y++, at += layer->canvas.width) {
        for (int x = 0; x < size; x++) {
            if (layer->inverse_depth[at + x] > 0) {
                count++;
                red_blue += layer->canvas.pixels[at + x] & 0xFF00FF;
                light_green += layer->canvas.pixels[at + x] >> 8 & 0xFF00FF;
            }
        }
    }
    if (count == 0)
        return behind;
    uint32_t reciprocal = (0xFFFF + count) / count; // one over the count, in 16 bits, rounded up
    uint32_t colour = ((red_blue >> 16) * reciprocal & 0xFF0000) |
                      ((light_green & 0xFFFF) * reciprocal >> 8 & 0xFF00) |
                      (red_blue & 0xFFFF) * reciprocal >> 16;
    colour = lit_colour(colour, (int)((light_green >> 16) * reciprocal) / (65536.0f * FULL_LIGHT));
    return colour_mix(behind, colour, (int)count * (1.0f / (size * size)));
}

void layer_resolve(const Layer *layer, int size, const Canvas *canvas, PixelRect rect) {
    for (int y = rect.top; y < rect.bottom; y++) {
        uint32_t *row = canvas->pixels + y * canvas->width;
        int at = (y - rect.top) * size * layer->canvas.width;
        // The size that a window uses is spelled out, so that its loops unroll.
        for (int x = rect.left; x < rect.right; x++, at += size)
            row[x] = size == 2 ? resolve_pixel(layer, at, 2, row[x])
                               : resolve_pixel(layer, at, size, row[x]);
    }
}

static bool is_covered(const Layer *layer, int x, int y) {
    return x >= 0 && x < layer->canvas.width && y >= 0 && y < layer->canvas.height &&
           layer->inverse_depth[y * layer->canvas.width + x] > 0;
}

void layer_outline(const Layer *layer, int size, const Canvas *canvas, PixelRect rect, float width,
                   uint32_t colour) {
    for (int y = 0; y < layer->canvas.height; y++) {
        for (int x = 0; x < layer->canvas.width; x++) {
            if (!is_covered(layer, x, y) ||
                (is_covered(layer, x - 1, y) && is_covered(layer, x + 1, y) &&
                 is_covered(layer, x, y - 1) && is_covered(layer, x, y + 1)))
                continue;
            float across = rect.left + (x + 0.5f) / size, down = rect.top + (y + 0.5f) / size;
            canvas_capsule(canvas, (Capsule){across, down, across, down, 2 * width, colour});
        }
    }
}
