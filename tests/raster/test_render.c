// Whole pictures: depth, cracks, sides, the floor and the shadow.
#include "raster/paper.h"
#include "raster/render.h"

enum { WIDTH = 160, HEIGHT = 120, RED = 0xFF0000, BLUE = 0x0000FF };

static RenderJob job_of(lope_figure figure, const lope_vec3 *positions, float direction,
                        float pitch) {
    RenderJob job = {
        .figure = figure, .positions = positions, .height = 2, .floor = floor_for(2, 0)};
    aim_camera(&job, (Orbit){{0, 1, 0}, direction, pitch, 6});
    return job;
}

static Canvas drawn_with(Context *ctx, const RenderJob *job, int samples_a_pixel, bool outline) {
    Canvas canvas = new_canvas(ctx, WIDTH, HEIGHT);
    int samples = samples_a_pixel * WIDTH * HEIGHT;
    Renderer renderer = renderer_init(NEW(ctx->arena, char, renderer_size(&job->figure, samples)),
                                      &job->figure, samples);
    renderer.outline = outline;
    render(&renderer, &canvas, job);
    return canvas;
}

static Canvas drawn(Context *ctx, const RenderJob *job, int samples_a_pixel) {
    return drawn_with(ctx, job, samples_a_pixel, false);
}

static uint32_t colour_of(const Canvas *canvas, const RenderJob *job, lope_vec3 point) {
    View view = canvas_view(job, canvas);
    ScreenVertex vertex = project_vertex(&view, canvas, point);
    return pixel_at(canvas, vertex.x, vertex.y);
}

static bool is_red(uint32_t colour) {
    return colour >> 16 > 2 * (colour & 0xFF);
}

static bool is_blue(uint32_t colour) {
    return (colour & 0xFF) > 2 * (colour >> 16);
}

// Two triangles that pass through each other: the red one is in front on the left.
static const lope_vec3 CROSSED[] = {{-1, 0, 1},  {1, 0, -1}, {0, 2, 0},
                                    {-1, 0, -1}, {1, 0, 1},  {0, 2, 0}};

static void the_nearer_triangle_wins_each_pixel_in_either_order(void **state) {
    const lope_triangle triangles[] = {{{0, 1, 2}, RED}, {{3, 4, 5}, BLUE}, {{0, 1, 2}, RED}};
    for (int first = 0; first < 2; first++) {
        RenderJob job = job_of(
            (lope_figure){.triangles = triangles + first, .triangle_count = 2, .vertex_count = 6},
            CROSSED, 180, 0);
        Canvas canvas = drawn(*state, &job, 4);
        assert_true(is_red(colour_of(&canvas, &job, (lope_vec3){-0.3f, 0.6f, 0.3f})));
        assert_true(is_blue(colour_of(&canvas, &job, (lope_vec3){0.3f, 0.6f, 0.3f})));
    }
}

static void from_behind_a_triangle_shows_and_an_eye_does_not(void **state) {
    const lope_vec3 points[] = {{-1, 0, 0},   {0, 0, 0},       {-0.5f, 2, 0}, {0.6f, 1.3f, 0},
                                {0.3f, 1, 0}, {0.6f, 0.7f, 0}, {0.9f, 1, 0}};
    lope_figure figure = {.triangles = &(lope_triangle){{0, 1, 2}, RED},
                          .quads = &(lope_quad){{3, 4, 5, 6}, BLUE},
                          .quad_count = 1,
                          .vertex_count = 7};
    // With no triangle the figure is drawn in strokes.
    for (figure.triangle_count = 0; figure.triangle_count <= 1; figure.triangle_count++) {
        for (int front = 0; front <= 1; front++) {
            RenderJob job = job_of(figure, points, 180.0f * front, 0);
            Canvas canvas = drawn(*state, &job, 4);
            assert_int_equal(is_red(colour_of(&canvas, &job, (lope_vec3){-0.5f, 1, 0})),
                             figure.triangle_count);
            // Outside the diamond, and inside its ellipse.
            assert_int_equal(is_blue(colour_of(&canvas, &job, (lope_vec3){0.76f, 1.16f, 0})),
                             front);
        }
    }
}

static void a_line_passes_through_a_triangle(void **state) {
    const lope_vec3 points[] = {{-2, 0, 0}, {2, 0, 0}, {0, 3, 0}, {-0.6f, 1, 1}, {0.6f, 1, -1}};
    lope_figure figure = {.triangles = &(lope_triangle){{0, 1, 2}, RED},
                          .lines = &(lope_line){{3, 4}, 0.2f, BLUE},
                          .triangle_count = 1,
                          .line_count = 1,
                          .vertex_count = 5};
    RenderJob job = job_of(figure, points, 180, 0);
    Canvas canvas = drawn(*state, &job, 4);
    assert_true(is_blue(colour_of(&canvas, &job, points[3])));
    assert_true(is_red(colour_of(&canvas, &job, points[4])));
}

