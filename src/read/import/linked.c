// Reads the files that a model refers to: its buffers, textures and material libraries.
#include "read/import/linked.h"

#include "base/file.h"
#include "base/system.h"

#include <string.h>

bool linked_file(Import *import, const Source *source, const char *relative, Bytes *bytes) {
    Context *ctx = import->ctx;
    Buffer path = {.arena = import->arena};
    buffer_text(&path, path_folder(import->arena, source->path));
    bool outside = strspn(relative, "/\\") || strchr(relative, ':');
    FileStatus status = {.type = FILE_OTHER};
    int depth = 0;
    for (const char *component = relative; *component && !outside;
         component += strspn(component, "/\\")) {
        size_t length = strcspn(component, "/\\");
        bool dots = strspn(component, ".") == length;
        depth += dots && length <= 2 ? 1 - (int)length : 1;
        buffer_byte(&path, '/');
        buffer_add(&path, component, length);
        component += length;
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
    if (!file_read(ctx, import->arena, buffer_string(&path), bytes))
        return fail_in(ctx, relative);
    return import_allow_bytes(import, bytes->size, 1);
}

const char *linked_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != '\\')
        name--;
    return name;
}

const Texture *linked_texture(Import *import, const Source *source, const char *path) {
    const char *name = linked_name(path), *stem = path_stem(import->arena, source->path);
    const char *candidates[] = {path, name, arena_printf(import->arena, "%s.fbm/%s", stem, name),
                                arena_printf(import->arena, "textures/%s", name),
                                arena_printf(import->arena, "Textures/%s", name)};
    Bytes image;
    for (int i = 0; i < COUNT_OF(candidates); i++)
        if (linked_file(import, source, candidates[i], &image))
            return texture_decode(import, image, name);
    if (name[strspn(name, ".")]) // Blender writes "." for an image that it has only in memory
        note(import->ctx, "skipped the texture %s: it is not in the model's folder", name);
    return NULL;
}
