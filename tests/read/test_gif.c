// GIFs that break the format's rules, and that browsers play.
#include "read/errors.h"
#include "read/gif/film.h"

// A screen one pixel wide and two tall, with a palette of red and blue.
#define SCREEN "GIF89a\1\0\2\0\x80\0\0\xFF\0\0\0\0\xFF"
#define CONTROL "!\xF9\4\0\x14\0\0\0"
#define RECTANGLE ",\0\0\0\0\1\0\2\0\0"
#define RED_DATA "\2\2\x04\x0A"
#define RED CONTROL RECTANGLE RED_DATA "\0"
#define BLUE_DATA "\2\2\x4C\x0A"
#define BLUE CONTROL RECTANGLE BLUE_DATA "\0"
#define GIF(text) ((Bytes){(const uint8_t *)(text), sizeof(text) - 1})

// Each frame as a letter for each pixel, with spaces between.
static const char *shown(Context *ctx, Bytes gif) {
    Film film;
    ctx->notes.count = 0;
    bool ok = read_film(ctx, gif, &film);
    if (!ok && ctx->error.kind == ERROR_UNAVAILABLE)
        skip();
    assert_ok(ctx, ok);
    Buffer text = {.arena = ctx->arena};
    for (int f = 0; f < film.frame_count; f++) {
        buffer_text(&text, f ? " " : "");
        for (int i = 0; i < film.width * film.height; i++) {
            uint32_t pixel = film.frames[f].pixels[i];
            buffer_byte(&text, !pixel ? '.' : pixel & 0xFF0000 ? 'r' : pixel & 0xFF ? 'b' : 'k');
        }
    }
    return buffer_string(&text);
}

static void what_lies_between_and_after_frames_changes_nothing(void **state) {
    Context *ctx = *state;
    const Bytes files[] = {
        GIF(SCREEN RED BLUE ";"),
        GIF(SCREEN RED BLUE),
        GIF(SCREEN RED CONTROL RECTANGLE BLUE_DATA),
        GIF(SCREEN "\0" RED "\0\0" BLUE "\0;"),
        GIF(SCREEN RED "oh, well; no!" BLUE "\r\n"),
        GIF(SCREEN RED "x" RECTANGLE BLUE_DATA "\0;"),
        GIF(SCREEN RED BLUE ";" RED),
        GIF(SCREEN RED BLUE "!\xFE\x20half a comment"),
        GIF(SCREEN RED "!\xF9\5\0\x14\0\0\0\0" RECTANGLE BLUE_DATA "\3xyz\0;"),
    };
    for (int i = 0; i < COUNT_OF(files); i++) {
        assert_string_equal(shown(ctx, files[i]), "rr bb");
        assert_int_equal(ctx->notes.count, 0);
    }
}

static void a_cut_keeps_the_whole_frames(void **state) {
    Context *ctx = *state;
    Bytes whole = GIF(SCREEN RED BLUE);
    for (size_t size = GIF(SCREEN RED CONTROL ",").size; size < whole.size - 1; size++) {
        assert_string_equal(shown(ctx, (Bytes){whole.data, size}), "rr");
        assert_noted(ctx, "cut short");
    }
    Film film;
    for (size_t size = 0; size < GIF(SCREEN RED).size - 1; size++)
        assert_read_error(ctx, ERROR_DAMAGED, read_film(ctx, (Bytes){whole.data, size}, &film),
                          "cut short");
}

static void a_frame_that_stops_early_shows_its_rows(void **state) {
    Context *ctx = *state;
    assert_string_equal(shown(ctx, GIF(SCREEN RED RECTANGLE "\2\2\x4C\x01\0" RED ";")), "rr br rr");
    assert_noted(ctx, "1 of its 3 frames");
}

static void a_frame_may_be_empty_or_outside_the_screen(void **state) {
    assert_string_equal(shown(*state, GIF(SCREEN RED ",\0\0\1\0\1\0\2\0\0" BLUE_DATA "\0")),
                        "rr rb");
    assert_string_equal(shown(*state, GIF(SCREEN RED ",\7\0\7\0\1\0\2\0\0" BLUE_DATA "\0")),
                        "rr rr");
    assert_string_equal(shown(*state, GIF(SCREEN RED ",\0\0\0\0\0\0\0\0\0\2\0" BLUE)), "rr rr bb");
}

static void a_colour_that_no_palette_lists_is_black(void **state) {
    assert_string_equal(shown(*state, GIF(SCREEN RED RECTANGLE "\2\2\x5C\x0A\0;")), "rr kb");
    assert_string_equal(shown(*state, GIF("GIF89a\1\0\2\0\0\0\0" RED ";")), "kk");
}

int main(void) {
    RUN_TESTS(TEST(what_lies_between_and_after_frames_changes_nothing),
              TEST(a_cut_keeps_the_whole_frames), TEST(a_frame_that_stops_early_shows_its_rows),
              TEST(a_frame_may_be_empty_or_outside_the_screen),
              TEST(a_colour_that_no_palette_lists_is_black));
}
