// Decodes and encodes images with stb, and flattens their layers.
#include "base/stb.h"
#include "figure/images/pixels.h"

#include <string.h>

static size_t pixel_count(Pixels pixels) {
    return (size_t)pixels.width * (size_t)pixels.height;
}

static bool decode_bytes(Arena *arena, Bytes bytes, Pixels *pixels) {
    int size = (int)bytes.size, *width = &pixels->width, *height = &pixels->height;
    if (!stbi_info_from_memory(bytes.data, size, width, height, NULL) ||
        !image_size_is_allowed(*width, *height))
        return false;
    uint8_t *decoded = stbi_load_from_memory(bytes.data, size, width, height, NULL, 4);
    if (!decoded)
        return false;
    pixels->rgba = COPY(arena, decoded, 4 * pixel_count(*pixels));
    stbi_image_free(decoded);
    return true;
}

bool pixels_have_alpha(Pixels pixels) {
    for (size_t i = 0; i < pixel_count(pixels); i++)
        if (pixels.rgba[4 * i + 3] < UINT8_MAX)
            return true;
    return false;
}

// In sRGB, as the programs that make layered textures do.
static void blend_pixel(uint8_t under[4], const uint8_t over[4], ImageLayer layer) {
    float cover = layer.weight * over[3] / UINT8_MAX;
    for (int c = 0; c < 4; c++) {
        int result = c == 3                          ? UINT8_MAX
                     : layer.blend == LAYER_ADD      ? min_int(under[c] + over[c], UINT8_MAX)
                     : layer.blend == LAYER_MULTIPLY ? under[c] * over[c] / UINT8_MAX
                                                     : over[c];
        under[c] = (uint8_t)roundf(under[c] + cover * (result - under[c]));
    }
}

// A layer of another size is stretched to fit.
static void add_layer(Pixels stack, Pixels pixels, ImageLayer layer, bool is_lowest) {
    bool has_alpha = pixels_have_alpha(pixels);
    for (int y = 0; y < stack.height; y++) {
        for (int x = 0; x < stack.width; x++) {
            uint8_t *under = pixel_at(stack, x, y);
            const uint8_t *over = pixel_at(pixels, (2 * x + 1) * pixels.width / (2 * stack.width),
                                           (2 * y + 1) * pixels.height / (2 * stack.height));
            if (layer.blend == LAYER_OPACITY)
                under[3] =
                    has_alpha ? over[3] : (uint8_t)max_int(over[0], max_int(over[1], over[2]));
            else if (is_lowest)
                memcpy(under, over, 4);
            else
                blend_pixel(under, over, layer);
        }
    }
}

bool image_decode(Arena *arena, const Image *image, Pixels *pixels) {
    if (!image->layer_count)
        return decode_bytes(arena, image->bytes, pixels);
    *pixels = (Pixels){image->width, image->height, NULL};
    pixels->rgba = NEW(arena, uint8_t, 4 * pixel_count(*pixels));
    memset(pixels->rgba, UINT8_MAX, 4 * pixel_count(*pixels));
    bool ok = true;
    for (int i = 0; ok && i < image->layer_count; i++) {
        Arena scratch = {0};
        Pixels layer;
        ok = decode_bytes(&scratch, image->layers[i].image->bytes, &layer);
        if (ok)
            add_layer(*pixels, layer, image->layers[i], i == 0);
        arena_free(&scratch);
    }
    return ok;
}

static Image encoded_image(const Buffer *file, ImageFormat format, Pixels pixels) {
    return (Image){.bytes = buffer_bytes(file),
                   .format = format,
                   .width = pixels.width,
                   .height = pixels.height};
}

Image encode_png(Arena *arena, Pixels pixels, bool with_alpha) {
    Arena scratch = {0};
    size_t channels = with_alpha ? 4 : 3;
    uint8_t *rows = NEW(&scratch, uint8_t, channels * pixel_count(pixels));
    for (size_t i = 0; i < pixel_count(pixels); i++)
        memcpy(rows + channels * i, pixels.rgba + 4 * i, channels);
    Buffer file = {.arena = arena};
    stbi_write_png_to_func(stb_add_to_buffer, &file, pixels.width, pixels.height, (int)channels,
                           rows, 0);
    arena_free(&scratch);
    return encoded_image(&file, IMAGE_PNG, pixels);
}

Image encode_jpeg(Arena *arena, Pixels pixels, int quality) {
    Buffer file = {.arena = arena};
    stbi_write_jpg_to_func(stb_add_to_buffer, &file, pixels.width, pixels.height, 4, pixels.rgba,
                           quality);
    return encoded_image(&file, IMAGE_JPEG, pixels);
}
