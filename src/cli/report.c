// The report on standard error.
#include "cli/report.h"

#include <stdio.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

static void show_progress(const char *job, double done) {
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
    if (isatty(STDERR_FILENO))
        ctx->on_progress = show_progress;
}

void report_notes(Context *ctx) {
    erase_progress(ctx);
    for (int i = 0; i < ctx->notes.count; i++)
        fprintf(stderr, "%s\n", ctx->notes.items[i]);
    ctx->notes.count = 0;
}

void report_error(const Context *ctx) {
    erase_progress(ctx);
    fprintf(stderr, "lope: %s\n", ctx->error);
}

const char *with_commas(Arena *arena, size_t number) {
    if (number < 1000)
        return arena_printf(arena, "%zu", number);
    return arena_printf(arena, "%s,%03zu", with_commas(arena, number / 1000), number % 1000);
}
