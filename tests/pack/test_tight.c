// The tight coder's promises: the error, the size, stillness, loops, and what it keeps.
#include "figure/figure.h"
#include "pack/pack.h"
#include "pack/worm.h"
#include "read/mannequin/mannequin.h"
#include "rigging/body/body.h"
#include "scene/poser.h"
#include "support/support.h"

#include <stdlib.h>

static Scene unpacked(Context *ctx, Bytes bytes) {
    lope_character *character;
    Scene scene;
    assert_ok(ctx, packed_load(ctx, bytes, &character));
    packed_to_scene(ctx, character, &scene);
    return scene;
}

static const vec3s *vertices_at(Context *ctx, const Scene *scene, int clip, int frame) {
    Poser poser = poser_new(ctx->arena, scene);
    poser_seek(&poser, &scene->clips[clip], frame);
    return poser_vertices(&poser);
}

// Packs and unpacks, and checks the error by the scene's own evaluator, which the coder does not
// use on its output.
static Scene round_trip(Context *ctx, const Scene *scene, PackOptions options, Packed *packed) {
    assert_ok(ctx, pack_scene(ctx, scene, options, packed));
    Scene copy = unpacked(ctx, packed->bytes);
    assert_int_equal(copy.clip_count, scene->clip_count);
    assert_int_equal(copy.mesh.vertex_count, scene->mesh.vertex_count);
    Poser source = poser_new(ctx->arena, scene), played = poser_new(ctx->arena, &copy);
    for (int i = 0; i < scene->clip_count; i++) {
        assert_int_equal(copy.clips[i].frame_count, scene->clips[i].frame_count);
        for (int frame = 0, count; frame < scene->clips[i].frame_count; frame++) {
            poser_seek(&source, &scene->clips[i], frame);
            poser_seek(&played, &copy.clips[i], frame);
            const vec3s *want = poser_points(&source, &count), *got = poser_points(&played, &count);
            for (int v = 0; v < count; v++)
                assert_near_point(got[v], want[v], packed->error + 2e-6);
        }
    }
    assert_true(packed->error <= packed->allowed);
    return copy;
}

static Scene within(Context *ctx, const Scene *scene, double error, bool text) {
    Packed packed;
    Scene copy = round_trip(ctx, scene, (PackOptions){.error = error, .text = text}, &packed);
    assert_true(packed.allowed == error);
    return copy;
}

static void every_kind_of_clip_keeps_the_error(void **state) {
    Context *ctx = *state;
    const double errors[] = {2e-5, 3e-4, 1e-3, 2e-2, 0.5};
    for (int seed = 1; seed <= 10; seed++) {
        Scene worm = worm_new(ctx->arena, seed, (uint64_t)seed);
        worm_sway(ctx->arena, &worm, 1, 1);
        worm_sway(ctx->arena, &worm, 12, 0.3f * (float)seed);
        worm_swell(ctx->arena, &worm, 8);
        worm_ripple(ctx->arena, &worm, 2 + seed);
        within(ctx, &worm, errors[seed % COUNT_OF(errors)], seed % 2);
    }
}

static void a_joint_may_spin_mirror_and_vanish(void **state) {
    Context *ctx = *state;
    Scene worm = worm_new(ctx->arena, 4, 3);
    Clip *clip = worm_sway(ctx->arena, &worm, 60, 0.2f);
    for (int frame = 0; frame < clip->frame_count; frame++) {
        Transform *pose = clip->poses + frame * worm.joint_count;
        pose[0].rotation = glms_quatv(0.4f * (float)frame, v3(0, 1, 0));
        pose[1].scale.x = frame < 20 ? -1 : 1;
        pose[2].scale = glms_vec3_fill(frame % 30 < 15 ? 0 : 1);
    }
    worm_sway(ctx->arena, &worm, 1, 0.2f)->poses[1].scale = v3(0, 0, 0);
    within(ctx, &worm, 1e-3, false);
}

static void long_clips_restart_and_long_chains_hold(void **state) {
    Context *ctx = *state;
    Scene worm = worm_new(ctx->arena, 2, 5), rope = worm_new(ctx->arena, 140, 5);
    for (int frames = 256; frames <= 258; frames++)
        worm_sway(ctx->arena, &worm, frames, 1);
    worm_ripple(ctx->arena, &worm, 520);
    within(ctx, &worm, 1e-3, true);
    worm_sway(ctx->arena, &rope, 2, 0.05f);
    within(ctx, &rope, 5e-3, false);
}

