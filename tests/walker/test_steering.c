// Going forward: speeds, turns, stops, and input that makes no sense.
#include "walker/actor.h"

static void assert_plants_at_every_speed(Actor *actor) {
    const float speeds[] = {0.15f * WALK, WALK / 2, WALK, (WALK + RUN) / 2, RUN, 1.3f * RUN};
    for (int i = 0; i < COUNT_OF(speeds); i++) {
        start_at(actor, speeds[i]);
        steer_for(actor, 0, speeds[i], 4);
        assert_near(actor->walker.position.z, 4 * speeds[i], 0.001);
        assert_that(actor->slip < 0.05f * speeds[i] &&
                        actor->max_acceleration < 100 + 70 * speeds[i],
                    "at %g m/s: slips %g m/s, accelerates %g m/s2", speeds[i], actor->slip,
                    actor->max_acceleration);
        for (int foot = 0; foot < lope_get_gait(actor->character).foot_count; foot++)
            assert_near(actor->footfalls[foot], 4 * speeds[i] / actor->walker.stride, 1);
    }
}

static void planted_feet_stay_put_at_every_speed(void **state) {
    assert_plants_at_every_speed(actor_new(*state));
}

static void feet_that_are_not_children_of_legs_stay_on_their_shins(void **state) {
    Scene scene = cast_mannequin(*state);
    cast_loosen_feet(*state, &scene);
    Actor *actor = actor_of(
        *state, scene,
        (GaitClips){
            .idle = NO_CLIP, .walk = MANNEQUIN_WALK, .runs = {MANNEQUIN_RUN}, .run_count = 1},
        (GaitOptions){0});
    Limb leg = leg_of(actor, LEFT);
    const vec3s *joints = pose_joints(actor);
    float shin = glms_vec3_distance(joints[leg.lower], joints[leg.end]);
    assert_plants_at_every_speed(actor);
    for (int frame = 0; frame < 120; frame++) {
        steer(actor, WALK, 0);
        assert_near(glms_vec3_distance(joints[leg.lower], joints[leg.end]), shin, 0.004);
    }
}

static void legs_that_squash_and_stretch_are_planted_too(void **state) {
    Scene scene = cast_mannequin(*state);
    const Clip *walk = &scene.clips[MANNEQUIN_WALK];
    for (int frame = 0; frame < walk->frame_count; frame++)
        walk->poses[frame * scene.joint_count + scene.body.legs[LEFT].upper].scale.y +=
            0.03f * sinf(2 * PI * frame / (walk->frame_count - 1));
    assert_plants_at_every_speed(actor_of(*state, scene, ALL_THREE, (GaitOptions){0}));
}

static void four_feet_are_planted_too(void **state) {
    Actor *actor = actor_on_four_legs(*state);
    assert_int_equal(lope_get_gait(actor->character).foot_count, 4);
    assert_plants_at_every_speed(actor);
}

// Builds a gait that a test may alter before it is packed.
static Gait *editable_gait(Context *ctx, Scene *scene, GaitClips clips) {
    assert_ok(ctx, gait_build(ctx, scene, &clips, (GaitOptions){0}));
    Gait *gait = COPY(ctx->arena, scene->gait, 1);
    scene->gait = gait;
    return gait;
}

// The furthest that each ankle gets ahead of the other, at a steady speed.
static void measure_steps(Actor *actor, float speed, float *steps) {
    start_at(actor, speed);
    steps[LEFT] = steps[RIGHT] = 0;
    for (int frame = 0; frame < 120; frame++) {
        steer(actor, 0, speed);
        for (int side = LEFT; side <= RIGHT; side++)
            steps[side] = fmaxf(steps[side], actor->joints[0][leg_of(actor, side).end].z -
                                                 actor->joints[0][leg_of(actor, !side).end].z);
    }
}

static void an_uneven_walk_does_not_limp_when_slowed(void **state) {
    Scene scene = cast_mannequin(*state);
    editable_gait(*state, &scene, ALL_THREE)->plan.cycles->stances[LEFT].z += 0.05f;
    Actor *actor = actor_load(*state, scene);
    float walk[2], slow[2];
    measure_steps(actor, WALK, walk);
    measure_steps(actor, 0.4f * WALK, slow);
    assert_near(slow[LEFT] / slow[RIGHT], walk[LEFT] / walk[RIGHT], 0.05);
}

