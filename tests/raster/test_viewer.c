// The viewer, driving the mannequin as the runtime plays it.
#include "figure/figure.h"
#include "pack/pack.h"
#include "raster/gauge.h"
#include "raster/paper.h"
#include "raster/subject.h"

enum { WIDTH = 160, HEIGHT = 120 };

static Viewer viewer_of(Context *ctx, const Scene *scene) {
    lope_character *character;
    assert_ok(ctx, packed_load(ctx, packed_subject(ctx, scene), &character));
    Viewer viewer;
    viewer_init(&viewer, character, NEW(ctx->arena, char, viewer_size(character, WIDTH * HEIGHT)),
                WIDTH * HEIGHT);
    return viewer;
}

static Viewer walking_viewer(Context *ctx) {
    Scene scene = subject(ctx, SUBJECT_STICK | SUBJECT_GAIT);
    return viewer_of(ctx, &scene);
}

static void hold(Viewer *viewer, ViewerControls controls, float seconds) {
    for (int i = 0; i < seconds * 50; i++)
        viewer_update(viewer, controls, 0.02f);
}

static Canvas picture(Context *ctx, Viewer *viewer) {
    Canvas canvas = new_canvas(ctx, WIDTH, HEIGHT);
    viewer_draw(viewer, &canvas);
    gauge_viewer(&canvas, viewer);
    return canvas;
}

static void assert_in_view(Context *ctx, Viewer *viewer) {
    Canvas canvas = picture(ctx, viewer);
    View view = canvas_view(&viewer->job, &canvas);
    for (int i = 0; i < viewer->job.figure.vertex_count; i++) {
        ScreenVertex vertex = project_vertex(&view, &canvas, viewer->points[i]);
        assert_that(vertex.x > 0 && vertex.x < WIDTH && vertex.y > 0 && vertex.y < HEIGHT,
                    "point %d is out of view", i);
    }
}

static void the_push_sets_the_pace(void **state) {
    Viewer viewer = walking_viewer(*state);
    const float pushes[] = {PUSH_WALK, PUSH_JOG, PUSH_RUN, 5, 0}, blends[] = {1, 1.5f, 2, 2, 0};
    for (int i = 0; i < COUNT_OF(pushes); i++) {
        hold(&viewer, (ViewerControls){.away = pushes[i]}, 3);
        assert_near(viewer.walker.blend, blends[i], 0.05);
        assert_in_view(*state, &viewer);
    }
}

static void right_is_the_cameras_right_wherever_it_is(void **state) {
    Viewer viewer = walking_viewer(*state);
    for (int i = 0; i < 4; i++) {
        viewer_update(&viewer, (ViewerControls){.turn = 100}, 0);
        hold(&viewer, (ViewerControls){.right = PUSH_RUN}, 3);
        assert_in_view(*state, &viewer);
        lope_vec3 right = camera_view(&viewer.job.camera).right, velocity = viewer.walker.velocity;
        assert_near(right.x * velocity.x + right.z * velocity.z, viewer_speed(&viewer, PUSH_RUN),
                    0.05);
    }
}

static void the_camera_stays_above_the_floor_and_outside_the_figure(void **state) {
    Viewer viewer = walking_viewer(*state);
    hold(&viewer, (ViewerControls){.tilt = 30, .zoom = 0.5f}, 1);
    picture(*state, &viewer);
    lope_vec3 eye = viewer.job.camera.position;
    assert_true(eye.y > 0 && eye.x * eye.x + eye.z * eye.z > 1);
}

static void a_pause_stops_the_character_and_not_the_camera(void **state) {
    Viewer viewer = walking_viewer(*state);
    hold(&viewer, (ViewerControls){.away = PUSH_RUN}, 1);
    viewer.paused = true;
    Canvas before = picture(*state, &viewer);
    hold(&viewer, (ViewerControls){.away = PUSH_RUN}, 1);
    Canvas after = picture(*state, &viewer);
    assert_int_equal(count_differences(&before, &after), 0);
    hold(&viewer, (ViewerControls){.turn = 1}, 1);
    after = picture(*state, &viewer);
    assert_true(count_differences(&before, &after) > 500);
}

static void another_version_takes_over_in_mid_stride(void **state) {
    Viewer first = walking_viewer(*state), second = walking_viewer(*state);
    hold(&first, (ViewerControls){.right = PUSH_JOG}, 3);
    viewer_take_over(&second, &first);
    picture(*state, &first);
    picture(*state, &second);
    for (int i = 0; i < first.job.figure.vertex_count; i++) {
        lope_vec3 a = first.points[i], b = second.points[i];
        assert_near_point(v3(a.x, a.y, a.z), v3(b.x, b.y, b.z), 0.05);
    }
}

static void clips_wrap_round_and_a_travelling_one_stays_in_view(void **state) {
    Scene scene = subject(*state, SUBJECT_STICK);
    Viewer viewer = viewer_of(*state, &scene);
    assert_int_equal(viewer.clip, 0);
    viewer_play(&viewer, -1);
    assert_int_equal(viewer.clip, MANNEQUIN_RUN);
    hold(&viewer, (ViewerControls){0}, 10);
    assert_in_view(*state, &viewer);
    assert_near(viewer.job.floor.origin.z, -10 * MANNEQUIN_CLIPS[MANNEQUIN_RUN].speed, 0.2);
}

static void with_no_figure_and_no_clip_the_bones_are_shown(void **state) {
    Scene scene = subject(*state, 0);
    figure_none(*state, &scene);
    scene.clip_count = 0;
    Viewer viewer = viewer_of(*state, &scene);
    viewer_play(&viewer, 1);
    assert_int_equal(viewer.job.figure.line_count, scene.joint_count);
    assert_in_view(*state, &viewer);
}

int main(void) {
    RUN_TESTS(TEST(the_push_sets_the_pace), TEST(right_is_the_cameras_right_wherever_it_is),
              TEST(the_camera_stays_above_the_floor_and_outside_the_figure),
              TEST(a_pause_stops_the_character_and_not_the_camera),
              TEST(another_version_takes_over_in_mid_stride),
              TEST(clips_wrap_round_and_a_travelling_one_stays_in_view),
              TEST(with_no_figure_and_no_clip_the_bones_are_shown));
}
