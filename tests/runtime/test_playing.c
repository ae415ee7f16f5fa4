// Sampling, blending, root motion and skinning, against the scene's evaluator and by their laws.
#include "core/algebra.h"
#include "creature.h"
#include "pack/pack.h"
#include "scene/poser.h"
#include "support/support.h"

#include <stdlib.h>

static const double TOLERANCE = 1e-4; // metres, at the end of a long chain of joints
static const double STEP = 1.0 / CREATURE_FPS;

typedef struct CreatureFixture {
    void *memory;
    lope_character *creature;
    lope_pose *pose, *other;
} CreatureFixture;

// At an odd address, and with not a byte to spare.
static lope_pose *unaligned_pose(Context *ctx, const lope_character *creature) {
    size_t size = lope_pose_size(creature);
    return lope_pose_init(creature, NEW(ctx->arena, char, size + 1) + 1, size);
}

static CreatureFixture fixture(Context *ctx, int joint_count) {
    CreatureFixture f;
    f.creature = creature_new(joint_count, &f.memory);
    assert_non_null(f.creature);
    f.pose = unaligned_pose(ctx, f.creature);
    f.other = unaligned_pose(ctx, f.creature);
    return f;
}

static vec3s point(lope_vec3 v) {
    return v3(v.x, v.y, v.z);
}

static PoseOutputs *play(Context *ctx, const lope_pose *pose) {
    PoseOutputs *played = NEW(ctx->arena, PoseOutputs, 1);
    creature_play(pose, played);
    return played;
}

// Every joint, and every vertex that moves at all, is where it is in `b`, plus `shift`.
static void assert_shifted(Context *ctx, const lope_pose *a, const lope_pose *b, lope_vec3 shift) {
    const PoseOutputs *got = play(ctx, a), *want = play(ctx, b);
    const uint32_t *first = a->character->first_influence;
    bool by_vertex = b->layers[0].weight > 0;
    for (int j = 0; j < a->character->joint_count && !by_vertex; j++)
        assert_near_point(point(lopei_column(&got->model[j], 3)),
                          point(lopei_add(lopei_column(&want->model[j], 3), shift)), TOLERANCE);
    for (int v = 0; v < CREATURE_VERTICES; v++)
        if (by_vertex || first[v] < first[v + 1])
            assert_near_point(point(got->positions[v]), point(lopei_add(want->positions[v], shift)),
                              TOLERANCE);
}

static void assert_same(Context *ctx, const lope_pose *a, const lope_pose *b) {
    assert_shifted(ctx, a, b, lopei_v3(0, 0, 0));
}

static void simd_agrees_with_its_scalar_twin(void **state) {
    (void)state;
    for (int lanes = 4; lanes <= LOPEI_BLOCK; lanes *= 2) {
        Twins twins = compare_twins(lanes);
        assert_that(twins.difference < TOLERANCE, "%s is off by %g", twins.name, twins.difference);
    }
}

static void assert_agrees(Context *ctx, const lope_pose *pose, Poser *poser) {
    const PoseOutputs *played = play(ctx, pose);
    for (int j = 0; j < poser->scene->joint_count; j++) {
        lope_mat4 alone = lope_joint_matrix(pose, j);
        for (int i = 0; i < 16; i++) {
            assert_near(played->model[j].m[i], poser->world[j].raw[i / 4][i % 4], TOLERANCE);
            assert_near(alone.m[i], played->model[j].m[i], TOLERANCE);
        }
    }
    const vec3s *vertices = poser_vertices(poser);
    for (int v = 0; v < CREATURE_VERTICES; v++)
        assert_near_point(point(played->positions[v]), vertices[v], TOLERANCE);
}

static void sampling_agrees_with_the_scene(void **state) {
    Context *ctx = *state;
    for (int joints = 1; joints < 100; joints += 33) {
        CreatureFixture f = fixture(ctx, joints);
        Scene scene;
        packed_to_scene(ctx, f.creature, &scene);
        Poser poser = poser_new(ctx->arena, &scene);
        assert_agrees(ctx, f.pose, &poser);
        for (int clip = 0; clip < CREATURE_CLIPS; clip++) {
            for (int quarter = -3; quarter < 4 * CREATURE_FRAMES + 3; quarter++) {
                lope_use_simd(f.creature, quarter % 3);
                lope_sample(f.pose, clip, quarter / 4.0 * STEP, LOPE_HOLD);
                poser_seek(&poser, &scene.clips[clip], quarter / 4.0);
                assert_agrees(ctx, f.pose, &poser);
            }
        }
        free(f.memory);
    }
}

