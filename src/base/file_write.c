// Finds what each output's path leads to, and writes it in the safest way that keeps it what it is.
#include "base/file.h"

#include "base/system.h"

#include <errno.h>

typedef enum WriteMethod {
    WRITE_DRAFT,    // beside the file, to be renamed over it
    WRITE_IN_PLACE, // over the file's own bytes
    WRITE_STREAM,   // to a pipe or a device
    WRITE_STDOUT,   // after what standard output holds already
} WriteMethod;

typedef struct Destination {
    OutputFile file;
    const char *target; // the path at the end of any symbolic links
    bool exists;
    WriteMethod method;
    const char *draft; // its path, for as long as there is one
} Destination;

static bool fail_to_write(Context *ctx, const char *path) {
    set_error(ctx, ERROR_FILE, "cannot write it: %s", system_error_text(errno));
    return fail_in(ctx, path);
}

// Where a chain of symbolic links ends, whether or not anything is there. NULL for a cycle.
static const char *follow_links(Arena *arena, const char *path) {
    enum { MAX_LINKS = 40 }; // as on Linux
    for (int i = 0; i <= MAX_LINKS; i++) {
        FileStatus status;
        if (!system_link_status(path, &status) || status.type != FILE_LINK)
            return path;
        const char *next = system_read_link(arena, path);
        if (!next)
            return NULL;
        path = path_is_absolute(next)
                   ? next
                   : arena_printf(arena, "%s/%s", path_folder(arena, path), next);
    }
    errno = ELOOP;
    return NULL;
}

static bool find_destination(Context *ctx, OutputFile file, Destination *to) {
    FileStatus status;
    *to = (Destination){.file = file, .target = follow_links(ctx->arena, file.path)};
    if (!to->target)
        return fail_to_write(ctx, file.path);
    to->exists = system_file_status(file.path, &status);
    if (!to->exists) // a name that cannot be would otherwise fail only when its draft is renamed
        return (errno != EILSEQ && errno != ENAMETOOLONG) || fail_to_write(ctx, file.path);
    if (system_is_standard_output(file.path))
        to->method = WRITE_STDOUT;
    else if (!system_may_write(file.path))
        return fail_to_write(ctx, file.path);
    else if (status.type == FILE_OTHER)
        to->method = WRITE_STREAM;
    else if (status.name_count > 1 || !system_is_same_file(file.path, to->target))
        to->method = WRITE_IN_PLACE; // it has other names, or none but a link in /dev/fd
    return true;
}

bool file_check_writable(Context *ctx, const char *path) {
    Destination to;
    if (!find_destination(ctx, (OutputFile){.path = path}, &to))
        return false;
    const char *folder = path_folder(ctx->arena, to.target);
    if (is_folder(path))
        set_error(ctx, ERROR_FILE, "is a folder, not a file");
    else if (!to.exists && !is_folder(folder))
        set_error(ctx, ERROR_FILE, "the folder %s does not exist", folder);
    else
        return true;
    return fail_in(ctx, path);
}

static bool write_all(FILE *file, Bytes bytes) {
    return (!bytes.size || fwrite(bytes.data, 1, bytes.size, file) == bytes.size) &&
           fflush(file) == 0;
}

static bool write_and_close(FILE *file, Bytes bytes) {
    bool written = write_all(file, bytes);
    return fclose(file) == 0 && written;
}

static bool write_stream(Destination *to) {
    if (to->method == WRITE_STDOUT)
        return write_all(stdout, to->file.bytes);
    FILE *stream = system_open_stream(to->file.path);
    return stream && write_and_close(stream, to->file.bytes);
}

// Under a name that nothing else has.
static FILE *create_draft(Arena *arena, Destination *to) {
    enum { ATTEMPTS = 1000 };
    FILE *file = NULL;
    errno = EEXIST;
    for (int i = 0; !file && errno == EEXIST && i < ATTEMPTS; i++) {
        const char *draft =
            arena_printf(arena, "%s/.lope-%d.part", path_folder(arena, to->target), i);
        file = system_create_file(draft);
        to->draft = file ? draft : NULL;
    }
    return file;
}

// Settles for writing in place if the folder takes no draft, or a draft cannot have the file's
// owner and permissions.
static bool write_draft(Arena *arena, Destination *to) {
    FILE *file = create_draft(arena, to);
    if (file && (!to->exists || system_copy_permissions(to->target, file)))
        return write_and_close(file, to->file.bytes);
    if (file)
        fclose(file);
    else if (!to->exists || errno != EACCES)
        return false;
    to->method = WRITE_IN_PLACE;
    return true;
}

static bool rename_draft(Destination *to) {
    if (!system_replace_file(to->draft, to->target))
        return false;
    to->draft = NULL;
    return true;
}

// The steps that may fail come first, so that the renames replace all the files or none.
static bool write_regular_files(Context *ctx, Destination *all, int count) {
    for (Destination *to = all; to < all + count; to++)
        if (to->method == WRITE_DRAFT && !write_draft(ctx->arena, to))
            return fail_to_write(ctx, to->file.path);
    if (system_is_interrupted())
        return fail(ctx, ERROR_FILE, "interrupted, so no file was written");
    for (Destination *to = all; to < all + count; to++)
        if (to->method == WRITE_IN_PLACE && !system_overwrite_file(to->file.path, to->file.bytes))
            return fail_to_write(ctx, to->file.path);
    for (Destination *to = all; to < all + count; to++)
        if (to->method == WRITE_DRAFT && !rename_draft(to))
            return fail_to_write(ctx, to->file.path);
    return true;
}

bool files_write(Context *ctx, const OutputFile *files, int count) {
    Destination *all = NEW(ctx->arena, Destination, count);
    for (int i = 0; i < count; i++)
        if (!find_destination(ctx, files[i], &all[i]))
            return false;
    // A pipe may wait for ever, so it is written while Ctrl-C still works.
    for (Destination *to = all; to < all + count; to++)
        if ((to->method == WRITE_STREAM || to->method == WRITE_STDOUT) && !write_stream(to))
            return fail_to_write(ctx, to->file.path);

    system_hold_interrupts();
    bool written = write_regular_files(ctx, all, count);
    for (Destination *to = all; to < all + count; to++)
        if (to->draft)
            system_remove_file(to->draft);
    system_release_interrupts();
    return written;
}
