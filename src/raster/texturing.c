// Solid triangles go through a visibility buffer: the rasteriser writes their numbers in place of
// colours, and those that are left are then textured once a pixel, as a GPU's multisampling does.
// Blended ones are painted over them from back to front.
#include "raster/texturing.h"

#include "raster/triangle.h"

#include <float.h>
#include <math.h>

enum { RGB = 0xFFFFFF, DEPTH_BUCKETS = 1024, NO_TRIANGLE = -1 };

// A triangle, set up for finding what lies at any point of the layer.
typedef struct Facet {
    int number;
    const TexturedBatch *batch;
    const lope_vertex *vertices[3];
    ScreenTriangle screen;
    float b_x, b_y, c_x, c_y; // how the barycentric coordinates of b and c grow along x and y
    const MipLevel *base, *emission;
    uint32_t tint;
} Facet;

// The barycentric coordinates of a point, for corners b and c.
typedef struct FacetPoint {
    float b, c;
} FacetPoint;

static uint32_t colour_product(uint32_t a, uint32_t b) {
    uint32_t product = 0;
    for (int shift = 0; shift < 24; shift += 8)
        product |= ((a >> shift & 0xFF) * (b >> shift & 0xFF) + 0xFF) >> 8 << shift;
    return product;
}

// Light adds up linearly, and an sRGB level is about its square root.
static uint32_t colour_sum(uint32_t a, uint32_t b) {
    uint32_t sum = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        uint32_t x = a >> shift & 0xFF, y = b >> shift & 0xFF;
        sum |= (uint32_t)fast_min(sqrtf((float)(x * x + y * y)), UINT8_MAX) << shift;
    }
    return sum;
}

// One mip level serves the whole triangle.
static Facet facet_of(const TexturedMesh *mesh, int number, int size) {
    const lope_triangle *triangle = &mesh->triangles[number];
    const TexturedBatch *batch = &mesh->batches[mesh->triangle_batches[number]];
    const lope_vertex *all = mesh->surface->vertices, *a = &all[triangle->corners[0]],
                      *b = &all[triangle->corners[1]], *c = &all[triangle->corners[2]];
    ScreenTriangle t = corners_of(triangle, mesh->projected);
    float scale = 1 / area_of(&t);
    float uv_area = (b->uv[0] - a->uv[0]) * (c->uv[1] - a->uv[1]) -
                    (c->uv[0] - a->uv[0]) * (b->uv[1] - a->uv[1]);
    float share = fabsf(uv_area * scale) * (size * size);
    uint32_t flat = (uint32_t)(a->colour[0] << 16 | a->colour[1] << 8 | a->colour[2]);
    return (Facet){
        .number = number,
        .batch = batch,
        .vertices = {a, b, c},
        .screen = t,
        .b_x = (t.a.y - t.c.y) * scale,
        .b_y = (t.c.x - t.a.x) * scale,
        .c_x = (t.b.y - t.a.y) * scale,
        .c_y = (t.a.x - t.b.x) * scale,
        .base = batch->base ? mipmap_level(batch->base, share) : NULL,
        .emission = batch->emission ? mipmap_level(batch->emission, share) : NULL,
        .tint = batch->material.flat_colours ? flat : batch->colour,
    };
}

static inline FacetPoint point_on(const Facet *facet, float x, float y) {
    x -= facet->screen.a.x;
    y -= facet->screen.a.y;
    return (FacetPoint){x * facet->b_x + y * facet->b_y, x * facet->c_x + y * facet->c_y};
}

static inline float interpolate(FacetPoint point, float a, float b, float c) {
    return a + (b - a) * point.b + (c - a) * point.c;
}

// White where there is no image. The point is corrected for perspective, and is first moved into
// the triangle, so that it shows no other part of an atlas.
static uint32_t texel_on(const Facet *facet, const MipLevel *level, FacetPoint point) {
    if (!level)
        return UINT32_MAX;
    float a = fast_max(1 - point.b - point.c, 0) * facet->screen.a.inverse_depth;
    float b = fast_max(point.b, 0) * facet->screen.b.inverse_depth;
    float c = fast_max(point.c, 0) * facet->screen.c.inverse_depth, scale = 1 / (a + b + c);
    point = (FacetPoint){b * scale, c * scale};
    const lope_vertex *const *at = facet->vertices;
    return mipmap_sample(level, &facet->batch->material,
                         interpolate(point, at[0]->uv[0], at[1]->uv[0], at[2]->uv[0]),
                         interpolate(point, at[0]->uv[1], at[1]->uv[1], at[2]->uv[1]));
}

