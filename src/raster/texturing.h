// Draws a textured mesh on a layer. The mesh's `projected` must have been filled in.
#ifndef LOPE_RASTER_TEXTURING_H
#define LOPE_RASTER_TEXTURING_H

#include "raster/textured.h"

// What hides the things behind it. The layer is clear, and has `size` samples across a pixel.
void layer_solid_texels(const Layer *layer, int size, const TexturedMesh *mesh,
                        const Lighting *lighting);
// What lets them show, over the layer, and over `rect` of the canvas where the layer is clear.
void layer_blended_texels(const Layer *layer, int size, const TexturedMesh *mesh,
                          const Lighting *lighting, const Canvas *canvas, PixelRect rect);

#endif
