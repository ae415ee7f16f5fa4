// A material as every format's reader describes it. paint.h turns that into flat colours.
#ifndef LOPE_READ_IMPORT_MATERIAL_H
#define LOPE_READ_IMPORT_MATERIAL_H

#include "base/colour.h"
#include "scene/material.h"

typedef struct Texture {
    int width, height;
    const uint8_t *texels; // sRGB and alpha, the top row first
    bool has_alpha;        // some texel is not opaque
} Texture;

typedef enum LayerBlend { LAYER_OVER, LAYER_ADD, LAYER_MULTIPLY } LayerBlend;

// An image, and how it lies on a surface.
typedef struct TextureMap {
    const Texture *texture; // NULL where there is none, or it could not be read
    int uv_set;             // glTF numbers a mesh's sets
    const char *uv_name;    // and FBX names them; may be NULL
    float transform[2][3];  // from (u, v, 1) to fractions of the image, right and down
    TextureWrap wrap[2];    // across and down
    LayerBlend blend;       // of a layer: how it joins what is under it
    float weight;           // and how strongly, from 0 to 1
} TextureMap;

// What a material's images are for.
typedef enum MapRole {
    MAP_BASE,
    MAP_FIRST_LAYER, // layers lie over the base, from the lowest up
    MAP_LAST_LAYER = MAP_FIRST_LAYER + 2,
    MAP_EMISSION,
    MAP_OPACITY, // its alpha, or else its brightness, takes the place of the base's alpha
    MAP_ROLES,
} MapRole;

typedef enum VertexColouring {
    VERTEX_COLOURS_REPLACE,  // they are sRGB, and show where there is no base image
    VERTEX_COLOURS_MULTIPLY, // they are linear, and tint the base colour and alpha
    VERTEX_COLOURS_IGNORED,
} VertexColouring;

typedef struct ImportMaterial {
    const char *name;
    vec3s base_colour; // linear; multiplies the base image
    uint32_t plain;    // the colour where there is neither a base image nor a vertex colour
    vec3s emission;    // linear; multiplies its image, and adds to the base colour
    float alpha, alpha_cutoff;
    AlphaMode alpha_mode;
    bool alpha_weighs; // it is opaque, but its base's alpha may mean anything: it weighs colours
    VertexColouring vertex_colouring;
    bool double_sided;
    TextureMap maps[MAP_ROLES];
} ImportMaterial;

// Opaque, single-sided and of one linear colour.
ImportMaterial material_new(const char *name, vec3s colour);
// For faces without a material.
ImportMaterial material_default(void);
// An image that repeats, for the formats whose v runs up it: all but glTF.
TextureMap texture_map_upward(const Texture *texture);

#endif
