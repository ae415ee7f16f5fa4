// Clips over the gait.
#include "walker/actor.h"

#include "scene/motion.h"

// The run, a walk round a quarter turn, and clips of a second in which one joint of the idle moves.
enum { RUNS, VEERS, WAVES, NODS, SITS, SITS_LOWER };

static void add_veering_walk(Context *ctx, Scene *scene) {
    Clip *clip =
        &scene->clips[cast_add_variant(ctx, scene, MANNEQUIN_WALK, (ClipVariant){.name = "veers"})];
    for (int frame = 0; frame < clip->frame_count; frame++) {
        Transform *root = &clip->poses[frame * scene->joint_count];
        versors turn =
            glms_quatv(GLM_PIf / 2 * (float)frame / (float)(clip->frame_count - 1), v3(0, 1, 0));
        root->rotation = glms_quat_mul(turn, root->rotation);
    }
    clip_analyse(scene, clip);
}

// The joint turns by a radian about the axis, and is lowered all the while.
static void add_gesture(Context *ctx, Scene *scene, const char *name, int joint, vec3s axis,
                        float drop) {
    ClipVariant still = {.name = name, .frames = MANNEQUIN_FPS + 1, .held = MANNEQUIN_FPS / 2};
    Clip *clip = &scene->clips[cast_add_variant(ctx, scene, MANNEQUIN_IDLE, still)];
    for (int frame = 0; frame < clip->frame_count; frame++) {
        Transform *local = &clip->poses[frame * scene->joint_count + joint];
        if (drop == 0)
            local->rotation =
                glms_quat_mul(glms_quatv((float)frame / MANNEQUIN_FPS, axis), local->rotation);
        local->translation.y -= drop;
    }
    clip_analyse(scene, clip);
}

static Actor *performer(Context *ctx) {
    Scene scene = cast_mannequin(ctx);
    assert_ok(ctx, gait_build(ctx, &scene, &ALL_THREE, (GaitOptions){0}));
    add_veering_walk(ctx, &scene);
    add_gesture(ctx, &scene, "waves", scene.body.arms[RIGHT].upper, v3(0, 0, -1), 0);
    add_gesture(ctx, &scene, "nods", scene.body.head, v3(1, 0, 0), 0);
    add_gesture(ctx, &scene, "sits", scene.body.hips, v3(0, 0, 0), 0.3f);
    add_gesture(ctx, &scene, "sits lower", scene.body.hips, v3(0, 0, 0), 0.4f);
    scene.clips += MANNEQUIN_RUN;
    scene.clip_count -= MANNEQUIN_RUN;
    return actor_pack(ctx, scene);
}

#define PLAY(actor, clip, ...)                                                                     \
    lope_walker_play(&(actor)->walker, clip, &(lope_play_options){__VA_ARGS__})

// Radians between the local rotations of a joint in two actors.
static float angle_between(Actor *actor, Actor *other, int joint) {
    lope_walker_pose(&actor->walker, actor->pose, actor->spare);
    lope_quat a = lope_get_joint(actor->pose, joint).rotation;
    lope_walker_pose(&other->walker, other->pose, other->spare);
    lope_quat b = lope_get_joint(other->pose, joint).rotation;
    return 2 * acosf(fminf(fabsf(a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w), 1));
}

