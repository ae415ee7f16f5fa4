// The depth-buffered rasteriser.
#include "raster/layer.h"

#include <math.h>
#include <string.h>

// Corners snap to 1/16 pixel. Edge tests are then exact, so neighbours leave no cracks.
enum { SUBPIXEL_BITS = 4, SUBPIXELS = 1 << SUBPIXEL_BITS };
// Pixels. Corners farther out are pulled in to here, so that no product overflows.
static const float FARTHEST = 1 << 22;
// A quad lies on a face, so it is brought forward by this share of its distance.
static const float QUAD_LIFT = 1.002f;

void layer_clear(const Layer *layer) {
    size_t count = (size_t)layer->canvas.width * (size_t)layer->canvas.height;
    memset(layer->nearness, 0, count * sizeof *layer->nearness);
}

// A triangle set up for filling. Each edge value is the weight of the corner across from it, times
// `area`, at the centre of the first pixel of `box`.
typedef struct Edges {
    Box box;
    int64_t value[3], step_x[3], step_y[3];
    int64_t area;
} Edges;

static int snap(float pixels) {
    return (int)(between(pixels, -FARTHEST, FARTHEST) * SUBPIXELS);
}

// The pixels, up to `size`, whose centres lie between the least and the greatest of three places.
static bool span(const int at[3], int size, int *first, int *end) {
    int low = at[0] < at[1] ? at[0] : at[1], high = at[0] < at[1] ? at[1] : at[0];
    low = (at[2] < low ? at[2] : low) + SUBPIXELS / 2 - 1;
    high = (at[2] > high ? at[2] : high) + SUBPIXELS / 2;
    *first = low > 0 ? low >> SUBPIXEL_BITS : 0;
    *end = high > 0 ? high >> SUBPIXEL_BITS : 0;
    *end = *end < size ? *end : size;
    return *first < *end;
}

// False if the triangle covers no pixel, or shows the other side.
static bool find_edges(const Canvas *canvas, const Dot *const dots[3], bool back, Edges *edges) {
    int x[3], y[3];
    for (int i = 0; i < 3; i++) {
        x[i] = snap(dots[i]->x);
        y[i] = snap(dots[i]->y);
    }
    int64_t side = back ? -1 : 1;
    edges->area =
        side * ((int64_t)(x[2] - x[0]) * (y[1] - y[0]) - (int64_t)(x[1] - x[0]) * (y[2] - y[0]));
    Box *box = &edges->box;
    if (edges->area <= 0 || !span(x, canvas->width, &box->left, &box->right) ||
        !span(y, canvas->height, &box->top, &box->bottom))
        return false;
    for (int i = 0, from = 1, to = 2; i < 3; from = to, to = i++) {
        int64_t along_x = side * (y[to] - y[from]), along_y = side * (x[from] - x[to]);
        edges->value[i] = along_x * (box->left * SUBPIXELS + SUBPIXELS / 2 - x[from]) +
                          along_y * (box->top * SUBPIXELS + SUBPIXELS / 2 - y[from]);
        edges->step_x[i] = along_x * SUBPIXELS;
        edges->step_y[i] = along_y * SUBPIXELS;
    }
    return dots[0]->nearness > 0 && dots[1]->nearness > 0 && dots[2]->nearness > 0;
}

// Shade is a little blue, as it is outdoors: that keeps dark sides from looking muddy.
static uint32_t lit(uint32_t colour, float light) {
    if (light > 1)
        return colour_mix(colour, 0xFFFFFF, light - 1);
    return colour_mix((colour >> 2 & 0x3F3F3F) + 0x040818, colour, light);
}

