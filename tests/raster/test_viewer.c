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

// The stick's push that goes toward -X, which is up the stairs and along the course.
static ViewerControls along_the_course(Viewer *viewer) {
    View view = camera_view(&(Camera){.direction = viewer->direction, .field_of_view = 90});
    return (ViewerControls){.right = -PUSH_WALK * view.right.x,
                            .away = -PUSH_WALK * view.forward.x};
}

static void walk_to(Viewer *viewer, float x) {
    for (int i = 0; i < 500 && viewer->walker.position.x > x; i++)
        viewer_update(viewer, along_the_course(viewer), 0.02f);
    assert_that(viewer->walker.position.x <= x, "stuck at %g", viewer->walker.position.x);
}

static void the_course_is_climbed_by_stairs_and_lift_and_left_by_the_slope(void **state) {
    Viewer viewer = walking_viewer(*state);
    viewer_add_course(&viewer);
    const Course *course = &viewer.course;
    CourseBlock landing = course_block(course, COURSE_LIFT + 1),
                lift = course_block(course, COURSE_LIFT);
    lope_walker_place(&viewer.walker, (lope_vec3){1, 0, (lift.z[0] + lift.z[1]) / 2}, 0, 0, 0);
    walk_to(&viewer, landing.x[0] + 0.5f);
    assert_near(viewer.walker.position.y, landing.top[0], 0.03);
    assert_in_view(*state, &viewer);
    walk_to(&viewer, lift.x[1] - 0.4f);
    hold(&viewer, (ViewerControls){0}, 4);
    assert_near(viewer.walker.position.y, course_block(course, COURSE_LIFT - 1).top[0], 0.03);
    walk_to(&viewer, course_block(course, 0).x[0] - 1);
    assert_near(viewer.walker.position.y, 0, 0.01);
    assert_near(course->lift, 0, 0);
}

static void a_block_in_front_hides_the_figure_and_one_behind_does_not(void **state) {
    Viewer viewer = walking_viewer(*state);
    viewer.direction = 180;
    int dark[2] = {0};
    for (int behind = 0; behind < 2; behind++) {
        viewer_add_course(&viewer);
        CourseBlock ledge = course_block(&viewer.course, COURSE_LIFT - 1);
        viewer.followed = (lope_vec3){(ledge.x[0] + ledge.x[1]) / 2, 0,
                                      behind ? ledge.z[0] - 0.5f : ledge.z[1] + 0.5f};
        lope_walker_place(&viewer.walker, viewer.followed, 0, 0, 0);
        Canvas canvas = new_canvas(*state, WIDTH, HEIGHT);
        viewer_draw(&viewer, &canvas);
        for (int i = WIDTH * HEIGHT / 2; i < WIDTH * HEIGHT; i++)
            dark[behind] += (canvas.pixels[i] >> 16) < 0x80;
    }
    assert_true(dark[0] > 50);
    assert_int_equal(dark[1], 0);
}

static void a_jump_pressed_just_before_landing_counts_and_an_early_one_does_not(void **state) {
    for (int late = 0; late < 2; late++) {
        Viewer viewer = walking_viewer(*state);
        viewer_add_course(&viewer);
        viewer_update(&viewer, (ViewerControls){.jump = true}, 0.02f);
        hold(&viewer, (ViewerControls){0}, late ? 0.78f : 0.4f);
        assert_true(viewer.walker.airborne);
        assert_in_view(*state, &viewer);
        viewer_update(&viewer, (ViewerControls){.jump = true}, 0.02f);
        hold(&viewer, (ViewerControls){0}, late ? 0.3f : 0.7f);
        assert_int_equal(viewer.walker.airborne, late);
    }
}