static uint32_t tinted(uint32_t texel, uint32_t tint) {
    return tint == RGB ? texel & RGB : colour_product(texel, tint);
}

static uint32_t glow_on(const Facet *facet, FacetPoint point) {
    uint32_t glow = facet->batch->glow;
    return glow ? tinted(texel_on(facet, facet->emission, point), glow) : 0;
}

// The colour that a sample will have once it is resolved.
static uint32_t lit_sample(uint32_t sample) {
    return lit_colour(sample & RGB, (float)(sample >> 24) / FULL_LIGHT);
}

static uint32_t with_glow(uint32_t sample, uint32_t glow) {
    return glow ? colour_sum(lit_sample(sample), glow) | FULL_LIGHT << 24 : sample;
}

// One sample of a triangle that is in front of what the layer holds.
typedef struct Fragment {
    int x, y, at;
    FacetPoint point;
    float inverse_depth;
    uint32_t texel, light; // the light is in the top byte
} Fragment;

typedef struct TexelPass {
    const Layer *layer;
    int size;
    const TexturedMesh *mesh;
    const Lighting *lighting;
    const Canvas *canvas; // what is behind blended texels; NULL when solid ones are drawn
    PixelRect rect;
} TexelPass;

static void put_solid(const Layer *layer, const Facet *facet, const Fragment *fragment) {
    if (fragment->texel >> 24 < facet->batch->solid_alpha)
        return;
    layer->inverse_depth[fragment->at] = fragment->inverse_depth;
    layer->canvas.pixels[fragment->at] = fragment->light | (uint32_t)facet->number;
}

static void put_blended(const TexelPass *pass, const Facet *facet, const Fragment *fragment) {
    float alpha = (float)(fragment->texel >> 24) / UINT8_MAX * facet->batch->material.alpha;
    int x = pass->rect.left + fragment->x / pass->size,
        y = pass->rect.top + fragment->y / pass->size;
    if (!(alpha > 0) || x >= pass->rect.right)
        return;
    float *inverse_depth = &pass->layer->inverse_depth[fragment->at];
    uint32_t *sample = &pass->layer->canvas.pixels[fragment->at];
    uint32_t under = *inverse_depth > 0 ? lit_sample(*sample)
                                        : pass->canvas->pixels[y * pass->canvas->width + x];
    uint32_t over = lit_sample(with_glow(fragment->light | tinted(fragment->texel, facet->tint),
                                         glow_on(facet, fragment->point)));
    *sample = colour_mix(under, over, fast_min(alpha, 1)) | FULL_LIGHT << 24;
    *inverse_depth = fast_max(*inverse_depth, FLT_MIN); // covered, and behind everything
}

// Draws a triangle whose texels' alpha counts, a sample at a time.
static void draw_fragments(const TexelPass *pass, int number) {
    const Layer *layer = pass->layer;
    Facet facet = facet_of(pass->mesh, number, pass->size);
    const ScreenTriangle *t = &facet.screen;
    bool back = area_of(t) < 0;
    PixelRect rect;
    if ((back && !facet.batch->material.double_sided) || !find_bounds(layer, t, &rect))
        return;
    float light[3];
    pass->lighting->corners(pass->lighting->user, &pass->mesh->triangles[number], back, light);
    float edge = pass->canvas ? 0 : OVERLAP; // what is blended twice would show
    for (int y = rect.top; y < rect.bottom; y++) {
        for (int x = rect.left, at = y * layer->canvas.width + x; x < rect.right; x++, at++) {
            FacetPoint point = point_on(&facet, x + 0.5f, y + 0.5f);
            float inverse_depth =
                interpolate(point, t->a.inverse_depth, t->b.inverse_depth, t->c.inverse_depth);
            if (!(point.b >= -edge && point.c >= -edge && point.b + point.c < 1 + edge &&
                  inverse_depth > layer->inverse_depth[at]))
                continue;
            float level = interpolate(point, light[0], light[1], light[2]) * FULL_LIGHT + 0.5f;
            Fragment fragment = {x,
                                 y,
                                 at,
                                 point,
                                 inverse_depth,
                                 texel_on(&facet, facet.base, point),
                                 (uint32_t)fast_clamp(level, 0, UINT8_MAX) << 24};
            if (pass->canvas)
                put_blended(pass, &facet, &fragment);
            else
                put_solid(layer, &facet, &fragment);
        }
    }
}

