// lope make: builds every output in memory, and only then writes them all.
#include "base/file.h"
#include "base/system.h"
#include "cli/clips.h"
#include "cli/commands.h"
#include "cli/packing.h"
#include "cli/report.h"
#include "pack/delta.h"
#include "scratch/film.h"
#include "scratch/project.h"
#include "write/glb.h"
#include "write/header.h"
#include "write/html.h"
#include "write/pictures.h"

#include <string.h>

typedef enum Kind { LOPE, TXT, SB3, SPRITE3, HTML, HEADER, GLB, GIF, PNG, KIND_COUNT } Kind;

// What each kind of output is made from, unless the options say otherwise.
static const struct Format {
    const char *extension;
    FigureKind figure;
    bool for_scratch;
    enum { NOT_PACKED, BINARY, BINARY_FOR_GAIT, STRING } packing;
} formats[KIND_COUNT] = {
    [LOPE] = {".lope", FIGURE_MESH, false, BINARY},
    [TXT] = {".txt", FIGURE_STICK, false, STRING},
    [SB3] = {".sb3", FIGURE_STICK, true, STRING},
    [SPRITE3] = {".sprite3", FIGURE_STICK, true, STRING},
    [HTML] = {".html", FIGURE_STICK, false, BINARY},
    [HEADER] = {".h", FIGURE_MESH, false, BINARY},
    [GLB] = {".glb", FIGURE_MESH, false, BINARY_FOR_GAIT},
    [GIF] = {".gif", FIGURE_STICK, false, BINARY_FOR_GAIT},
    [PNG] = {".png", FIGURE_STICK, false, NOT_PACKED},
};

static Kind kind_of(const char *path) {
    int kind = 0;
    while (kind < KIND_COUNT && !path_has_extension(path, formats[kind].extension))
        kind++;
    return (Kind)kind;
}

bool check_outputs(Context *ctx, const Options *options) {
    for (int i = 0; i < options->outputs.count; i++)
        if (kind_of(options->outputs.items[i]) == KIND_COUNT)
            return fail(
                ctx, ERROR_MISMATCH,
                "%s: an output ends in .sb3, .sprite3, .txt, .lope, .h, .html, .glb, .gif or .png",
                options->outputs.items[i]);
    return true;
}

// A figure, and that figure packed in each form that an output has needed so far.
typedef struct Material {
    FigureKind figure;
    bool for_scratch;
    Scene scene;
    Bytes packed[FORM_COUNT];
} Material;

// Outputs that want the same figure share the work of making and packing it.
typedef struct Workshop {
    Character character;
    Material materials[KIND_COUNT];
    int material_count;
} Workshop;

// A .txt beside a project or a sprite is the string that they hold.
static const struct Format *format_of(const Options *options, const char *path) {
    for (int i = 0; kind_of(path) == TXT && i < options->outputs.count; i++)
        if (formats[kind_of(options->outputs.items[i])].for_scratch)
            return &formats[SPRITE3];
    return &formats[kind_of(path)];
}

static Material *find_material(Context *ctx, Workshop *shop, const struct Format *format) {
    const Character *character = &shop->character;
    FigureKind figure = figure_kind(character, format->figure);
    for (Material *made = shop->materials; made < shop->materials + shop->material_count; made++)
        if (made->figure == figure && made->for_scratch == format->for_scratch)
            return made;
    Material *material = &shop->materials[shop->material_count++];
    *material = (Material){figure, .for_scratch = format->for_scratch};
    bool ok = format->for_scratch ? choose_scratch_figure(ctx, character, figure, &material->scene)
                                  : choose_figure(ctx, character, figure, 0, &material->scene);
    return ok ? material : NULL;
}

