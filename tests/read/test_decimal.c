// Decimal numbers, against the C library's strtod.
#include "read/text/decimal.h"
#include "support/support.h"

#include <stdlib.h>

static void assert_same_as_strtod(const char *text) {
    char *wanted_end;
    double got, wanted = strtod(text, &wanted_end);
    assert_ptr_equal(decimal_parse(text, DECIMAL_POINT, &got), wanted_end);
    assert_that(got == wanted && !signbit(got) == !signbit(wanted), "%s gave %.17g", text, got);
}

static void random_numbers_give_the_nearest_double(void **state) {
    Context *ctx = *state;
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        Buffer text = {.arena = ctx->arena};
        uint32_t length = 1 + random_bits(&seed) % 24, point = random_bits(&seed) % 24;
        buffer_text(&text, i % 2 ? "-" : "");
        for (uint32_t k = 0; k < length; k++)
            buffer_printf(&text, "%s%u", k == point ? "." : "", random_bits(&seed) % 10);
        if (i % 3 == 0)
            buffer_printf(&text, "e%d", (int)(random_bits(&seed) % 80) - 40);
        assert_same_as_strtod(buffer_string(&text));
    }
}

static void extreme_numbers_give_the_nearest_double(void **state) {
    static const char *const texts[] = {"-0",
                                        "0e999",
                                        "1e23",
                                        "9007199254740993",
                                        "4.9e-324",
                                        "1e999",
                                        "1e-99999999999999999999",
                                        "1.7976931348623157e308"};
    Context *ctx = *state;
    for (int i = 0; i < COUNT_OF(texts); i++)
        assert_same_as_strtod(texts[i]);
    assert_same_as_strtod(arena_printf(ctx->arena, "%.100f", 1e-50));
    assert_same_as_strtod(arena_printf(ctx->arena, "%.0f", 1e100));
}

static void a_comma_is_a_decimal_mark_only_on_request(void **state) {
    (void)state;
    double value;
    assert_string_equal(decimal_parse("1,5,2", DECIMAL_POINT, &value), ",5,2");
    assert_near(value, 1, 0);
    assert_string_equal(decimal_parse("1,5,2", DECIMAL_POINT_OR_COMMA, &value), ",2");
    assert_near(value, 1.5, 0);
}

int main(void) {
    RUN_TESTS(TEST(random_numbers_give_the_nearest_double),
              TEST(extreme_numbers_give_the_nearest_double),
              TEST(a_comma_is_a_decimal_mark_only_on_request));
}