static void a_file_keeps_names_figure_and_timing(void **state) {
    Context *ctx = *state;
    Scene worm = frozen_worm(ctx->arena), copy = within(ctx, &worm, 0.01, false);
    assert_int_equal(copy.joint_count, worm.joint_count);
    for (int j = 0; j < worm.joint_count; j++) {
        assert_string_equal(copy.joints[j].name, worm.joints[j].name);
        assert_int_equal(copy.joints[j].parent, worm.joints[j].parent);
        assert_near(
            fabsf(glms_quat_dot(copy.joints[j].rest.rotation, worm.joints[j].rest.rotation)), 1,
            1e-6);
    }
    for (int i = 0; i < worm.clip_count; i++) {
        assert_string_equal(copy.clips[i].name, worm.clips[i].name);
        assert_near(copy.clips[i].fps, 29.97, 1e-5);
        assert_int_equal(copy.clips[i].looping, worm.clips[i].looping);
        assert_near_point(copy.clips[i].travel, worm.clips[i].travel, 1e-5);
    }
    assert_near(copy.height, worm.height, 1e-4);
    assert_memory_equal(copy.mesh.quads, worm.mesh.quads, sizeof(lope_quad));
    assert_memory_equal(copy.mesh.triangles, worm.mesh.triangles, 2 * sizeof(lope_triangle));
    assert_int_equal(copy.mesh.lines->colour, 0x112233);
    assert_near(copy.mesh.lines->width, 0.05, 1e-3);
}

static int find_joint(const Scene *scene, const char *name) {
    for (int j = 0; j < scene->joint_count; j++)
        if (!strcmp(scene->joints[j].name, name))
            return j;
    return NO_JOINT;
}

static void a_string_names_joints_by_role_and_drops_idle_ones(void **state) {
    Context *ctx = *state;
    Scene scene;
    read_mannequin(ctx, &scene);
    scene.height = MANNEQUIN_HEIGHT;
    scene.clip_count = 1;
    assert_ok(ctx, body_find(ctx, &scene, NULL, 0) && figure_stick(ctx, &scene, NULL, 0));
    scene.joints[scene.body.arms[RIGHT].lower].name = "forearm.R";
    Scene copy = within(ctx, &scene, 2e-3, true);
    assert_true(copy.joint_count < scene.joint_count);
    int elbow = find_joint(&copy, "RightForeArm");
    assert_int_not_equal(elbow, NO_JOINT);
    assert_int_equal(copy.joints[elbow].parent, find_joint(&copy, "RightArm"));
}

static void joints_without_skin_keep_position_and_rotation(void **state) {
    Context *ctx = *state;
    Scene worm = worm_new(ctx->arena, 6, 9);
    worm_sway(ctx->arena, &worm, 10, 1);
    worm.mesh = (Mesh){0};
    Scene copy = within(ctx, &worm, 5e-4, false);
    for (int i = 0; i < 10 * worm.joint_count; i++)
        assert_true(fabsf(glms_quat_dot(copy.clips->poses[i].rotation,
                                        worm.clips->poses[i].rotation)) > 0.999f);
}

static void still_vertices_stay_still(void **state) {
    Context *ctx = *state;
    enum { FRAMES = 20, PAUSE = 8, RESUME = 14 };
    Scene worm = worm_new(ctx->arena, 6, 4);
    Clip *sway = worm_sway(ctx->arena, &worm, FRAMES, 1),
         *ripple = worm_ripple(ctx->arena, &worm, FRAMES);
    // The root's own vertices pause while the rest go on.
    int count = worm.mesh.vertex_count;
    for (int frame = PAUSE + 1; frame < RESUME; frame++) {
        sway->poses[frame * worm.joint_count] = sway->poses[PAUSE * worm.joint_count];
        for (int v = 2; v < WORM_VERTICES_PER_JOINT; v++)
            ripple->positions[frame * count + v] = ripple->positions[PAUSE * count + v];
    }
    Scene copy = within(ctx, &worm, 3e-3, false);
    for (int clip = 0; clip < 2; clip++)
        for (int frame = PAUSE + 1; frame < RESUME; frame++)
            assert_memory_equal(vertices_at(ctx, &copy, clip, frame) + 2,
                                vertices_at(ctx, &copy, clip, PAUSE) + 2, 2 * sizeof(vec3s));
    for (int frame = 0; frame < FRAMES; frame++)
        assert_near_point(vertices_at(ctx, &copy, 1, frame)[0], copy.mesh.positions[0], 0);
}

static void seams_stay_shut(void **state) {
    Context *ctx = *state;
    Scene worm = worm_new(ctx->arena, 40, 4);
    Clip *clip = worm_ripple(ctx->arena, &worm, 10);
    worm.joint_count = 0;
    worm.mesh.first_influence = NULL;
    int count = worm.mesh.vertex_count;
    worm.mesh.positions[150] = worm.mesh.positions[5];
    for (int frame = 0; frame < clip->frame_count; frame++)
        clip->positions[frame * count + 150] = clip->positions[frame * count + 5];
    Scene copy = within(ctx, &worm, 3e-3, false);
    for (int frame = 0; frame < clip->frame_count; frame++)
        assert_near_point(vertices_at(ctx, &copy, 0, frame)[150],
                          vertices_at(ctx, &copy, 0, frame)[5], 0);
}

