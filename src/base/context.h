// What every step of the compiler is handed: memory for its results, and ways to tell the user.
//
// A function that can fail returns false, having said why:
//
//     return fail(ctx, ERROR_LIMIT, "has %d joints; the limit is %d", count, MAX_JOINTS);
//
// A cause is one line, in lower case and without a full stop, and says what to do where there is
// something to do. The caller that knows which file it was adds that with fail_in().
#ifndef LOPE_BASE_CONTEXT_H
#define LOPE_BASE_CONTEXT_H

#include "base/arena.h"

#include <stdbool.h>

// What went wrong, for a front end that acts on it. Each kind has another remedy.
typedef enum ErrorKind {
    ERROR_NONE,
    ERROR_USAGE,       // the options are wrong, whatever the inputs
    ERROR_FILE,        // a file is missing, or cannot be read or written
    ERROR_DAMAGED,     // an input breaks the rules of its format
    ERROR_UNSUPPORTED, // an input may be sound, but is not of a kind that lope reads
    ERROR_LIMIT,       // an input or a result passes a stated limit
    ERROR_MISMATCH,    // the character lacks what an option, an output or another input needs
    ERROR_UNAVAILABLE, // this build or this machine lacks a library or a display
    ERROR_INTERNAL,    // a fault in lope
} ErrorKind;

enum { MAX_MESSAGE = 1024 }; // bytes, with the NUL

typedef struct Error {
    ErrorKind kind;
    const char *file; // the input or output at fault, as its path was given; or NULL
    char cause[MAX_MESSAGE];
} Error;

// A line of the report: something that was found, chosen or skipped.
typedef struct Note {
    const char *file; // the input that it is about, as its path was given; or NULL
    const char *text;
} Note;

typedef struct Context {
    Arena *arena; // owns all results; temporary work uses a local Arena
    LIST(Note) notes;
    Error error; // of the last failure
    // Is told how far a long job has come, from 0 to 1. May be NULL.
    void (*on_progress)(void *user, const char *job, double done);
    void *user;
} Context;

// The values may include the last error's cause.
void set_error(Context *ctx, ErrorKind kind, const char *format, ...) PRINTF_LIKE(3, 4);
// A file that the error has already, such as a texture or a folder's frame, joins the cause.
void set_error_file(Context *ctx, const char *path);

// Macros, so that compilers and analysers can see that the value is false.
#define fail(ctx, kind, ...) (set_error(ctx, kind, __VA_ARGS__), always_false())
#define fail_in(ctx, path) (set_error_file(ctx, path), always_false())
static inline bool always_false(void) {
    return false;
}

// "file: cause", safe to print on a terminal.
const char *error_line(const Context *ctx);
// "damaged" for ERROR_DAMAGED, and so on.
const char *error_kind_name(ErrorKind kind);

// Adds a note, unless it is there already.
void note(Context *ctx, const char *format, ...) PRINTF_LIKE(2, 3);
// Marks the notes from the `first` on, which name no file yet, as being about this one.
void notes_set_file(Context *ctx, int first, const char *path);
// "file's name: text", safe to print on a terminal.
const char *note_line(Arena *arena, Note note);

void progress(const Context *ctx, const char *job, double done);

#endif
