// A material as every format's reader describes it. paint.h and shading.h turn that into
// flat colours and a scene's material.
#ifndef LOPE_READ_IMPORT_MATERIAL_H
#define LOPE_READ_IMPORT_MATERIAL_H

#include "base/colour.h"
#include "scene/material.h"

// An image, and a copy to sample flat colours from.
typedef struct Texture {
    const Image *image;    // in the context's arena
    int width, height;     // of the copy; 0 until there has been a try at making it
    const uint8_t *texels; // sRGB and alpha, the top row first
    bool has_alpha;        // some texel is not opaque
} Texture;

// An image, and how it lies on a surface.
typedef struct TextureMap {
    const Texture *texture; // NULL where there is none, or it could not be read
    int uv_set;             // glTF numbers a mesh's sets
    const char *uv_name;    // and FBX names them; may be NULL
    float transform[2][3];  // from (u, v, 1) to fractions of the image, right and down
    TextureWrap wrap[2];    // across and down
    bool nearest;           // magnified without filtering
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
    MAP_NORMAL,  // this and the next are never decoded
    MAP_ROUGHNESS,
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

    // Only glTF does. Elsewhere, blending means no more than that there is an opacity, and an
    // opaque base's alpha may mean anything: it weighs flat colours, and hides nothing.
    bool states_alpha_mode;
    bool has_finish;
    float roughness, metallic, normal_scale;
    VertexColouring vertex_colouring;
    bool double_sided;
    TextureMap maps[MAP_ROLES];
} ImportMaterial;

// Opaque, single-sided and of one linear colour.
ImportMaterial material_new(const char *name, vec3s colour);
// For faces without a material.
ImportMaterial material_default(void);
// Roughness from an image of greys, as the formats without glTF's packed one have it.
void material_set_roughness(ImportMaterial *material, TextureMap map);
// Blends a material by its opacity map, or by its base's alpha where the two are one image.
void material_set_opacity(ImportMaterial *material, TextureMap map);
// An image that repeats, for the formats whose v runs up it: all but glTF.
TextureMap texture_map_upward(const Texture *texture);
// Scales such a map's UVs, and then moves them.
void texture_map_place(TextureMap *map, const float offset[2], const float scale[2]);

#endif
