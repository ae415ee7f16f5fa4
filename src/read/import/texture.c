// Decodes a model's images, within the limits.
#include "read/import/texture.h"

#include "base/stb.h"

#include <string.h>

enum {
    MAX_TEXTURES = 1000,
    MAX_TEXELS = 8192 * 8192, // in an image that is decoded
    MAX_FILE_TEXELS = 8 * MAX_TEXELS,
    MAX_STORED_SIDE = 1024, // a face takes a few samples, so larger images are downsampled
};

bool texture_allow(Import *import) {
    if (++import->texture_count > MAX_TEXTURES)
        note(import->ctx, "skipped the textures past the limit of %d", MAX_TEXTURES);
    return import->texture_count <= MAX_TEXTURES;
}

const Texture *texture_decode(Import *import, Bytes bytes, const char *name) {
    int width = 0, height = 0, channels, size = (int)bytes.size;
    bool known = size && stbi_info_from_memory(bytes.data, size, &width, &height, &channels);
    size_t count = known ? (size_t)width * (size_t)height : 0;
    if (count > MAX_TEXELS || import->texel_count + count > MAX_FILE_TEXELS) {
        note(import->ctx, "skipped the texture %s: it is too large", name);
        return NULL;
    }
    import->texel_count += count;
    uint8_t *decoded =
        known ? stbi_load_from_memory(bytes.data, size, &width, &height, &channels, 4) : NULL;
    if (!decoded) {
        note(import->ctx, "skipped the texture %s: it is damaged, or not PNG, JPEG, TGA or BMP",
             name);
        return NULL;
    }
    Texture texture = {.width = min_int(width, MAX_STORED_SIDE),
                       .height = min_int(height, MAX_STORED_SIDE)};
    uint8_t *texels = NEW(import->arena, uint8_t, 4 * texture.width * texture.height);
    for (int y = 0; y < texture.height; y++) {
        const uint8_t *row =
            decoded + 4 * (size_t)width * ((2 * y + 1) * height / (2 * texture.height));
        for (int x = 0; x < texture.width; x++)
            memcpy(texels + 4 * (y * texture.width + x),
                   row + 4 * ((2 * x + 1) * width / (2 * texture.width)), 4);
    }
    stbi_image_free(decoded);
    texture.texels = texels;
    for (int i = 0; i < texture.width * texture.height; i++)
        texture.has_alpha |= texels[4 * i + 3] < UINT8_MAX;
    return COPY(import->arena, &texture, 1);
}

bool texture_equal(const Texture *a, const Texture *b) {
    return a == b || (a->width == b->width && a->height == b->height &&
                      !memcmp(a->texels, b->texels, 4 * (size_t)a->width * (size_t)a->height));
}