static void it_strafes_and_crouches_while_they_are_held(void **state) {
    Viewer viewer = walking_viewer(*state);
    hold(&viewer, (ViewerControls){0}, 0.1f);
    hold(&viewer, (ViewerControls){.right = PUSH_WALK, .strafe = true, .crouch = 1}, 2);
    assert_near(viewer.walker.heading, 0, 0.01);
    assert_near(viewer.walker.crouch, 1, 0.01);
    assert_true(viewer.walker.velocity.x > 0.2f);
    hold(&viewer, (ViewerControls){.right = PUSH_WALK}, 2);
    assert_true(viewer.walker.heading > 1 && viewer.walker.crouch < 0.01f);
}

static void a_hand_goes_toward_the_ball(void **state) {
    Viewer viewer = walking_viewer(*state);
    hold(&viewer, (ViewerControls){.reach = true}, 1.5f);
    picture(*state, &viewer);
    lope_vec3 ball = viewer.ball;
    const float *hand = &viewer.model[lope_find_body(viewer.character).arms[LOPE_LEFT].end].m[12];
    assert_near_point(v3(hand[0], hand[1], hand[2]), v3(ball.x, ball.y, ball.z), 0.3);
}

static void a_pan_slides_the_picture_by_as_much_as_the_pointer(void **state) {
    Viewer viewer = walking_viewer(*state);
    ScreenVertex at[2];
    for (int i = 0; i < 2; i++) {
        Canvas canvas = picture(*state, &viewer);
        View view = canvas_view(&viewer.job, &canvas);
        at[i] = project_vertex(&view, &canvas, viewer.framing.centre);
        viewer_update(&viewer, (ViewerControls){.pan_right = 0.2f, .pan_up = -0.1f}, 0);
    }
    assert_near(at[1].x - at[0].x, 0.2 * HEIGHT, 0.03 * HEIGHT);
    assert_near(at[1].y - at[0].y, 0.1 * HEIGHT, 0.03 * HEIGHT);
}

static void seeking_shows_that_time_alone_with_or_without_a_gait(void **state) {
    for (int gait = 0; gait < 2; gait++) {
        Scene scene = subject(*state, SUBJECT_STICK | SUBJECT_CLIPS | (gait ? SUBJECT_GAIT : 0));
        Viewer viewer = viewer_of(*state, &scene);
        viewer_play(&viewer, MANNEQUIN_WALK);
        float duration = lope_get_clip(viewer.character, viewer.clip).duration;
        const float times[] = {0.5f, 0, duration, 0.25f};
        for (int i = 0; i < COUNT_OF(times); i++) {
            viewer_seek(&viewer, times[i]);
            hold(&viewer, (ViewerControls){0}, 0.2f);
            assert_near(viewer_clip_time(&viewer), times[i], 1e-5);
            assert_near(viewer.walker.clip_weight, gait, 1e-5);
        }
        viewer.paused = false;
        hold(&viewer, (ViewerControls){0}, 2);
        assert_int_equal(viewer_clip_time(&viewer) < 0, gait);
    }
}

int main(void) {
    RUN_TESTS(TEST(the_course_is_climbed_by_stairs_and_lift_and_left_by_the_slope),
              TEST(a_block_in_front_hides_the_figure_and_one_behind_does_not),
              TEST(a_jump_pressed_just_before_landing_counts_and_an_early_one_does_not),
              TEST(it_strafes_and_crouches_while_they_are_held), TEST(a_hand_goes_toward_the_ball),
              TEST(a_pan_slides_the_picture_by_as_much_as_the_pointer),
              TEST(seeking_shows_that_time_alone_with_or_without_a_gait),
              TEST(the_push_sets_the_pace), TEST(right_is_the_cameras_right_wherever_it_is),
              TEST(the_camera_stays_above_the_floor_and_outside_the_figure),
              TEST(a_pause_stops_the_character_and_not_the_camera),
              TEST(another_version_takes_over_in_mid_stride),
              TEST(clips_wrap_round_and_a_travelling_one_stays_in_view),
              TEST(with_no_figure_and_no_clip_the_bones_are_shown));
}