static void a_loop_repeats_before_and_long_after_its_start(void **state) {
    Context *ctx = *state;
    CreatureFixture f = fixture(ctx, 11);
    for (int clip = 0; clip < CREATURE_CLIPS; clip++) {
        double duration = lope_get_clip(f.creature, clip).duration;
        assert_near(duration, (clip == OPEN_LOOP || clip == VERTEX_LOOP ? 5 : 4) * STEP, 0);
        lope_sample(f.other, clip, 0.3, LOPE_HOLD);
        for (int loops = -2000000; loops <= 2000000; loops += 1000000) {
            lope_sample(f.pose, clip, 0.3 + loops * duration, LOPE_LOOP);
            assert_same(ctx, f.pose, f.other);
        }
    }
    free(f.memory);
}

static void an_open_loop_runs_on_into_its_first_frame(void **state) {
    Context *ctx = *state;
    CreatureFixture f = fixture(ctx, 11);
    for (int clip = OPEN_LOOP; clip <= VERTEX_LOOP; clip += VERTEX_LOOP - OPEN_LOOP) {
        lope_sample(f.other, clip, 0, LOPE_LOOP);
        lope_sample(f.pose, clip, -1e-8, LOPE_LOOP);
        assert_shifted(ctx, f.pose, f.other, CREATURE_TRAVEL);
        lope_sample(f.pose, clip, -1e-300, LOPE_LOOP | LOPE_IN_PLACE); // rounds to the very end
        assert_same(ctx, f.pose, f.other);
    }
    free(f.memory);
}

static void root_motion_is_what_playing_in_place_takes_out(void **state) {
    Context *ctx = *state;
    CreatureFixture f = fixture(ctx, 11);
    for (int clip = 0; clip < CREATURE_CLIPS; clip++) {
        double duration = lope_get_clip(f.creature, clip).duration;
        for (int tenth = 0; tenth < 10; tenth++) {
            double time = duration * tenth / 10;
            lope_sample(f.pose, clip, time, LOPE_LOOP);
            lope_sample(f.other, clip, time, LOPE_LOOP | LOPE_IN_PLACE);
            assert_shifted(ctx, f.pose, f.other,
                           lope_root_motion(f.creature, clip, 0, time, LOPE_LOOP));
            lope_vec3 back =
                lope_root_motion(f.creature, clip, time, time - 3 * duration, LOPE_LOOP);
            assert_near_point(point(back), point(lopei_scale(CREATURE_TRAVEL, -3)), TOLERANCE);
        }
    }
    // A loop keeps an even pace. The others are a quarter of the way at half time, and then stop.
    assert_near(lope_root_motion(f.creature, CLOSED_LOOP, 0, 2 * STEP, LOPE_HOLD).z, 1.5,
                TOLERANCE);
    assert_near(lope_root_motion(f.creature, ONE_SHOT, 0, 2 * STEP, LOPE_HOLD).z, 0.75, TOLERANCE);
    assert_near(lope_root_motion(f.creature, VERTEX_SHOT, 0, 2 * STEP, LOPE_HOLD).z, 0.75, 0.05);
    assert_near(lope_root_motion(f.creature, ONE_SHOT, -9, 9, LOPE_HOLD).z, 3, TOLERANCE);
    free(f.memory);
}

