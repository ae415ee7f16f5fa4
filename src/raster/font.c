// A stroke font: its glyphs, and their anti-aliased drawing.
#include "raster/font.h"

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

// A glyph is a path on a grid where descenders reach 0, the baseline is 3, small letters reach A
// and capitals D. A point is two hexadecimal digits, x then y. A space lifts the pen. The pen
// rounds off a corner marked with ~, and between two such corners it passes through the middle.
// clang-format off
static const char *const GLYPHS[] = {
    /*   */ "", "0D07 0303", "0D0A 3D3A", "3D13 7D53 1A8A 0676",
    /* $ */ "6B~5D~0D~0938~67~63~1305 3F31", "2D~4D~49~09~0D2D 9D13 87~A7~A3~63~6787",
    /* & */ "832A~1B~1D~5D~5A39~07~03~6388", "0D0A", "3E~0B07~0431", "0E~3B37~3401",
    /* * */ "3D37 0B69 6B09", "0868 3B35", "1401", "0747", "0303", "5E02",
    /* 0 */ "3D~6D69~63~03~0D3D", "0B3D33", "0B~1D~6D~69470363",
    /* 3 */ "0C~1D~6D~6828~68~63~1305", "535D0676", "6D1D08~19~69~63~1304",
    /* 6 */ "5D~0D06~03~63~69~0906", "0D6D23", "38~08~0D~6D~6838~08~03~63~6838",
    /* 9 */ "13~636A~6D~0D~07~676A", "0303 0909", "1401 1919", "6B0865", "0A6A 0666", "0B6805",
    /* ? */ "0B~1D~6D~69~3836 3333", "79~6A~3A~35~7578 7A76~74~A4~AD~0D~0272",
    /* A */ "034D83 1676", "030D3D~6D~6838 0838~78~733303", "8B~7D~0D~03~7385",
    /* D */ "030D3D~8D~833303", "6D0D0363 0858", "6D0D03 0858", "8B~7D~0D~03~838858",
    /* H */ "030D 737D 0878", "030D", "5D56~53~0305", "030D 7D06 3973", "0D0363",
    /* M */ "030D55ADA3", "030D737D", "4D~9D~93~03~0D4D", "030D3D~7D~773707",
    /* Q */ "4D~9D~93~03~0D4D 6692", "030D3D~7D~773707 4773", "7B~6D~0D~0938~77~73~1305",
    /* T */ "0D8D 4D43", "0D07~03~73777D", "0D438D", "0D336C93CD", "0D73 7D03", "0D478D 4743",
    /* Z */ "0D7D0373", "3E0E0131", "0E52", "0E3E3101", "093D69", "0161", "0D2B",
    /* a */ "6A63 67~6A~0A~03~6366", "0D03 07~0A~6A~63~0306", "69~5A~0A~03~5364",
    /* d */ "6D63 67~6A~0A~03~6366", "0767~6A~0A~03~5364", "4D~1D1A13 0A4A",
    /* g */ "6A63~60~2011 67~6A~0A~04~6467", "0D03 07~0A~6A6763", "0A03 0D0D", "2A22~2000 2D2D",
    /* k */ "0D03 5A05 2753", "0D05~0323", "0A03 08~0A~5A5753 58~5A~AAA7A3",
    /* n */ "0A03 07~0A~6A6763", "3A~6A~63~03~0A3A", "0A00 07~0A~6A~63~0306",
    /* q */ "6A60 67~6A~0A~03~6366", "0A03 07~0A4A", "59~4A~0A~07~56~53~1304",
    /* t */ "1C15~1343 0A4A", "0A06~03~6366 6A63", "0A336A", "0A235A83AA", "0A63 6A03",
    /* y */ "0A33 6A33~2000", "0A6A0363", "4E~2E2B~28~08~2724~2141", "0E01",
    /* } */ "0E~2E2B~28~48~2724~2101", "07~29~4769", "030D6D6303",
};
// clang-format on

// What Latin-1 has from U+00C0 on, without accents.
static const char UNACCENTED_LATIN[] =
    "AAAAAAACEEEEIIIIDNOOOOOxOUUUUYPsaaaaaaaceeeeiiiidnooooo/ouuuuypy";

enum {
    MISSING_GLYPH = 0x7F, // the last glyph
    BASELINE = 3,
    CAPITAL_HEIGHT = 10,
    CURVE_STEPS = 5,
    MAX_SEGMENTS = 48, // the 8 has 40
};
// In steps of the grid.
static const float PEN_WIDTH = 1.45f, LETTER_GAP = 2.9f, SPACE_WIDTH = 2;

typedef struct GlyphPoint {
    float x, y;
} GlyphPoint;

typedef struct GlyphPath {
    Capsule segments[MAX_SEGMENTS]; // on the grid
    int count;
    GlyphPoint pen;
    float width;
} GlyphPath;

static const char *next_glyph(const char **text) {
    const unsigned char *at = (const unsigned char *)*text;
    int code = *at++;
    if (code == 0xC3 && (*at & 0xC0) == 0x80)
        code = (unsigned char)UNACCENTED_LATIN[*at & 0x3F];
    while ((*at & 0xC0) == 0x80)
        at++;
    *text = (const char *)at;
    return GLYPHS[(code < ' ' || code > MISSING_GLYPH ? MISSING_GLYPH : code) - ' '];
}

