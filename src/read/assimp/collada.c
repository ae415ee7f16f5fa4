// Tidies Collada's text for Assimp, which takes only UTF-8, and reads a decimal comma rightly in
// some places and as the end of the number in others.
#include "read/assimp/collada.h"

#include "base/text.h"
#include "read/assimp/assimp.h"

#include <string.h>

static const char NUMBER[] = "0123456789+-eE,";

// Steps over numbers and the space between them, to the first thing that is neither. A word with a
// point or two commas is no such number.
static char *after_numbers(char *at) {
    for (;;) {
        at += strspn(at, " \t\n");
        size_t length = strspn(at, NUMBER);
        char *comma = memchr(at, ',', length);
        if (!length || (comma && memchr(comma + 1, ',', (size_t)(at + length - comma - 1))))
            return at;
        at += length;
    }
}

// Only in an element or an attribute that holds nothing but numbers, so that names stay as they
// are.
static void commas_to_points(char *text) {
    for (char *at = text; (at = strpbrk(at, ">\"'"));) {
        char closing = *at == '>' ? '<' : *at, *end = after_numbers(++at);
        for (; at < end; at++)
            if (*at == ',' && *end == closing)
                *at = '.';
    }
}

bool read_collada(Context *ctx, const Source *source, Scene *scene) {
    Arena arena = {0};
    char *text = text_decode(&arena, source->bytes);
    commas_to_points(text);
    bool ok = read_assimp(ctx, &(Source){source->path, string_bytes(text)}, scene);
    arena_free(&arena);
    return ok;
}
