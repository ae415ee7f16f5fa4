// A projected triangle on a layer: what the flat and the textured rasteriser share.
#ifndef LOPE_RASTER_TRIANGLE_H
#define LOPE_RASTER_TRIANGLE_H

#include "raster/layer.h"

// A pixel this far outside a triangle, as a barycentric coordinate, is still filled. That is more
// than any rounding error, so neighbours leave no cracks.
#define OVERLAP 1e-4f

typedef struct ScreenTriangle {
    ScreenVertex a, b, c;
} ScreenTriangle;

static inline ScreenTriangle corners_of(const lope_triangle *triangle,
                                        const ScreenVertex *projected) {
    const uint32_t *at = triangle->corners;
    return (ScreenTriangle){projected[at[0]], projected[at[1]], projected[at[2]]};
}

// Twice the area: above zero from the front.
static inline float area_of(const ScreenTriangle *t) {
    return (t->c.x - t->a.x) * (t->b.y - t->a.y) - (t->b.x - t->a.x) * (t->c.y - t->a.y);
}

// Finds the pixels whose centres may be inside, and says whether there are any.
static inline bool find_bounds(const Layer *layer, const ScreenTriangle *t, PixelRect *rect) {
    float width = layer->canvas.width, height = layer->canvas.height;
    rect->left = (int)fast_clamp(fast_min(fast_min(t->a.x, t->b.x), t->c.x) + 0.499f, 0, width);
    rect->right = (int)fast_clamp(fast_max(fast_max(t->a.x, t->b.x), t->c.x) + 0.501f, 0, width);
    rect->top = (int)fast_clamp(fast_min(fast_min(t->a.y, t->b.y), t->c.y) + 0.499f, 0, height);
    rect->bottom = (int)fast_clamp(fast_max(fast_max(t->a.y, t->b.y), t->c.y) + 0.501f, 0, height);
    return (rect->left < rect->right) & (rect->top < rect->bottom) &
           (fast_min(fast_min(t->a.inverse_depth, t->b.inverse_depth), t->c.inverse_depth) > 0);
}

#endif