// Turns the triangles' numbers in a pixel's samples into colours. `facet` is the last one set up.
static void texture_pixel(const TexelPass *pass, int left, int top, Facet *facet) {
    const Layer *layer = pass->layer;
    int size = pass->size, shaded = NO_TRIANGLE;
    uint32_t colour = 0, glow = 0;
    for (int y = top; y < top + size; y++) {
        for (int at = y * layer->canvas.width + left, end = at + size; at < end; at++) {
            if (!(layer->inverse_depth[at] > 0))
                continue;
            uint32_t *sample = &layer->canvas.pixels[at];
            if (shaded != (int)(*sample & RGB)) {
                shaded = (int)(*sample & RGB);
                if (facet->number != shaded)
                    *facet = facet_of(pass->mesh, shaded, size);
                FacetPoint centre = point_on(facet, left + size / 2.0f, top + size / 2.0f);
                colour = tinted(texel_on(facet, facet->base, centre), facet->tint);
                glow = glow_on(facet, centre);
            }
            *sample = with_glow((*sample & ~(uint32_t)RGB) | colour, glow);
        }
    }
}

void layer_solid_texels(const Layer *layer, int size, const TexturedMesh *mesh,
                        const Lighting *lighting) {
    TexelPass pass = {layer, size, mesh, .lighting = lighting};
    const TexturedBatch *end = mesh->batches + mesh->surface->batch_count;
    for (const TexturedBatch *batch = mesh->batches; batch < end; batch++) {
        lope_figure figure = {.triangles = mesh->triangles + batch->first,
                              .triangle_count = batch->count};
        for (int back = 0; batch->solid_alpha == 0 && back <= batch->material.double_sided; back++)
            layer_side(layer, &figure, mesh->projected, back, lighting);
    }
    for (const TexturedBatch *batch = mesh->batches; batch < end; batch++)
        for (int i = 0;
             batch->solid_alpha > 0 && batch->solid_alpha <= UINT8_MAX && i < batch->count; i++)
            draw_fragments(&pass, batch->first + i);
    Facet facet = {.number = NO_TRIANGLE};
    for (int y = 0; y < layer->canvas.height; y += size)
        for (int x = 0; x < layer->canvas.width; x += size)
            texture_pixel(&pass, x, y, &facet);
}

static bool is_blended(const TexturedBatch *batch) {
    return batch->material.alpha_mode == LOPE_BLEND && batch->solid_alpha > 0;
}

static float mean_inverse_depth(const TexturedMesh *mesh, int number) {
    ScreenTriangle t = corners_of(&mesh->triangles[number], mesh->projected);
    return (t.a.inverse_depth + t.b.inverse_depth + t.c.inverse_depth) / 3;
}

// A bucket sort by depth. Each bucket is a linked list, and the farthest is first.
static void sort_blended(const TexturedMesh *mesh, int buckets[DEPTH_BUCKETS]) {
    float farthest = INFINITY, nearest = 0;
    for (int v = 0; v < mesh->surface->vertex_count; v++) {
        farthest = fast_min(mesh->projected[v].inverse_depth, farthest);
        nearest = fast_max(mesh->projected[v].inverse_depth, nearest);
    }
    for (int i = 0; i < DEPTH_BUCKETS; i++)
        buckets[i] = NO_TRIANGLE;
    for (int t = mesh->surface->index_count / 3 - 1; t >= 0; t--) {
        if (!is_blended(&mesh->batches[mesh->triangle_batches[t]]))
            continue;
        float nearness = (mean_inverse_depth(mesh, t) - farthest) / (nearest - farthest);
        int *bucket = &buckets[(int)fast_clamp(nearness * DEPTH_BUCKETS, 0, DEPTH_BUCKETS - 1)];
        mesh->next_sorted[t] = *bucket;
        *bucket = t;
    }
}

void layer_blended_texels(const Layer *layer, int size, const TexturedMesh *mesh,
                          const Lighting *lighting, const Canvas *canvas, PixelRect rect) {
    TexelPass pass = {layer, size, mesh, lighting, canvas, rect};
    int buckets[DEPTH_BUCKETS];
    sort_blended(mesh, buckets);
    for (int i = 0; i < DEPTH_BUCKETS; i++)
        for (int t = buckets[i]; t != NO_TRIANGLE; t = mesh->next_sorted[t])
            draw_fragments(&pass, t);
}
