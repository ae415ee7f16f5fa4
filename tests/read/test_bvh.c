// BVH motion capture.
#include "read/bvh/bvh.h"
#include "read/errors.h"
#include "scene/poser.h"
#include "support/support.h"

#define ROTATIONS "3 Zrotation Xrotation Yrotation"
#define ALL "6 Xposition Yposition Zposition Zrotation Xrotation Yrotation"

static bool read_text(Context *ctx, const char *text, Scene *scene) {
    return read_bvh(ctx, &(Source){.path = "take.bvh", .bytes = string_bytes(text)}, scene);
}

// A hip, a knee a metre below it, and an end site a metre below that.
static const char *leg(Context *ctx, const char *hip, const char *knee, int frames,
                       const char *rows) {
    return arena_printf(ctx->arena,
                        "HIERARCHY\nROOT Hip\n{\n OFFSET 0 2 0\n CHANNELS %s\n"
                        " JOINT Left knee\n {\n  OFFSET 0 -1 0\n  CHANNELS %s\n"
                        "  End Site\n  {\n   OFFSET 0 -1 0\n  }\n }\n}\n"
                        "MOTION\nFrames: %d\nFrame Time: .0333333\n%s",
                        hip, knee, frames, rows);
}

static Scene scene_of(Context *ctx, const char *text) {
    Scene scene;
    assert_ok(ctx, read_text(ctx, text, &scene));
    return scene;
}

static vec3s joint_at(Context *ctx, const Scene *scene, int frame, int joint) {
    Poser poser = poser_new(ctx->arena, scene);
    poser_seek(&poser, scene->clips, frame);
    return poser_joint(&poser, joint);
}

static void joints_and_end_sites_are_named(void **state) {
    Scene scene = scene_of(*state, leg(*state, ROTATIONS, ROTATIONS, 1, "0 0 0 90 0 0"));
    assert_int_equal(scene.joint_count, 3);
    assert_string_equal(scene.joints[1].name, "Left knee");
    assert_string_equal(scene.joints[2].name, "Left knee_End");
    assert_near(scene.clips[0].fps, 30, 0);
    assert_near_point(joint_at(*state, &scene, 0, 2), v3(1, 1, 0), 1e-6);
}

static void rotations_apply_in_the_order_listed(void **state) {
    static const char *const orders[] = {"XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"};
    Context *ctx = *state;
    for (int i = 0; i < COUNT_OF(orders); i++) {
        const char *order = orders[i];
        const char *channels =
            arena_printf(ctx->arena, "4 %crotation %crotation Zposition %crotation", order[0],
                         order[1], order[2]);
        Scene scene = scene_of(ctx, leg(ctx, channels, "0", 1, "20 40 7 60"));
        vec3s bone = v3(0, -1, 0);
        for (int k = 2; k >= 0; k--)
            bone = glms_vec3_rotate(bone, glm_rad(20.0f * (k + 1)),
                                    v3(order[k] == 'X', order[k] == 'Y', order[k] == 'Z'));
        assert_near_point(joint_at(ctx, &scene, 0, 1), glms_vec3_add(v3(0, 2, 7), bone), 1e-5);
    }
}

static void position_channels_replace_offsets_unless_they_are_blank(void **state) {
    Context *ctx = *state;
    Scene moved = scene_of(ctx, leg(ctx, ALL, ALL, 1, "1 5 0 0 0 0  0 -3 0 0 0 0"));
    Scene blank = scene_of(ctx, leg(ctx, ALL, ALL, 1, "1 5 0 0 0 0  0 0 0 0 0 0"));
    assert_near_point(joint_at(ctx, &moved, 0, 1), v3(1, 2, 0), 0);
    assert_near_point(joint_at(ctx, &blank, 0, 1), v3(1, 4, 0), 0);
}

static void the_layout_is_free(void **state) {
    Scene scene =
        scene_of(*state, "hierarchy\troot\ta{offset 0 0 0 channels 1\nXposition end site{\n"
                         "offset 0 1 0}}motion\nFrames:2\nFrame Time :\t0,5\n\n1\t\n2");
    assert_true(scene.clips[0].frame_count == 2 && scene.clips[0].fps == 2);
    assert_near_point(joint_at(*state, &scene, 1, 1), v3(2, 1, 0), 0);
}

static void a_wrong_frame_count_is_a_warning(void **state) {
    Context *ctx = *state;
    for (int stated = 1; stated < 1000000; stated *= 999)
        assert_int_equal(
            scene_of(ctx, leg(ctx, ROTATIONS, "0", stated, "0 0 0\n0 0 1\n")).clips[0].frame_count,
            2);
    assert_noted(ctx, "says 1 frames, but 2 follow");
    assert_noted(ctx, "says 999 frames");
}

static void a_reference_frame_stays_and_gives_the_bind_pose(void **state) {
    Context *ctx = *state;
    Scene scene = scene_of(ctx, leg(ctx, ROTATIONS, ROTATIONS, 4,
                                    "10 0 0 0 0 0\n0 0 90 0 0 80\n0 1 90 0 0 80\n0 2 90 0 0 80"));
    assert_int_equal(scene.clips[0].frame_count, 4);
    assert_true(scene.has_bind_pose);
    assert_memory_equal(&scene.joints[0].rest.rotation, &scene.clips[0].poses[0].rotation,
                        sizeof(versors));
    assert_noted(ctx, "T-pose");
}

