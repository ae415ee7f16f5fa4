// Lines, words and numbers, as people and programs write them.
#include "read/errors.h"
#include "read/text/scanner.h"
#include "support/support.h"

static Scanner first_line(Context *ctx, const char *text) {
    Scanner in = scanner_new(ctx, text);
    scan_line(&in);
    return in;
}

static float number(Context *ctx, const char *text) {
    Scanner in = first_line(ctx, text);
    float value = 0;
    assert_ok(ctx, scan_floats(&in, &value, 1));
    return value;
}

static void every_float_comes_back_as_it_was_printed(void **state) {
    Context *ctx = *state;
    uint64_t seed = 1;
    for (int i = 0; i < 5000; i++) {
        float size = powf(10, random_between(&seed, -12, 8));
        float value = random_between(&seed, -size, size);
        assert_true(number(ctx, arena_printf(ctx->arena, "%.9g", value)) == value);
        assert_true(number(ctx, arena_printf(ctx->arena, "%.40f", value)) == value);
    }
}

static void numbers_have_many_spellings(void **state) {
    static const char *const halves[] = {".5", "+0.5", "0,5", "5E-1", "0.05e+01", "00.50 # half"};
    for (int i = 0; i < COUNT_OF(halves); i++)
        assert_true(number(*state, halves[i]) == 0.5f);
    assert_true(number(*state, "1e-99999999999999999999") == 0);
    assert_false(signbit(number(*state, "-0.000")));
}

static void what_is_no_number_is_quoted_with_its_line(void **state) {
    static const char *const words[] = {"nan", "inf", "-", ".", "1e", "0x10", "1,2,3", "1.#QNAN"};
    Context *ctx = *state;
    for (int i = 0; i < COUNT_OF(words); i++) {
        Scanner in = first_line(ctx, arena_printf(ctx->arena, "\n# title\n  %s\n", words[i]));
        float value;
        assert_read_error(ctx, ERROR_DAMAGED, scan_floats(&in, &value, 1),
                          "line 3: expected a number");
        assert_non_null(strstr(error_line(ctx), words[i]));
    }
}

static void a_huge_number_is_past_the_limit(void **state) {
    Context *ctx = *state;
    Scanner in = first_line(ctx, "10000000000");
    float value;
    int integer;
    assert_read_error(ctx, ERROR_LIMIT, scan_floats(&in, &value, 1), "limit of 1e9");
    assert_read_error(ctx, ERROR_LIMIT, scan_integer(&in, &integer), "limit of 1e9");
}

static void only_a_backslash_carries_a_line_on(void **state) {
    Context *ctx = *state;
    Scanner in = first_line(ctx, "1 \\\n\t2\n3\n\n4");
    float values[2];
    assert_int_equal(scan_count_lines(in), 2);
    assert_ok(ctx, scan_floats(&in, values, 2));
    assert_read_error(ctx, ERROR_DAMAGED, scan_floats(&in, values, 1), "line 2: the line ends");
    assert_true(scan_line(&in) && scan_line(&in));
    assert_read_error(ctx, ERROR_DAMAGED, scan_floats(&in, values, 2), "line 5: the file ends");
    assert_false(scan_line(&in));
}

static void a_keyword_is_a_whole_word_in_any_case(void **state) {
    Context *ctx = *state;
    Scanner in = first_line(ctx, "vt Joint Left arm {");
    assert_false(scan_keyword(&in, "v"));
    assert_true(scan_keyword(&in, "vt") && scan_keyword(&in, "JOINT"));
    assert_string_equal(scan_name(&in, ctx->arena, "{"), "Left arm");
    assert_true(scan_keyword(&in, "{"));
}

int main(void) {
    RUN_TESTS(TEST(every_float_comes_back_as_it_was_printed), TEST(numbers_have_many_spellings),
              TEST(what_is_no_number_is_quoted_with_its_line),
              TEST(a_huge_number_is_past_the_limit), TEST(only_a_backslash_carries_a_line_on),
              TEST(a_keyword_is_a_whole_word_in_any_case));
}
