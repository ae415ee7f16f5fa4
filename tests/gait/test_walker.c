// The walker, on the packed mannequin, watched from outside as a player would see it.
#include "gait/cast.h"

#include "pack/pack.h"

#define FRAME (1.0f / 60)
#define WALK (MANNEQUIN_CLIPS[MANNEQUIN_WALK].speed)
#define RUN (MANNEQUIN_CLIPS[MANNEQUIN_RUN].speed)

enum { MAX_ACTOR_JOINTS = 64 };

typedef struct Actor {
    Scene scene;
    lope_character *character;
    lope_walker walker;
    lope_pose *pose, *spare;
    vec3s joints[3][MAX_ACTOR_JOINTS]; // in the world: now, and one and two frames ago
    int frames;
    float max_acceleration; // of any joint so far, in metres a second squared
    float slip;             // the fastest that a planted foot has slid so far, in metres a second
    int footfalls[LOPE_MAX_FEET];
} Actor;

static Actor *actor_load(Context *ctx, Scene scene) {
    Actor *actor = NEW(ctx->arena, Actor, 1);
    scene.mesh = (Mesh){0};
    scene.clips += MANNEQUIN_RUN;
    scene.clip_count = 1;
    Packed packed;
    assert_ok(ctx, pack_scene(ctx, &scene, (PackOptions){.error = 0.002}, &packed));
    assert_ok(ctx, packed_load(ctx, packed.bytes, &actor->character));
    actor->scene = scene;
    actor->pose = new_pose(ctx, actor->character);
    actor->spare = new_pose(ctx, actor->character);
    assert_int_equal(lope_walker_init(&actor->walker, actor->character), scene.gait != NULL);
    return actor;
}

static Actor *actor_of(Context *ctx, Scene scene, GaitClips clips, GaitOptions options) {
    assert_ok(ctx, gait_build(ctx, &scene, &clips, options));
    return actor_load(ctx, scene);
}

static Actor *actor_new(Context *ctx) {
    return actor_of(ctx, cast_mannequin(ctx), ALL_THREE, (GaitOptions){0});
}

static Limb leg_of(const Actor *actor, int foot) {
    return foot < 2 ? actor->scene.body.legs[foot] : actor->scene.body.arms[foot - 2];
}

static vec3s *pose_joints(Actor *actor) {
    lope_mat4 model[MAX_ACTOR_JOINTS];
    lope_walker_pose(&actor->walker, actor->pose, actor->spare);
    lope_walker_to_world(&actor->walker, actor->pose);
    lope_model_matrices(actor->pose, model);
    for (int j = 0; j < actor->scene.joint_count; j++) {
        actor->joints[0][j] = v3(model[j].m[12], model[j].m[13], model[j].m[14]);
        assert_true(glms_vec3_isvalid(actor->joints[0][j]));
    }
    return actor->joints[0];
}

static float moved(const Actor *actor, int joint) {
    return glms_vec3_distance(actor->joints[0][joint], actor->joints[1][joint]);
}

typedef void WalkerUpdate(lope_walker *, lope_vec3, float);

static void tick(Actor *actor, WalkerUpdate *update, float x, float z) {
    lope_walker before = actor->walker;
    update(&actor->walker, (lope_vec3){x, 0, z}, FRAME);
    memmove(actor->joints[1], actor->joints[0], 2 * sizeof actor->joints[0]);
    pose_joints(actor);
    actor->frames++;
    for (int j = 0; actor->frames > 2 && j < actor->scene.joint_count; j++) {
        vec3s expected = glms_vec3_lerp(actor->joints[2][j], actor->joints[1][j], 2);
        actor->max_acceleration =
            fmaxf(actor->max_acceleration,
                  glms_vec3_distance(expected, actor->joints[0][j]) / FRAME / FRAME);
    }
    for (int foot = 0; foot < lope_get_gait(actor->character).foot_count; foot++) {
        actor->footfalls[foot] += (int)(actor->walker.footfalls >> foot & 1);
        Limb leg = leg_of(actor, foot);
        if (actor->frames > 1 && before.feet[foot].planted && actor->walker.feet[foot].planted)
            actor->slip =
                fmaxf(actor->slip, fminf(moved(actor, leg.end), moved(actor, leg.ball)) / FRAME);
    }
}

static void steer_for(Actor *actor, float x, float z, float seconds) {
    for (int frame = 0; frame < (int)roundf(seconds / FRAME); frame++)
        tick(actor, lope_walker_steer, x, z);
}

