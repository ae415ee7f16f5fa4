// What a loaded character answers, the memory it takes, and what lopei_finish_character refuses.
#include "creature.h"
#include "support/support.h"

#include <stdlib.h>

static void names_match_exactly_and_then_loosely(void **state) {
    (void)state;
    void *memory;
    lope_character *creature = creature_new(5, &memory);
    const char *names[] = {"rig:Forehead", "rig:Head", "rig:HeadTop", NULL, "head"};
    memcpy(creature->joint_names, names, sizeof names);
    assert_int_equal(lope_find_joint(creature, "head"), 4);
    assert_int_equal(lope_find_joint(creature, "HEAD"), 1);
    assert_int_equal(lope_find_joint(creature, "RIG:headtop"), 2);
    assert_int_equal(lope_find_joint(creature, "Top"), LOPE_NONE);
    assert_int_equal(lope_find_joint(creature, NULL), LOPE_NONE);
    assert_int_equal(lope_find_joint(creature, ""), LOPE_NONE);
    assert_string_equal(lope_joint_name(creature, 3), "");
    assert_int_equal(lope_find_clip(creature, "walk"), CLOSED_LOOP);
    assert_int_equal(lope_find_clip(creature, "Walk"), OPEN_LOOP);
    assert_int_equal(lope_find_clip(creature, "a rig|walk"), LOPE_NONE);

    lope_clip_info flag = lope_get_clip(creature, lope_find_clip(creature, "flag"));
    assert_true(flag.loops && flag.is_vertex_clip && flag.frame_count == CREATURE_FRAMES);
    free(memory);
}

static void a_missing_joint_or_clip_is_harmless(void **state) {
    Context *ctx = *state;
    void *memory;
    lope_character *creature = creature_new(8, &memory);
    size_t size = lope_pose_size(creature);
    assert_null(lope_pose_init(creature, NULL, size));
    assert_null(lope_pose_init(creature, NEW(ctx->arena, char, size), size - 1));
    lope_pose *pose = lope_pose_init(creature, NEW(ctx->arena, char, size), size);
    const int missing[] = {LOPE_NONE, 8, INT32_MIN, INT32_MAX};
    for (int i = 0; i < COUNT_OF(missing); i++) {
        lope_sample(pose, ONE_SHOT, 0.2, LOPE_HOLD);
        lope_sample(pose, missing[i], 0.2, LOPE_HOLD);
        lope_set_joint(pose, missing[i], (lope_transform){.scale = {9, 9, 9}});
        lope_blend_branch(pose, pose, missing[i], 0.5f);
        assert_memory_equal(pose->channels, creature->rest,
                            lopei_channel_count(creature) * sizeof(float));
        assert_near(lope_get_joint(pose, missing[i]).rotation.w, 1, 0);
        assert_near(lope_joint_matrix(pose, missing[i]).m[0], 1, 0);
        assert_near(lope_root_motion(creature, missing[i], 0, 1, LOPE_LOOP).z, 0, 0);
        assert_int_equal(lope_joint_parent(creature, missing[i]), LOPE_NONE);
        assert_string_equal(lope_joint_name(creature, missing[i]), "");
        assert_string_equal(lope_get_clip(creature, missing[i]).name, "");
    }
    free(memory);
}

static void a_gpu_gets_the_four_heaviest_weights(void **state) {
    (void)state;
    void *memory;
    lope_character *creature = creature_new(30, &memory);
    uint16_t joints[CREATURE_VERTICES][4];
    float weights[CREATURE_VERTICES][4];
    lope_gpu_weights(creature, (uint16_t *)joints, (float *)weights);
    lope_mesh mesh = lope_get_mesh(creature);
    for (int v = 0; v < mesh.vertex_count; v++) {
        const lope_influence *all = mesh.influences + mesh.first_influence[v];
        int count = (int)(mesh.first_influence[v + 1] - mesh.first_influence[v]);
        assert_near(weights[v][0] + weights[v][1] + weights[v][2] + weights[v][3], count > 0, 1e-6);
        for (int i = 0; i < 4; i++) {
            assert_int_equal(joints[v][i], i < count ? all[i].joint : 0);
            assert_near(weights[v][i],
                        i < count ? weights[v][0] * all[i].weight / all[0].weight : 0, 1e-6);
        }
    }
    free(memory);
}

static void an_instance_of_67_joints_fits_10_kilobytes(void **state) {
    (void)state;
    void *memory;
    lope_character *creature = creature_new(67, &memory);
    assert_in_range(lope_pose_size(creature) + 67 * sizeof(lope_mat4) + sizeof(lope_walker), 1,
                    10000);
    free(memory);
}

static void an_overflowing_size_saturates(void **state) {
    (void)state;
    lopei_arena arena = lopei_arena_in(NULL);
    for (int i = 0; i < 40; i++)
        lopei_allocate(&arena, UINT64_MAX / 16, 2);
    assert_true(arena.used == UINT64_MAX);
    arena = lopei_arena_in(NULL);
    lopei_allocate(&arena, UINT64_MAX / 2 + 1, 2);
    assert_true(arena.used == UINT64_MAX);
}

// With this value in this field the character is refused, and with the old one it is not.
#define assert_refused_with(field, value)                                                          \
    do {                                                                                           \
        double before = (field);                                                                   \
        (field) = (value);                                                                         \
        assert_false(lopei_finish_character(creature));                                            \
        (field) = (int)before;                                                                     \
        assert_true(lopei_finish_character(creature));                                             \
    } while (0)

static void an_index_out_of_range_is_refused(void **state) {
    (void)state;
    void *memory;
    lope_character *creature = creature_new(8, &memory);
    assert_refused_with(creature->parents[3], 3);
    assert_refused_with(creature->parents[0], -2);
    assert_refused_with(creature->influences[7].joint, 8);
    assert_refused_with(creature->first_influence[5], 0);
    assert_refused_with(creature->first_influence[CREATURE_VERTICES], 9999);
    assert_refused_with(creature->triangles[9].corners[2], CREATURE_VERTICES);
    assert_refused_with(creature->clips[1].fps, 0);
    assert_refused_with(creature->clips[1].fps, NAN);
    assert_refused_with(creature->clips[1].frame_count, 0);
    free(memory);
}

static void each_status_has_its_own_message(void **state) {
    (void)state;
    for (int a = LOPE_OK; a <= LOPE_ERROR_MEMORY + 1; a++)
        for (int b = LOPE_OK; b < a; b++)
            assert_string_not_equal(lope_message((lope_status)a), lope_message((lope_status)b));
}

int main(void) {
    RUN_TESTS(TEST(names_match_exactly_and_then_loosely), TEST(a_missing_joint_or_clip_is_harmless),
              TEST(a_gpu_gets_the_four_heaviest_weights),
              TEST(an_instance_of_67_joints_fits_10_kilobytes), TEST(an_overflowing_size_saturates),
              TEST(an_index_out_of_range_is_refused), TEST(each_status_has_its_own_message));
}
