// Splits text into lines, words and numbers, for the formats that are little more than those.
//
//     Scanner in = scanner_new(ctx, text);
//     while (scan_line(&in))
//         if (scan_keyword(&in, "v") && !scan_floats(&in, point.raw, 3))
//             return false;
//
// Only scan_line() leaves a line. A word that starts with # ends it, and a backslash at its end
// joins the next to it.
#ifndef LOPE_READ_TEXT_SCANNER_H
#define LOPE_READ_TEXT_SCANNER_H

#include "base/context.h"

// No length in any unit is larger, and sums of squares of such numbers stay finite as floats.
#define MAX_TEXT_NUMBER 1e9

typedef struct Scanner {
    Context *ctx;
    const char *at; // at a word, or at the end of a line
    int line;       // counted from 1; 0 before the first
} Scanner;

// Fails with the line's number in front of the message.
#define scan_fail(in, kind, ...)                                                                   \
    (set_error((in)->ctx, kind, __VA_ARGS__),                                                      \
     fail((in)->ctx, kind, "line %d: %s", (in)->line, (in)->ctx->error.cause))

// `text` comes from text_decode().
Scanner scanner_new(Context *ctx, const char *text);
// Reads and decodes a file into `arena`.
bool scanner_open(Context *ctx, Arena *arena, const char *path, Scanner *in);

// Moves to the next line that has a word. False at the end of the text.
bool scan_line(Scanner *in);
// How many more times scan_line() would succeed.
int scan_count_lines(Scanner in);
// Whether this line has another word.
bool scan_more(const Scanner *in);

// Steps past the next word if it is `keyword`, in any case.
bool scan_keyword(Scanner *in, const char *keyword);
void scan_skip_word(Scanner *in);
// Steps past a character inside a word, if it is next.
bool scan_character(Scanner *in, char character);
// The rest of the line, spaces and all, up to any of the characters in `stops`.
const char *scan_name(Scanner *in, Arena *arena, const char *stops);

// These fail, naming the line and what they found there.
// A decimal comma is read as a point. An integer may also end at a slash.
bool scan_floats(Scanner *in, float *values, int count);
bool scan_integer(Scanner *in, int *value);
// Always fails: "line 3: expected <wanted>, but found ...".
bool scan_expected(const Scanner *in, const char *wanted);

#endif