static bool write_output(Context *ctx, const char *path, const Scene *scene, Form form,
                         Bytes packed, Buffer *out) {
    const char *name = path_stem(ctx->arena, path);
    switch (kind_of(path)) {
    case HTML:
        return write_html(ctx, name, packed, out);
    case GIF:
        return write_gif(ctx, scene, packed, out);
    case PNG:
        return write_png(ctx, scene, out);
    case SB3:
    case SPRITE3: {
        Scene decoded;
        return unpack_scene(ctx, packed, form, &decoded) &&
               (kind_of(path) == SB3 ? scratch_project : scratch_sprite)(
                   ctx, (const char *)packed.data, &decoded, out);
    }
    case HEADER:
        return write_header(ctx, name, packed, out);
    case GLB:
        return write_glb(ctx, name, scene, packed, out);
    default:
        buffer_text(out, form == FORM_DELTA ? DELTA_BOM : "");
        buffer_add(out, packed.data, packed.size);
        return true;
    }
}

static bool make_output(Context *ctx, Workshop *shop, OutputFile *file) {
    const struct Format *format = format_of(shop->character.options, file->path);
    Material *material = find_material(ctx, shop, format);
    if (!material)
        return false;
    const Scene *scene = &material->scene;
    Form form = format->packing != STRING                       ? FORM_BINARY
                : shop->character.options->codec == CODEC_DELTA ? FORM_DELTA
                                                                : FORM_TIGHT;
    bool packs =
        format->packing == BINARY_FOR_GAIT ? scene->gait != NULL : format->packing != NOT_PACKED;
    if (packs && !material->packed[form].size &&
        !pack_character(ctx, &shop->character, scene, form, &material->packed[form]))
        return false;
    Buffer out = {.arena = ctx->arena};
    if (!write_output(ctx, file->path, scene, form, material->packed[form], &out))
        return fail_in(ctx, file->path);
    file->bytes = buffer_bytes(&out);
    return true;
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

static bool make_outputs(Context *ctx, const Options *options, OutputFile *files) {
    Workshop *shop = NEW(ctx->arena, Workshop, 1);
    if (!open_character(ctx, options, &shop->character))
        return false;
    note_clips(ctx, &shop->character.scene);
    for (int i = 0; i < options->outputs.count; i++)
        if (!make_output(ctx, shop, &files[i]))
            return false;
    return true;
}

// A GIF is no character, and takes a way of its own.
static bool make_film(Context *ctx, const Options *options, OutputFile *files) {
    const char *path = options->inputs.items[0];
    for (int i = 0; i < options->outputs.count; i++)
        if (kind_of(files[i].path) != SB3)
            return fail(ctx, ERROR_MISMATCH, "%s: a GIF is no character, and goes only to an .sb3",
                        path);
    Bytes gif;
    Film film;
    Buffer project = {.arena = ctx->arena};
    if (!file_read(ctx, ctx->arena, path, &gif) || !read_film(ctx, gif, &film) ||
        !scratch_film(ctx, &film, &project))
        return fail_in(ctx, path);
    for (int i = 0; i < options->outputs.count; i++)
        files[i].bytes = buffer_bytes(&project);
    return true;
}

bool run_make(Context *ctx, const Options *options) {
    int count = options->outputs.count;
    OutputFile *files = NEW(ctx->arena, OutputFile, count);
    for (int i = 0; i < count; i++) {
        files[i].path = options->outputs.items[i];
        if (!file_check_writable(ctx, files[i].path))
            return false;
        for (int input = 0; input < options->inputs.count; input++)
            if (system_is_same_file(options->inputs.items[input], files[i].path))
                return fail(ctx, ERROR_MISMATCH,
                            "%s: is an input too; give the output another name", files[i].path);
    }
    bool is_film =
        options->inputs.count == 1 && path_has_extension(options->inputs.items[0], ".gif");
    if (!(is_film ? make_film : make_outputs)(ctx, options, files) ||
        !files_write(ctx, files, count))
        return false;
    for (int i = 0; i < count; i++)
        note(ctx, "wrote %s: %s bytes", files[i].path,
             with_commas(ctx->arena, files[i].bytes.size));
    return true;
}
