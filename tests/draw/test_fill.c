// The fillers cover their shapes, and little else.
#include "draw/fill.h"
#include "support/support.h"

enum { MAX_STROKES = 64 };

typedef struct FillStrokes {
    Stroke strokes[MAX_STROKES];
    int count;
} FillStrokes;

static void record_stroke(void *user, Stroke stroke) {
    FillStrokes *drawn = user;
    assert_that(drawn->count < MAX_STROKES, "too many strokes");
    assert_true(isfinite(stroke.x0 + stroke.y0 + stroke.x1 + stroke.y1 + stroke.size));
    drawn->strokes[drawn->count++] = stroke;
}

// Pixels from a point to the nearest stroke; negative under it.
static float distance_to_strokes(const FillStrokes *drawn, float x, float y) {
    float gap = INFINITY;
    for (const Stroke *s = drawn->strokes; s < drawn->strokes + drawn->count; s++) {
        vec3s along = v3(s->x1 - s->x0, s->y1 - s->y0, 0), to_point = v3(x - s->x0, y - s->y0, 0);
        float t =
            glm_clamp(glms_vec3_dot(along, to_point) / (glms_vec3_norm2(along) + 1e-9f), 0, 1);
        gap = fminf(gap, glms_vec3_distance(to_point, glms_vec3_scale(along, t)) - s->size / 2);
    }
    return gap;
}

static FillStrokes ellipse(StagePoint u, StagePoint v) {
    FillStrokes drawn = {0};
    fill_ellipse((StagePoint[]){u, v, {-u.x, -u.y}, {-v.x, -v.y}}, 0, (Pen){record_stroke, &drawn});
    return drawn;
}

static void an_ellipse_is_filled_to_within_two_pixels(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 300; i++) {
        float a = random_between(&seed, 2, 60), b = a * random_between(&seed, 0.3f, 1);
        float angle = random_between(&seed, 0, 7), skew = angle + random_between(&seed, 0.8f, 2.3f);
        StagePoint u = {a * cosf(angle), a * sinf(angle)}, v = {b * cosf(skew), b * sinf(skew)};
        FillStrokes drawn = ellipse(u, v);
        for (int step = 0; step < 63; step++) {
            float c = cosf(step / 10.0f), s = sinf(step / 10.0f);
            assert_near(distance_to_strokes(&drawn, u.x * c + v.x * s, u.y * c + v.y * s), 0, 2);
        }
    }
}

static void eyes_and_circles_take_one_stroke(void **state) {
    (void)state;
    assert_int_equal(ellipse((StagePoint){0, 6}, (StagePoint){-3, 0}).count, 1);
    assert_int_equal(ellipse((StagePoint){0, 90}, (StagePoint){-90, 0}).count, 1);
    assert_int_equal(ellipse((StagePoint){0, 20}, (StagePoint){-10, 0}).count, 2);
    assert_int_equal(ellipse((StagePoint){0, 60}, (StagePoint){-30, 0}).count, 4);
}

static void a_growing_ellipse_never_pops(void **state) {
    (void)state;
    Stroke before = {0};
    for (int step = 100; step < 3000; step++) {
        FillStrokes drawn = ellipse((StagePoint){0, step / 50.0f}, (StagePoint){-step / 100.0f, 0});
        Stroke last = drawn.strokes[drawn.count - 1];
        if (step > 100) {
            assert_near_point(v3(last.x1, last.y1, last.size),
                              v3(before.x1, before.y1, before.size), 0.1);
        }
        before = last;
    }
}

// Pixels from a point to a triangle's nearest edge; negative outside.
static float depth_inside(const StagePoint corners[3], StagePoint point) {
    float depth = INFINITY;
    for (int i = 0; i < 3; i++) {
        StagePoint a = corners[i], b = corners[(i + 1) % 3];
        float length = glms_vec3_distance(v3(a.x, a.y, 0), v3(b.x, b.y, 0));
        depth = fminf(depth, signed_area(a, b, point) / length);
    }
    return depth;
}

static void a_triangle_has_no_holes_and_bleeds_only_a_little(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < 500; i++) {
        float extent = random_between(&seed, 3, 200);
        StagePoint points[103];
        for (int s = 0; s < COUNT_OF(points); s++) {
            points[s].x = random_between(&seed, 0, extent);
            points[s].y = random_between(&seed, 0, extent);
        }
        if (signed_area(points[0], points[1], points[2]) <= 0) {
            continue;
        }
        FillStrokes drawn = {0};
        fill_triangle(points, 0, (Pen){record_stroke, &drawn});
        bool is_outlined = drawn.strokes[0].x0 == points[0].x;
        float bleed = is_outlined ? THIN_RADIUS : TRIANGLE_BLEED;
        for (int s = 3; s < COUNT_OF(points); s++) {
            float depth = depth_inside(points, points[s]);
            bool is_covered = distance_to_strokes(&drawn, points[s].x, points[s].y) < 0;
            // Only the very tip of a sharp corner may be bare.
            assert_that(is_covered ? depth > -bleed - 0.01f : depth < 2, "%d: %g", i, depth);
        }
    }
}

static void huge_shapes_take_a_bounded_number_of_strokes(void **state) {
    (void)state;
    FillStrokes drawn = ellipse((StagePoint){0, 1e7f}, (StagePoint){-4e6f, 0});
    fill_triangle((StagePoint[]){{0, 0}, {1e7f, 0}, {0, 1e7f}}, 0, (Pen){record_stroke, &drawn});
    assert_in_range(drawn.count, 4, MAX_STROKES);
}

int main(void) {
    RUN_TESTS(TEST(an_ellipse_is_filled_to_within_two_pixels),
              TEST(eyes_and_circles_take_one_stroke), TEST(a_growing_ellipse_never_pops),
              TEST(a_triangle_has_no_holes_and_bleeds_only_a_little),
              TEST(huge_shapes_take_a_bounded_number_of_strokes));
}
