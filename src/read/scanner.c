// Splits text into lines, words and numbers. Numbers are parsed here because strtod depends on the
// locale, takes "nan" and hexadecimal, and is several times slower.
#include "read/scanner.h"

#include "base/file.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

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
            if (!*in->at || !*++in->at)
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

bool scan_expected(const Scanner *in, const char *wanted) {
    enum { SHOWN = 24 }; // characters
    if (!*in->at)
        return scan_fail(in, ERROR_DAMAGED, "the file ends before %s; it seems to be cut short",
                         wanted);
    if (!scan_more(in))
        return scan_fail(in, ERROR_DAMAGED, "the line ends before %s", wanted);
    const char *end = in->at;
    for (int i = 0; i < SHOWN && !ends_word(end); i++)
        text_next(&end);
    return scan_fail(in, ERROR_DAMAGED, "expected %s, but found \"%.*s\"", wanted,
                     (int)(end - in->at), in->at);
}

// Reads a signed whole number, which stops growing past the limit. Returns its end, or NULL.
static const char *parse_whole(const char *at, int64_t *value) {
    bool negative = *at == '-';
    at += negative || *at == '+';
    if (!is_digit(*at))
        return NULL;
    for (*value = 0; is_digit(*at); at++)
        if (*value <= (int64_t)MAX_TEXT_NUMBER)
            *value = *value * 10 + (*at - '0');
    *value = negative ? -*value : *value;
    return at;
}

static double times_power_of_ten(double value, int64_t exponent) {
    enum { BEYOND_FLOAT = 80 };
    double power = 1;
    for (int64_t i = 0; i < llabs(exponent) && i < BEYOND_FLOAT; i++)
        power *= 10;
    return exponent < 0 ? value / power : value * power;
}

// Returns the number's end, or NULL.
static const char *parse_decimal(const char *at, double *value) {
    const int64_t full = 100000000000000000; // further digits cannot change a float
    bool negative = *at == '-', any = false, fraction = false;
    int64_t digits = 0, exponent = 0, written = 0;
    for (at += negative || *at == '+';; at++) {
        if (is_digit(*at)) {
            any = true;
            exponent += (digits >= full) - fraction;
            digits = digits < full ? digits * 10 + (*at - '0') : digits;
        } else if ((*at == '.' || *at == ',') && !fraction) {
            fraction = true;
        } else {
            break;
        }
    }
    if (*at == 'e' || *at == 'E')
        at = parse_whole(at + 1, &written);
    *value = times_power_of_ten((double)(negative ? -digits : digits), exponent + written);
    return any ? at : NULL;
}

bool scan_floats(Scanner *in, float *values, int count) {
    for (int i = 0; i < count; i++) {
        double value;
        const char *end = parse_decimal(in->at, &value);
        if (!end || !(ends_word(end) || *end == '}'))
            return scan_expected(in, "a number");
        if (value > MAX_TEXT_NUMBER || value < -MAX_TEXT_NUMBER)
            return scan_expected(in, "a number within the limit of 1e9");
        values[i] = (float)value;
        move_to(in, end);
    }
    return true;
}

bool scan_integer(Scanner *in, int *value) {
    int64_t whole = 0;
    const char *end = parse_whole(in->at, &whole);
    *value = 0;
    if (!end || !(ends_word(end) || *end == '/'))
        return scan_expected(in, "a whole number");
    if (llabs(whole) > (int64_t)MAX_TEXT_NUMBER)
        return scan_expected(in, "a whole number within the limit of 1e9");
    *value = (int)whole;
    move_to(in, end);
    return true;
}