static void start_at(Actor *actor, float speed) {
    lope_walker_place(&actor->walker, (lope_vec3){0, 0, 0}, 0, speed, 0);
    actor->max_acceleration = actor->slip = 0;
    actor->frames = 0;
    memset(actor->footfalls, 0, sizeof actor->footfalls);
}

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
        tick(actor, lope_walker_steer, WALK, 0);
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
    Scene scene = cast_mannequin(*state);
    cast_add_forelegs(*state, &scene);
    Actor *actor = actor_of(*state, scene, ALL_THREE, (GaitOptions){0});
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
        tick(actor, lope_walker_steer, 0, speed);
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
        tick(actor, lope_walker_steer, 0, RUN);
        planted += actor->walker.feet[LEFT].planted;
    }
    assert_near(planted / 600.0 * actor->walker.stride, run->stances->duty * run->stride, 0.08);
}

// The least distance between the two shins.
static float gap_between_shins(const Actor *actor) {
    enum { PARTS = 8 };
    vec3s points[2][PARTS + 1];
    for (int side = LEFT; side <= RIGHT; side++)
        for (int i = 0; i <= PARTS; i++)
            points[side][i] =
                glms_vec3_lerp(actor->joints[0][leg_of(actor, side).lower],
                               actor->joints[0][leg_of(actor, side).end], (float)i / PARTS);
    float least = INFINITY;
    for (int i = 0; i <= PARTS; i++)
        for (int j = 0; j <= PARTS; j++)
            least = fminf(least, glms_vec3_distance(points[LEFT][i], points[RIGHT][j]));
    return least;
}

static void legs_go_round_each_other_in_sharp_turns(void **state) {
    Actor *actor = actor_new(*state);
    for (int i = 0; i < 32; i++) {
        float speed = i & 1 ? RUN : WALK, turn = (i & 2 ? 1.6f : 3) * (i & 4 ? 1.0f : -1.0f);
        lope_walker_place(&actor->walker, (lope_vec3){0, 0, 0}, 0, speed, (float)i / 32);
        for (int frame = 0; frame < 90; frame++) {
            tick(actor, lope_walker_steer, speed * sinf(turn), speed * cosf(turn));
            float gap = gap_between_shins(actor);
            assert_that(gap > 0.005f, "case %d: the shins come within %g m", i, gap);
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
            tick(actor, lope_walker_steer, 0, 0);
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
    for (int frame = 0; frame < 180; frame++) {
        actor->slip = frame < 90 ? 0 : actor->slip;
        tick(actor, lope_walker_follow, -2, 0);
    }
    assert_near(actor->walker.position.x, -6, 1e-4);
    assert_near(actor->walker.heading, -PI / 2, 1e-3);
    assert_near(actor->slip, 0, 0.1);
    assert_true(actor->walker.blend > 1 && actor->walker.blend < 2);
}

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
            tick(actor, lope_walker_steer, 0, speed);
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
    Scene scene = cast_mannequin(*state);
    cast_add_forelegs(*state, &scene);
    Actor *actor = actor_of(*state, scene, ALL_THREE, (GaitOptions){0});
    float slope = 0.3f;
    actor->walker.ground = ramp;
    actor->walker.user = &slope;
    steer_for(actor, 0, 0.5f, 2);
    steer_for(actor, 0, 0, 3);
    vec3s back = glms_vec3_sub(actor->joints[0][scene.body.arms[LEFT].upper],
                               actor->joints[0][scene.body.legs[LEFT].upper]);
    assert_near(back.y / back.z, slope, 0.06);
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

static void extreme_input_gives_a_finite_pose(void **state) {
    Actor *actor = actor_new(*state);
    const float extremes[] = {0, -1, 1e-30f, 0.016f, 3, 900, 1e30f, INFINITY, NAN};
    uint64_t seed = 1;
    float no_ground = NAN;
    actor->walker.ground = ramp;
    actor->walker.user = &no_ground;
    for (int i = 0; i < 300; i++) {
        float picks[4];
        for (int k = 0; k < COUNT_OF(picks); k++)
            picks[k] = extremes[random_bits(&seed) % COUNT_OF(extremes)];
        actor->walker.response = picks[3];
        lope_walker_play_clip(&actor->walker, i % 3 - 1, i % 2, i % 50 - 5, picks[3]);
        (i % 2 ? lope_walker_steer
               : lope_walker_follow)(&actor->walker, (lope_vec3){picks[0], 0, picks[1]}, picks[2]);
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
              TEST(placing_it_under_way_is_the_same_as_walking_there),
              TEST(a_stop_settles_into_the_idle_from_any_phase),
              TEST(the_pose_does_not_depend_on_frame_rate), TEST(it_leans_into_acceleration),
              TEST(it_follows_a_velocity_exactly), TEST(feet_follow_slopes_and_steps),
              TEST(four_legs_align_with_a_slope), TEST(a_clip_fades_in_over_the_gait_and_out_again),
              TEST(a_file_remembers_its_method), TEST(extreme_input_gives_a_finite_pose),
              TEST(nan_does_not_stay_in_it), TEST(without_a_gait_it_stays_where_it_is));
}