static void a_clip_fades_in_over_the_gait_and_out_again(void **state) {
    Actor *actor = actor_new(*state);
    Actor bare = *actor;
    Limb arm = actor->scene.body.arms[RIGHT];
    lope_walker_play_clip(&actor->walker, 0, LOPE_HOLD, arm.upper, 0.2f);
    steer_for(actor, 0, 0, 0.3f);
    assert_near(actor->walker.clip_weight, 1, 0);
    assert_true(glms_vec3_distance(actor->joints[0][arm.end], pose_joints(&bare)[arm.end]) > 0.1f);
    assert_near_point(actor->joints[0][leg_of(actor, RIGHT).end],
                      bare.joints[0][leg_of(actor, RIGHT).end], 1e-4);
    steer_for(actor, 0, 0, 1);
    assert_int_equal(actor->walker.clip, LOPE_NONE);
    assert_near_point(actor->joints[0][arm.end], bare.joints[0][arm.end], 1e-4);

    lope_walker_play_clip(&actor->walker, 0, LOPE_LOOP, arm.upper, 0.2f);
    steer_for(actor, 0, 0, 2);
    lope_walker_play_clip(&actor->walker, 0, LOPE_LOOP, LOPE_NONE, 0.2f); // after the first fades
    steer_for(actor, 0, 0, 2);
    assert_near(actor->walker.clip_time, 1.8, 1e-3);
    assert_near(actor->joints[0][actor->scene.body.hips].z, 0, 0.2); // it plays in place
    lope_walker_end_clip(&actor->walker);
    steer_for(actor, 0, 0, 0.25f);
    assert_int_equal(actor->walker.clip, LOPE_NONE);
    assert_that(actor->max_acceleration < 350, "accelerates %g m/s2", actor->max_acceleration);
}

static void each_layer_has_its_own_branch_weight_rate_and_end(void **state) {
    Actor *actor = performer(*state), bare = *actor;
    const Body *body = &actor->scene.body;
    PLAY(actor, WAVES, .layer = 0, .branch = body->arms[RIGHT].upper, .repeat = LOPE_PLAY_HOLD,
         .rate = 2);
    PLAY(actor, NODS, .layer = 1, .branch = body->head, .weight = 0.5f);
    PLAY(actor, RUNS, .layer = 2, .branch = body->arms[LEFT].upper, .repeat = LOPE_PLAY_LOOP);
    act_for(actor, 0.4f);
    assert_near(angle_between(actor, &bare, body->arms[RIGHT].upper), 0.8, 0.06);
    assert_near(angle_between(actor, &bare, body->head), 0.2, 0.04);
    assert_true(angle_between(actor, &bare, body->arms[LEFT].lower) > 0.5f);
    assert_near(angle_between(actor, &bare, body->spine), 0, 0.002);
    act_for(actor, 2);
    assert_near(angle_between(actor, &bare, body->arms[RIGHT].upper), 1, 0.06);
    assert_int_equal(lope_walker_layer(&actor->walker, 1).clip, LOPE_NONE);
    assert_near(lope_walker_layer(&actor->walker, 2).time, 2.4, 1e-3);

    lope_walker_adjust(&actor->walker, 2, 0.25f, 0);
    act_for(actor, 0.5f);
    assert_near(lope_walker_layer(&actor->walker, 2).time, 2.4, 1e-3);
    assert_near(lope_walker_layer(&actor->walker, 2).weight, 0.25, 0);
    lope_walker_stop(&actor->walker, 0);
    lope_walker_stop(&actor->walker, 2);
    act_for(actor, 0.25f);
    assert_same_pose(actor, &bare, 1e-4f);
}

static void an_additive_clip_adds_only_its_own_change(void **state) {
    Actor *actor = performer(*state);
    start_at(actor, RUN);
    Actor bare = *actor;
    PLAY(actor, NODS, .additive = true);
    act_for(actor, 0.5f);
    act_for(&bare, 0.5f);
    for (int j = 0; j < actor->scene.joint_count; j++)
        assert_near(angle_between(actor, &bare, j), j == actor->scene.body.head ? 0.5 : 0, 0.02);
}

static void root_motion_moves_and_turns_it(void **state) {
    Actor *actor = performer(*state);
    lope_walker_place(&actor->walker, (lope_vec3){0, 0, 0}, -GLM_PIf / 2, 0, 0);
    lope_clip_info veers = lope_get_clip(actor->character, VEERS);
    PLAY(actor, VEERS, .fade = -1, .repeat = LOPE_PLAY_HOLD);
    act_for(actor, veers.duration + 0.5f);
    assert_near(actor->walker.heading, 0, 0.03);
    assert_near(actor->walker.position.x, -veers.travel.z, 0.05);
    assert_near(actor->walker.position.z, veers.travel.x, 0.05);
}

