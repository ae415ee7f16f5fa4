// The report on standard error.
#include "cli/report.h"

#include "base/system.h"

#include <stdio.h>

#define ERASE_LINE "\r\033[K"

static void show_progress(void *user, const char *job, double done) {
    (void)user;
    static int shown = -1;
    int percent = (int)(100 * done);
    if (percent != shown)
        fprintf(stderr, ERASE_LINE "%s: %d%%", job, percent);
    shown = percent;
}

static void erase_progress(const Context *ctx) {
    if (ctx->on_progress)
        fputs(ERASE_LINE, stderr);
}

void report_progress(Context *ctx) {
    if (system_is_terminal(stderr))
        ctx->on_progress = show_progress;
}

void report_notes(Context *ctx) {
    erase_progress(ctx);
    for (int i = 0; i < ctx->notes.count; i++)
        fprintf(stderr, "%s\n", note_line(ctx->arena, ctx->notes.items[i]));
    ctx->notes.count = 0;
}

void report_error(const Context *ctx) {
    erase_progress(ctx);
    fprintf(stderr, "lope: %s\n", error_line(ctx));
}

const char *with_commas(Arena *arena, size_t number) {
    if (number < 1000)
        return arena_printf(arena, "%zu", number);
    return arena_printf(arena, "%s,%03zu", with_commas(arena, number / 1000), number % 1000);
}
