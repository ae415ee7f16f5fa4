// The data that a file links to: other files beside it, and base64 inside it.
#include "read/import/linked.h"

#include "base/file.h"
#include "base/system.h"

#include <string.h>

bool linked_file(Import *rig, const Source *source, const char *relative, Bytes *bytes) {
    Context *ctx = rig->ctx;
    Buffer path = {.arena = rig->arena};
    buffer_text(&path, path_folder(rig->arena, source->path));
    bool outside = strspn(relative, "/\\") || strchr(relative, ':');
    FileStatus status = {FILE_OTHER, 0};
    int depth = 0;
    for (const char *step = relative; *step && !outside; step += strspn(step, "/\\")) {
        size_t length = strcspn(step, "/\\");
        bool dots = strspn(step, ".") == length;
        depth += dots && length <= 2 ? 1 - (int)length : 1;
        buffer_byte(&path, '/');
        buffer_add(&path, step, length);
        step += length;
        if (depth >= 0 && !system_link_status(buffer_string(&path), &status))
            return fail(ctx, ERROR_FILE,
                        "needs the file %s, which is missing; put it in the same folder", relative);
        outside = depth < 0 || status.type == FILE_LINK;
    }
    if (outside)
        return fail(ctx, ERROR_FILE,
                    "needs %s, which is outside its own folder; copy it there, or export "
                    "one file with everything embedded",
                    relative);
    if (status.type != FILE_REGULAR)
        return fail(ctx, ERROR_FILE, "needs %s, which is not a file", relative);
    if (!file_read(ctx, rig->arena, buffer_string(&path), bytes))
        return fail_in(ctx, relative);
    return import_allow_bytes(rig, bytes->size, 1);
}

const char *linked_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != '\\')
        name--;
    return name;
}

const Texture *linked_texture(Import *rig, const Source *source, const char *path) {
    const char *name = linked_name(path), *stem = path_stem(rig->arena, source->path);
    const char *places[] = {path, name, arena_printf(rig->arena, "%s.fbm/%s", stem, name),
                            arena_printf(rig->arena, "textures/%s", name),
                            arena_printf(rig->arena, "Textures/%s", name)};
    Bytes image;
    for (int i = 0; i < COUNT_OF(places); i++)
        if (linked_file(rig, source, places[i], &image))
            return texture_decode(rig, image, name);
    if (name[strspn(name, ".")]) // Blender writes "." for an image that it has only in memory
        note(rig->ctx, "skipped the texture %s: it is not in the model's folder", name);
    return NULL;
}