static void a_bounding_run_slows_without_overstriding(void **state) {
    Scene scene = cast_mannequin(*state);
    lopei_cycle *run =
        editable_gait(*state, &scene, (GaitClips){.idle = NO_CLIP, .walk = MANNEQUIN_RUN})
            ->plan.cycles;
    run->stride *= 3;
    run->speed *= 3;
    for (int side = LEFT; side <= RIGHT; side++)
        run->stances[side].duty /= 3;
    Actor *actor = actor_load(*state, scene);
    start_at(actor, RUN);
    int planted = 0;
    for (int frame = 0; frame < 600; frame++) {
        steer(actor, 0, RUN);
        planted += actor->walker.feet[LEFT].planted;
    }
    assert_near(planted / 600.0 * actor->walker.stride, run->stances->duty * run->stride, 0.08);
}

static void legs_go_round_each_other_in_sharp_turns(void **state) {
    Actor *actor = actor_new(*state);
    for (int i = 0; i < 32; i++) {
        float speed = i & 1 ? RUN : WALK, turn = (i & 2 ? 1.6f : 3) * (i & 4 ? 1.0f : -1.0f);
        lope_walker_place(&actor->walker, (lope_vec3){0, 0, 0}, 0, speed, (float)i / 32);
        for (int frame = 0; frame < 90; frame++) {
            steer(actor, speed * sinf(turn), speed * cosf(turn));
            float gap = gap_between_shins(actor);
            assert_that(gap > 0.005f, "case %d: the shins come within %g m", i, gap);
        }
    }
}

static void two_legs_pivot_and_step_through_a_turn(void **state) {
    Actor *actor = actor_new(*state);
    for (int i = 0; i < 12; i++) {
        float speed = i & 1 ? RUN : WALK, turn = i & 2 ? 3 : -3;
        start_at(actor, speed);
        steer_for(actor, 0, speed, 0.08f * (float)i);
        steer_for(actor, speed * sinf(turn), speed * cosf(turn), 1.5f);
        assert_that(actor->drag < 0.05f * MANNEQUIN_HEIGHT, "case %d: dragged %g m", i,
                    actor->drag);
        assert_near(actor->walker.heading, turn, 0.01);
    }
}

static void four_legs_go_round_an_arc(void **state) {
    Actor *actor = actor_on_four_legs(*state);
    start_at(actor, WALK);
    steer_for(actor, 0.01f, -WALK, 3);
    assert_that(fabsf(actor->walker.position.x) > 0.5f, "only %g m aside",
                actor->walker.position.x);
    assert_near(actor->walker.velocity.z, -WALK, 0.01);
    assert_that(actor->drag < 0.1f * MANNEQUIN_HEIGHT, "dragged %g m", actor->drag);
}

static void the_feet_rest_within_a_second_of_a_stop(void **state) {
    Actor *actors[] = {actor_new(*state), actor_on_four_legs(*state)};
    for (int i = 0; i < 24; i++) {
        Actor *actor = actors[i % 2];
        float speed = i & 2 ? RUN : WALK;
        start_at(actor, speed);
        steer_for(actor, 0, speed, 0.045f * (float)i);
        steer_for(actor, 0, 0, 1);
        Actor stopped = *actor;
        act_for(actor, 1);
        for (int foot = 0; foot < lope_get_gait(actor->character).foot_count; foot++) {
            int ball = leg_of(actor, foot).ball;
            float late = glms_vec3_distance(actor->joints[0][ball], stopped.joints[0][ball]);
            assert_that(late < 0.01f, "case %d: foot %d goes %g m more", i, foot, late);
        }
    }
}

static void placing_it_under_way_is_the_same_as_walking_there(void **state) {
    Actor *actor = actor_new(*state);
    start_at(actor, 2.5f);
    for (int i = 0; i < 20; i++) {
        steer_for(actor, 0, 2.5f, 0.15f);
        Actor placed = *actor;
        lope_walker_place(&placed.walker, actor->walker.position, 0, 2.5f, actor->walker.phase);
        for (int j = 0; j < actor->scene.joint_count; j++)
            assert_near_point(pose_joints(&placed)[j], actor->joints[0][j], 0.001);
    }
}

