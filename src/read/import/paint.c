// Gives each face one colour, from its material, its texture and its vertices.
#include "read/import/paint.h"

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
        note(import->ctx, "skipped the texture %s: it is damaged, or neither PNG nor JPEG", name);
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
    return COPY(import->arena, &texture, 1);
}

Paint paint_new(const char *name, vec3s linear) {
    return (Paint){.name = name,
                   .colour = linear,
                   .flat = colour_pack(srgb_from_linear(linear)),
                   .uv_transform = {{1, 0, 0}, {0, 1, 0}}};
}

Paint paint_default(void) {
    Paint paint = paint_new("", v3(1, 1, 1));
    paint.flat = DEFAULT_COLOUR;
    return paint;
}

static const uint8_t *texel_at(const Paint *paint, float u, float v) {
    const Texture *texture = paint->texture;
    int sides[2] = {texture->width, texture->height}, at[2];
    for (int i = 0; i < 2; i++) {
        float coordinate = paint->uv_transform[i][0] * u + paint->uv_transform[i][1] * v +
                           paint->uv_transform[i][2];
        coordinate -= paint->clamped[i] ? 0 : floorf(coordinate);
        at[i] = (int)fminf(fmaxf(coordinate * sides[i], 0), sides[i] - 1);
    }
    return texture->texels + 4 * (at[1] * texture->width + at[0]);
}

// The alpha-weighted mean of four samples: the centroid, and halfway from it to each corner.
// Transparent texels, as between strands of hair, count for little.
static vec3s sample_triangle(const Paint *paint, const vec2s uvs[3]) {
    float u = (uvs[0].x + uvs[1].x + uvs[2].x) / 3, v = (uvs[0].y + uvs[1].y + uvs[2].y) / 3;
    vec3s sum = v3(0, 0, 0);
    float total = 0;
    for (int i = 0; i < 4; i++) {
        const uint8_t *texel =
            i < 3 ? texel_at(paint, (u + uvs[i].x) / 2, (v + uvs[i].y) / 2) : texel_at(paint, u, v);
        sum = glms_vec3_muladds(v3(texel[0], texel[1], texel[2]), texel[3] + 1, sum);
        total += texel[3] + 1;
    }
    return glms_vec3_divs(sum, 255 * total);
}

uint32_t paint_face(const Paint *paint, const vec2s uvs[3], const vec3s *tint) {
    vec3s colour = tint ? glms_vec3_mul(paint->colour, *tint) : paint->colour;
    if (!paint->texture || !uvs)
        return tint ? colour_pack(srgb_from_linear(colour)) : paint->flat;
    vec3s texel = sample_triangle(paint, uvs);
    if (glms_vec3_eq(colour, 1))
        return colour_pack(texel);
    return colour_pack(srgb_from_linear(glms_vec3_mul(colour, linear_from_srgb(texel))));
}
