// Takes the steps in order, sharing figures and their packed bytes among the outputs.
#include "compile/compile.h"

#include "base/file.h"
#include "base/text.h"
#include "compile/allowance.h"
#include "compile/clip_names.h"
#include "compile/figure.h"
#include "compile/inputs.h"
#include "compile/motion_choice.h"
#include "compile/outputs.h"
#include "compile/packing.h"
#include "compile/textures.h"
#include "figure/images/images.h"
#include "scratch/film.h"

// A figure, and its bytes in each encoding that an output has needed so far.
typedef struct CachedFigure {
    FigureKind kind;
    bool for_scratch;
    OutputImages images;
    Character figure;
    Encoded encoded[ENCODING_COUNT];
} CachedFigure;

typedef struct Compilation {
    Character character;
    Character likeness;                 // once it is fitted
    const OutputFormat *scratch_format; // of an output that is a project or a sprite, or NULL
    LIST(CachedFigure) cache;
} Compilation;

// What a kind of figure is made from. Scratch and the other outputs share one fit. NULL on failure.
static const Character *get_source(Context *ctx, Compilation *job, FigureKind kind) {
    if (kind != FIGURE_LIKENESS)
        return &job->character;
    if (!job->likeness.is_drawn && !character_draw(ctx, &job->character, kind, &job->likeness))
        return NULL;
    return &job->likeness;
}

static bool make_figure(Context *ctx, const Character *source, CachedFigure *wanted) {
    return (wanted->for_scratch ? character_make_scratch_figure : character_make_figure)(
        ctx, source, wanted->kind, &wanted->figure);
}

// The pointer lasts until the next call. NULL on failure.
static CachedFigure *get_figure(Context *ctx, Compilation *job, const OutputFormat *format) {
    // A string beside a project or a sprite is the one that they hold.
    if (format->needs == NEEDS_STRING && job->scratch_format)
        format = job->scratch_format;
    CachedFigure wanted = {figure_kind(&job->character, format->figure),
                           .for_scratch = format->is_scratch};
    bool is_textured = wanted.kind == FIGURE_MESH && mesh_has_images(&job->character.scene.mesh) &&
                       job->character.options->texture.kind != TEXTURE_NONE;
    wanted.images = is_textured ? format->images : IMAGES_DROPPED;
    for (int i = 0; i < job->cache.count; i++) {
        CachedFigure *cached = &job->cache.items[i];
        if (cached->kind == wanted.kind && cached->for_scratch == wanted.for_scratch &&
            cached->images == wanted.images)
            return cached;
    }
    const Character *source = get_source(ctx, job, wanted.kind);
    if (!source)
        return NULL;
    Character shown = *source;
    if (is_textured && wanted.images == IMAGES_DROPPED)
        character_drop_textures(ctx, &shown);
    if (!make_figure(ctx, &shown, &wanted))
        return NULL;
    if (wanted.images == IMAGES_FOR_ENGINE)
        fit_engine_textures(ctx, &wanted.figure);
    if (wanted.images == IMAGES_PICTURED)
        fit_pictured_textures(ctx, &wanted.figure);
    LIST_ADD(ctx->arena, job->cache, wanted);
    return &job->cache.items[job->cache.count - 1];
}

static bool pack_figure(Context *ctx, const Compilation *job, const CachedFigure *cached,
                        Encoding encoding, Encoded *encoded) {
    const Character *figure = &cached->figure;
    bool is_fitted = cached->kind == FIGURE_LIKENESS && figure->scene.mesh.line_count &&
                     !job->character.scene.mesh.line_count;
    if (!is_fitted || !allowance_applies(figure->options))
        return character_pack(ctx, figure, encoding, encoded);
    int first_note = ctx->notes.count;
    CachedFigure stick = {FIGURE_STICK, .for_scratch = cached->for_scratch};
    if (!make_figure(ctx, &job->character, &stick))
        return false;
    ctx->notes.count = first_note;
    return pack_within_allowance(ctx, figure, &stick.figure, encoding, encoded);
}