static void fading_is_sampling_and_blending(void **state) {
    Context *ctx = *state;
    CreatureFixture f = fixture(ctx, MAX_CREATURE_JOINTS);
    lope_pose *faded = unaligned_pose(ctx, f.creature);
    const float weights[] = {-1, 0, 0.3f, 1, 2, NAN};
    for (int pair = 0; pair < CREATURE_CLIPS * CREATURE_CLIPS; pair++) {
        for (int i = 0; i < COUNT_OF(weights); i++) {
            int from = pair / CREATURE_CLIPS, to = pair % CREATURE_CLIPS;
            double time = pair % 2 ? 0.55 : STEP;
            lope_sample(f.pose, from, 0.2, LOPE_HOLD);
            lope_blend(faded, f.pose, 1);
            lope_fade(faded, to, time, LOPE_LOOP | LOPE_IN_PLACE, weights[i]);
            lope_sample(f.other, to, time, LOPE_LOOP | LOPE_IN_PLACE);
            lope_blend(f.pose, f.other, weights[i]);
            assert_same(ctx, faded, f.pose);
            if (weights[i] >= 1)
                assert_same(ctx, faded, f.other);
        }
    }
    free(f.memory);
}

static void a_blend_takes_the_shorter_arc(void **state) {
    CreatureFixture f = fixture(*state, 9);
    float sine = sinf(170 * PI / 360), cosine = cosf(170 * PI / 360);
    for (int simd = 0; simd < 2; simd++) {
        lope_use_simd(f.creature, simd);
        lope_set_joint(f.pose, 8, (lope_transform){{0, sine, 0, cosine}, {0, 0, 0}, {1, 1, 1}});
        lope_set_joint(f.other, 8, (lope_transform){{0, -sine, 0, cosine}, {2, 0, 0}, {1, 3, 1}});
        lope_blend(f.pose, f.other, 0.5f);
        lope_transform half = lope_get_joint(f.pose, 8);
        assert_near(half.rotation.y, 1, 1e-6); // 180 degrees, not 0
        assert_near_point(point(half.translation), v3(1, 0, 0), 0);
        assert_near_point(point(half.scale), v3(1, 2, 1), 0);
    }
    free(f.memory);
}

static void a_branch_blends_alone(void **state) {
    Context *ctx = *state;
    CreatureFixture f = fixture(ctx, 40);
    lope_pose *whole = unaligned_pose(ctx, f.creature), *rest = unaligned_pose(ctx, f.creature);
    int branch = lope_joint_parent(f.creature, lope_joint_parent(f.creature, 30)), blended = 0;
    lope_sample(f.other, ONE_SHOT, 0.2, LOPE_HOLD);
    lope_blend(whole, f.other, 0.4f);
    lope_blend_branch(f.pose, f.other, branch, 0.4f);
    for (int j = 0; j < 40; j++) {
        int above = j;
        while (above > branch)
            above = lope_joint_parent(f.creature, above);
        blended += above == branch;
        lope_transform want = lope_get_joint(above == branch ? whole : rest, j);
        lope_transform got = lope_get_joint(f.pose, j);
        assert_near(lopei_quat_dot(got.rotation, want.rotation), 1, 1e-6);
        assert_near_point(point(got.translation), point(want.translation), 1e-6);
    }
    assert_in_range(blended, 3, 38);
    free(f.memory);
}

static void vertex_clips_blend_with_each_other_and_the_skeleton(void **state) {
    Context *ctx = *state;
    CreatureFixture f = fixture(ctx, 5);
    const int clips[] = {ONE_SHOT, VERTEX_LOOP, VERTEX_SHOT};
    const PoseOutputs *alone[3];
    for (int i = 0; i < 3; i++) {
        lope_sample(f.other, clips[i], 0.3, LOPE_HOLD);
        alone[i] = play(ctx, f.other);
    }
    lope_sample(f.pose, VERTEX_LOOP, 0.3, LOPE_HOLD);
    lope_fade(f.pose, ONE_SHOT, 0.3, LOPE_HOLD, 0.5f);
    lope_fade(f.pose, VERTEX_SHOT, 0.3, LOPE_HOLD, 0.2f);
    const PoseOutputs *three = play(ctx, f.pose);
    // A third vertex clip pushes the lightest out, and lets no bind pose in.
    lope_fade(f.other, VERTEX_LOOP, 0.3, LOPE_HOLD, 0.5f);
    lope_fade(f.other, VERTEX_LOOP, 0, LOPE_HOLD, 0.1f);
    const PoseOutputs *two = play(ctx, f.other);
    for (int v = 0; v < CREATURE_VERTICES; v++) {
        lope_vec3 loop = alone[1]->positions[v], shot = alone[2]->positions[v];
        lope_vec3 want = lopei_lerp(lopei_lerp(alone[0]->positions[v], loop, 0.5f), shot, 0.2f);
        assert_near_point(point(three->positions[v]), point(want), TOLERANCE);
        assert_near_point(point(two->positions[v]), point(lopei_lerp(loop, shot, 0.5f)), TOLERANCE);
    }
    lope_sample(f.pose, ONE_SHOT, 0.3, LOPE_HOLD); // and none lingers
    assert_memory_equal(play(ctx, f.pose), alone[0], sizeof(PoseOutputs));
    free(f.memory);
}

