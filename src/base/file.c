// Reads whole files and folders, with errors that a user can act on.
#include "base/file.h"

#include "base/system.h"
#include "base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool fail_with_errno(Context *ctx, const char *action) {
    return fail(ctx, ERROR_FILE, "cannot %s it: %s", action, system_error_text(errno));
}

static bool fail_too_large(Context *ctx) {
    return fail(ctx, ERROR_LIMIT, "is larger than the limit of 1 GiB a file");
}

// Reads to the end rather than trusting `expected`, so that pipes work.
static bool read_stream(Context *ctx, Arena *arena, FILE *file, size_t expected, Bytes *bytes) {
    uint8_t *data = NULL;
    size_t size = 0;
    for (size_t capacity = expected + 1;; capacity += capacity / 2 + 4096) {
        data = arena_resize(arena, data, capacity, 1);
        size += fread(data + size, 1, capacity - size, file);
        if (size > MAX_FILE_SIZE)
            return fail_too_large(ctx);
        if (size < capacity)
            break;
    }
    *bytes = (Bytes){data, size};
    return !ferror(file) || fail_with_errno(ctx, "read");
}

bool file_read(Context *ctx, Arena *arena, const char *path, Bytes *bytes) {
    FileStatus status;
    if (!system_file_status(path, &status))
        return errno == ENOENT ? fail(ctx, ERROR_FILE, "no such file or folder")
                               : fail_with_errno(ctx, "open");
    if (status.type == FILE_FOLDER)
        return fail(ctx, ERROR_FILE, "is a folder, not a file");
    if (status.size > MAX_FILE_SIZE)
        return fail_too_large(ctx);
    FILE *file = system_open_file(path);
    if (!file)
        return fail_with_errno(ctx, "open");
    bool ok = read_stream(ctx, arena, file, (size_t)status.size, bytes);
    fclose(file);
    return ok;
}

bool is_folder(const char *path) {
    FileStatus status;
    return system_file_status(path, &status) && status.type == FILE_FOLDER;
}

static int compare_names(const void *a, const void *b) {
    return text_compare_naturally(*(const char *const *)a, *(const char *const *)b);
}

bool folder_list(Context *ctx, const char *path, const char ***names, int *count) {
    FileNames all = {0};
    if (!system_list_folder(ctx->arena, path, &all))
        return fail_with_errno(ctx, "open");
    *names = all.items;
    *count = 0;
    for (int i = 0; i < all.count; i++)
        if (all.items[i][0] != '.')
            all.items[(*count)++] = all.items[i];
    if (*count)
        qsort(*names, (size_t)*count, sizeof **names, compare_names);
    return true;
}
