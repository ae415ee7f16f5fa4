// Chooses the coder, and reports what it reached.
#include "compile/packing.h"

#include "base/text.h"
#include "compile/textures.h"
#include "figure/images/images.h"
#include "pack/delta.h"
#include "pack/pack.h"

static bool pack_delta(Context *ctx, const Scene *scene, PackOptions how, Packed *packed) {
    DeltaString string;
    if (scene->gait)
        return fail(ctx, ERROR_MISMATCH, "a delta string holds no gait");
    if (!(how.size ? delta_write_within(ctx, scene, how.size, &string)
                   : delta_write(ctx, scene, how.error, &string)))
        return false;
    *packed = (Packed){string_bytes(string.text), .error = string.error};
    return true;
}

static bool can_pass_on(const Character *figure, Encoding encoding) {
    const CompileOptions *options = figure->options;
    return figure->change == CHANGE_NONE && figure->stored.encoding == encoding &&
           options->error.unit == TOLERANCE_DEFAULT && !options->size &&
           !(options->texture.side && mesh_has_images(&figure->scene.mesh));
}

// Within --size, images get what the rest leaves at the default error, or else a quarter. 0 is any.
static bool find_image_budget(Context *ctx, const Character *figure, PackOptions how,
                              size_t *budget) {
    size_t size = how.size;
    *budget = 0;
    if (!size || figure->options->texture.kind == TEXTURE_KEEP ||
        !mesh_has_images(&figure->scene.mesh))
        return true;
    Scene bare = figure->scene;
    mesh_drop_images(ctx->arena, &bare.mesh, IMAGE_BASE);
    how.size = 0;
    Packed rest;
    int first_note = ctx->notes.count;
    if (!pack_scene(ctx, &bare, how, &rest))
        return false;
    ctx->notes.count = first_note;
    size_t needed = rest.bytes.size + rest.bytes.size / 2; // with UVs
    *budget = size > needed + size / 4 ? size - needed : size / 4 + 1;
    return true;
}

static bool pack_textured(Context *ctx, const Character *figure, PackOptions how, Packed *packed) {
    size_t budget;
    if (!find_image_budget(ctx, figure, how, &budget))
        return false;
    int first_note = ctx->notes.count;
    Scene scene = scene_with_packed_textures(ctx, figure, budget);
    if (pack_scene(ctx, &scene, how, packed))
        return true;
    if (!budget || !mesh_has_images(&scene.mesh))
        return false;
    ctx->notes.count = first_note;
    scene = scene_without_room_for_textures(ctx, figure);
    return pack_scene(ctx, &scene, how, packed);
}

bool character_pack(Context *ctx, const Character *figure, Encoding encoding, Encoded *encoded) {
    static const char *const NAMES[ENCODING_COUNT] = {
        [ENCODING_BINARY] = "binary",
        [ENCODING_TIGHT] = "tight string",
        [ENCODING_DELTA] = "delta string",
    };
    if (can_pass_on(figure, encoding)) {
        *encoded = figure->stored;
        note(ctx, "%s: kept as it was packed", NAMES[encoding]);
        return true;
    }
    const Scene *scene = &figure->scene;
    PackOptions how = {
        .error = tolerance_metres(figure->options->error, scene->height),
        .is_default = figure->options->error.unit == TOLERANCE_DEFAULT,
        .size = (size_t)figure->options->size,
        .text = encoding != ENCODING_BINARY,
        .reorder = figure->options->reorder,
    };
    Packed packed;
    if (!(encoding == ENCODING_DELTA ? pack_delta(ctx, scene, how, &packed)
                                     : pack_textured(ctx, figure, how, &packed)))
        return fail_in(ctx, figure->path);
    *encoded = (Encoded){encoding, packed.bytes, packed.error};
    note(ctx, "%s: %s vertices in %s bytes; the largest error is %.3g mm, %.2g%% of the height",
         NAMES[encoding], text_with_commas(ctx->arena, (size_t)scene->mesh.vertex_count),
         text_with_commas(ctx->arena, encoded_to_file(ctx->arena, *encoded).size),
         1000 * packed.error, 100 * packed.error / scene->height);
    return true;
}

bool character_pack_gait(Context *ctx, const Character *figure, const char *extension,
                         Encoded *encoded) {
    const CompileOptions *options = figure->options;
    if (options->size || options->error.unit != TOLERANCE_DEFAULT)
        note(ctx, "%s does not apply to a %s, which holds no packed data",
             options->size ? "--size" : "--error", extension);
    if (!figure->scene.gait)
        return true;
    if (figure->change == CHANGE_NONE && figure->stored.encoding == ENCODING_BINARY) {
        *encoded = figure->stored;
        return true;
    }
    Scene scene = figure->scene;
    scene.clip_count = 0;
    PackOptions how = {.error = tolerance_metres((Tolerance){0}, scene.height), .is_default = true};
    Packed packed;
    if (!pack_scene(ctx, &scene, how, &packed))
        return fail_in(ctx, figure->path);
    *encoded = (Encoded){ENCODING_BINARY, packed.bytes, packed.error};
    return true;
}
