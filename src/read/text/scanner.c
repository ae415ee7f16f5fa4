// Splits text into lines, words and numbers.
#include "read/text/scanner.h"

#include "base/file.h"
#include "base/text.h"
#include "read/text/decimal.h"

#include <stdlib.h>
#include <string.h>

// The bytes of the blank at `at`, or 0. Text pasted from a web page has no-break spaces.
static int blank_size(const char *at) {
    if (*at == ' ' || *at == '\t' || *at == '\f' || *at == '\x1A')
        return 1;
    return (at[0] == '\xC2' && at[1] == '\xA0') || (at[0] == '\\' && at[1] == '\n') ? 2 : 0;
}

static bool ends_word(const char *at) {
    return !*at || *at == '\n' || blank_size(at);
}

static void move_to(Scanner *in, const char *at) {
    for (int size; (size = blank_size(at)); at += size)
        in->line += *at == '\\';
    in->at = at;
}

Scanner scanner_new(Context *ctx, const char *text) {
    return (Scanner){.ctx = ctx, .at = text};
}

bool scanner_open(Context *ctx, Arena *arena, const char *path, Scanner *in) {
    Arena raw = {0};
    Bytes bytes;
    bool ok = file_read(ctx, &raw, path, &bytes);
    if (ok)
        *in = scanner_new(ctx, text_decode(arena, bytes));
    arena_free(&raw);
    return ok;
}

bool scan_more(const Scanner *in) {
    return *in->at && *in->at != '\n' && *in->at != '#';
}

// A comment may end in a Windows path, so its backslash joins nothing.
static void skip_line(Scanner *in) {
    const char *start = in->at;
    in->at += strcspn(in->at, "\n");
    while (*start != '#' && *in->at && in->at > start && in->at[-1] == '\\') {
        in->at += 1 + strcspn(in->at + 1, "\n");
        in->line++;
    }
}

bool scan_line(Scanner *in) {
    do {
        if (in->line) {
            skip_line(in);
            in->at += *in->at == '\n';
            if (!*in->at)
                return false;
        }
        in->line++;
        move_to(in, in->at);
    } while (!scan_more(in));
    return true;
}

int scan_count_lines(Scanner in) {
    int count = 0;
    while (scan_line(&in))
        count++;
    return count;
}

bool scan_keyword(Scanner *in, const char *keyword) {
    size_t length = strlen(keyword);
    if (!text_starts_any_case(in->at, keyword))
        return false;
    // Punctuation needs no space after it: "Frames:20", "}}".
    if (!strchr(":{}", keyword[length - 1]) && !ends_word(in->at + length) &&
        !strchr("{}", in->at[length]))
        return false;
    move_to(in, in->at + length);
    return true;
}

static const char *word_end(const char *at) {
    while (!ends_word(at))
        at++;
    return at;
}

void scan_skip_word(Scanner *in) {
    move_to(in, word_end(in->at));
}

bool scan_character(Scanner *in, char character) {
    if (*in->at != character)
        return false;
    move_to(in, in->at + 1);
    return true;
}

const char *scan_name(Scanner *in, Arena *arena, const char *stops) {
    const char *start = in->at, *end = start;
    while (*end && *end != '\n' && !strchr(stops, *end))
        end++;
    in->at = end;
    while (end > start && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    return arena_string(arena, start, (size_t)(end - start));
}

// The bytes of the next word, shortened to fit a message.
static int quoted_length(const Scanner *in) {
    enum { SHOWN = 24 }; // characters
    const char *end = in->at;
    for (int i = 0; i < SHOWN && !ends_word(end); i++)
        text_next(&end);
    return (int)(end - in->at);
}

static bool found_instead(const Scanner *in, ErrorKind kind, const char *wanted) {
    return scan_fail(in, kind, "expected %s, but found \"%.*s\"", wanted, quoted_length(in),
                     in->at);
}

bool scan_expected(const Scanner *in, const char *wanted) {
    if (!*in->at)
        return scan_fail(in, ERROR_DAMAGED, "the file ends before %s; it seems to be cut short",
                         wanted);
    if (!scan_more(in))
        return scan_fail(in, ERROR_DAMAGED, "the line ends before %s", wanted);
    return found_instead(in, ERROR_DAMAGED, wanted);
}

bool scan_floats(Scanner *in, float *values, int count) {
    for (int i = 0; i < count; i++) {
        double value;
        const char *end = decimal_parse(in->at, DECIMAL_POINT_OR_COMMA, &value);
        if (!end || !(ends_word(end) || *end == '}'))
            return scan_expected(in, "a number");
        if (value > MAX_TEXT_NUMBER || value < -MAX_TEXT_NUMBER)
            return found_instead(in, ERROR_LIMIT, "a number within the limit of 1e9");
        values[i] = value == 0 ? 0 : (float)value; // exporters print -0.000 for a rounded zero
        move_to(in, end);
    }
    return true;
}

bool scan_integer(Scanner *in, int *value) {
    int64_t integer = 0;
    const char *end = decimal_parse_integer(in->at, &integer);
    *value = 0;
    if (!end || !(ends_word(end) || *end == '/'))
        return scan_expected(in, "a whole number");
    if (llabs(integer) > (int64_t)MAX_TEXT_NUMBER)
        return found_instead(in, ERROR_LIMIT, "a whole number within the limit of 1e9");
    *value = (int)integer;
    move_to(in, end);
    return true;
}
