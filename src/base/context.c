// Errors, notes and progress.
#include "base/context.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// Names come from strangers' files, and must neither break the line nor steer the terminal.
PRINTF_LIKE(3, 0)
static void format_line(char *line, size_t size, const char *format, va_list values) {
    vsnprintf(line, size, format, values);
    for (char *c = line; *c; c++)
        if ((unsigned char)*c < ' ' || *c == '\x7f')
            *c = '?';
}

void set_error(Context *ctx, const char *format, ...) {
    char line[sizeof ctx->error]; // the old error may be one of the values
    va_list values;
    va_start(values, format);
    format_line(line, sizeof line, format, values);
    va_end(values);
    memcpy(ctx->error, line, strlen(line) + 1);
}

void note(Context *ctx, const char *format, ...) {
    char line[sizeof ctx->error];
    va_list values;
    va_start(values, format);
    format_line(line, sizeof line, format, values);
    va_end(values);

    enum { LOOK_BACK = 100 }; // keeps a file that earns a million notes from taking n^2 time
    for (int i = ctx->notes.count - 1; i >= 0 && i >= ctx->notes.count - LOOK_BACK; i--)
        if (strcmp(ctx->notes.items[i], line) == 0)
            return;
    LIST_ADD(ctx->arena, ctx->notes, arena_string(ctx->arena, line, strlen(line)));
}

void progress(const Context *ctx, const char *job, double done) {
    if (ctx->on_progress)
        ctx->on_progress(job, done);
}
