// Chooses the coder, and reports what it reached.
#include "compile/packing.h"

#include "base/text.h"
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
           options->error.unit == TOLERANCE_DEFAULT && !options->size;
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
    };
    Packed packed;
    if (!(encoding == ENCODING_DELTA ? pack_delta : pack_scene)(ctx, scene, how, &packed))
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
