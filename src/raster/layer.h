// A depth-buffered canvas, and a figure's shapes drawn on it with hard edges.
//
// A mesh is drawn on one at two or three times its size and then resolved onto the picture, which
// is supersampling. Its shadow is drawn on another, as the sun sees it.
#ifndef LOPE_RASTER_LAYER_H
#define LOPE_RASTER_LAYER_H

#include "lope.h"
#include "raster/canvas.h"

// Triangles are filled this many pixels at a time, and a layer's width is a multiple of it.
enum { LANES = 4 };

// A pixel's top byte for a light of 1.
enum { FULL_LIGHT = 120 };

typedef struct Layer {
    Canvas canvas;        // a pixel's top byte is the light on it, which is applied in resolving
    float *inverse_depth; // the depth buffer; 0 where nothing is drawn
} Layer;

// A projected vertex, in a layer's pixels.
typedef struct ScreenVertex {
    float x, y;
    float inverse_depth; // greater is in front. A shape is left out unless it is above 0 at every
                         // corner
    float scale;         // pixels a metre, which gives lines their width
} ScreenVertex;

// How triangles are lit. Light is 0 in full shade, 1 for a triangle's own colour, and below 2,
// which would be white.
typedef struct Lighting {
    // Gives the light at a triangle's corners. It is not called for most hidden back faces.
    void (*corners)(const void *user, const lope_triangle *triangle, bool back, float light[3]);
    const void *user;
} Lighting;

void layer_clear(const Layer *layer);
// Draws lines, quads from the front, and triangles from both sides. `projected` has one a vertex.
void layer_figure(const Layer *layer, const lope_figure *figure, const ScreenVertex *projected,
                  const Lighting *lighting);
// Draws only those of its triangles that show their fronts, or their backs.
void layer_side(const Layer *layer, const lope_figure *figure, const ScreenVertex *projected,
                bool back, const Lighting *lighting);
// Draws only the depth of its shapes. The layer has no pixels.
void layer_silhouette(const Layer *layer, const lope_figure *figure, const ScreenVertex *projected);
// Composites the layer over `rect` of the canvas, with a box filter `size` (1, 2 or 3) samples
// wide.
void layer_resolve(const Layer *layer, int size, const Canvas *canvas, PixelRect rect);
// Paints a line `width` pixels to each side of the edge of what the layer holds, to go under it.
void layer_outline(const Layer *layer, int size, const Canvas *canvas, PixelRect rect, float width,
                   uint32_t colour);

// Shade is a little blue, as it is outdoors: that keeps dark sides from looking muddy.
static inline uint32_t lit_colour(uint32_t colour, float light) {
    if (light > 1)
        return colour_mix(colour, 0xFFFFFF, light - 1);
    return colour_mix((colour >> 2 & 0x3F3F3F) + 0x040818, colour, light);
}

#endif
