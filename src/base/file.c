// Files, folders and their names, through POSIX.
#include "base/file.h"

#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool fail_with_errno(Context *ctx, const char *action) {
    return fail(ctx, "cannot %s it: %s", action, strerror(errno));
}

// Reads to the end rather than trusting `expected`, so that pipes work.
static bool read_stream(Context *ctx, Arena *arena, FILE *file, size_t expected, Bytes *bytes) {
    uint8_t *data = NULL;
    size_t size = 0;
    for (size_t room = expected + 1; expected <= MAX_FILE_SIZE; room += room / 2 + 4096) {
        data = arena_resize(arena, data, room, 1);
        expected = size += fread(data + size, 1, room - size, file);
        if (size < room && size <= MAX_FILE_SIZE) {
            *bytes = (Bytes){data, size};
            return !ferror(file) || fail_with_errno(ctx, "read");
        }
    }
    return fail(ctx, "is larger than the limit of 1 GiB a file");
}

bool file_read(Context *ctx, Arena *arena, const char *path, Bytes *bytes) {
    struct stat status;
    if (stat(path, &status) != 0)
        return errno == ENOENT ? fail(ctx, "no such file or folder") : fail_with_errno(ctx, "open");
    if (S_ISDIR(status.st_mode))
        return fail(ctx, "is a folder, not a file");
    FILE *file = fopen(path, "rb");
    if (!file)
        return fail_with_errno(ctx, "open");
    bool too_large = status.st_size > (off_t)MAX_FILE_SIZE;
    size_t expected = too_large ? MAX_FILE_SIZE + 1 : (size_t)status.st_size;
    bool ok = read_stream(ctx, arena, file, expected, bytes);
    fclose(file);
    return ok;
}

bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool is_same_file(const char *a, const char *b) {
    struct stat x, y;
    return stat(a, &x) == 0 && stat(b, &y) == 0 && x.st_dev == y.st_dev && x.st_ino == y.st_ino;
}

static int compare_names(const void *a, const void *b) {
    return text_compare_naturally(*(const char *const *)a, *(const char *const *)b);
}

bool folder_list(Context *ctx, const char *path, const char ***names, int *count) {
    DIR *folder = opendir(path);
    if (!folder)
        return fail_with_errno(ctx, "open");
    LIST(const char *) found = {0};
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (entry->d_name[0] != '.')
            LIST_ADD(ctx->arena, found, arena_printf(ctx->arena, "%s", entry->d_name));
    closedir(folder);
    if (found.count)
        qsort(found.items, (size_t)found.count, sizeof *found.items, compare_names);
    *names = found.items;
    *count = found.count;
    return true;
}

bool file_check_writable(Context *ctx, const char *path) {
    const char *folder = path_folder(ctx->arena, path);
    if (is_folder(path))
        return fail(ctx, "%s: is a folder, not a file", path);
    if (!is_folder(folder))
        return fail(ctx, "%s: the folder %s does not exist", path, folder);
    return true;
}

// Writes beside the file, under a name that nothing else has, and returns that name or NULL.
static const char *write_draft(Context *ctx, const OutputFile *output) {
    enum { ATTEMPTS = 1000 };
    const char *folder = path_folder(ctx->arena, output->path), *draft = NULL;
    FILE *file = NULL;
    errno = EEXIST;
    for (int i = 0; !file && errno == EEXIST && i < ATTEMPTS; i++) {
        draft = arena_printf(ctx->arena, "%s/.lope-%d.part", folder, i);
        file = fopen(draft, "wbx");
    }
    if (!file)
        return NULL;
    size_t size = output->bytes.size;
    bool written = !size || fwrite(output->bytes.data, 1, size, file) == size;
    if (fclose(file) == 0 && written)
        return draft;
    int cause = errno;
    remove(draft);
    errno = cause;
    return NULL;
}

bool files_write(Context *ctx, const OutputFile *files, int count) {
    const char **drafts = NEW(ctx->arena, const char *, count);
    int drafted = 0, renamed = 0;
    while (drafted < count && (drafts[drafted] = write_draft(ctx, &files[drafted])))
        drafted++;
    while (drafted == count && renamed < count && !rename(drafts[renamed], files[renamed].path))
        renamed++;
    if (renamed == count)
        return true;
    fail_with_errno(ctx, "write");
    for (int i = renamed; i < drafted; i++)
        remove(drafts[i]);
    return blame(ctx, files[drafted < count ? drafted : renamed].path);
}

const char *path_name(const char *path) {
    const char *name = path;
    for (const char *c = path; *c; c++)
        if (*c == '/' && c[1] && c[1] != '/')
            name = c + 1;
    return name;
}

const char *path_extension(const char *path) {
    const char *name = path_name(path), *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

const char *path_stem(Arena *arena, const char *path) {
    const char *name = path_name(path), *end = path_extension(path);
    while (end > name && end[-1] == '/')
        end--;
    return text_decode(arena, (Bytes){(const uint8_t *)name, (size_t)(end - name)});
}

const char *path_folder(Arena *arena, const char *path) {
    size_t length = (size_t)(path_name(path) - path);
    return length ? arena_string(arena, path, length > 1 ? length - 1 : 1) : ".";
}

bool path_has_extension(const char *path, const char *extension) {
    return text_equal_any_case(path_extension(path), extension);
}