static GlyphPoint grid_point(const char *digits) {
    return (GlyphPoint){digits[0] - (digits[0] > '9' ? 'A' - 10 : '0'),
                        digits[1] - (digits[1] > '9' ? 'A' - 10 : '0')};
}

static void line_to(GlyphPath *glyph, GlyphPoint to) {
    GlyphPoint from = glyph->pen;
    glyph->segments[glyph->count++] = (Capsule){.x0 = from.x, .y0 = from.y, .x1 = to.x, .y1 = to.y};
    glyph->pen = to;
    glyph->width = fast_max(glyph->width, fast_max(from.x, to.x));
}

// A rational quadratic Bezier curve, weighted so that a square corner becomes a little more than a
// quarter of an ellipse.
static void curve_to(GlyphPath *glyph, GlyphPoint corner, GlyphPoint to) {
    GlyphPoint from = glyph->pen;
    for (int step = 1; step <= CURVE_STEPS; step++) {
        float t = (float)step / CURVE_STEPS;
        float a = (1 - t) * (1 - t), b = 1.55f * t * (1 - t), c = t * t;
        line_to(glyph, (GlyphPoint){(a * from.x + b * corner.x + c * to.x) / (a + b + c),
                                    (a * from.y + b * corner.y + c * to.y) / (a + b + c)});
    }
}

static void flatten_glyph(GlyphPath *glyph, const char *path) {
    glyph->count = 0;
    glyph->width = *path ? 0 : SPACE_WIDTH;
    while (*path) {
        if (glyph->count == 0 || *path == ' ') {
            path += *path == ' ';
            glyph->pen = grid_point(path);
            path += 2;
        }
        if (*path != '~') {
            line_to(glyph, grid_point(path));
            path += 2;
            continue;
        }
        bool another = path[3] == '~';
        GlyphPoint corner = grid_point(path + 1), to = grid_point(path + 3 + another);
        if (another)
            to = (GlyphPoint){(corner.x + to.x) / 2, (corner.y + to.y) / 2};
        curve_to(glyph, corner, to);
        path += another ? 3 : 5;
    }
}

// Each pixel is painted once, by its nearest segment, so that joins are no darker than the rest.
static void paint(const Canvas *canvas, const GlyphPath *glyph, const Label *label, float left) {
    float scale = label->size / CAPITAL_HEIGHT, radius = PEN_WIDTH / 2 * scale + 0.5f;
    float bottom = label->y + BASELINE * scale;
    PixelRect rect = canvas_rect(canvas, left - radius, bottom - 15 * scale - radius,
                                 left + glyph->width * scale + radius, bottom + radius);
    for (int y = rect.top; y < rect.bottom; y++) {
        float up = (bottom - y - 0.5f) / scale, margin = radius / scale;
        const Capsule *near[MAX_SEGMENTS];
        int count = 0;
        for (const Capsule *s = glyph->segments; s < glyph->segments + glyph->count; s++)
            if (fast_min(s->y0, s->y1) < up + margin && fast_max(s->y0, s->y1) > up - margin)
                near[count++] = s;
        for (int x = rect.left; x < rect.right && count > 0; x++) {
            float min_distance_squared = INFINITY, along = (x + 0.5f - left) / scale;
            for (int i = 0; i < count; i++)
                min_distance_squared =
                    fast_min(min_distance_squared, capsule_distance_squared(near[i], along, up));
            uint32_t *pixel = &canvas->pixels[y * canvas->width + x];
            *pixel = colour_mix(*pixel, label->colour,
                                fast_clamp(radius - sqrtf(min_distance_squared) * scale, 0, 1));
        }
    }
}

// Writes from `left` until the text ends or would pass `limit`, and returns where it got to.
// Without a canvas it only measures.
static float write_run(const Canvas *canvas, const Label *label, const char *text, float left,
                       float limit) {
    GlyphPath glyph;
    while (*text) {
        flatten_glyph(&glyph, next_glyph(&text));
        float advance = (glyph.width + LETTER_GAP) * label->size / CAPITAL_HEIGHT;
        if (left + advance > limit)
            break;
        if (canvas)
            paint(canvas, &glyph, label, left + LETTER_GAP / 2 * label->size / CAPITAL_HEIGHT);
        left += advance;
    }
    return left;
}

float text_width(const char *text, float size) {
    return write_run(NULL, &(Label){.size = size}, text, 0, INFINITY);
}

void canvas_text(const Canvas *canvas, Label label, const char *text) {
    float width = text_width(text, label.size);
    bool cut = label.max_width > 0 && width > label.max_width;
    float left = label.x - (cut ? label.max_width : width) * label.alignment / 2;
    float limit = cut ? left + label.max_width - text_width("...", label.size) : INFINITY;
    left = write_run(canvas, &label, text, left, limit);
    if (cut)
        write_run(canvas, &label, "...", left, INFINITY);
}