static void normals_turn_with_the_surface(void **state) {
    Context *ctx = *state;
    CreatureFixture f = fixture(ctx, 1);
    lope_transform turn = {{0.5f, 0.5f, -0.5f, 0.5f}, {1, 2, 3}, {2, 2, 2}};
    lope_set_joint(f.pose, 0, turn);
    const PoseOutputs *played = play(ctx, f.pose);
    lope_mesh bind = lope_get_mesh(f.creature);
    for (int v = 0; v < CREATURE_VERTICES - 1; v++) {
        lope_vec3 turned =
            lopei_scale(lopei_transform_direction(played->skinning, bind.normals[v]), 0.5f);
        bool moves = bind.first_influence[v] < bind.first_influence[v + 1];
        assert_near(lopei_dot(played->normals[v], moves ? turned : bind.normals[v]), 1, 1e-5);
    }
    assert_near_point(point(played->normals[CREATURE_VERTICES - 1]), v3(0, 0, 0), 0);

    lope_vec3 corners[] = {{0, 0, 0}, {2, 0, 0}, {0, 2, 0}}, normals[3];
    lope_triangle facing_z = {{0, 1, 2}, 0};
    lope_figure figure = {.triangles = &facing_z, .triangle_count = 1, .vertex_count = 3};
    lope_compute_normals(&figure, corners, normals);
    assert_near_point(point(normals[1]), v3(0, 0, 1), 0);
    free(f.memory);
}

static void skinning_matrices_may_replace_the_model_ones(void **state) {
    Context *ctx = *state;
    CreatureFixture f = fixture(ctx, 20);
    lope_sample(f.pose, ONE_SHOT, 0.2, LOPE_HOLD);
    for (int simd = 0; simd < 2; simd++) {
        lope_use_simd(f.creature, simd);
        PoseOutputs *played = play(ctx, f.pose);
        lope_skinning_matrices(f.creature, played->model, played->model);
        assert_memory_equal(played->model, played->skinning, sizeof played->model);
    }
    free(f.memory);
}

static void any_time_gives_a_pose(void **state) {
    Context *ctx = *state;
    CreatureFixture f = fixture(ctx, 9);
    const double times[] = {NAN, INFINITY, -INFINITY, 1e308, -1e308, 1e20, -1e20, 5e-324};
    for (int i = 0; i < COUNT_OF(times); i++) {
        for (int clip = -2; clip <= CREATURE_CLIPS; clip++) {
            for (int how = 0; how < 4; how++) {
                lope_sample(f.pose, clip, times[i], how);
                assert_near_point(point(play(ctx, f.pose)->positions[5]), v3(0, 0, 0), 20);
            }
        }
    }
    free(f.memory);
}

int main(void) {
    RUN_TESTS(TEST(simd_agrees_with_its_scalar_twin), TEST(sampling_agrees_with_the_scene),
              TEST(a_loop_repeats_before_and_long_after_its_start),
              TEST(an_open_loop_runs_on_into_its_first_frame),
              TEST(root_motion_is_what_playing_in_place_takes_out),
              TEST(fading_is_sampling_and_blending), TEST(a_blend_takes_the_shorter_arc),
              TEST(a_branch_blends_alone),
              TEST(vertex_clips_blend_with_each_other_and_the_skeleton),
              TEST(normals_turn_with_the_surface),
              TEST(skinning_matrices_may_replace_the_model_ones), TEST(any_time_gives_a_pose));
}
