// Chooses each image's size and encoding.
#include "figure/images/images.h"

#include "base/text.h"
#include "figure/images/swatches.h"
#include "scene/materials_used.h"

enum {
    MIN_SIDE = 8,
    SMALL_FILE = 1024, // bytes: what a TGA or BMP of a few pixels may grow to as a PNG
};

// Below these, a JPEG of half the side looks better.
static const int JPEG_QUALITIES[] = {90, 75, 55};

static size_t image_bytes(const Image *image) {
    size_t bytes = image->bytes.size;
    for (int i = 0; i < image->layer_count; i++)
        bytes += image->layers[i].image->bytes.size;
    return bytes;
}

size_t mesh_image_bytes(const Mesh *mesh) {
    Arena scratch = {0};
    MaterialsUsed used = materials_used(&scratch, mesh, false);
    size_t bytes = 0;
    for (int i = 0; i < used.images.count; i++)
        bytes += image_bytes(used.images.items[i]);
    arena_free(&scratch);
    return bytes;
}

bool mesh_has_images(const Mesh *mesh) {
    for (int t = 0; mesh->triangle_parts && t < mesh->triangle_count; t++)
        if (material_has_images(&mesh->parts[mesh->triangle_parts[t]].material))
            return true;
    return false;
}

// The factors that went with an image go with it.
static void drop_image(Material *material, ImageRole role) {
    if (!material->images[role])
        return;
    material->images[role] = NULL;
    if (role == IMAGE_NORMAL) {
        material->normal_scale = 0;
    } else if (role == IMAGE_ROUGHNESS) {
        material->has_finish = false;
        material->roughness = material->metallic = 0;
    } else {
        material->has_colour = false;
        material->colour = material->emission = v3(0, 0, 0);
        material->images[IMAGE_BASE] = material->images[IMAGE_EMISSION] = NULL;
        if (material->alpha_mode != ALPHA_BLEND || material->alpha == 1) {
            material->alpha_mode = ALPHA_OPAQUE;
            material->alpha = material->alpha_cutoff = 0;
        }
    }
    if (!material_has_images(material)) {
        material->wrap[0] = material->wrap[1] = WRAP_REPEAT;
        material->nearest = false;
    }
}

void mesh_drop_images(Arena *arena, Mesh *mesh, ImageRole first) {
    mesh->parts = COPY(arena, mesh->parts, mesh->part_count);
    for (int p = 0; p < mesh->part_count; p++)
        for (ImageRole role = first; role < IMAGE_ROLES; role++)
            drop_image(&mesh->parts[p].material, role);
    if (!mesh_has_images(mesh)) {
        mesh->uvs = NULL;
        for (int i = 0; i < IMAGE_ROLES * mesh->part_count; i++) // those that no triangle shows
            drop_image(&mesh->parts[i / IMAGE_ROLES].material, (ImageRole)(i % IMAGE_ROLES));
    }
}

// With NULL, it drops it.
static void replace_image(Mesh *mesh, const Image *old, const Image *made) {
    for (int p = 0; p < mesh->part_count; p++) {
        Material *material = &mesh->parts[p].material;
        for (ImageRole role = 0; role < IMAGE_ROLES; role++) {
            if (material->images[role] == old && made)
                material->images[role] = made;
            else if (material->images[role] == old)
                drop_image(material, role);
        }
    }
}

static PixelMeaning meaning_of(const MaterialsUsed *used, const Image *image) {
    PixelMeaning meaning = {0};
    for (int m = 0; m < used->materials.count; m++) {
        const Material *material = &used->materials.items[m];
        bool is_base = material->images[IMAGE_BASE] == image;
        meaning.is_srgb |= is_base || material->images[IMAGE_EMISSION] == image;
        meaning.has_alpha |= is_base && material->alpha_mode != ALPHA_OPAQUE;
    }
    return meaning;
}

// One image that is being fitted.
typedef struct ImageFit {
    const Image *source;
    PixelMeaning meaning;
    int max_side;
    size_t max_bytes;
    bool is_exact; // JPEG's errors would show, or are not wanted
} ImageFit;

