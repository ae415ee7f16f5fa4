// Normalises Collada's text for Assimp, which accepts only UTF-8, and reads a decimal comma
// correctly in some elements but as the end of the number in others. Its nodes and skins need
// help too: see collada_nodes.c and collada_skins.c.
#include "read/assimp/collada.h"

#include "base/text.h"
#include "read/assimp/assimp.h"
#include "read/assimp/collada_nodes.h"
#include "read/assimp/collada_skins.h"

#include <string.h>

static const char NUMBER_CHARACTERS[] = "0123456789+-eE,";

// Skips a run of numbers and white space. It stops at a word with a point or with two commas, as
// that cannot be a number with a decimal comma.
static char *skip_numbers(char *at) {
    for (;;) {
        at += strspn(at, " \t\n");
        size_t length = strspn(at, NUMBER_CHARACTERS);
        char *comma = memchr(at, ',', length);
        if (!length || (comma && memchr(comma + 1, ',', (size_t)(at + length - comma - 1))))
            return at;
        at += length;
    }
}

void collada_commas_to_points(char *text) {
    for (char *at = text; (at = strpbrk(at, ">\"'"));) {
        char closing = *at == '>' ? '<' : *at;
        at++;
        char *end = skip_numbers(at);
        for (; at < end; at++)
            if (*at == ',' && *end == closing)
                *at = '.';
    }
}

bool read_collada(Context *ctx, const Source *source, Scene *scene) {
    Arena arena = {0};
    char *text = text_decode(&arena, source->bytes);
    collada_commas_to_points(text);
    Xml xml;
    bool ok = xml_scan(ctx, &arena, text, &xml) && collada_key_nodes(ctx, &xml);
    if (ok) {
        collada_prepare_skins(&xml);
        Source edited = *source;
        edited.bytes = xml_edited(&xml);
        ok = read_assimp(ctx, &edited, scene);
    }
    arena_free(&arena);
    return ok;
}
