// Reads the files that a model refers to: its buffers, textures and material libraries.
#include "read/import/linked.h"

#include "base/file.h"
#include "base/system.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

// The search for a file stops here, so that it stays quick in a folder of downloads.
enum { MAX_FOLDER_DEPTH = 3, MAX_FOLDER_ENTRIES = 10000 };

typedef struct FolderEntry {
    const char *path; // from the source's folder
    int depth;
} FolderEntry;

// What lies in the source's folder and below, breadth first.
typedef struct FolderIndex {
    LIST(FolderEntry) entries;
} FolderIndex;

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

static int compare_entry_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static const FolderIndex *index_folder(Arena *arena, const char *root) {
    FolderIndex *index = NEW(arena, FolderIndex, 1);
    LIST_ADD(arena, index->entries, (FolderEntry){.path = "."});
    for (int i = 0; i < index->entries.count && index->entries.count < MAX_FOLDER_ENTRIES; i++) {
        FolderEntry entry = index->entries.items[i];
        const char *path = arena_printf(arena, "%s/%s", root, entry.path);
        FileStatus status;
        FileNames names = {0};
        if (entry.depth > MAX_FOLDER_DEPTH || !system_link_status(path, &status) ||
            status.type != FILE_FOLDER || !system_list_folder(arena, path, &names) || !names.items)
            continue;
        qsort((void *)names.items, (size_t)names.count, sizeof *names.items, compare_entry_names);
        for (int n = 0; n < names.count; n++)
            if (names.items[n][0] != '.')
                LIST_ADD(
                    arena, index->entries,
                    (FolderEntry){.path = arena_printf(arena, "%s/%s", entry.path, names.items[n]),
                                  .depth = entry.depth + 1});
    }
    return index;
}

// How many letters two paths end alike in, whatever their case and kind of slash.
static size_t common_ending(const char *a, const char *b) {
    size_t count = 0;
    for (size_t i = strlen(a), k = strlen(b); i && k; i--, k--, count++) {
        const char x[] = {a[i - 1], '\0'}, y[] = {b[k - 1], '\0'};
        if (!text_equal_any_case(x, y) && !(strspn(x, "/\\") && strspn(y, "/\\")))
            break;
    }
    return count;
}

// Of several files with the name, the one whose folders are most like the path's.
static const char *find_by_name(Import *import, const Source *source, const char *path) {
    if (!import->folder)
        import->folder = index_folder(import->arena, path_folder(import->arena, source->path));
    const char *name = linked_name(path), *best = NULL;
    for (int i = 1; i < import->folder->entries.count; i++) {
        const char *found = import->folder->entries.items[i].path;
        if (text_equal_any_case(path_name(found), name) &&
            (!best || common_ending(found, path) > common_ending(best, path)))
            best = found;
    }
    return best;
}

bool linked_search(Import *import, const Source *source, const char *path, Bytes *bytes) {
    if (linked_file(import, source, path, bytes))
        return true;
    const char *found = find_by_name(import, source, path);
    return linked_file(import, source, found ? found : linked_name(path), bytes);
}

Texture *linked_texture(Import *import, const Source *source, const char *path) {
    static const char *const formats[] = {".png", ".jpg", ".jpeg", ".tga", ".bmp"};
    Arena *arena = import->arena;
    const char *name = linked_name(path);
    if (!name[strspn(name, ".")]) // Blender writes "." for an image that it has only in memory
        return NULL;
    const char *unpacked = arena_printf(arena, "%s.fbm/%s", path_stem(arena, source->path), name);
    Bytes image;
    bool found = linked_file(import, source, path, &image) ||
                 linked_file(import, source, unpacked, &image) ||
                 linked_search(import, source, path, &image);
    bool readable = false;
    for (int i = 0; i < COUNT_OF(formats); i++)
        readable |= path_has_extension(name, formats[i]);
    // Packs often ship a PNG of the Photoshop file that the model names.
    for (int i = 0; i < COUNT_OF(formats) && !(found && readable); i++) {
        const char *copy = find_by_name(
            import, source, arena_printf(arena, "%s%s", path_stem(arena, name), formats[i]));
        if (copy && linked_file(import, source, copy, &image))
            return texture_open(import, image, path_name(copy));
    }
    if (!found)
        note(import->ctx, "skipped the texture %s: it is not in the model's folder", name);
    return found ? texture_open(import, image, name) : NULL;
}