// A PNG where that costs at most twice a good JPEG, as for a drawing. It may not fit.
static Image encode_within(Arena *arena, const ImageFit *fit, Pixels pixels) {
    if (fit->is_exact)
        return encode_png(arena, pixels, fit->meaning.has_alpha);
    Image jpeg = encode_jpeg(arena, pixels, JPEG_QUALITIES[0]);
    if (fit->source->format != IMAGE_JPEG || pixels.width <= 4 * MIN_SIDE) {
        Image png = encode_png(arena, pixels, false);
        if (png.bytes.size <= 2 * jpeg.bytes.size && png.bytes.size <= fit->max_bytes)
            return png;
    }
    for (int i = 1; i < COUNT_OF(JPEG_QUALITIES) && jpeg.bytes.size > fit->max_bytes; i++)
        jpeg = encode_jpeg(arena, pixels, JPEG_QUALITIES[i]);
    return jpeg;
}

static const Image *remake_image(Context *ctx, Arena *scratch, Mesh *mesh, ImageFit fit,
                                 Pixels pixels) {
    bool palette = is_palette(mesh, fit.source, pixels);
    fit.meaning.has_alpha = fit.meaning.has_alpha && pixels_have_alpha(pixels);
    fit.is_exact |= fit.meaning.has_alpha || (palette && fit.source->format != IMAGE_JPEG);
    Image made;
    Pixels small;
    int side = min_int(fit.max_side, max_int(pixels.width, pixels.height));
    do {
        small = pixels_shrink(scratch, pixels, side, fit.meaning);
        made = encode_within(scratch, &fit, small);
        side /= 2;
    } while (made.bytes.size > fit.max_bytes && side >= MIN_SIDE);
    if (palette && small.rgba != pixels.rgba)
        keep_in_swatches(mesh, fit.source, pixels, small);
    made.name = fit.source->name;
    made.bytes.data = COPY(ctx->arena, made.bytes.data, made.bytes.size);
    note(ctx, "the texture %s, of %d x %d pixels, became a %s of %d x %d in %s bytes", made.name,
         pixels.width, pixels.height, made.format == IMAGE_PNG ? "PNG" : "JPEG", made.width,
         made.height, text_with_commas(scratch, made.bytes.size));
    return COPY(ctx->arena, &made, 1);
}

static void fit_image(Context *ctx, Mesh *mesh, ImageFit fit) {
    const Image *image = fit.source;
    bool fits = image->format != IMAGE_OTHER && image->bytes.size <= fit.max_bytes &&
                max_int(image->width, image->height) <= fit.max_side;
    if (fits && fit.meaning.is_srgb) // its reader has decoded it, so it is sound
        return;
    Arena scratch = {0};
    Pixels pixels;
    if (!image_decode(&scratch, image, &pixels)) {
        note(ctx, "skipped the texture %s: it is damaged", image->name);
        replace_image(mesh, image, NULL);
    } else if (!fits) {
        replace_image(mesh, image, remake_image(ctx, &scratch, mesh, fit, pixels));
    }
    arena_free(&scratch);
}

// `share` is of its source's bytes.
static size_t allowed_bytes(const Image *image, double share) {
    size_t bytes = image_bytes(image);
    return (size_t)(share * (double)(image->format == IMAGE_OTHER && bytes < SMALL_FILE ? SMALL_FILE
                                                                                        : bytes));
}

void mesh_fit_images(Context *ctx, Mesh *mesh, ImageLimits limits) {
    if (!mesh_has_images(mesh))
        return;
    Arena scratch = {0};
    MaterialsUsed used = materials_used(&scratch, mesh, false);
    bool is_free = !limits.side && !limits.bytes;
    double share =
        limits.bytes ? fmin((double)limits.bytes / (double)mesh_image_bytes(mesh), 1) : 1;
    mesh->parts = COPY(ctx->arena, mesh->parts, mesh->part_count);
    mesh->uvs = COPY(ctx->arena, mesh->uvs, 3 * mesh->triangle_count);
    for (int i = 0; i < used.images.count; i++) {
        const Image *image = used.images.items[i];
        fit_image(ctx, mesh,
                  (ImageFit){.source = image,
                             .meaning = meaning_of(&used, image),
                             .max_side = limits.side ? limits.side : MAX_IMAGE_SIDE,
                             .max_bytes = is_free ? SIZE_MAX : allowed_bytes(image, share),
                             .is_exact = is_free});
    }
    arena_free(&scratch);
}
