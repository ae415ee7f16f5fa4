// Opens and decodes a model's images, within the limits.
#include "read/import/texture.h"

#include "base/stb.h"

#include <string.h>

enum {
    MAX_TEXTURES = 1000,
    MAX_FILE_TEXELS = 8 * MAX_IMAGE_PIXELS,
    MAX_STORED_SIDE = 1024, // a face takes a few samples, so larger images are downsampled
};

bool texture_allow(Import *import) {
    if (++import->texture_count > MAX_TEXTURES)
        note(import->ctx, "skipped the textures past the limit of %d", MAX_TEXTURES);
    return import->texture_count <= MAX_TEXTURES;
}

static ImageFormat image_format(Bytes bytes) {
    if (bytes.size > 8 && !memcmp(bytes.data, "\x89PNG\r\n\x1A\n", 8))
        return IMAGE_PNG;
    return bytes.size > 3 && !memcmp(bytes.data, "\xFF\xD8\xFF", 3) ? IMAGE_JPEG : IMAGE_OTHER;
}

static int png_side(const uint8_t *big_endian) {
    return big_endian[0] ? INT32_MAX : big_endian[1] << 16 | big_endian[2] << 8 | big_endian[3];
}

// stb does not tell a vast PNG from a damaged one, so its size is read here.
static bool read_size(Image *image) {
    enum { PNG_WIDTH_AT = 16, PNG_HEIGHT_AT = 20, PNG_HEADER_SIZE = 24 };
    Bytes bytes = image->bytes;
    if (image->format == IMAGE_PNG && bytes.size >= PNG_HEADER_SIZE) {
        image->width = png_side(bytes.data + PNG_WIDTH_AT);
        image->height = png_side(bytes.data + PNG_HEIGHT_AT);
    } else if (!bytes.size || !stbi_info_from_memory(bytes.data, (int)bytes.size, &image->width,
                                                     &image->height, NULL)) {
        return false;
    }
    // A BMP whose top row comes first has a negative height.
    image->height = image->height < 0 && image->height > INT32_MIN ? -image->height : image->height;
    return image->width > 0 && image->height > 0;
}

static void note_damaged(Import *import, const char *name) {
    note(import->ctx, "skipped the texture %s: it is damaged, or not PNG, JPEG, TGA or BMP", name);
}

static bool allow_image(Import *import, const Image *image) {
    if (!image_size_is_allowed(image->width, image->height)) {
        note(import->ctx,
             "skipped the texture %s: %d x %d is too large; the limit is 8192 x 8192 pixels",
             image->name, image->width, image->height);
        return false;
    }
    size_t count = (size_t)image->width * (size_t)image->height;
    if (import->texel_count + count > MAX_FILE_TEXELS ||
        !import_allow_bytes(import, image->bytes.size, 1)) {
        note(import->ctx, "skipped the texture %s: the model's images are too large in all",
             image->name);
        return false;
    }
    import->texel_count += count;
    return true;
}

Texture *texture_open(Import *import, Bytes bytes, const char *name) {
    for (int i = 0; i < import->textures.count; i++) {
        Bytes other = import->textures.items[i]->image->bytes;
        if (other.size == bytes.size && !memcmp(other.data, bytes.data, bytes.size))
            return import->textures.items[i];
    }
    Image image = {.name = name, .bytes = bytes, .format = image_format(bytes)};
    if (!read_size(&image)) {
        note_damaged(import, name);
        return NULL;
    }
    if (!allow_image(import, &image))
        return NULL;
    Arena *results = import->ctx->arena;
    image.name = arena_printf(results, "%.200s", name);
    image.bytes.data = COPY(results, bytes.data, bytes.size);
    Texture *texture = NEW(import->arena, Texture, 1);
    texture->image = COPY(results, &image, 1);
    LIST_ADD(import->arena, import->textures, texture);
    return texture;
}

static void decode(Import *import, Texture *texture) {
    const Image *image = texture->image;
    int width, height;
    texture->width = min_int(image->width, MAX_STORED_SIDE);
    texture->height = min_int(image->height, MAX_STORED_SIDE);
    uint8_t *decoded =
        stbi_load_from_memory(image->bytes.data, (int)image->bytes.size, &width, &height, NULL, 4);
    if (!decoded) {
        note_damaged(import, image->name);
        return;
    }
    uint8_t *texels = NEW(import->arena, uint8_t, 4 * texture->width * texture->height);
    for (int y = 0; y < texture->height; y++) {
        const uint8_t *row =
            decoded + 4 * (size_t)width * ((2 * y + 1) * height / (2 * texture->height));
        for (int x = 0; x < texture->width; x++)
            memcpy(texels + 4 * (y * texture->width + x),
                   row + 4 * ((2 * x + 1) * width / (2 * texture->width)), 4);
    }
    stbi_image_free(decoded);
    texture->texels = texels;
    for (int i = 0; i < texture->width * texture->height; i++)
        texture->has_alpha |= texels[4 * i + 3] < UINT8_MAX;
}

const Texture *texture_for_role(Import *import, Texture *texture, MapRole role) {
    if (!texture || role >= MAP_NORMAL)
        return texture;
    if (!texture->width)
        decode(import, texture);
    return texture->texels ? texture : NULL;
}
