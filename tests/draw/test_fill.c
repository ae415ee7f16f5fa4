// The fillers cover their shapes, and little else.
#include "draw/fill.h"
#include "support/support.h"

enum { MOST_STROKES = 64 };

typedef struct Inked {
    Stroke strokes[MOST_STROKES];
    int count;
} Inked;

static void keep(void *user, Stroke stroke) {
    Inked *inked = user;
    assert_that(inked->count < MOST_STROKES, "too many strokes");
    assert_true(isfinite(stroke.x0 + stroke.y0 + stroke.x1 + stroke.y1 + stroke.size));
    inked->strokes[inked->count++] = stroke;
}

// Pixels from a spot to the nearest ink; negative under it.
static float gap_to_ink(const Inked *inked, float x, float y) {
    float gap = INFINITY;
    for (const Stroke *s = inked->strokes; s < inked->strokes + inked->count; s++) {
        vec3s along = v3(s->x1 - s->x0, s->y1 - s->y0, 0), to_spot = v3(x - s->x0, y - s->y0, 0);
        float t = glm_clamp(glms_vec3_dot(along, to_spot) / (glms_vec3_norm2(along) + 1e-9f), 0, 1);
        gap = fminf(gap, glms_vec3_distance(to_spot, glms_vec3_scale(along, t)) - s->size / 2);
    }
    return gap;
}

static Inked ellipse(Spot u, Spot v) {
    Inked inked = {0};
    fill_ellipse((Spot[]){u, v, {-u.x, -u.y}, {-v.x, -v.y}}, 0, (Pen){keep, &inked});
    return inked;
}

static void an_ellipse_is_filled_to_within_two_pixels(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 300; i++) {
        float a = random_between(&seed, 2, 60), b = a * random_between(&seed, 0.3f, 1);
        float angle = random_between(&seed, 0, 7), skew = angle + random_between(&seed, 0.8f, 2.3f);
        Spot u = {a * cosf(angle), a * sinf(angle)}, v = {b * cosf(skew), b * sinf(skew)};
        Inked inked = ellipse(u, v);
        for (int step = 0; step < 63; step++) {
            float c = cosf(step / 10.0f), s = sinf(step / 10.0f);
            assert_near(gap_to_ink(&inked, u.x * c + v.x * s, u.y * c + v.y * s), 0, 2);
        }
    }
}

static void eyes_and_circles_take_one_stroke(void **state) {
    (void)state;
    assert_int_equal(ellipse((Spot){0, 6}, (Spot){-3, 0}).count, 1);
    assert_int_equal(ellipse((Spot){0, 90}, (Spot){-90, 0}).count, 1);
    assert_int_equal(ellipse((Spot){0, 20}, (Spot){-10, 0}).count, 2);
    assert_int_equal(ellipse((Spot){0, 60}, (Spot){-30, 0}).count, 4);
}

static void a_growing_ellipse_never_pops(void **state) {
    (void)state;
    Stroke before = {0};
    for (int step = 100; step < 3000; step++) {
        Inked inked = ellipse((Spot){0, step / 50.0f}, (Spot){-step / 100.0f, 0});
        Stroke last = inked.strokes[inked.count - 1];
        if (step > 100) {
            assert_near_point(v3(last.x1, last.y1, last.size),
                              v3(before.x1, before.y1, before.size), 0.1);
        }
        before = last;
    }
}

// Pixels from a spot to a triangle's nearest edge; negative outside.
static float depth_inside(const Spot corners[3], Spot spot) {
    float depth = INFINITY;
    for (int i = 0; i < 3; i++) {
        Spot a = corners[i], b = corners[(i + 1) % 3];
        float length = glms_vec3_distance(v3(a.x, a.y, 0), v3(b.x, b.y, 0));
        depth = fminf(depth, spot_area(a, b, spot) / length);
    }
    return depth;
}

static void a_triangle_has_no_holes_and_bleeds_only_a_little(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < 500; i++) {
        float reach = random_between(&seed, 3, 200);
        Spot spots[103];
        for (int s = 0; s < COUNT_OF(spots); s++) {
            spots[s].x = random_between(&seed, 0, reach);
            spots[s].y = random_between(&seed, 0, reach);
        }
        if (spot_area(spots[0], spots[1], spots[2]) <= 0) {
            continue;
        }
        Inked inked = {0};
        fill_triangle(spots, 0, (Pen){keep, &inked});
        bool is_outlined = inked.strokes[0].x0 == spots[0].x;
        float bleed = is_outlined ? THIN_RADIUS : TRIANGLE_BLEED;
        for (int s = 3; s < COUNT_OF(spots); s++) {
            float depth = depth_inside(spots, spots[s]);
            bool is_inked = gap_to_ink(&inked, spots[s].x, spots[s].y) < 0;
            // Only the very tip of a sharp corner may be bare.
            assert_that(is_inked ? depth > -bleed - 0.01f : depth < 2, "%d: %g", i, depth);
        }
    }
}

static void huge_shapes_take_a_bounded_number_of_strokes(void **state) {
    (void)state;
    Inked inked = ellipse((Spot){0, 1e7f}, (Spot){-4e6f, 0});
    fill_triangle((Spot[]){{0, 0}, {1e7f, 0}, {0, 1e7f}}, 0, (Pen){keep, &inked});
    assert_in_range(inked.count, 4, MOST_STROKES);
}

int main(void) {
    RUN_TESTS(TEST(an_ellipse_is_filled_to_within_two_pixels),
              TEST(eyes_and_circles_take_one_stroke), TEST(a_growing_ellipse_never_pops),
              TEST(a_triangle_has_no_holes_and_bleeds_only_a_little),
              TEST(huge_shapes_take_a_bounded_number_of_strokes));
}
