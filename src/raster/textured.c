// Builds a character's surface, decodes its images, and turns its materials into sRGB.
#include "raster/textured.h"

#include "base/portable.h"
#include "core/arena.h"

// Images are halved until all their levels fit this: 100 MB, which a phone's browser can spare.
enum { MAX_KEPT_TEXELS = 25000000 };
// A blended texel at least this opaque is drawn as solid, so that it needs no sorting.
enum { NEARLY_OPAQUE = 250, NEVER_SOLID = 256 };

typedef struct TexturedMemory {
    TexturedMesh *mesh;
    Mipmap *mipmaps;
    uint32_t *texels;
    void *surface;
    TexturedMesh arrays;
    int max_side;
} TexturedMemory;

static uint64_t count_texels(const lope_character *character, int max_side) {
    uint64_t count = 0;
    for (int i = 0; i < lope_image_count(character); i++)
        count += mipmap_texel_count(lope_get_image(character, i), max_side);
    return count;
}

static TexturedMemory allocate(lopei_arena *arena, const lope_character *character) {
    TexturedMemory memory = {.max_side = MAX_MIP_SIDE};
    while (memory.max_side > 1 && count_texels(character, memory.max_side) > MAX_KEPT_TEXELS)
        memory.max_side /= 2;
    int triangles = lope_get_figure(character).triangle_count;
    size_t surface_size = lope_surface_size(character);
    size_t vertices = surface_size / sizeof(lope_vertex); // at most
    memory.mesh = LOPEI_NEW(arena, TexturedMesh, 1);
    memory.mipmaps = LOPEI_NEW(arena, Mipmap, lope_image_count(character));
    memory.texels = LOPEI_NEW(arena, uint32_t, count_texels(character, memory.max_side));
    memory.surface = LOPEI_NEW(arena, char, surface_size);
    memory.arrays.batches = LOPEI_NEW(arena, TexturedBatch, lope_material_count(character));
    memory.arrays.triangles = LOPEI_NEW(arena, lope_triangle, triangles);
    memory.arrays.triangle_batches = LOPEI_NEW(arena, int, triangles);
    memory.arrays.projected = LOPEI_NEW(arena, ScreenVertex, vertices);
    memory.arrays.normals = LOPEI_NEW(arena, lope_vec3, vertices);
    memory.arrays.next_sorted = LOPEI_NEW(arena, int, triangles);
    return memory;
}

size_t textured_size(const lope_character *character) {
    if (!DRAWS_TEXTURES || lope_image_count(character) == 0)
        return 0;
    lopei_arena arena = lopei_arena_in(NULL);
    allocate(&arena, character);
    return arena.used < SIZE_MAX / 4 ? (size_t)arena.used : 0;
}

static uint32_t srgb_level(float linear) {
    linear = fast_clamp(linear, 0, 1);
    double srgb =
        linear < 0.0031308f ? 12.92 * linear : 1.055 * portable_pow(linear, 1 / 2.4) - 0.055;
    return (uint32_t)(srgb * UINT8_MAX + 0.5);
}

static uint32_t srgb_colour(lope_vec3 linear) {
    return srgb_level(linear.x) << 16 | srgb_level(linear.y) << 8 | srgb_level(linear.z);
}

static uint32_t solid_alpha(const lope_material *material, const Mipmap *base) {
    if (material->alpha_mode == LOPE_OPAQUE)
        return 0;
    float least =
        material->alpha_mode == LOPE_MASK ? material->alpha_cutoff * UINT8_MAX : NEARLY_OPAQUE;
    uint32_t alpha = (uint32_t)fast_clamp(least / material->alpha + 0.999f, 0, NEVER_SOLID);
    return alpha < NEVER_SOLID && !(base && base->has_alpha) ? 0 : alpha;
}

static TexturedBatch make_batch(const lope_character *character, lope_batch batch,
                                const Mipmap *mipmaps) {
    lope_material material = lope_get_material(character, batch.material);
    const Mipmap *base = material.image == LOPE_NONE ? NULL : &mipmaps[material.image];
    return (TexturedBatch){
        .first = (int)(batch.first_index / 3),
        .count = (int)(batch.index_count / 3),
        .material = material,
        .base = base,
        .emission = material.emission_image == LOPE_NONE ? NULL : &mipmaps[material.emission_image],
        .colour = srgb_colour(material.colour),
        .glow = srgb_colour(material.emission),
        .solid_alpha = solid_alpha(&material, base),
    };
}

const TexturedMesh *textured_init(const lope_character *character, void *memory) {
    if (textured_size(character) == 0)
        return NULL;
    lopei_arena arena = lopei_arena_in(memory);
    TexturedMemory parts = allocate(&arena, character);
    for (int i = 0; i < lope_image_count(character); i++) {
        lope_image image = lope_get_image(character, i);
        if (!mipmap_decode(&parts.mipmaps[i], image, parts.max_side, parts.texels))
            return NULL;
        parts.texels += mipmap_texel_count(image, parts.max_side);
    }
    TexturedMesh *mesh = parts.mesh;
    *mesh = parts.arrays;
    mesh->surface = lope_surface_init(character, parts.surface, lope_surface_size(character));
    for (int b = 0; b < mesh->surface->batch_count; b++) {
        TexturedBatch batch = make_batch(character, mesh->surface->batches[b], parts.mipmaps);
        mesh->batches[b] = batch;
        for (int t = batch.first; t < batch.first + batch.count; t++) {
            const uint32_t *at = mesh->surface->indices + 3 * t;
            mesh->triangles[t] = (lope_triangle){{at[0], at[1], at[2]}, (uint32_t)t};
            mesh->triangle_batches[t] = b;
        }
    }
    return mesh;
}