static void a_stop_settles_into_the_idle_from_any_phase(void **state) {
    Actor *actor = actor_new(*state);
    Actor standing = *actor;
    for (int i = 0; i < 12; i++) {
        float speed = i % 2 ? RUN : WALK;
        start_at(actor, 0);
        steer_for(actor, speed, 0, 1 + 0.09f * (float)i);
        steer_for(actor, 0, 0, 2.4f);
        assert_that(actor->max_acceleration < 400, "accelerates %g m/s2", actor->max_acceleration);
        lope_walker_place(&standing.walker, actor->walker.position, actor->walker.heading, 0, 0);
        memset(actor->footfalls, 0, sizeof actor->footfalls);
        for (int frame = 0; frame < 60; frame++) {
            steer(actor, 0, 0);
            assert_near(moved(actor, leg_of(actor, frame % 2).ball), 0, 1e-4);
        }
        assert_int_equal(actor->footfalls[LEFT] + actor->footfalls[RIGHT], 0);
        for (int j = 0; j < actor->scene.joint_count; j++)
            assert_near_point(actor->joints[0][j], pose_joints(&standing)[j], 0.02);
    }
}

static void the_pose_does_not_depend_on_frame_rate(void **state) {
    const lope_vec3 inputs[] = {{0, 0, WALK}, {RUN, 0, 0}, {-RUN, 0, 0}, {0.5f, 0, 0.5f}};
    const int rates[] = {60, 1, 24, 144, 500};
    Actor *first = actor_new(*state), fresh = *first;
    for (int i = 0; i < COUNT_OF(rates); i++) {
        Actor other = fresh, *actor = i ? &other : first;
        for (int frame = 0; frame < 2 * COUNT_OF(inputs) * rates[i]; frame++)
            lope_walker_steer(&actor->walker, inputs[frame / rates[i] / 2], 1 / (float)rates[i]);
        pose_joints(actor);
        for (int j = 0; j < actor->scene.joint_count; j++)
            assert_near_point(actor->joints[0][j], first->joints[0][j], 0.02);
    }
}

static void it_leans_into_acceleration(void **state) {
    Actor *actor = actor_new(*state);
    Actor upright = *actor;
    upright.walker.lean = 0;
    int head = actor->scene.body.head;
    const float inputs[][3] = {{0, RUN, 0.3f}, {0, RUN, 2}, {RUN, RUN, 0.25f}};
    vec3s leans[COUNT_OF(inputs)];
    for (int i = 0; i < COUNT_OF(inputs); i++) {
        steer_for(actor, inputs[i][0], inputs[i][1], inputs[i][2]);
        steer_for(&upright, inputs[i][0], inputs[i][1], inputs[i][2]);
        leans[i] = glms_vec3_sub(actor->joints[0][head], upright.joints[0][head]);
    }
    assert_true(leans[0].z > 0.1f);
    assert_near_point(leans[1], v3(0, 0, 0), 0.001);
    assert_true(leans[2].x > 0.1f);
}

static void it_follows_a_velocity_exactly(void **state) {
    Actor *actor = actor_new(*state);
    actor->controls.physics = LOPE_FOLLOW;
    steer_for(actor, -2, 0, 1.5f);
    forget(actor);
    act_for(actor, 1.5f);
    assert_near(actor->walker.position.x, -6, 1e-4);
    assert_near(actor->walker.heading, -PI / 2, 1e-3);
    assert_near(actor->slip, 0, 0.1);
    assert_true(actor->walker.blend > 1 && actor->walker.blend < 2);
}

static void a_file_remembers_its_method(void **state) {
    for (int plain = 0; plain < 2; plain++) {
        Actor *actor =
            actor_of(*state, cast_mannequin(*state), ALL_THREE,
                     (GaitOptions){.key_count = 3 + plain, .plain = plain, .no_lock = !plain});
        lope_gait_info info = lope_get_gait(actor->character);
        assert_true(info.plain == plain && !info.locks_feet && info.key_count == 3 + plain);
        assert_string_equal(lope_get_cycle(actor->character, 1).name, "run");
        assert_string_equal(lope_get_cycle(actor->character, 2).name, "");
        start_at(actor, WALK);
        steer_for(actor, 0, WALK, 4);
        assert_true(actor->slip > 0.1f * WALK);
        assert_near(actor->footfalls[LEFT], 4 * WALK / actor->walker.stride, 1);
    }
}

