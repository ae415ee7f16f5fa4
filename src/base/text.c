// Text as people save it, and comparing names.
#include "base/text.h"

#include <string.h>

enum { BOM = 0xFEFF, REPLACEMENT = 0xFFFD, HIGH_HALF = 0xD800, LOW_HALF = 0xDC00 };

typedef enum { UTF8, UTF16_LITTLE, UTF16_BIG } TextEncoding;

static bool is_surrogate(uint32_t c) {
    return c >= HIGH_HALF && c < 0xE000;
}

// Without a BOM, UTF-16 gives itself away by the zero bytes of its ASCII characters.
static TextEncoding find_encoding(Bytes bytes) {
    const uint8_t *b = bytes.data;
    if (bytes.size < 2)
        return UTF8;
    bool four = bytes.size >= 4;
    if ((b[0] == 0xFF && b[1] == 0xFE) || (four && b[0] && !b[1] && b[2] && !b[3]))
        return UTF16_LITTLE;
    if ((b[0] == 0xFE && b[1] == 0xFF) || (four && !b[0] && b[1] && !b[2] && b[3]))
        return UTF16_BIG;
    return UTF8;
}

// A byte that starts no valid sequence is taken as Latin-1.
static uint32_t next_utf8(const uint8_t **at, const uint8_t *end) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    uint32_t lead = *(*at)++;
    int trailing = (lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0);
    if (!trailing || lead >= 0xF8 || end - *at < trailing)
        return lead;
    uint32_t c = lead & (0x3Fu >> trailing);
    for (int i = 0; i < trailing; i++) {
        if (((*at)[i] & 0xC0) != 0x80)
            return lead;
        c = c << 6 | ((*at)[i] & 0x3F);
    }
    if (c < least[trailing] || c > 0x10FFFF || is_surrogate(c))
        return lead;
    *at += trailing;
    return c;
}

static uint32_t next_utf16(const uint8_t **at, const uint8_t *end, bool big) {
    if (end - *at < 2) {
        *at = end;
        return REPLACEMENT;
    }
    uint32_t c = (uint32_t)(*at)[!big] << 8 | (*at)[big];
    *at += 2;
    if (!is_surrogate(c))
        return c;
    uint32_t low = end - *at >= 2 ? (uint32_t)(*at)[!big] << 8 | (*at)[big] : 0;
    if (c >= LOW_HALF || low < LOW_HALF || !is_surrogate(low))
        return REPLACEMENT;
    *at += 2;
    return 0x10000 + ((c - HIGH_HALF) << 10) + (low - LOW_HALF);
}

static bool is_plain(uint8_t byte) {
    return byte && byte < 0x80 && byte != '\r';
}

char *text_decode(Arena *arena, Bytes bytes) {
    TextEncoding encoding = find_encoding(bytes);
    Buffer text = {.arena = arena};
    const uint8_t *at = bytes.data, *end = bytes.size ? at + bytes.size : at;
    bool after_return = false;
    while (at < end) {
        const uint8_t *start = at;
        while (encoding == UTF8 && !after_return && at < end && is_plain(*at))
            at++;
        buffer_add(&text, start, (size_t)(at - start));
        if (at == end)
            break;
        uint32_t c =
            encoding == UTF8 ? next_utf8(&at, end) : next_utf16(&at, end, encoding == UTF16_BIG);
        if (c != BOM && !(c == '\n' && after_return))
            buffer_utf8(&text, c == '\r' ? '\n' : c ? c : REPLACEMENT);
        after_return = c == '\r';
    }
    return text.data ? (char *)text.data : arena_string(arena, "", 0);
}

uint32_t text_next(const char **text) {
    const uint8_t *at = (const uint8_t *)*text;
    if (!*at)
        return 0;
    const uint8_t *end = at + 1;
    while (*end && end < at + 4)
        end++;
    uint32_t c = next_utf8(&at, end);
    *text = (const char *)at;
    return c;
}

char *text_without_space(Arena *arena, const char *text) {
    char *joined = arena_string(arena, text, strlen(text)), *end = joined;
    for (; *text; text++)
        if (!strchr(" \t\n", *text))
            *end++ = *text;
    *end = '\0';
    return joined;
}

static int lower(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool text_starts_any_case(const char *text, const char *prefix) {
    while (*prefix && lower(*text) == lower(*prefix))
        text++, prefix++;
    return !*prefix;
}

bool text_equal_any_case(const char *a, const char *b) {
    return text_starts_any_case(a, b) && !a[strlen(b)];
}

bool text_contains_any_case(const char *text, const char *part) {
    while (!text_starts_any_case(text, part))
        if (!*text++)
            return false;
    return true;
}

// On a mismatch, only the last star need take one more character.
bool text_matches_any_case(const char *text, const char *pattern) {
    const char *after_star = NULL, *retry = NULL;
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = text;
        } else if (*pattern == '?') {
            pattern++;
            text_next(&text);
        } else if (lower(*pattern) == lower(*text)) {
            pattern++;
            text++;
        } else if (after_star) {
            text_next(&retry);
            pattern = after_star;
            text = retry;
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

int text_compare_naturally(const char *a, const char *b) {
    static const char digits[] = "0123456789";
    const char *x = a, *y = b;
    while (*x && *y) {
        if (!strspn(x, digits) || !strspn(y, digits)) {
            if (*x != *y)
                break;
            x++, y++;
            continue;
        }
        x += strspn(x, "0");
        y += strspn(y, "0");
        size_t x_length = strspn(x, digits), y_length = strspn(y, digits);
        if (x_length != y_length)
            return x_length < y_length ? -1 : 1;
        int order = memcmp(x, y, x_length);
        if (order)
            return order;
        x += x_length;
        y += y_length;
    }
    return *x != *y ? (unsigned char)*x - (unsigned char)*y : strcmp(a, b);
}

char *text_printable(Arena *arena, const char *text) {
    char *copy = arena_string(arena, text, strlen(text));
    for (char *c = copy; *c; c++)
        if ((unsigned char)*c < ' ' || *c == '\x7f')
            *c = '?';
    return copy;
}

const char *text_with_commas(Arena *arena, size_t number) {
    if (number < 1000)
        return arena_printf(arena, "%zu", number);
    return arena_printf(arena, "%s,%03zu", text_with_commas(arena, number / 1000), number % 1000);
}
