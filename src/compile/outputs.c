// To add a kind of output, add its writer and a row.
#include "compile/outputs.h"

#include "base/path.h"
#include "scratch/project.h"
#include "write/glb/glb.h"
#include "write/header.h"
#include "write/html.h"
#include "write/pictures.h"

static bool as_data(Context *ctx, const OutputContent *content, Buffer *out) {
    Bytes file = encoded_to_file(ctx->arena, content->encoded);
    buffer_add(out, file.data, file.size);
    return true;
}

// The scripts are chosen for what the string holds, which may be less than the scene did.
static ScratchCharacter scratch_character(const OutputContent *content, const Scene *decoded) {
    return (ScratchCharacter){.name = content->name,
                              .string = (const char *)content->encoded.bytes.data,
                              .scene = decoded,
                              .source = content->scene,
                              .outline = content->outline};
}

static bool as_project(Context *ctx, const OutputContent *content, Buffer *out) {
    Scene decoded;
    return decode_scene(ctx, content->encoded, &decoded) &&
           scratch_project(ctx, scratch_character(content, &decoded), out);
}

static bool as_sprite(Context *ctx, const OutputContent *content, Buffer *out) {
    Scene decoded;
    return decode_scene(ctx, content->encoded, &decoded) &&
           scratch_sprite(ctx, scratch_character(content, &decoded), out);
}

static bool as_header(Context *ctx, const OutputContent *content, Buffer *out) {
    return write_header(ctx, content->name, content->encoded.bytes, out);
}

static bool as_page(Context *ctx, const OutputContent *content, Buffer *out) {
    return write_html(ctx, content->name, content->encoded.bytes, content->outline, out);
}

static bool as_glb(Context *ctx, const OutputContent *content, Buffer *out) {
    return write_glb(ctx, content->name, content->scene, content->encoded.bytes, out);
}

static bool as_gif(Context *ctx, const OutputContent *content, Buffer *out) {
    return write_gif(ctx, content->scene, content->encoded.bytes, content->outline, out);
}

static bool as_png(Context *ctx, const OutputContent *content, Buffer *out) {
    return write_png(ctx, content->scene, content->outline, out);
}

static const OutputFormat FORMATS[] = {
    {".sb3", FIGURE_LIKENESS, NEEDS_STRING, .is_scratch = true, .write = as_project},
    {".sprite3", FIGURE_LIKENESS, NEEDS_STRING, .is_scratch = true, .write = as_sprite},
    {".txt", FIGURE_STICK, NEEDS_STRING, .write = as_data},
    {".lope", FIGURE_MESH, NEEDS_BINARY, IMAGES_PACKED, .write = as_data},
    {".h", FIGURE_MESH, NEEDS_BINARY, IMAGES_PACKED, .write = as_header},
    {".html", FIGURE_LIKENESS, NEEDS_BINARY, IMAGES_PACKED, .write = as_page},
    {".glb", FIGURE_MESH, NEEDS_BINARY_FOR_GAIT, IMAGES_FOR_ENGINE, .write = as_glb},
    {".gif", FIGURE_LIKENESS, NEEDS_BINARY_FOR_GAIT, IMAGES_PICTURED, .write = as_gif},
    {".png", FIGURE_LIKENESS, NEEDS_SCENE_ONLY, IMAGES_PICTURED, .write = as_png},
};

const OutputFormat *output_format(Context *ctx, const char *path) {
    Buffer known = {.arena = ctx->arena};
    for (int i = 0; i < COUNT_OF(FORMATS); i++) {
        if (path_has_extension(path, FORMATS[i].extension))
            return &FORMATS[i];
        const char *separator = i == 0 ? "" : i + 1 < COUNT_OF(FORMATS) ? ", " : " or ";
        buffer_printf(&known, "%s%s", separator, FORMATS[i].extension);
    }
    set_error(ctx, ERROR_USAGE, "an output ends in %s", buffer_string(&known));
    set_error_file(ctx, path);
    return NULL;
}
