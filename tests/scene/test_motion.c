// Loops, travel, frame rates and height, on a figure whose motion is a formula.
#include "scene/motion.h"
#include "scene/poser.h"
#include "scene/size.h"
#include "support/support.h"

enum { CYCLE = 20, ROOT = 0, HIPS = 1, HAND = 2 };
#define SWAY 0.02f

// A root that stays, hips that sway and travel along +Z, and a hand that circles once a cycle.
static Scene windmill(Context *ctx, int frames, float stride) {
    Scene scene = {.joint_count = 3,
                   .joints = NEW(ctx->arena, Joint, 3),
                   .clip_count = 1,
                   .has_bind_pose = true};
    for (int j = 0; j < 3; j++) {
        scene.joints[j] = (Joint){"joint", j - 1, TRANSFORM_IDENTITY};
        scene.joints[j].rest.translation.y = j ? 1 : 0;
    }
    scene.body = (Body){.found = true, .hips = HIPS};
    scene.clips = NEW(ctx->arena, Clip, 1);
    scene.clips[0] = (Clip){"turn", frames, 10, .poses = NEW(ctx->arena, Transform, 3 * frames)};
    for (int frame = 0; frame < frames; frame++) {
        Transform *pose = scene.clips->poses + 3 * frame;
        float cycles = (float)frame / CYCLE, angle = 2 * (float)PI * cycles;
        for (int j = 0; j < 3; j++)
            pose[j] = scene.joints[j].rest;
        pose[HIPS].translation = v3(SWAY * sinf(angle), 1, stride * cycles);
        pose[HIPS].rotation = glms_quatv(angle, v3(1, 0, 0));
    }
    scene.height = scene_height(&scene);
    clip_analyse(&scene, scene.clips);
    return scene;
}

static vec3s joint_at(Context *ctx, const Scene *scene, double frame, int joint) {
    Poser poser = poser_new(ctx->arena, scene);
    poser_seek(&poser, scene->clips, frame);
    return poser_joint(&poser, joint);
}

static void both_kinds_of_loop_have_the_same_period(void **state) {
    for (int stride = 0; stride <= 3; stride += 3) {
        Clip closed = *windmill(*state, CYCLE + 1, stride).clips,
             open = *windmill(*state, CYCLE, stride).clips;
        assert_int_equal(closed.looping, LOOP_CLOSED);
        assert_int_equal(open.looping, LOOP_OPEN);
        assert_near(clip_period(&closed), 2, 1e-6);
        assert_near(clip_period(&open), 2, 1e-6);
        assert_near_point(closed.travel, v3(0, 0, stride), 1e-5);
        assert_near_point(open.travel, v3(0, 0, stride), 1e-3);
    }
    assert_int_equal(windmill(*state, CYCLE - 4, 0).clips->looping, LOOP_NONE);
}

static void in_place_takes_out_the_travel_and_keeps_the_sway(void **state) {
    Context *ctx = *state;
    Scene moving = windmill(ctx, CYCLE + 1, 3), still = windmill(ctx, CYCLE + 1, 0);
    clip_make_in_place(ctx->arena, &moving, moving.clips);
    for (int frame = 0; frame <= CYCLE; frame++)
        for (int j = ROOT; j <= HAND; j++)
            assert_near_point(joint_at(ctx, &moving, frame, j), joint_at(ctx, &still, frame, j),
                              1e-5);
    assert_near_point(moving.clips->travel, v3(0, 0, 0), 0);
}

static void a_clip_that_goes_out_and_back_stays_in_place(void **state) {
    Context *ctx = *state;
    Scene scene = windmill(ctx, 10 * CYCLE + 1, 0);
    for (int frame = 0; frame <= 10 * CYCLE; frame++)
        scene.clips->poses[3 * frame + HIPS].translation.z =
            5 * sinf((float)PI * frame / (10 * CYCLE));
    clip_analyse(&scene, scene.clips);
    clip_make_in_place(ctx->arena, &scene, scene.clips);
    for (int frame = 0; frame <= 10 * CYCLE; frame++)
        assert_near(joint_at(ctx, &scene, frame, HIPS).z, 0, 0.02);
}

static void a_resampled_loop_still_closes(void **state) {
    Context *ctx = *state;
    for (int frames = CYCLE; frames <= CYCLE + 1; frames++) {
        Scene scene = windmill(ctx, frames, 3);
        assert_ok(ctx, clip_resample(ctx, &scene, scene.clips, 24));
        assert_int_equal(scene.clips->frame_count, 49);
        assert_near(clip_period(scene.clips), 2, 1e-6);
        assert_near_point(joint_at(ctx, &scene, 48, HAND), v3(0, 2, 3), 1e-3);
        assert_near_point(joint_at(ctx, &scene, 24, HAND), v3(0, 0, 1.5f), 1e-3);
    }
}

static void height_is_the_bind_pose_or_else_the_tallest_frame(void **state) {
    Context *ctx = *state;
    Scene scene = windmill(ctx, CYCLE, 0);
    scene.joints[HAND].rest.translation.y = 0.5f;
    assert_near(scene_height(&scene), 1.5, 1e-6);
    scene.has_bind_pose = false;
    assert_near(scene_height(&scene), 2, 1e-6);
    scene_scale(ctx->arena, &scene, 3);
    assert_near(scene_height(&scene), 6, 1e-5);
    assert_true(clip_moves(&scene, scene.clips));
    assert_false(clip_moves(&scene, windmill(ctx, 1, 0).clips));
}

static void transforms_survive_being_matrices(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (int i = 0; i < 500; i++) {
        Transform transform;
        for (int axis = 0; axis < 4; axis++)
            transform.rotation.raw[axis] = random_between(&seed, -1, 1);
        transform.rotation = glms_quat_normalize(transform.rotation);
        for (int axis = 0; axis < 3; axis++) {
            transform.translation.raw[axis] = random_between(&seed, -1, 1);
            transform.scale.raw[axis] = (float)(random_bits(&seed) % 5) - 2; // mirrored or flat too
        }
        mat4s want = transform_matrix(transform),
              got = transform_matrix(transform_from_matrix(want));
        for (int column = 0; column < 4; column++)
            assert_near_point(glms_vec3(got.col[column]), glms_vec3(want.col[column]), 1e-4);
    }
}

int main(void) {
    RUN_TESTS(TEST(both_kinds_of_loop_have_the_same_period),
              TEST(in_place_takes_out_the_travel_and_keeps_the_sway),
              TEST(a_clip_that_goes_out_and_back_stays_in_place),
              TEST(a_resampled_loop_still_closes),
              TEST(height_is_the_bind_pose_or_else_the_tallest_frame),
              TEST(transforms_survive_being_matrices));
}
