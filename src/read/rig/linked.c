// The data that a file links to: other files beside it, and base64 inside it.
#include "read/rig/linked.h"

#include "base/file.h"

#include <string.h>
#include <sys/stat.h>

bool linked_file(Rig *rig, const Source *source, const char *relative, Bytes *bytes) {
    Context *ctx = rig->ctx;
    Buffer path = {.arena = rig->arena};
    buffer_text(&path, path_folder(rig->arena, source->path));
    bool outside = strspn(relative, "/\\") || strchr(relative, ':');
    struct stat status = {0};
    int depth = 0;
    for (const char *step = relative; *step && !outside; step += strspn(step, "/\\")) {
        size_t length = strcspn(step, "/\\");
        bool dots = strspn(step, ".") == length;
        depth += dots && length <= 2 ? 1 - (int)length : 1;
        buffer_byte(&path, '/');
        buffer_add(&path, step, length);
        step += length;
        if (depth >= 0 && lstat(buffer_string(&path), &status))
            return fail(ctx, "needs the file %s, which is missing; put it in the same folder",
                        relative);
        outside = depth < 0 || S_ISLNK(status.st_mode);
    }
    if (outside)
        return fail(ctx,
                    "needs %s, which is outside its own folder; copy it there, or export "
                    "one file with everything embedded",
                    relative);
    if (!S_ISREG(status.st_mode))
        return fail(ctx, "needs %s, which is not a file", relative);
    if (!file_read(ctx, rig->arena, buffer_string(&path), bytes))
        return blame(ctx, relative);
    return rig_allow_bytes(rig, bytes->size, 1);
}

const char *linked_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != '\\')
        name--;
    return name;
}

const Texture *linked_texture(Rig *rig, const Source *source, const char *path) {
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

static int base64_digit(uint8_t c) {
    if (c >= 'A' && c <= 'Z')
        return c - 'A';
    if (c >= 'a' && c <= 'z')
        return c - 'a' + 26;
    if (c >= '0' && c <= '9')
        return c - '0' + 52;
    return c == '+' || c == '-' ? 62 : c == '/' || c == '_' ? 63 : -1;
}

bool linked_base64(Bytes text, Buffer *out) {
    uint32_t bits = 0;
    int count = 0;
    for (size_t i = 0; i < text.size; i++) {
        int digit = base64_digit(text.data[i]);
        if (digit < 0) {
            if (text.data[i] != '=' && text.data[i] > ' ')
                return false;
            continue;
        }
        bits = bits << 6 | (uint32_t)digit;
        count += 6;
        if (count >= 8) {
            count -= 8;
            buffer_byte(out, bits >> count & 0xFF);
        }
    }
    return true;
}