static void closed_loops_stay_closed(void **state) {
    Context *ctx = *state;
    Scene worm = frozen_worm(ctx->arena);
    for (int i = 0; i < worm.clip_count; i++)
        worm.clips[i].looping = LOOP_CLOSED;
    Scene copy = within(ctx, &worm, 5e-3, true);
    for (int i = 0; i < copy.clip_count; i++) {
        const vec3s *first = vertices_at(ctx, &copy, i, 0);
        const vec3s *last = vertices_at(ctx, &copy, i, copy.clips[i].frame_count - 1);
        for (int v = 0; v < copy.mesh.vertex_count; v++)
            assert_near_point(last[v], glms_vec3_add(first[v], copy.clips[i].travel), i ? 0 : 1e-6);
    }
}

static void morphs_count_toward_the_error(void **state) {
    Context *ctx = *state;
    Scene worm = worm_new(ctx->arena, 3, 2);
    Clip *clip = worm_sway(ctx->arena, &worm, 4, 0.5f);
    clip->morph_weights = (float[]){0, 0.5f, 1, 0.25f};
    worm.mesh.morphs = &(Morph){1, (int[]){5}, (vec3s[]){v3(0, 5e-4f, 0)}};
    worm.mesh.morph_count = 1;
    assert_null(within(ctx, &worm, 1e-2, false).clips->positions);
    assert_false(has_note(ctx, "blend shapes"));
    Scene copy = within(ctx, &worm, 1e-4, false);
    assert_true(copy.clips->positions && copy.clips->poses);
    assert_noted(ctx, "blend shapes");
}

static void a_size_is_filled_but_never_passed(void **state) {
    Context *ctx = *state;
    Scene worm = worm_new(ctx->arena, 6, 8);
    worm_sway(ctx->arena, &worm, 30, 1);
    Packed packed;
    double error = INFINITY;
    for (size_t size = 500; size <= 900; size += 200) {
        round_trip(ctx, &worm, (PackOptions){.size = size, .text = size == 700}, &packed);
        assert_in_range(packed.bytes.size, size * 96 / 100, size);
        assert_true(size == 700 || packed.allowed < error);
        assert_in_range(packed.fits, 1, 4);
        error = packed.allowed;
    }
    assert_refused(ctx, pack_scene(ctx, &worm, (PackOptions){.size = 40}, &packed),
                   "does not fit in 40 bytes");
    assert_ok(ctx, pack_scene(ctx, &worm, (PackOptions){.size = 1000000}, &packed));
    assert_true(packed.error < 2e-5);
}

static void an_impossible_error_names_a_possible_one(void **state) {
    Context *ctx = *state;
    Scene worm = worm_new(ctx->arena, 6, 8);
    Clip *clip = worm_sway(ctx->arena, &worm, 10, 1);
    clip->poses[9 * worm.joint_count].translation.x = 3000;
    Packed packed;
    assert_refused(ctx, pack_scene(ctx, &worm, (PackOptions){.error = 1e-4}, &packed),
                   "out of reach");
    double least = strtod(strstr(error_line(ctx), "--error ") + strlen("--error "), NULL) / 1000;
    assert_ok(ctx, pack_scene(ctx, &worm, (PackOptions){.error = least}, &packed));
    assert_refused(ctx, pack_scene(ctx, &worm, (PackOptions){.error = 0.9 * least}, &packed),
                   "out of reach");
}

static double last_progress;

static void check_progress(void *user, const char *job, double done) {
    (void)user;
    assert_string_equal(job, "packing");
    assert_true(done >= last_progress && done - last_progress < 0.1);
    last_progress = done;
}

static void packing_reports_progress_and_is_deterministic(void **state) {
    Context *ctx = *state;
    Scene worm = frozen_worm(ctx->arena);
    Packed first, second;
    assert_ok(ctx, pack_scene(ctx, &worm, (PackOptions){.error = 0.01}, &first));
    ctx->on_progress = check_progress;
    assert_ok(ctx, pack_scene(ctx, &worm, (PackOptions){.error = 0.01}, &second));
    assert_true(last_progress == 1);
    assert_int_equal(first.bytes.size, second.bytes.size);
    assert_memory_equal(first.bytes.data, second.bytes.data, first.bytes.size);
}

int main(void) {
    RUN_TESTS(
        TEST(every_kind_of_clip_keeps_the_error), TEST(a_joint_may_spin_mirror_and_vanish),
        TEST(long_clips_restart_and_long_chains_hold), TEST(a_file_keeps_names_figure_and_timing),
        TEST(a_string_names_joints_by_role_and_drops_idle_ones),
        TEST(joints_without_skin_keep_position_and_rotation), TEST(still_vertices_stay_still),
        TEST(seams_stay_shut), TEST(closed_loops_stay_closed), TEST(morphs_count_toward_the_error),
        TEST(a_size_is_filled_but_never_passed), TEST(an_impossible_error_names_a_possible_one),
        TEST(packing_reports_progress_and_is_deterministic));
}
