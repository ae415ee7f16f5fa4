// A character's surface, made ready to be drawn with its images: what a game would give its GPU.
#ifndef LOPE_RASTER_TEXTURED_H
#define LOPE_RASTER_TEXTURED_H

#include "raster/layer.h"
#include "raster/mipmap.h"

// A page without images is built without the code for them.
#ifdef LOPE_NO_SURFACE
enum { DRAWS_TEXTURES = false };
#else
enum { DRAWS_TEXTURES = true };
#endif

// The triangles of one material.
typedef struct TexturedBatch {
    int first, count;
    lope_material material;
    const Mipmap *base, *emission; // or NULL
    uint32_t colour, glow;         // the material's colour and emission, in sRGB
    // A texel whose alpha is at least this hides what is behind it: 0 for all, and 256 for none.
    // The others are clear, unless the material blends.
    uint32_t solid_alpha;
} TexturedBatch;

typedef struct TexturedMesh {
    const lope_surface *surface;
    TexturedBatch *batches;
    // Between the surface's vertices, batch after batch. Each one's `colour` is its own number.
    lope_triangle *triangles;
    int *triangle_batches;

    // Working memory: one a vertex of the surface, and one a triangle.
    ScreenVertex *projected;
    lope_vec3 *normals;
    int *next_sorted;
} TexturedMesh;

// 0 for a character without images.
size_t textured_size(const lope_character *character);
// NULL if it has no images, or one is damaged: it is then drawn in its flat colours.
const TexturedMesh *textured_init(const lope_character *character, void *memory);

#endif
