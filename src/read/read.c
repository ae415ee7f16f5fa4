// Picks a reader, and explains the files that are not what their names say.
#include "read/read.h"

#include "base/file.h"
#include "base/text.h"
#include "read/assimp/assimp.h"
#include "read/assimp/collada.h"
#include "read/bvh/bvh.h"
#include "read/extract/extract.h"
#include "read/fbx/fbx.h"
#include "read/gltf/gltf.h"
#include "read/obj/obj.h"

#include <string.h>

// How a file starts, and then either who reads it or why nobody can.
static const struct FileSignature {
    const char *start;
    SourceReader *read;
    const char *refusal;
} SIGNATURES[] = {
    {"Kaydara FBX Binary", read_fbx, NULL},
    {"; FBX", read_fbx, NULL},
    {"glTF", read_gltf, NULL},
    {"HIERARCHY", read_bvh, NULL},
    {"version https://git-lfs", NULL,
     "is a Git LFS pointer, not the file itself; run \"git lfs pull\", or download the raw file"},
    {"<!doctype html", NULL,
     "is a web page, not a model; download the file itself, not the page that shows it"},
    {"<html", NULL,
     "is a web page, not a model; download the file itself, not the page that shows it"},
    {"PK\3\4", NULL, "is a zip archive; unpack it, and name the files inside"},
    {"BLENDER", NULL, "is a Blender file; export it from Blender as glTF or FBX"},
    {"INTERQUAKEMODEL", NULL,
     "is an IQM file, whose skeleton and clips cannot be read; export it as glTF or FBX"},
    {"GIF8", NULL,
     "is a GIF, not a character; the native command makes a Scratch film of one: lope make film.gif -o film.sb3"},
    {"\xC2\x89PNG", NULL, "is a picture, not a model"},
};

static const struct FileExtension {
    const char *extension;
    SourceReader *read;
} EXTENSIONS[] = {
    {".fbx", read_fbx}, {".glb", read_gltf}, {".gltf", read_gltf},   {".vrm", read_gltf},
    {".bvh", read_bvh}, {".obj", read_obj},  {".dae", read_collada},
};

bool read_source(Context *ctx, const Source *source, Scene *scene) {
    enum { LOOK_AHEAD = 512 };
    *scene = (Scene){0};
    Bytes head = {source->bytes.data,
                  source->bytes.size < LOOK_AHEAD ? source->bytes.size : LOOK_AHEAD};
    const char *start = text_decode(ctx->arena, head);
    start += strspn(start, " \t\n");
    if (!*start && head.size < LOOK_AHEAD)
        return fail(ctx, ERROR_DAMAGED, "is empty; download or export it again");

    for (const struct FileSignature *s = SIGNATURES; s < SIGNATURES + COUNT_OF(SIGNATURES); s++)
        if (text_starts_any_case(start, s->start))
            return s->read ? s->read(ctx, source, scene)
                           : fail(ctx, ERROR_UNSUPPORTED, "%s", s->refusal);
    for (int i = 0; i < COUNT_OF(EXTENSIONS); i++)
        if (path_has_extension(source->path, EXTENSIONS[i].extension))
            return EXTENSIONS[i].read(ctx, source, scene);
    if (path_has_extension(source->path, ".txt"))
        return fail(
            ctx, ERROR_UNSUPPORTED,
            "is not a lope string, or has lost its start; for fbx-extract text, name the folder");
    return read_assimp(ctx, source, scene);
}

bool read_folder(Context *ctx, const char *path, Scene *scene) {
    *scene = (Scene){0};
    return is_extract_folder(ctx, path) ? read_extract(ctx, path, scene)
                                        : read_obj_folder(ctx, path, scene);
}
