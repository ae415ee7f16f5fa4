// Joints by their role, and inverse kinematics on a pose that no walker made.
#include "walker/actor.h"

static vec3s position_of(const lope_pose *pose, int joint) {
    lope_mat4 matrix = lope_joint_matrix(pose, joint);
    return v3(matrix.m[12], matrix.m[13], matrix.m[14]);
}

static void assert_limb(lope_limb found, Limb truth) {
    assert_true(found.upper == truth.upper && found.lower == truth.lower && found.end == truth.end);
}

static void assert_finds_body(const Actor *actor) {
    lope_body body = lope_find_body(actor->character);
    const Body *truth = &actor->scene.body;
    assert_int_equal(body.hips, truth->hips);
    assert_int_equal(lope_joint_parent(actor->character, body.spine), truth->hips);
    assert_int_equal(body.chest, truth->chest);
    assert_int_equal(body.neck, truth->neck);
    assert_int_equal(body.head, truth->head);
    for (int side = LEFT; side <= RIGHT; side++) {
        assert_limb(body.arms[side], truth->arms[side]);
        assert_limb(body.legs[side], truth->legs[side]);
    }
}

static void joints_are_found_by_name_without_a_gait(void **state) {
    assert_finds_body(actor_load(*state, cast_mannequin(*state)));
}

static void joints_are_found_by_shape_with_a_gait(void **state) {
    Context *ctx = *state;
    Scene scene = cast_mannequin(ctx);
    for (int j = 0; j < scene.joint_count; j++)
        scene.joints[j].name = arena_printf(ctx->arena, "Bone%d", j);
    assert_finds_body(actor_of(ctx, scene, ALL_THREE, (GaitOptions){0}));
}

static lope_vec3 random_near(uint64_t *seed, vec3s centre, float range) {
    lope_vec3 point = {centre.x, centre.y, centre.z};
    point.x += random_between(seed, -range, range);
    point.y += random_between(seed, -range, range);
    point.z += random_between(seed, -range, range);
    return point;
}

static void a_limb_reaches_a_target_or_points_at_it(void **state) {
    Actor *actor = actor_load(*state, cast_mannequin(*state));
    lope_body body = lope_find_body(actor->character);
    lope_pose *pose = actor->pose;
    uint64_t seed = 1;
    for (int i = 0; i < 200; i++) {
        lope_limb limb = i & 2 ? body.legs[i & 1] : body.arms[i & 1];
        lope_sample(pose, i % 5 ? 0 : LOPE_NONE, 0.037 * i, LOPE_LOOP);
        vec3s top = position_of(pose, limb.upper), middle = position_of(pose, limb.lower);
        float length = glms_vec3_distance(top, middle) +
                       glms_vec3_distance(middle, position_of(pose, limb.end));
        lope_vec3 target = random_near(&seed, top, length);
        vec3s line = glms_vec3_sub(v3(target.x, target.y, target.z), top);
        lope_reach(pose, limb, target, 1, i & 4 ? &(lope_reach_options){.bend = {0, 0, 1}} : NULL);
        float distance = glms_vec3_norm(line);
        if (distance > length / 5)
            assert_near_point(
                position_of(pose, limb.end),
                glms_vec3_add(top, glms_vec3_scale(line, fminf(length / distance, 1))), 0.002);
        vec3s joint = glms_vec3_sub(position_of(pose, limb.lower), top);
        if (i & 4) // it points the way that was asked
            assert_true(joint.z >
                        line.z * glms_vec3_dot(joint, line) / (distance * distance) - 1e-4f);
    }
}

// Radians between the head's +Z and the line to a target.
static float miss_of(const lope_pose *pose, int head, lope_vec3 target) {
    lope_mat4 matrix = lope_joint_matrix(pose, head);
    return glms_vec3_angle(
        v3(matrix.m[8], matrix.m[9], matrix.m[10]),
        glms_vec3_sub(v3(target.x, target.y, target.z), position_of(pose, head)));
}

static void a_joint_aims_as_far_as_it_may(void **state) {
    Actor *actor = actor_load(*state, cast_mannequin(*state));
    int head = actor->scene.body.head;
    uint64_t seed = 2;
    for (int i = 0; i < 100; i++) {
        lope_sample(actor->pose, 0, 0.037 * i, LOPE_LOOP | LOPE_IN_PLACE);
        lope_vec3 target = random_near(&seed, v3(0, 1.5f, 5), 4);
        float before = miss_of(actor->pose, head, target), limit = i & 1 ? 0.3f : 0;
        lope_aim(actor->pose, head, target, 1,
                 &(lope_aim_options){.ancestors = i % 4, .max_angle = limit});
        assert_near(miss_of(actor->pose, head, target), limit ? fmaxf(before - limit, 0) : 0, 0.02);
    }
}

static void a_missing_joint_or_target_changes_nothing(void **state) {
    Actor *actor = actor_load(*state, cast_mannequin(*state));
    lope_limb arm = lope_find_body(actor->character).arms[LOPE_LEFT];
    lope_sample(actor->pose, 0, 0.2, LOPE_LOOP);
    vec3s hand = position_of(actor->pose, arm.end);
    lope_reach(actor->pose, arm, (lope_vec3){NAN, 0, 0}, 1, NULL);
    lope_reach(actor->pose, (lope_limb){LOPE_NONE, arm.lower, arm.end}, (lope_vec3){1, 1, 1}, 1,
               NULL);
    lope_reach(actor->pose, (lope_limb){arm.upper, arm.lower, 999}, (lope_vec3){1, 1, 1}, 1, NULL);
    lope_aim(actor->pose, arm.upper, (lope_vec3){0, INFINITY, 0}, 1, NULL);
    lope_aim(actor->pose, LOPE_NONE, (lope_vec3){1, 1, 1}, 1, NULL);
    assert_near_point(position_of(actor->pose, arm.end), hand, 0);
}

int main(void) {
    RUN_TESTS(TEST(joints_are_found_by_name_without_a_gait),
              TEST(joints_are_found_by_shape_with_a_gait),
              TEST(a_limb_reaches_a_target_or_points_at_it), TEST(a_joint_aims_as_far_as_it_may),
              TEST(a_missing_joint_or_target_changes_nothing));
}
