// The defaults that readers start a material from.
#include "read/import/material.h"

#include "scene/scene.h"

ImportMaterial material_new(const char *name, vec3s colour) {
    return (ImportMaterial){.name = name,
                            .base_colour = colour,
                            .plain = colour_pack(srgb_from_linear(colour)),
                            .alpha = 1,
                            .alpha_weighs = true};
}

ImportMaterial material_default(void) {
    ImportMaterial material = material_new("", v3(1, 1, 1));
    material.plain = DEFAULT_COLOUR;
    return material;
}

TextureMap texture_map_upward(const Texture *texture) {
    return (TextureMap){.texture = texture, .transform = {{1, 0, 0}, {0, -1, 1}}};
}