static void fill(const Layer *layer, const Dot *const dots[3], const lope_triangle *triangle,
                 bool back, const Lighting *lighting) {
    Edges edges;
    if (!find_edges(&layer->canvas, dots, back, &edges))
        return;
    float scale = 1 / (float)edges.area, light[3] = {-1};
    float near = dots[0]->nearness, near_b = dots[1]->nearness - near,
          near_c = dots[2]->nearness - near;
    for (int y = edges.box.top; y < edges.box.bottom; y++) {
        int64_t a = edges.value[0], b = edges.value[1], c = edges.value[2];
        int at = y * layer->canvas.width + edges.box.left;
        for (int end = at + edges.box.right - edges.box.left; at < end;
             at++, a += edges.step_x[0], b += edges.step_x[1], c += edges.step_x[2]) {
            if ((a | b | c) < 0)
                continue;
            float of_b = (float)b * scale, of_c = (float)c * scale;
            float nearness = near + near_b * of_b + near_c * of_c;
            if (nearness <= layer->nearness[at])
                continue;
            layer->nearness[at] = nearness;
            if (!lighting)
                continue;
            if (light[0] < 0)
                lighting->corners(lighting->user, triangle, back, light);
            float here = light[0] + (light[1] - light[0]) * of_b + (light[2] - light[0]) * of_c;
            layer->canvas.pixels[at] = lit(triangle->colour, here);
        }
        for (int i = 0; i < 3; i++)
            edges.value[i] += edges.step_y[i];
    }
}

static void draw_line(const Layer *layer, const lope_line *line, const Dot *dots, bool colour) {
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
                if (colour)
                    layer->canvas.pixels[at] = line->colour;
            }
        }
    }
}

static void unlit(const void *user, const lope_triangle *triangle, bool back, float light[3]) {
    (void)user, (void)triangle, (void)back;
    light[0] = light[1] = light[2] = 1;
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
            fill(layer, (const Dot *[]){&centre, &last, &next},
                 &(lope_triangle){.colour = quad->colour}, false, &(Lighting){.corners = unlit});
            last = next;
        }
    }
}

void layer_figure(const Layer *layer, const lope_figure *figure, const Dot *dots,
                  const Lighting *lighting) {
    // Fronts go first. Backs then show only on capes and the like, and are seldom lit.
    for (int back = 0; back <= 1; back++) {
        for (int i = 0; i < figure->triangle_count; i++) {
            const lope_triangle *triangle = &figure->triangles[i];
            const uint32_t *corners = triangle->corners;
            fill(layer, (const Dot *[]){&dots[corners[0]], &dots[corners[1]], &dots[corners[2]]},
                 triangle, back, lighting);
        }
    }
    for (int i = 0; i < figure->line_count; i++)
        draw_line(layer, &figure->lines[i], dots, lighting != NULL);
    for (int i = 0; lighting && i < figure->quad_count; i++)
        draw_quad(layer, &figure->quads[i], dots);
}

// The mean of a square block of the layer, with `behind` wherever nothing was drawn.
static inline uint32_t block_mean(const Layer *layer, int at, int size, uint32_t behind) {
    uint32_t count = (uint32_t)(size * size), red_blue = 0, green = 0;
    for (int y = 0; y < size; y++, at += layer->canvas.width) {
        for (int x = 0; x < size; x++) {
            uint32_t colour = layer->nearness[at + x] > 0 ? layer->canvas.pixels[at + x] : behind;
            red_blue += colour & 0xFF00FF;
            green += colour & 0xFF00;
        }
    }
    return (red_blue >> 16) / count << 16 | (green / count & 0xFF00) | (red_blue & 0xFFFF) / count;
}

void layer_flatten(const Layer *layer, const Canvas *canvas, Box box) {
    int size = layer->canvas.width / (box.right - box.left);
    for (int y = box.top; y < box.bottom; y++) {
        uint32_t *row = canvas->pixels + y * canvas->width;
        int at = (y - box.top) * size * layer->canvas.width;
        // Each size is spelled out, so that the loops unroll and the divisions go.
        for (int x = box.left; x < box.right; x++, at += size)
            row[x] = size == 1   ? block_mean(layer, at, 1, row[x])
                     : size == 2 ? block_mean(layer, at, 2, row[x])
                                 : block_mean(layer, at, 3, row[x]);
    }
}
