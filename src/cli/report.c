// Prints the compiler's progress, notes and errors.
#include "cli/report.h"

#include "base/system.h"
#include "base/text.h"

#include <stdio.h>

#define ERASE_LINE "\r\033[K"

// A JSON string, or null.
static const char *quoted(Arena *arena, const char *text) {
    if (!text)
        return "null";
    Buffer json = {.arena = arena};
    buffer_json(&json, text_decode(arena, string_bytes(text))); // a path may be in any encoding
    return buffer_string(&json);
}

static void show_progress(void *user, const char *job, double done) {
    Reporter *reporter = user;
    int percent = (int)(100 * done);
    if (percent == reporter->shown_percent)
        return;
    reporter->shown_percent = percent;
    if (reporter->is_json)
        fprintf(stderr, "{\"type\": \"progress\", \"job\": \"%s\", \"percent\": %d}\n", job,
                percent);
    else
        fprintf(stderr, ERASE_LINE "%s: %d%%", job, percent);
    fflush(stderr);
}

static void erase_progress(const Context *ctx) {
    const Reporter *reporter = ctx->user;
    if (ctx->on_progress && !reporter->is_json)
        fputs(ERASE_LINE, stderr);
}

void report_start(Context *ctx, Reporter *reporter) {
    reporter->shown_percent = -1;
    ctx->user = reporter;
    if (!reporter->is_quiet && (reporter->is_json || system_is_terminal(stderr)))
        ctx->on_progress = show_progress;
}

void report_notes(Context *ctx) {
    const Reporter *reporter = ctx->user;
    erase_progress(ctx);
    for (int i = 0; i < ctx->notes.count && !reporter->is_quiet; i++) {
        Note note = ctx->notes.items[i];
        if (reporter->is_json)
            fprintf(stderr, "{\"type\": \"note\", \"file\": %s, \"text\": %s}\n",
                    quoted(ctx->arena, note.file), quoted(ctx->arena, note.text));
        else
            fprintf(stderr, "%s\n", note_line(ctx->arena, note));
    }
    fflush(stderr);
    ctx->notes.count = 0;
}

void report_output(const Context *ctx, const Output *output) {
    const Reporter *reporter = ctx->user;
    if (reporter->is_quiet)
        return;
    if (reporter->is_json)
        fprintf(stderr,
                "{\"type\": \"output\", \"file\": %s, \"bytes\": %zu, \"max_error\": %.6g}\n",
                quoted(ctx->arena, output->path), output->bytes.size, output->error);
    else
        fprintf(stderr, "wrote %s: %s bytes\n", text_printable(ctx->arena, output->path),
                text_with_commas(ctx->arena, output->bytes.size));
}

void report_error(const Context *ctx) {
    const Reporter *reporter = ctx->user;
    erase_progress(ctx);
    if (reporter->is_json)
        fprintf(stderr, "{\"type\": \"error\", \"kind\": \"%s\", \"file\": %s, \"cause\": %s}\n",
                error_kind_name(ctx->error.kind), quoted(ctx->arena, ctx->error.file),
                quoted(ctx->arena, ctx->error.cause));
    else
        fprintf(stderr, "lope: %s%s\n", error_line(ctx),
                ctx->error.kind == ERROR_USAGE ? " (see lope --help)" : "");
}
