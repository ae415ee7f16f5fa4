// Chooses the coder, and reports what it reached.
#include "cli/packing.h"

#include "cli/report.h"
#include "pack/delta.h"
#include "pack/pack.h"
#include "scratch/adapt.h"
#include "scratch/cost.h"

bool is_as_packed(const Character *character, const Scene *scene) {
    const Mesh *before = &character->scene.mesh, *after = &scene->mesh;
    return character->packed.size && before->positions == after->positions &&
           before->triangles == after->triangles && before->vertex_count == after->vertex_count;
}

static bool adapt_figure(Context *ctx, const Character *character, FigureKind usual, Scene *scene,
                         int *faces) {
    const Options *options = character->options;
    if (!choose_figure(ctx, character, usual, SCRATCH_FACES, scene))
        return false;
    Adapting how = {
        .keeps_fps = options->fps && options->command != COMMAND_DUMP,
        .is_delta = options->codec == CODEC_DELTA,
        .is_packed = is_as_packed(character, scene),
    };
    // A mesh of its own is no longer as it was packed, and so is packed again.
    if (how.is_packed && character->form == FORM_TIGHT && has_room_for_scales(character->packed))
        scene->mesh.positions = COPY(ctx->arena, scene->mesh.positions, scene->mesh.vertex_count);
    return scratch_adapt(ctx, scene, how, faces) || fail_in(ctx, character->path);
}

bool choose_scratch_figure(Context *ctx, const Character *character, FigureKind usual,
                           Scene *scene) {
    int old_notes = ctx->notes.count, faces;
    if (!adapt_figure(ctx, character, usual, scene, &faces))
        return false;
    if (faces == scene->mesh.triangle_count)
        return true;
    ctx->notes.count = old_notes;
    note(ctx,
         "Scratch: there is time for only %d faces in a frame; past --faces %d, lope keeps all",
         faces, SCRATCH_FACES);
    Options options = *character->options;
    options.figure = figure_kind(character, usual);
    options.faces = faces;
    Character plainer = *character;
    plainer.options = &options;
    return adapt_figure(ctx, &plainer, usual, scene, &faces);
}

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

bool pack_character(Context *ctx, const Character *character, const Scene *scene, Form form,
                    Bytes *bytes) {
    static const char *const names[] = {
        [FORM_BINARY] = "binary", [FORM_TIGHT] = "tight string", [FORM_DELTA] = "delta string"};
    const Options *options = character->options;
    if (is_as_packed(character, scene) && form == character->form && !options->has_error &&
        !options->size) {
        *bytes = character->packed;
        note(ctx, "%s: kept as it was packed", names[form]);
        return true;
    }
    PackOptions how = {
        .error = options->error.metres + options->error.share * scene->height,
        .size = (size_t)options->size,
        .text = form != FORM_BINARY,
    };
    Packed packed;
    if (!(form == FORM_DELTA ? pack_delta : pack_scene)(ctx, scene, how, &packed))
        return fail_in(ctx, character->path);
    *bytes = packed.bytes;
    note(ctx, "%s: %s vertices in %s bytes; the largest error is %.3g mm, %.2g%% of the height",
         names[form], with_commas(ctx->arena, (size_t)scene->mesh.vertex_count),
         with_commas(ctx->arena, bytes->size + (form == FORM_DELTA ? DELTA_BOM_SIZE : 0)),
         1000 * packed.error, 100 * packed.error / scene->height);
    return true;
}
