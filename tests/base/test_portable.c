// The portable functions agree with the C library's.
#include "support/support.h"

static void they_match_libm(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        double x = random_between(&seed, -20, 20), y = random_between(&seed, -20, 20);
        assert_near(portable_sin(x), sin(x), 1e-14);
        assert_near(portable_cos(x), cos(x), 1e-14);
        assert_near(portable_atan2(y, x), atan2(y, x), 1e-14);
        assert_near(portable_acos(x / 20), acos(x / 20), 1e-14);
        assert_near(portable_exp(x) / exp(x), 1, 1e-14);
        assert_near(portable_log(exp(x)), x, 1e-14);
        assert_near(portable_pow(fabs(x), y / 10) / pow(fabs(x), y / 10), 1, 1e-13);
    }
}

static void edges_have_their_usual_values(void **state) {
    (void)state;
    assert_near(portable_atan2(0, 0), 0, 0);
    assert_near(portable_atan2(0, -1), PI, 0);
    assert_near(portable_atan2(-1, 0), -PI / 2, 0);
    assert_near(portable_acos(1.5), 0, 0);
    assert_near(portable_pow(0, 2), 0, 0);
    assert_near(portable_exp(-1e9), 0, 0);
    assert_true(isnan(portable_sin(INFINITY)) && isnan(portable_log(-1)));
}

int main(void) {
    RUN_TESTS(TEST(they_match_libm), TEST(edges_have_their_usual_values));
}
