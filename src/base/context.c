// Errors, notes and progress.
#include "base/context.h"

#include "base/path.h"
#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void set_error(Context *ctx, ErrorKind kind, const char *format, ...) {
    Error error = {.kind = kind}; // apart from the last one, whose cause may be among the values
    va_list values;
    va_start(values, format);
    vsnprintf(error.cause, sizeof error.cause, format, values);
    va_end(values);
    ctx->error = error;
}

void set_error_file(Context *ctx, const char *path) {
    if (ctx->error.file)
        set_error(ctx, ctx->error.kind, "%s", error_line(ctx));
    ctx->error.file = arena_string(ctx->arena, path, strlen(path));
}

static const char *prefixed_line(Arena *arena, const char *name, const char *text) {
    return text_printable(arena, name ? arena_printf(arena, "%s: %s", name, text) : text);
}

const char *error_line(const Context *ctx) {
    return prefixed_line(ctx->arena, ctx->error.file, ctx->error.cause);
}

const char *error_kind_name(ErrorKind kind) {
    static const char *const NAMES[] = {
        [ERROR_NONE] = "none",
        [ERROR_USAGE] = "usage",
        [ERROR_FILE] = "file",
        [ERROR_DAMAGED] = "damaged",
        [ERROR_UNSUPPORTED] = "unsupported",
        [ERROR_LIMIT] = "limit",
        [ERROR_MISMATCH] = "mismatch",
        [ERROR_UNAVAILABLE] = "unavailable",
        [ERROR_INTERNAL] = "internal",
    };
    return NAMES[kind];
}

void note(Context *ctx, const char *format, ...) {
    char text[MAX_MESSAGE];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);

    enum { LOOK_BACK = 100 }; // keeps a file that earns a million notes from taking n^2 time
    for (int i = ctx->notes.count - 1; i >= 0 && i >= ctx->notes.count - LOOK_BACK; i--)
        if (!ctx->notes.items[i].file && strcmp(ctx->notes.items[i].text, text) == 0)
            return;
    LIST_ADD(ctx->arena, ctx->notes, (Note){.text = arena_string(ctx->arena, text, strlen(text))});
}

void notes_set_file(Context *ctx, int first, const char *path) {
    for (int i = first; i < ctx->notes.count; i++)
        if (!ctx->notes.items[i].file)
            ctx->notes.items[i].file = path;
}

const char *note_line(Arena *arena, Note note) {
    return prefixed_line(arena, note.file ? path_name(note.file) : NULL, note.text);
}

void progress(const Context *ctx, const char *job, double done) {
    if (ctx->on_progress)
        ctx->on_progress(ctx->user, job, done);
}
