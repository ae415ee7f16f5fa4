// The search for the error that fills a size, on curves whose answers are known.
#include "base/maths.h"
#include "pack/size_search.h"
#include "support/support.h"

// Bytes against error: a fixed part, and a part that falls by a power of the error.
typedef struct Curve {
    double fixed, at_millimetre, power;
    double jump;        // bytes more below 2 mm, as when weights gain a bit
    double draft_bias;  // a draft's bytes over a pack's
    double least_error; // finer ones cannot be kept
    double size;
    int packs;
    double best_bytes, best_error; // of the last pack that fitted
} Curve;

static double curve_size(void *user, double error, bool draft) {
    Curve *curve = user;
    double bytes = curve->fixed + curve->at_millimetre * pow(error / 1e-3, -curve->power);
    bytes += error < 2e-3 ? curve->jump : 0;
    if (draft)
        return bytes * curve->draft_bias;
    curve->packs++;
    if (error < curve->least_error)
        return INFINITY;
    if (bytes <= curve->size) {
        assert_true(!curve->best_error || error < curve->best_error);
        curve->best_bytes = bytes;
        curve->best_error = error;
    }
    return bytes;
}

static bool search(Curve *curve, double size) {
    curve->size = size;
    return size_search((SizeSearch){size, .finest = 1e-5, .coarsest = 0.5, .first = 2e-3,
                                    .size_at = curve_size, .user = curve});
}

static void a_size_is_nearly_filled_in_a_few_packs(void **state) {
    (void)state;
    uint64_t seed = 1;
    int packs = 0;
    enum { CURVES = 200 };
    for (int i = 0; i < CURVES; i++) {
        Curve curve = {.fixed = random_between(&seed, 0, 20000),
                       .at_millimetre = 20000,
                       .power = random_between(&seed, 0.1f, 0.4f),
                       .draft_bias = random_between(&seed, 0.95f, 1.05f)};
        double size = curve.fixed + curve.at_millimetre * random_between(&seed, 0.65f, 1.4f);
        assert_true(search(&curve, size));
        assert_in_range((int)curve.best_bytes, (int)(0.96 * size), (int)size);
        assert_in_range(curve.packs, 1, 4);
        packs += curve.packs;
    }
    assert_true(packs <= 2 * CURVES);
}

static void a_size_inside_a_jump_costs_no_more_packs(void **state) {
    (void)state;
    Curve curve = {.fixed = 2e5, .at_millimetre = 3e4, .power = 0.3, .jump = 2e4, .draft_bias = 1};
    assert_true(search(&curve, 2.35e5));
    assert_in_range(curve.packs, 1, 2);
    assert_true(curve.best_error < 2.2e-3);
}

static void the_ends_of_the_range_are_reached(void **state) {
    (void)state;
    const Curve usual = {.fixed = 500, .at_millimetre = 1000, .power = 0.3, .draft_bias = 1};
    Curve roomy = usual, cramped = usual, limited = usual;
    assert_true(search(&roomy, 1e6));
    assert_near(roomy.best_error, 1e-5, 1e-9);
    assert_false(search(&cramped, 600));
    assert_int_equal(roomy.packs + cramped.packs, 2);
    limited.least_error = 3e-4;
    assert_true(search(&limited, 1e6));
    assert_true(limited.best_error < 1.1 * limited.least_error);
}

int main(void) {
    RUN_TESTS(TEST(a_size_is_nearly_filled_in_a_few_packs),
              TEST(a_size_inside_a_jump_costs_no_more_packs),
              TEST(the_ends_of_the_range_are_reached));
}
