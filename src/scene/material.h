// How a surface looks: glTF's metallic-roughness material, and the images that it shows.
#ifndef LOPE_SCENE_MATERIAL_H
#define LOPE_SCENE_MATERIAL_H

#include "base/buffer.h"
#include "base/maths.h"

#include <stdbool.h>

enum { MAX_IMAGE_SIDE = 16384, MAX_IMAGE_PIXELS = 8192 * 8192 };

static inline bool image_size_is_allowed(int width, int height) {
    return max_int(width, height) <= MAX_IMAGE_SIDE && (int64_t)width * height <= MAX_IMAGE_PIXELS;
}

// Only a source has others than PNG and JPEG: the compiler converts them before any output.
typedef enum ImageFormat { IMAGE_PNG, IMAGE_JPEG, IMAGE_OTHER } ImageFormat;

typedef enum LayerBlend {
    LAYER_OVER,
    LAYER_ADD,
    LAYER_MULTIPLY,
    LAYER_OPACITY, // its alpha, or else its brightness, takes the place of the alpha under it
} LayerBlend;

typedef struct ImageLayer {
    const struct Image *image; // which has no layers of its own
    LayerBlend blend;
    float weight; // from 0 to 1
} ImageLayer;

// A picture, still encoded. Materials that show the same one point to the same Image.
typedef struct Image {
    const char *name; // for notes; may be ""
    Bytes bytes;
    ImageFormat format;
    int width, height; // pixels
    // A source's may have these in place of bytes: images that lie one on another, lowest first.
    // A lone opacity lies on white.
    int layer_count;
    const ImageLayer *layers;
} Image;

typedef enum ImageRole {
    IMAGE_BASE,      // sRGB and alpha, multiplied by `colour` and `alpha`
    IMAGE_EMISSION,  // sRGB, multiplied by `emission`
    IMAGE_NORMAL,    // in tangent space, with green up. Only .glb has this and the next
    IMAGE_ROUGHNESS, // green is multiplied by `roughness`, and blue by `metallic`
    IMAGE_ROLES,
} ImageRole;

typedef enum TextureWrap { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR } TextureWrap;

typedef enum AlphaMode {
    ALPHA_OPAQUE,
    ALPHA_MASK, // opaque from the cutoff up, and clear below it
    ALPHA_BLEND,
} AlphaMode;

// A zeroed one with a name is opaque and single-sided, and shows its faces' flat colours.
typedef struct Material {
    const char *name;  // for --keep and --drop; may be ""
    bool double_sided; // its faces show from behind too

    // Without this, its faces' flat colours stand for `colour` and `emission`, and it has neither a
    // base image nor an emission image. With it, they are what those come to over each face.
    bool has_colour;
    vec3s colour, emission; // linear, from 0 to 1

    AlphaMode alpha_mode;
    float alpha, alpha_cutoff; // from 0 to 1; unused if it is opaque

    bool has_finish; // the source states the next two
    float roughness, metallic;

    const Image *images[IMAGE_ROLES]; // or NULL. All of them lie by the mesh's UVs
    float normal_scale;               // of the normal image's x and y
    TextureWrap wrap[2];              // across and down
    bool nearest;                     // pixel art: texels are magnified as squares
} Material;

static inline bool material_has_images(const Material *material) {
    for (int role = 0; role < IMAGE_ROLES; role++)
        if (material->images[role])
            return true;
    return false;
}

#endif