static void a_whole_body_clip_does_not_glide(void **state) {
    Actor *actor = performer(*state);
    start_at(actor, RUN);
    PLAY(actor, SITS, .repeat = LOPE_PLAY_HOLD);
    act_for(actor, 0.25f);
    forget(actor);
    for (int frame = 0; frame < 60; frame++) { // though the player still pushes on
        tick(actor);
        assert_near(moved(actor, leg_of(actor, LEFT).ball), 0, 1e-3);
    }
    assert_int_equal(actor->footfalls[LEFT] + actor->footfalls[RIGHT], 0);
    PLAY(actor, RUNS, .repeat = LOPE_PLAY_LOOP);
    steer_for(actor, 0, 0, 1);
    assert_near(actor->walker.velocity.z, RUN, 0.05);
    assert_near(lope_walker_layer(&actor->walker, 0).root_velocity.z, RUN, 0.05);
}

static void feet_stay_locked_under_an_upper_body_clip(void **state) {
    Actor *actor = performer(*state);
    start_at(actor, WALK);
    PLAY(actor, RUNS, .branch = actor->scene.body.spine, .repeat = LOPE_PLAY_LOOP);
    act_for(actor, 3);
    assert_near(actor->slip, 0, 0.05);
    assert_near(actor->walker.position.z, 3 * WALK, 1e-3);
}

static void a_time_passes_once_in_each_loop_at_any_frame_rate(void **state) {
    const Actor *fresh = performer(*state);
    const double times[] = {0, 0.4, 0.999};
    for (int i = 0; i < 12; i++) {
        Actor actor = *fresh;
        bool loops = i & 1;
        int rate = i & 2 ? 4 : 144, passes = 0;
        PLAY(&actor, NODS, .layer = 3, .repeat = loops ? LOPE_PLAY_LOOP : LOPE_PLAY_ONCE);
        for (int frame = 0; frame < 7 * rate / 2; frame++) {
            lope_walker_move(&actor.walker, &actor.controls, 1 / (float)rate);
            passes += lope_walker_passed(&actor.walker, 3, times[i / 4]);
            assert_false(lope_walker_passed(&actor.walker, 0, times[i / 4]));
        }
        assert_int_equal(passes, !loops ? 1 : times[i / 4] < 0.5 ? 4 : 3);
    }
}

static void a_clip_sampled_by_hand_can_face_as_the_gait_does(void **state) {
    Scene scene = cast_mannequin(*state);
    for (int clip = 0; clip < MANNEQUIN_CLIP_COUNT; clip++)
        cast_add_variant(*state, &scene, clip, (ClipVariant){.heading = GLM_PIf});
    scene.clips += MANNEQUIN_CLIP_COUNT;
    scene.clip_count = MANNEQUIN_CLIP_COUNT;
    Actor *actor = actor_of(*state, scene, ALL_THREE, (GaitOptions){0});
    for (int as_gait = 0; as_gait < 2; as_gait++) {
        int how = LOPE_LOOP | (as_gait ? LOPE_FACE_AS_GAIT : 0);
        float sense = as_gait ? 1 : -1;
        lope_sample(actor->pose, 0, 0.1, how);
        assert_true(sense * lope_joint_matrix(actor->pose, scene.body.legs[LEFT].upper).m[12] >
                    0.03f);
        assert_near(lope_root_motion(actor->character, 0, 0, 1, how).z, sense * RUN, 0.05);
    }
}

int main(void) {
    RUN_TESTS(TEST(a_clip_fades_in_over_the_gait_and_out_again),
              TEST(each_layer_has_its_own_branch_weight_rate_and_end),
              TEST(an_additive_clip_adds_only_its_own_change), TEST(root_motion_moves_and_turns_it),
              TEST(a_whole_body_clip_does_not_glide),
              TEST(feet_stay_locked_under_an_upper_body_clip),
              TEST(a_time_passes_once_in_each_loop_at_any_frame_rate),
              TEST(a_clip_sampled_by_hand_can_face_as_the_gait_does));
}
