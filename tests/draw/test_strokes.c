// The camera, clipping, culling and sorting.
#include "draw/strokes.h"
#include "support/support.h"

enum { MAX_STROKES = 1000, RED = 0xFF0000, GREY = 0x808080 };

typedef struct FigureStrokes {
    Stroke strokes[MAX_STROKES];
    int count;
} FigureStrokes;

// At the origin, looking along -Z. A metre that is a metre away covers 180 pixels.
static const Camera CAMERA = {.direction = 180, .field_of_view = 90, .near_plane = 0.5f};

static void record_stroke(void *user, Stroke stroke) {
    FigureStrokes *picture = user;
    assert_that(picture->count < MAX_STROKES, "too many strokes");
    picture->strokes[picture->count++] = stroke;
}

static FigureStrokes *draw(Context *ctx, lope_figure figure, const lope_vec3 *positions) {
    FigureStrokes *picture = NEW(ctx->arena, FigureStrokes, 1);
    void *memory = arena_new(ctx->arena, draw_memory_needed(&figure), 1);
    draw_figure(&CAMERA, &figure, positions, memory, (Pen){record_stroke, picture});
    return picture;
}

static FigureStrokes *draw_one_line(Context *ctx, lope_vec3 from, lope_vec3 to, float width) {
    lope_line line = {{0, 1}, width, RED};
    return draw(ctx, (lope_figure){&line, .line_count = 1, .vertex_count = 2},
                (lope_vec3[]){from, to});
}

static void far_things_are_smaller(void **state) {
    Stroke projected =
        draw_one_line(*state, (lope_vec3){1, 0, -2}, (lope_vec3){0, 1, -4}, 0.1f)->strokes[0];
    assert_near_point(v3(projected.x0, projected.y0, projected.size), v3(90, 0, 6), 1e-3);
    assert_near_point(v3(projected.x1, projected.y1, 0), v3(0, 45, 0), 1e-3);
}

static void pen_sizes_are_those_that_scratch_allows(void **state) {
    lope_vec3 point = {0, 0, -1};
    assert_near(draw_one_line(*state, point, point, 0)->strokes[0].size, 1, 0);
    assert_near(draw_one_line(*state, point, point, 100)->strokes[0].size, 1200, 0);
}

static void lines_are_cut_at_the_near_plane(void **state) {
    lope_vec3 ahead = {1, 0, -2}, behind = {1, 0, 2};
    assert_near(draw_one_line(*state, ahead, behind, 0)->strokes[0].x1, 360, 1e-2);
    assert_near(draw_one_line(*state, behind, ahead, 0)->strokes[0].x0, 360, 1e-2);
    assert_int_equal(draw_one_line(*state, behind, (lope_vec3){0, 0, -0.4f}, 0)->count, 0);

    FigureStrokes *floor = NEW(((Context *)*state)->arena, FigureStrokes, 1);
    View view = camera_view(&CAMERA);
    draw_world_line(&view, ahead, behind, 2, RED, (Pen){record_stroke, floor});
    assert_near_point(v3(floor->strokes[0].x0, floor->strokes[0].x1, floor->strokes[0].size),
                      v3(90, 360, 2), 1e-2);
}

static void faces_vanish_from_behind_and_when_too_close(void **state) {
    lope_vec3 diamond[] = {{0, 1, -9}, {-1, 0, -9}, {0, -1, -9}, {1, 0, -9}, {1, 0, 1}};
    const lope_quad quads[] = {{{0, 1, 2, 3}, RED}, {{0, 3, 2, 1}, RED}, {{0, 1, 2, 4}, RED}};
    const lope_triangle triangles[] = {{{0, 1, 2}, RED}, {{0, 2, 1}, RED}, {{0, 1, 4}, RED}};
    for (int i = 0; i < 3; i++) {
        lope_figure quad = {.quads = &quads[i], .quad_count = 1, .vertex_count = 5};
        lope_figure triangle = {.triangles = &triangles[i], .triangle_count = 1, .vertex_count = 5};
        assert_int_equal(draw(*state, quad, diamond)->count > 0, i == 0);
        assert_int_equal(draw(*state, triangle, diamond)->count > 0, i == 0);
    }
}

static void strokes_come_farthest_first_and_ties_in_order(void **state) {
    enum { BALLS = 500 };
    lope_vec3 points[BALLS];
    lope_line balls[BALLS];
    uint64_t seed = 1;
    for (uint32_t i = 0; i < BALLS; i++) {
        points[i] = (lope_vec3){0, 0, -1 - (float)(random_bits(&seed) % 100)};
        balls[i] = (lope_line){{i, i}, 1, i};
    }
    FigureStrokes *picture =
        draw(*state, (lope_figure){balls, .line_count = BALLS, .vertex_count = BALLS}, points);
    assert_int_equal(picture->count, BALLS);
    for (int i = 1; i < BALLS; i++) {
        uint32_t first = picture->strokes[i - 1].colour, second = picture->strokes[i].colour;
        assert_true(points[first].z < points[second].z ||
                    (points[first].z == points[second].z && first < second));
    }
}

static uint32_t shade_of_face(Context *ctx, float toward_right, float toward_top) {
    lope_vec3 corners[] = {{0, 0, -20}, {1, 0, -20 - toward_right}, {0, 1, -20 - toward_top}};
    lope_triangle face = {{0, 1, 2}, GREY};
    lope_figure figure = {.triangles = &face, .triangle_count = 1, .vertex_count = 3};
    return draw(ctx, figure, corners)->strokes[0].colour;
}

static void light_comes_from_the_upper_left(void **state) {
    uint32_t square_on = shade_of_face(*state, 0, 0);
    assert_true(shade_of_face(*state, 0, 1) > square_on &&
                shade_of_face(*state, -1, 0) > square_on);
    assert_true(shade_of_face(*state, 0, -1) < square_on &&
                shade_of_face(*state, 1, 0) < square_on);
    assert_true(shade_of_face(*state, -5, 5) <= GREY);
}

static void the_opening_camera_ignores_a_sway_and_follows_a_journey(void **state) {
    (void)state;
    const lope_vec3 body[] = {{3, 0, 5}, {3, 1.8f, 5}};
    Framing framing = opening_framing(body, 2, 1.8f);
    assert_near(opening_orbit(&framing, (lope_vec3[]){{3.02f, 0, 5}, {3.02f, 1.8f, 5}}, 2).target.x,
                3, 1e-3);

    uint64_t seed = 2;
    for (int i = 0; i < 200; i++) {
        float x = random_between(&seed, -50, 50), z = random_between(&seed, -50, 50);
        lope_vec3 moved[] = {{x, 0, z}, {x, 1.8f, z}};
        Camera camera = orbit_camera(opening_orbit(&framing, moved, 2));
        View view = camera_view(&camera);
        for (int end = 0; end < 2; end++) {
            lope_vec3 projected = view_point(&view, moved[end]);
            assert_near(projected.x * view.focal_length / projected.z, 0, STAGE_WIDTH / 4.0);
            assert_near(fabsf(projected.y * view.focal_length / projected.z), 135, 35);
        }
    }
}

int main(void) {
    RUN_TESTS(
        TEST(far_things_are_smaller), TEST(pen_sizes_are_those_that_scratch_allows),
        TEST(lines_are_cut_at_the_near_plane), TEST(faces_vanish_from_behind_and_when_too_close),
        TEST(strokes_come_farthest_first_and_ties_in_order), TEST(light_comes_from_the_upper_left),
        TEST(the_opening_camera_ignores_a_sway_and_follows_a_journey));
}