// Leaves `encoded` alone if the format needs nothing packed.
static bool get_encoded(Context *ctx, const Compilation *job, CachedFigure *cached,
                        const OutputFormat *format, Encoded *encoded) {
    const Character *figure = &cached->figure;
    OutputNeeds needs = format->needs;
    if (needs == NEEDS_SCENE_ONLY)
        return true;
    if (needs == NEEDS_BINARY_FOR_GAIT) {
        Character walker = *figure;
        if (cached->images == IMAGES_FOR_ENGINE) // only its poses are wanted
            mesh_drop_images(ctx->arena, &walker.scene.mesh, IMAGE_BASE);
        return character_pack_gait(ctx, &walker, format->extension, encoded);
    }
    Encoding encoding = needs != NEEDS_STRING                   ? ENCODING_BINARY
                        : figure->options->codec == CODEC_DELTA ? ENCODING_DELTA
                                                                : ENCODING_TIGHT;
    Encoded *slot = &cached->encoded[encoding];
    if (!slot->bytes.size && !pack_figure(ctx, job, cached, encoding, slot))
        return false;
    *encoded = *slot;
    return true;
}

static bool make_output(Context *ctx, Compilation *job, const OutputFormat *format,
                        Output *output) {
    CachedFigure *cached = get_figure(ctx, job, format);
    if (!cached)
        return false;
    OutputContent content = {path_stem(ctx->arena, output->path), .scene = &cached->figure.scene,
                             .outline = job->character.options->outline};
    if (!get_encoded(ctx, job, cached, format, &content.encoded))
        return false;
    Buffer out = {.arena = ctx->arena};
    if (!format->write(ctx, &content, &out))
        return fail_in(ctx, output->path);
    output->bytes = buffer_bytes(&out);
    output->error = content.encoded.error + cached->figure.rig_error;
    return true;
}

static void note_size(Context *ctx, const Character *character) {
    const Scene *scene = &character->scene;
    int first = ctx->notes.count;
    note(ctx, "%.3g m tall, %d joints, %s vertices", scene->height, scene->joint_count,
         text_with_commas(ctx->arena, (size_t)scene->mesh.vertex_count));
    notes_set_file(ctx, first, character->path);
}

static void note_clips(Context *ctx, const Scene *scene) {
    if (scene->clip_count == 1)
        note(ctx, "clip \"%s\": %d frames at %.4g fps%s", scene->clips->name,
             scene->clips->frame_count, scene->clips->fps,
             scene->clips->looping ? ", looping" : "");
    else if (scene->clip_count)
        note(ctx, "%d clips: %s", scene->clip_count, clip_names(ctx, scene, ""));
    else if (!scene->gait)
        note(ctx, "there are no clips, so it stands still; name an animation as a further input");
}

static bool compile_character(Context *ctx, const CompileOptions *options, Output *outputs,
                              int count) {
    Compilation job = {0};
    const OutputFormat **formats = NEW(ctx->arena, const OutputFormat *, count);
    for (int i = 0; i < count; i++) {
        formats[i] = output_format(ctx, outputs[i].path);
        if (!formats[i])
            return false;
        if (formats[i]->is_scratch)
            job.scratch_format = formats[i];
    }
    if (!character_open(ctx, options, &job.character))
        return false;
    note_size(ctx, &job.character);
    if (!character_select_motion(ctx, &job.character))
        return false;
    note_clips(ctx, &job.character.scene);
    for (int i = 0; i < count; i++)
        if (!make_output(ctx, &job, formats[i], &outputs[i]))
            return false;
    return true;
}

// A GIF is no character, and takes none of the steps.
static bool compile_film(Context *ctx, const char *path, Output *outputs, int count) {
    for (int i = 0; i < count; i++)
        if (!path_has_extension(outputs[i].path, ".sb3"))
            return fail(ctx, ERROR_MISMATCH, "a GIF is no character, and goes only to an .sb3");
    Bytes gif;
    Film film;
    Buffer project = {.arena = ctx->arena};
    if (!file_read(ctx, ctx->arena, path, &gif) || !read_film(ctx, gif, &film) ||
        !scratch_film(ctx, &film, &project))
        return false;
    for (int i = 0; i < count; i++)
        outputs[i] = (Output){outputs[i].path, .bytes = buffer_bytes(&project)};
    return true;
}

bool compile(Context *ctx, const CompileOptions *options, Output *outputs, int count) {
    const char *only = options->inputs.count == 1 ? options->inputs.items[0] : "";
    if (path_has_extension(only, ".gif"))
        return compile_film(ctx, only, outputs, count) || fail_in(ctx, only);
    return compile_character(ctx, options, outputs, count);
}
