// The walker on slopes and stairs, at walls and ledges, and on ground that moves.
#include "walker/actor.h"

static float ramp(void *slope, float x, float z) {
    return *(float *)slope * (z + x / 2);
}

static float stairs(void *slope, float x, float z) {
    return ramp(slope, 0 * x, floorf(z / 0.6f) * 0.6f);
}

static void feet_follow_slopes_and_steps(void **state) {
    Actor *actor = actor_new(*state);
    Limb leg = leg_of(actor, LEFT);
    float level = pose_joints(actor)[leg.ball].y;
    for (int i = 0; i < 8; i++) {
        float slope = i & 1 ? 0.25f : -0.25f, speed = i & 2 ? RUN : WALK;
        actor->walker.ground = i & 4 ? stairs : ramp;
        actor->walker.user = &slope;
        start_at(actor, speed);
        for (int frame = 0; frame < 300; frame++) {
            steer(actor, 0, speed);
            vec3s ball = actor->joints[0][leg.ball];
            float above = ball.y - level - actor->walker.ground(&slope, ball.x, ball.z);
            const lope_foot *foot = &actor->walker.feet[LEFT];
            if (!(i & 4))
                assert_that(above > -0.005f, "case %d: a foot is %g m under the slope", i, above);
            if (foot->planted && actor->walker.internal.steps[LEFT].phase >
                                     0) // going down stairs, its toes may overhang
                assert_that(above > -0.015f && above < (i == 4 || i == 6 ? 0.165f : 0.015f),
                            "case %d: a planted foot is %g m above the ground", i, above);
        }
        assert_that(actor->max_acceleration < 300 + 100 * speed, "case %d accelerates %g m/s2", i,
                    actor->max_acceleration);
    }
}

static void four_legs_align_with_a_slope(void **state) {
    Actor *actor = actor_on_four_legs(*state);
    float slope = 0.3f;
    actor->walker.ground = ramp;
    actor->walker.user = &slope;
    steer_for(actor, 0, 0.5f, 2);
    steer_for(actor, 0, 0, 3);
    vec3s back = glms_vec3_sub(actor->joints[0][actor->scene.body.arms[LEFT].upper],
                               actor->joints[0][actor->scene.body.legs[LEFT].upper]);
    assert_near(back.y / back.z, slope, 0.06);
}

// Level up to z = 3, and from there on at the height given.
static float terrace(void *height, float x, float z) {
    (void)x;
    return z > 3 ? *(float *)height : 0;
}

static float lift(void *height, float x, float z) {
    (void)x, (void)z;
    return *(float *)height;
}

static Actor *actor_on(Context *ctx, lope_ground ground, float *parameter) {
    Actor *actor = actor_new(ctx);
    actor->walker.ground = ground;
    actor->walker.user = parameter;
    return actor;
}

static void a_wall_stops_it_and_does_not_lift_it(void **state) {
    float height = 1;
    Actor *actor = actor_on(*state, terrace, &height);
    start_at(actor, RUN);
    for (int frame = 0; frame < 180; frame++) {
        tick(actor);
        assert_true(actor->walker.position.y == 0 && actor->walker.position.z < 3);
    }
    forget(actor);
    act_for(actor, 1);
    assert_int_equal(actor->footfalls[LEFT] + actor->footfalls[RIGHT], 0);
    steer_for(actor, WALK, WALK, 3); // it slides along
    assert_true(actor->walker.position.x > 2 * WALK && actor->walker.position.z < 3);
}

static void the_highest_step_is_the_games_to_set(void **state) {
    float height = 0.3f;
    Actor *actor = actor_on(*state, terrace, &height);
    for (int climbs = 0; climbs < 2; climbs++) {
        actor->walker.max_step = climbs ? 0.31f : 0.29f;
        start_at(actor, WALK);
        act_for(actor, 4);
        assert_near(actor->walker.position.y, climbs ? height : 0, 1e-3);
    }
}

static void it_jumps_onto_what_it_cannot_step_onto(void **state) {
    float height = 0.8f;
    Actor *actor = actor_on(*state, terrace, &height);
    start_at(actor, WALK);
    act_for(actor, 3);
    lope_walker_jump(&actor->walker, 1.1f);
    act_for(actor, 2);
    assert_true(actor->walker.position.z > 3);
    assert_near(actor->walker.position.y, height, 1e-3);
}

static void it_walks_upright_to_a_ledge_and_falls_off(void **state) {
    float height = -2, impact = 0;
    Actor *actor = actor_on(*state, terrace, &height);
    start_at(actor, WALK);
    float usual = hips_height(actor);
    while (!actor->walker.airborne && actor->frames < 300) {
        assert_near(hips_height(actor), usual, 0.1);
        tick(actor);
    }
    assert_near(actor->walker.position.z, 3, 0.05);
    for (int frame = 0; frame < 60; frame++) {
        tick(actor);
        impact += actor->walker.impact;
    }
    assert_near(impact, sqrt(2 * 9.81 * 2), 0.2);
    assert_near(actor->walker.position.y, height, 1e-3);
}

static void it_rides_a_lift_up_and_down(void **state) {
    float height = 0;
    Actor *actor = actor_on(*state, lift, &height);
    start_at(actor, 0);
    Actor still = *actor;
    for (int frame = 0; frame < 240; frame++) {
        height = 2 * sinf((float)frame / 40);
        tick(actor);
        for (int j = 0; j < actor->scene.joint_count; j++)
            assert_near(actor->joints[0][j].y - height, still.joints[0][j].y, 0.002);
    }
}

static void a_platform_carries_and_turns_it_without_a_step(void **state) {
    Actor *actor = actor_new(*state), placed = *actor;
    for (int frame = 0; frame < 100; frame++) {
        lope_walker_carry(&actor->walker, (lope_vec3){0.03f, 0.01f, 0}, 0.02f);
        tick(actor);
    }
    assert_int_equal(actor->footfalls[LEFT] + actor->footfalls[RIGHT], 0);
    lope_walker_place(&placed.walker, (lope_vec3){3, 1, 0}, 2, 0, 0);
    assert_same_pose(actor, &placed, 0.002f);
}

int main(void) {
    RUN_TESTS(TEST(feet_follow_slopes_and_steps), TEST(four_legs_align_with_a_slope),
              TEST(a_wall_stops_it_and_does_not_lift_it),
              TEST(the_highest_step_is_the_games_to_set),
              TEST(it_jumps_onto_what_it_cannot_step_onto),
              TEST(it_walks_upright_to_a_ledge_and_falls_off), TEST(it_rides_a_lift_up_and_down),
              TEST(a_platform_carries_and_turns_it_without_a_step));
}
