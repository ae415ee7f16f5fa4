// Fills in web/player/page.html with the player and a character.
#include "write/html.h"

#ifdef LOPE_WITH_HTML

#include "base/base64.h"
#include "pack/pack.h"
#include "raster/render.h"

#include <string.h>

extern const Bytes PLAYER_PAGE, PLAYER_SCRIPT, PLAYER_MODULE, MESH_PLAYER_MODULE;

static void add_escaped(Buffer *out, const char *text) {
    for (; *text; text++) {
        if (strchr("<>&\"", *text))
            buffer_printf(out, "&#%d;", *text);
        else
            buffer_byte(out, (unsigned char)*text);
    }
}

static bool is_field(const char *at, const char *field) {
    return strncmp(at, field, strlen(field)) == 0;
}

bool write_html(Context *ctx, const char *title, Bytes packed, bool outline, Buffer *out) {
    (void)ctx;
    Bytes module = has_coded_mesh(packed) ? MESH_PLAYER_MODULE : PLAYER_MODULE;
    // Only the page is searched for fields, and never what goes into them.
    const char *page = (const char *)PLAYER_PAGE.data;
    for (const char *field; (field = strstr(page, "{{")); page = strstr(field, "}}") + 2) {
        buffer_add(out, page, (size_t)(field - page));
        if (is_field(field, "{{title}}"))
            add_escaped(out, title);
        else if (is_field(field, "{{script}}"))
            base64_encode(out, PLAYER_SCRIPT);
        else if (is_field(field, "{{outline}}"))
            buffer_text(out, outline ? "true" : "false");
        else if (is_field(field, "{{ink}}"))
            buffer_printf(out, "#%06x", INK_COLOUR);
        else if (is_field(field, "{{accent}}"))
            buffer_printf(out, "#%06x", ACCENT_COLOUR);
        else if (is_field(field, "{{sky}}"))
            buffer_printf(out, "#%06x", SKY_COLOUR);
        else
            base64_encode(out, is_field(field, "{{module}}") ? module : packed);
    }
    buffer_text(out, page);

    return true;
}

#else

bool write_html(Context *ctx, const char *title, Bytes packed, bool outline, Buffer *out) {
    (void)title, (void)packed, (void)outline, (void)out;
    return fail(
        ctx, ERROR_UNAVAILABLE,
        "this build cannot write .html: install clang, lld, wasi-libc and libclang-rt-dev-wasm32, and build again in a new folder");
}

#endif
