// The defaults that readers start a material from.
#include "read/import/material.h"

#include "scene/scene.h"

#include <string.h>

ImportMaterial material_new(const char *name, vec3s colour) {
    return (ImportMaterial){.name = name,
                            .base_colour = colour,
                            .plain = colour_pack(srgb_from_linear(colour)),
                            .alpha = 1,
                            .alpha_cutoff = 0.5f,
                            .normal_scale = 1,
                            .maps[MAP_BASE] = texture_map_upward(NULL)};
}

ImportMaterial material_default(void) {
    ImportMaterial material = material_new("", v3(1, 1, 1));
    material.plain = DEFAULT_COLOUR;
    return material;
}

// Whether two hold the same picture, though perhaps in different files.
static bool texture_equal(const Texture *a, const Texture *b) {
    return a == b || (a->width == b->width && a->height == b->height &&
                      !memcmp(a->texels, b->texels, 4 * (size_t)a->width * (size_t)a->height));
}

void material_set_roughness(ImportMaterial *material, TextureMap map) {
    material->maps[MAP_ROUGHNESS] = map;
    material->has_finish = map.texture;
    material->roughness = map.texture ? 1 : 0;
}

// The base image is linked as an opacity for its alpha: its dark parts are no holes.
void material_set_opacity(ImportMaterial *material, TextureMap map) {
    if (!map.texture)
        return;
    const Texture *base = material->maps[MAP_BASE].texture;
    if (!base || !texture_equal(map.texture, base))
        material->maps[MAP_OPACITY] = map;
    material->alpha_mode = ALPHA_BLEND;
}

TextureMap texture_map_upward(const Texture *texture) {
    return (TextureMap){.texture = texture, .transform = {{1, 0, 0}, {0, -1, 1}}};
}

void texture_map_place(TextureMap *map, const float offset[2], const float scale[2]) {
    map->transform[0][0] = scale[0];
    map->transform[0][2] = offset[0];
    map->transform[1][1] = -scale[1];
    map->transform[1][2] = 1 - offset[1];
}
