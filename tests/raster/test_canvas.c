// The anti-aliased pen, and the font that is written with it.
#include "raster/font.h"
#include "raster/paper.h"

static void a_stroke_covers_its_area_at_any_angle(void **state) {
    uint64_t seed = 1;
    for (int i = 0; i < 50; i++) {
        Canvas canvas = new_canvas(*state, 100, 100);
        float angle = random_between(&seed, 0, 7), length = random_between(&seed, 0, 35);
        float width = random_between(&seed, 3, 20);
        canvas_capsule(&canvas, (Capsule){50, 50, 50 + length * cosf(angle),
                                          50 + length * sinf(angle), width, 0xFFFFFF});
        double area = length * width + PI * width * width / 4;
        assert_near(white_area(&canvas), area, 0.02 * area + 1);
    }
}

static void an_edge_across_a_pixel_gives_half_the_colour(void **state) {
    Canvas canvas = new_canvas(*state, 20, 20);
    canvas_capsule(&canvas, (Capsule){0, 10, 20, 10, 5, 0xFF8040});
    assert_int_equal(pixel_at(&canvas, 10, 11), 0xFF8040);
    assert_int_equal(pixel_at(&canvas, 10, 12), 0x804020);
    assert_int_equal(pixel_at(&canvas, 10, 13), 0);
}

static void a_hairline_is_faint_and_not_missing(void **state) {
    Canvas canvas = new_canvas(*state, 40, 20);
    canvas_capsule(&canvas, (Capsule){-5, 10, 45, 10, 0.25f, 0xFFFFFF});
    assert_near(white_area(&canvas), 40 * 0.25, 0.2);
}

static void extreme_strokes_leave_valid_colours(void **state) {
    Canvas canvas = new_canvas(*state, 17, 9);
    uint64_t seed = 2;
    for (int i = 0; i < 5000; i++) {
        float n[5];
        for (int k = 0; k < 5; k++)
            n[k] = extreme_number(&seed, 30);
        canvas_capsule(&canvas, (Capsule){n[0], n[1], n[2], n[3], n[4], random_bits(&seed) >> 8});
        assert_int_equal(canvas.pixels[i % (17 * 9)] >> 24, 0);
    }
}

static Canvas written(Context *ctx, const char *text, Alignment alignment, float max_width) {
    Canvas canvas = new_canvas(ctx, 200, 30);
    canvas_text(&canvas, (Label){100, 20, 14, 0xFFFFFF, alignment, max_width}, text);
    return canvas;
}

static PixelRect ink_of(const Canvas *canvas) {
    PixelRect rect = {canvas->width, canvas->height, 0, 0};
    for (int y = 0; y < canvas->height; y++)
        for (int x = 0; x < canvas->width; x++)
            if (pixel_at(canvas, x, y))
                rect = (PixelRect){min_int(rect.left, x), min_int(rect.top, y),
                                   max_int(rect.right, x + 1), y + 1};
    return rect;
}

static void every_character_has_a_shape_of_its_own(void **state) {
    Canvas glyphs[128];
    for (int code = ' '; code < 128; code++) {
        glyphs[code] = written(*state, (char[]){(char)code, 0}, ALIGN_LEFT, 0);
        for (int other = ' '; other < code; other++)
            assert_that(count_differences(&glyphs[code], &glyphs[other]) > 0, "%c looks like %c",
                        code, other);
    }
}

static void text_is_aligned_and_cut_to_its_width(void **state) {
    Canvas canvas = written(*state, "Walk", ALIGN_RIGHT, 0);
    assert_near(ink_of(&canvas).right, 100, 2);
    assert_near(ink_of(&canvas).left, 100 - text_width("Walk", 14), 2);
    canvas = written(*state, "A name far too long for the card", ALIGN_CENTRE, 80);
    assert_near(ink_of(&canvas).left, 60, 2);
    assert_in_range(ink_of(&canvas).right, 125, 140);
}

static void accents_fold_and_other_letters_take_one_box_each(void **state) {
    Canvas accented = written(*state, "Élan à ñ", ALIGN_LEFT, 0),
           plain = written(*state, "Elan a n", ALIGN_LEFT, 0);
    assert_int_equal(count_differences(&accented, &plain), 0);
    assert_near(text_width("歩く😀\xC3", 10), 4 * text_width("\x7F", 10), 1e-4);
}

int main(void) {
    RUN_TESTS(TEST(a_stroke_covers_its_area_at_any_angle),
              TEST(an_edge_across_a_pixel_gives_half_the_colour),
              TEST(a_hairline_is_faint_and_not_missing), TEST(extreme_strokes_leave_valid_colours),
              TEST(every_character_has_a_shape_of_its_own),
              TEST(text_is_aligned_and_cut_to_its_width),
              TEST(accents_fold_and_other_letters_take_one_box_each));
}