static float no_ground(void *user, float x, float z) {
    (void)user, (void)x, (void)z;
    return NAN;
}

static void extreme_input_gives_a_finite_pose(void **state) {
    Actor *actor = actor_new(*state);
    const float extremes[] = {0, -1, 1e-30f, 0.016f, 3, 900, 1e30f, INFINITY, NAN};
    uint64_t seed = 1;
    actor->walker.ground = no_ground;
    for (int i = 0; i < 300; i++) {
        float picks[4];
        for (int k = 0; k < COUNT_OF(picks); k++)
            picks[k] = extremes[random_bits(&seed) % COUNT_OF(extremes)];
        actor->walker.response = picks[3];
        lope_walker_play_clip(&actor->walker, i % 3 - 1, i % 2, i % 50 - 5, picks[3]);
        (i % 2 ? lope_walker_steer
               : lope_walker_follow)(&actor->walker, (lope_vec3){picks[0], 0, picks[1]}, picks[2]);
        lope_vec3 odd = {picks[1], picks[3], picks[0]};
        lope_walker_jump(&actor->walker, picks[0]);
        lope_walker_play(&actor->walker, 0,
                         &(lope_play_options){.layer = i % 6 - 1,
                                              .weight = picks[0],
                                              .rate = picks[1],
                                              .fade = picks[2],
                                              .start = picks[3],
                                              .additive = i % 5 == 0});
        lope_walker_move(
            &actor->walker,
            &(lope_controls){odd, odd, picks[2], &odd, {&odd, NULL}, (lope_physics)(i % 4)}, FRAME);
        pose_joints(actor);
    }
}

static void nan_does_not_stay_in_it(void **state) {
    Actor *actor = actor_new(*state);
    lope_walker *walker = &actor->walker;
    const float poisons[] = {NAN, INFINITY, -3e38f};
    float placed[6], *fields[] = {&walker->response,   &walker->turn_response, &walker->lean,
                                  &walker->position.x, &walker->position.y,    &walker->heading};
    for (int i = 0; i < 12 * COUNT_OF(poisons); i++) {
        memset(placed, 0, sizeof placed);
        start_at(actor, WALK);
        if (i % 12 < 6) {
            *fields[i % 12] = poisons[i / 12];
        } else {
            placed[i % 6] = poisons[i / 12];
            lope_walker_place(walker, (lope_vec3){placed[0], placed[1], placed[2]}, placed[3],
                              placed[4], placed[5]);
        }
        steer_for(actor, 0, WALK, 2);
        assert_near(walker->velocity.z, WALK, 0.01);
        assert_near(walker->position.z, 2 * WALK, 0.4);
    }
}

static void without_a_gait_it_stays_where_it_is(void **state) {
    Actor *actor = actor_load(*state, cast_mannequin(*state));
    steer_for(actor, 1, 1, 1);
    assert_near(actor->walker.position.x, 0, 0);
    assert_int_equal(lope_get_gait(actor->character).cycle_count, 0);
}

int main(void) {
    RUN_TESTS(TEST(planted_feet_stay_put_at_every_speed),
              TEST(feet_that_are_not_children_of_legs_stay_on_their_shins),
              TEST(legs_that_squash_and_stretch_are_planted_too), TEST(four_feet_are_planted_too),
              TEST(an_uneven_walk_does_not_limp_when_slowed),
              TEST(a_bounding_run_slows_without_overstriding),
              TEST(legs_go_round_each_other_in_sharp_turns),
              TEST(two_legs_pivot_and_step_through_a_turn), TEST(four_legs_go_round_an_arc),
              TEST(the_feet_rest_within_a_second_of_a_stop),
              TEST(placing_it_under_way_is_the_same_as_walking_there),
              TEST(a_stop_settles_into_the_idle_from_any_phase),
              TEST(the_pose_does_not_depend_on_frame_rate), TEST(it_leans_into_acceleration),
              TEST(it_follows_a_velocity_exactly), TEST(a_file_remembers_its_method),
              TEST(extreme_input_gives_a_finite_pose), TEST(nan_does_not_stay_in_it),
              TEST(without_a_gait_it_stays_where_it_is));
}