static void bones_laid_along_x_are_no_bind_pose(void **state) {
    Scene scene =
        scene_of(*state, "HIERARCHY ROOT a { CHANNELS 1 Zrotation End Site { OFFSET 1 0 0 } }\n"
                         "MOTION\nFrames: 1\nFrame Time: 1\n90");
    assert_false(scene.has_bind_pose);
    // A root on the floor makes the offsets as tall as half a body, but no more upright.
    scene = scene_of(*state, "HIERARCHY ROOT floor { JOINT hips { OFFSET 0 3 0 CHANNELS 1 Zrotation"
                             " JOINT a { OFFSET 1 0 0 End Site { OFFSET 0.2 0 0 } }"
                             " JOINT b { OFFSET -2 0 0 End Site { OFFSET -1 0 0 } }"
                             " JOINT c { OFFSET -2 0 0 End Site { OFFSET -1 0 0 } } } }\n"
                             "MOTION\nFrames: 1\nFrame Time: 1\n90");
    assert_false(scene.has_bind_pose);
}

static void a_z_up_skeleton_becomes_y_up(void **state) {
    Scene scene =
        scene_of(*state, "HIERARCHY ROOT a { CHANNELS 1 Yposition End Site { OFFSET 0 0 2 } }\n"
                         "MOTION\nFrames: 1\nFrame Time: 1\n-3");
    assert_near_point(joint_at(*state, &scene, 0, 1), v3(0, 2, 3), 1e-6);
    assert_noted(*state, "Y up");
}

static void damage_is_refused_by_line(void **state) {
    Context *ctx = *state;
    Scene scene;
    assert_read_error(ctx, ERROR_DAMAGED,
                      read_text(ctx, leg(ctx, ROTATIONS, "0", 2, "0 0 0\n0 0"), &scene),
                      "cut short");
    assert_read_error(ctx, ERROR_DAMAGED, read_text(ctx, leg(ctx, ROTATIONS, "0", 2, ""), &scene),
                      "cut short");
    assert_read_error(ctx, ERROR_DAMAGED,
                      read_text(ctx, leg(ctx, ROTATIONS, "0", 2, "0 0 0 0\n0 0 0"), &scene),
                      "line 19: has 4 numbers for 3 channels");
    assert_read_error(ctx, ERROR_DAMAGED,
                      read_text(ctx, leg(ctx, ROTATIONS, "0", 1, "0 NaN 0"), &scene), "NaN");
    assert_read_error(ctx, ERROR_DAMAGED,
                      read_text(ctx, leg(ctx, "1 Wrotation", "0", 1, "0"), &scene), "Wrotation");
    assert_read_error(
        ctx, ERROR_DAMAGED,
        read_text(ctx, "HIERARCHY ROOT a { }\nMOTION\nFrames: 1\nFrame Time: 0", &scene),
        "frame time");
    assert_read_error(ctx, ERROR_UNSUPPORTED, read_text(ctx, "<html>", &scene), "is not BVH");
}

static const char *repeated(Context *ctx, const char *text, int count) {
    Buffer all = {.arena = ctx->arena};
    for (int i = 0; i < count; i++)
        buffer_text(&all, text);
    return buffer_string(&all);
}

static const char *chain(Context *ctx, int joints, int frames) {
    return arena_printf(ctx->arena,
                        "HIERARCHY %s CHANNELS 1 Xrotation %s MOTION Frames: 1 Frame Time: 1\n%s",
                        repeated(ctx, "JOINT a {", joints), repeated(ctx, "}", joints),
                        repeated(ctx, "0\n", frames));
}

static void the_limits_are_reached_and_named(void **state) {
    Context *ctx = *state;
    Scene scene;
    assert_ok(ctx, read_text(ctx, chain(ctx, MAX_JOINTS, 1), &scene));
    assert_ok(ctx, read_text(ctx, chain(ctx, 1, MAX_FRAMES), &scene));
    assert_read_error(ctx, ERROR_LIMIT, read_text(ctx, chain(ctx, MAX_JOINTS + 1, 1), &scene),
                      "limit of 1024 joints");
    assert_read_error(ctx, ERROR_LIMIT, read_text(ctx, chain(ctx, 1, MAX_FRAMES + 1), &scene),
                      "limit is 250000");
    assert_read_error(ctx, ERROR_LIMIT, read_text(ctx, chain(ctx, MAX_JOINTS, MAX_FRAMES), &scene),
                      "limit");
}

int main(void) {
    RUN_TESTS(TEST(joints_and_end_sites_are_named), TEST(rotations_apply_in_the_order_listed),
              TEST(position_channels_replace_offsets_unless_they_are_blank),
              TEST(the_layout_is_free), TEST(a_wrong_frame_count_is_a_warning),
              TEST(a_reference_frame_stays_and_gives_the_bind_pose),
              TEST(bones_laid_along_x_are_no_bind_pose), TEST(a_z_up_skeleton_becomes_y_up),
              TEST(damage_is_refused_by_line), TEST(the_limits_are_reached_and_named));
}