static void a_jittered_grid_of_small_triangles_has_no_cracks(void **state) {
    enum { SIDE = 50, PIXELS = 64 };
    Context *ctx = *state;
    ScreenVertex *projected = NEW(ctx->arena, ScreenVertex, SIDE * SIDE);
    LIST(lope_triangle) triangles = {0};
    uint64_t seed = 3;
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        uint32_t column = i % SIDE, row = i / SIDE;
        projected[i].x = column * 1.5f - 3 + random_between(&seed, -0.3f, 0.3f);
        projected[i].y = row * 1.5f - 3 + random_between(&seed, -0.3f, 0.3f);
        projected[i].inverse_depth = 1;
        if (column > 0 && row > 0) {
            LIST_ADD(ctx->arena, triangles, (lope_triangle){.corners = {i, i - SIDE, i - 1}});
            LIST_ADD(ctx->arena, triangles,
                     (lope_triangle){.corners = {i - 1, i - SIDE, i - SIDE - 1}});
        }
    }
    Layer layer = {{NULL, PIXELS, PIXELS}, NEW(ctx->arena, float, PIXELS *PIXELS)};
    layer_silhouette(
        &layer, &(lope_figure){.triangles = triangles.items, .triangle_count = triangles.count},
        projected);
    for (int i = 0; i < PIXELS * PIXELS; i++)
        assert_that(layer.inverse_depth[i] > 0, "pixel %d is bare", i);
}

static void the_shadow_falls_away_from_the_sun(void **state) {
    const lope_vec3 ball = {0, 1.5f, 0};
    RenderJob job = job_of(
        (lope_figure){.lines = &(lope_line){{0, 0}, 0.4f, RED}, .line_count = 1, .vertex_count = 1},
        &ball, 180, -30);
    Canvas canvas = drawn(*state, &job, 1);
    lope_vec3 away = {-SUN.x / SUN.y * ball.y, 0, -SUN.z / SUN.y * ball.y},
              mirrored = {-away.x, 0, away.z};
    assert_true((colour_of(&canvas, &job, away) >> 16) + 15 < colour_of(&canvas, &job, mirrored) >>
                16);
}

// The least red on the way from one point to another, along the row of the first.
static uint32_t darkest_between(const Canvas *canvas, const RenderJob *job, lope_vec3 from,
                                float to_x) {
    uint32_t least = 255;
    for (lope_vec3 at = from; at.x < to_x; at.x += 0.005f)
        least = colour_of(canvas, job, at) >> 16 < least ? colour_of(canvas, job, at) >> 16 : least;
    return least;
}

static void edges_go_round_the_figure_and_not_between_its_shapes(void **state) {
    enum { WHITE = 0xFFFFFF };
    const lope_vec3 points[] = {{-0.3f, 1.5f, 0}, {0.3f, 1.5f, 0.1f}, {0, 0, 0}};
    const lope_line balls[] = {{{0, 0}, 1, WHITE}, {{1, 1}, 1, WHITE}};
    lope_figure figure = {.lines = balls,
                          .line_count = 2,
                          .vertex_count = 3,
                          .triangles = &(lope_triangle){{2, 2, 2}, RED}};
    for (figure.triangle_count = 0; figure.triangle_count <= 1; figure.triangle_count++) {
        RenderJob job = job_of(figure, points, 180, 0);
        job.height = 5; // for an outline that is wider than a pixel
        Canvas outlined = drawn_with(*state, &job, 4, true), bare = drawn(*state, &job, 4);
        assert_true(darkest_between(&outlined, &job, points[0], points[1].x) > 0xF0);
        assert_true(darkest_between(&outlined, &job, points[1], 1) < 0x50);
        if (!figure.triangle_count) // white strokes show against the sky all the same
            assert_in_range(darkest_between(&bare, &job, points[1], 1), 0x90, 0xD8);
    }
}

static void the_grid_is_fixed_to_the_floor_and_repeats(void **state) {
    RenderJob job = job_of((lope_figure){0}, NULL, 215, -25);
    Canvas first = drawn(*state, &job, 1);
    job.floor.origin.x += 100 * job.floor.spacing;
    Canvas repeated = drawn(*state, &job, 1);
    job.floor.origin.x += job.floor.spacing / 2;
    Canvas moved = drawn(*state, &job, 1);
    assert_in_range(count_differences(&first, &repeated), 0, 10);
    assert_true(count_differences(&first, &moved) > 1000);
}

static void extreme_figures_and_cameras_leave_valid_colours(void **state) {
    uint64_t seed = 4;
    for (int round = 0; round < 200; round++) {
        lope_vec3 points[4];
        for (int i = 0; i < 4; i++) {
            points[i].x = extreme_number(&seed, 3);
            points[i].y = extreme_number(&seed, 3);
            points[i].z = extreme_number(&seed, 8);
        }
        lope_figure figure = {&(lope_line){{0, 3}, extreme_number(&seed, 1), BLUE},
                              &(lope_quad){{0, 1, 2, 3}, BLUE},
                              &(lope_triangle){{0, 1, 2}, RED},
                              1,
                              1,
                              round % 2,
                              4};
        RenderJob job = job_of(figure, points, 45.0f * round, random_between(&seed, -90, 90));
        job.floor = floor_for(extreme_number(&seed, 4), round % 8 ? 0 : points[0].y);
        Canvas canvas = drawn(*state, &job, 1 + round % 9);
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            assert_that(canvas.pixels[i] >> 24 == 0, "round %d spoiled a pixel", round);
    }
}

int main(void) {
    RUN_TESTS(TEST(the_nearer_triangle_wins_each_pixel_in_either_order),
              TEST(from_behind_a_triangle_shows_and_an_eye_does_not),
              TEST(a_line_passes_through_a_triangle),
              TEST(a_jittered_grid_of_small_triangles_has_no_cracks),
              TEST(the_shadow_falls_away_from_the_sun),
              TEST(edges_go_round_the_figure_and_not_between_its_shapes),
              TEST(the_grid_is_fixed_to_the_floor_and_repeats),
              TEST(extreme_figures_and_cameras_leave_valid_colours));
}
