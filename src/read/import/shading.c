// Chooses a material's images, layers them, and settles its alpha mode.
#include "read/import/shading.h"

#include "scene/normals.h"

// Of the texels that show at all. With fewer half-clear ones than this, an image is a cut-out.
#define MIN_SOFT_SHARE 0.5f

// NaN gives 0.
static float fraction(float value) {
    return value > 0 ? fminf(value, 1) : 0;
}

static vec3s fractions(vec3s values) {
    return v3(fraction(values.x), fraction(values.y), fraction(values.z));
}

static bool same_layers(const Image *a, const Image *b) {
    bool same = a->layer_count == b->layer_count;
    for (int i = 0; same && i < a->layer_count; i++)
        same = a->layers[i].image == b->layers[i].image &&
               a->layers[i].blend == b->layers[i].blend &&
               a->layers[i].weight == b->layers[i].weight;
    return same;
}

// The base with its layers and its opacity, which an output gets as one image.
static const Image *base_image(Import *import, const ImportMaterial *from,
                               const Image *const images[MAP_ROLES]) {
    ImageLayer layers[MAP_ROLES];
    Image stack = {.format = IMAGE_OTHER, .layers = layers};
    for (int role = MAP_BASE; role <= MAP_OPACITY; role++) {
        const TextureMap *map = &from->maps[role];
        const Image *image = images[role];
        if (!image || role == MAP_EMISSION)
            continue;
        layers[stack.layer_count++] = role == MAP_BASE ? (ImageLayer){image, LAYER_OVER, 1}
                                      : role == MAP_OPACITY
                                          ? (ImageLayer){image, LAYER_OPACITY, 1}
                                          : (ImageLayer){image, map->blend, map->weight};
        if (image->width * image->height > stack.width * stack.height) {
            stack.width = image->width;
            stack.height = image->height;
        }
    }
    if (stack.layer_count <= (images[MAP_BASE] != NULL))
        return images[MAP_BASE];
    for (int i = 0; i < import->stacks.count; i++)
        if (same_layers(import->stacks.items[i], &stack))
            return import->stacks.items[i];
    stack.name = layers[0].image->name;
    stack.layers = COPY(import->ctx->arena, layers, stack.layer_count);
    const Image *image = COPY(import->ctx->arena, &stack, 1);
    LIST_ADD(import->arena, import->stacks, image);
    return image;
}

// From a sample of its texels: an opacity is its alpha, or else its green.
static bool is_soft(const Texture *texture) {
    enum { SAMPLES = 4099, NEARLY = 16 };
    int64_t count = (int64_t)texture->width * texture->height;
    int shown = 0, soft = 0;
    for (int i = 0; i < SAMPLES; i++) {
        int opacity = texture->texels[4 * (count * i / SAMPLES) + (texture->has_alpha ? 3 : 1)];
        shown += opacity >= NEARLY;
        soft += opacity >= NEARLY && opacity <= UINT8_MAX - NEARLY;
    }
    return soft > MIN_SOFT_SHARE * shown;
}

// Engines do not sort the faces of a blended mesh, so a body whose image also holds its eyelashes
// would show through itself. Where the file leaves the choice open, a cut-out is masked.
static AlphaMode alpha_mode(const ImportMaterial *from, const Image *const images[MAP_ROLES]) {
    if (from->states_alpha_mode || from->alpha_mode != ALPHA_BLEND || from->alpha < 1)
        return from->alpha_mode;
    const Texture *base = from->maps[MAP_BASE].texture;
    const Texture *opacity = images[MAP_OPACITY]                   ? from->maps[MAP_OPACITY].texture
                             : images[MAP_BASE] && base->has_alpha ? base
                                                                   : NULL;
    return !opacity ? ALPHA_OPAQUE : is_soft(opacity) ? ALPHA_BLEND : ALPHA_MASK;
}

static void choose_images(Import *import, const ImportMaterial *from, MaterialUse use,
                          const Image *images[MAP_ROLES], Material *material) {
    for (int role = MAP_ROLES - 1; role >= 0; role--) {
        const TextureMap *map = &from->maps[role];
        if (use.strays >> role & 1) {
            note(import->ctx,
                 "skipped the texture %s: it lies by other UVs than the rest of its material",
                 map->texture->image->name);
        } else if (use.maps >> role & 1) {
            images[role] = map->texture->image;
            material->wrap[0] = map->wrap[0];
            material->wrap[1] = map->wrap[1];
            material->nearest = map->nearest;
        }
    }
    material->images[IMAGE_BASE] = base_image(import, from, images);
    material->images[IMAGE_EMISSION] = images[MAP_EMISSION];
    material->images[IMAGE_NORMAL] = images[MAP_NORMAL];
    material->images[IMAGE_ROUGHNESS] = images[MAP_ROUGHNESS];
}

Material import_shading(Import *import, const ImportMaterial *from, MaterialUse use) {
    Material material = {.double_sided = from->double_sided};
    const Image *images[MAP_ROLES] = {0};
    choose_images(import, from, use, images, &material);
    material.has_colour = !use.tinted || material.images[IMAGE_BASE] || images[MAP_EMISSION];
    if (material.has_colour) {
        material.colour = fractions(
            images[MAP_BASE] ? from->base_colour : linear_from_srgb(colour_unpack(from->plain)));
        if (images[MAP_EMISSION] || !from->maps[MAP_EMISSION].texture)
            material.emission = fractions(from->emission);
    }
    material.alpha_mode = alpha_mode(from, images);
    if (material.alpha_mode != ALPHA_OPAQUE)
        material.alpha = fraction(from->alpha);
    if (material.alpha_mode == ALPHA_MASK)
        material.alpha_cutoff = fraction(from->alpha_cutoff);
    // Factors of 1 that were meant for an image would make a mirror-black metal without it.
    material.has_finish =
        from->has_finish && (images[MAP_ROUGHNESS] || !from->maps[MAP_ROUGHNESS].texture);
    if (material.has_finish) {
        material.roughness = fraction(from->roughness);
        material.metallic = fraction(from->metallic);
    }
    if (images[MAP_NORMAL])
        material.normal_scale = isfinite(from->normal_scale) ? from->normal_scale : 1;
    return material;
}

void complete_normals(Mesh *mesh) {
    int count = 3 * mesh->triangle_count, missing = 0;
    for (int c = 0; c < count; c++)
        missing += glms_vec3_eq(mesh->normals[c], 0);
    vec3s *normals = mesh->normals;
    mesh->normals = NULL;
    if (missing == count)
        return;
    Arena scratch = {0};
    const vec3s *smooth =
        missing ? mesh_group_normals(&scratch, mesh, mesh_smoothing_groups(&scratch, mesh)) : NULL;
    for (int c = 0; smooth && c < count; c++)
        if (glms_vec3_eq(normals[c], 0))
            normals[c] = smooth[c];
    mesh->normals = normals;
    arena_free(&scratch);
}
