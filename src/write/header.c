// Writes a packed character as a C header, for games with no file system.
#include "write/header.h"

enum { BYTES_A_LINE = 24 };

static bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

// Runs of anything but ASCII letters and digits become one underscore. The ending keeps the name
// clear of C's keywords.
static const char *identifier(Arena *arena, const char *name) {
    Buffer text = {.arena = arena};
    buffer_text(&text, is_letter(*name) ? "" : "character_");
    for (const char *c = arena_printf(arena, "%s_lope", name); *c; c++) {
        if (is_letter(*c) || (*c >= '0' && *c <= '9'))
            buffer_byte(&text, (unsigned)*c);
        else if (text.data[text.size - 1] != '_')
            buffer_byte(&text, '_');
    }
    return buffer_string(&text);
}

bool write_header(Context *ctx, const char *name, Bytes packed, Buffer *out) {
    const char *array = identifier(ctx->arena, name);
    buffer_printf(out,
                  "/* A character packed by lope. With lope.h:\n *\n"
                  " *     lope_memory_needed(%s, sizeof %s, &size);\n"
                  " *     lope_load(%s, sizeof %s, memory, size, &character); */\n",
                  array, array, array, array);
    buffer_printf(out, "#ifndef %s_included\n#define %s_included\n\n", array, array);
    buffer_printf(out, "static const unsigned char %s[%zu] = {", array, packed.size);
    for (size_t i = 0; i < packed.size; i++)
        buffer_printf(out, "%s%d,", i % BYTES_A_LINE ? "" : "\n    ", packed.data[i]);
    buffer_text(out, "\n};\n\n#endif\n");
    note(ctx, "the C array is named %s", array);
    return true;
}
