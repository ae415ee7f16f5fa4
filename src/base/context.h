// What every step of the compiler is handed: memory for its results, and ways to tell the user.
//
// A function that can fail returns false, having said why:
//
//     return fail(ctx, "has %d joints; the limit is %d", count, MAX_JOINTS);
//
// Messages are one line, in lower case and without a full stop, and say what to do where there is
// something to do. The caller that knows which file it was adds the name with blame().
#ifndef LOPE_BASE_CONTEXT_H
#define LOPE_BASE_CONTEXT_H

#include "base/arena.h"

#include <stdbool.h>

typedef struct Context {
    Arena *arena;             // owns all results; temporary work uses a local Arena
    LIST(const char *) notes; // what was found, chosen or skipped, in order
    char error[1024];         // why the last failure happened
    // Hears how far a long job has come, from 0 to 1. May be NULL.
    void (*on_progress)(const char *job, double done);
} Context;

void set_error(Context *ctx, const char *format, ...) PRINTF_LIKE(2, 3);
// A macro, so that compilers and analysers can see that the value is false.
#define fail(ctx, ...) (set_error(ctx, __VA_ARGS__), always_false())
static inline bool always_false(void) {
    return false;
}

// Puts "name: " in front of the error, and returns false.
static inline bool blame(Context *ctx, const char *name) {
    return fail(ctx, "%s: %s", name, ctx->error);
}

// Adds a line to the report. A line that is there already is not repeated.
void note(Context *ctx, const char *format, ...) PRINTF_LIKE(2, 3);
void progress(const Context *ctx, const char *job, double done);

#endif
