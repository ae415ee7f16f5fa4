// What a walker does beyond going forward, from only an idle, a walk and a run.
#include "walker/actor.h"

static const lope_vec3 AHEAD = {0, 0, 1};

static vec3s direction_between(const Actor *actor, int from, int to) {
    return glms_vec3_normalize(glms_vec3_sub(actor->joints[0][to], actor->joints[0][from]));
}

// Radians; 0 for a straight leg.
static float knee_bend(const Actor *actor, int side) {
    Limb leg = leg_of(actor, side);
    return glms_vec3_angle(direction_between(actor, leg.upper, leg.lower),
                           direction_between(actor, leg.lower, leg.end));
}

static int footfall_count(const Actor *actor) {
    return actor->footfalls[LEFT] + actor->footfalls[RIGHT];
}

static void it_goes_any_way_while_it_faces_one(void **state) {
    Actor *actor = actor_new(*state);
    actor->controls.facing = AHEAD;
    for (int i = 0; i < 16; i++) {
        float speed = i & 8 ? (2 * WALK + RUN) / 3 : WALK, angle = GLM_PIf / 4 * (float)i,
              faced = 0;
        start_at(actor, 0);
        steer_for(actor, speed * sinf(angle), speed * cosf(angle), 1.5f);
        forget(actor);
        for (int frame = 0; frame < 120; frame++) {
            tick(actor);
            faced += shoulders_heading(actor) / 120;
            assert_that(gap_between_shins(actor) > 0.05f, "case %d: the legs cross", i);
        }
        assert_near(faced, 0, 0.4);
        assert_near(actor->walker.velocity.x, speed * sinf(angle), 0.01);
        assert_near(actor->walker.velocity.z, speed * cosf(angle), 0.01);
        assert_that(actor->drag < 0.02f, "case %d: a foot slides %g m", i, actor->drag);
    }
}

static void its_legs_never_cross_as_the_player_changes_direction(void **state) {
    Actor *actor = actor_new(*state);
    actor->controls.facing = AHEAD;
    uint64_t seed = 1;
    for (int i = 0; i < 40; i++) {
        float angle = GLM_PIf / 4 * (float)(random_bits(&seed) % 8);
        for (int frame = 0; frame < 30 + i; frame++) {
            steer(actor, WALK * sinf(angle), WALK * cosf(angle));
            float gap = gap_between_shins(actor);
            assert_that(gap > 0.035f, "change %d: the shins come within %g m", i, gap);
        }
    }
}

static void it_steps_round_on_the_spot(void **state) {
    Actor *actor = actor_new(*state), placed = *actor;
    actor->controls.facing = (lope_vec3){1, 0, 0};
    act_for(actor, 2);
    assert_in_range(footfall_count(actor), 2, 5);
    assert_near(actor->drag, 0, 0.03);
    lope_walker_place(&placed.walker, (lope_vec3){0, 0, 0}, GLM_PIf / 2, 0, 0);
    assert_same_pose(actor, &placed, 0.03f);
}

static void it_crouches_by_any_amount_standing_or_moving(void **state) {
    Actor *actor = actor_new(*state);
    for (int moving = 0; moving < 2; moving++) {
        float heights[3] = {0};
        start_at(actor, moving ? WALK / 2 : 0);
        for (int halves = 2; halves >= 0; halves--) {
            actor->controls.crouch = (float)halves / 2;
            act_for(actor, 1);
            for (int frame = 0; frame < 90; frame++) {
                tick(actor);
                heights[halves] += hips_height(actor) / 90;
            }
        }
        assert_true(heights[0] - heights[2] > 0.25f);
        assert_near(heights[1], (heights[0] + heights[2]) / 2, 0.04);
        assert_near(actor->drag, 0, 0.01);
    }
}

static void a_jump_rises_tucks_reaches_and_lands_in_the_knees(void **state) {
    Actor *actor = actor_new(*state);
    for (int running = 0; running < 2; running++) {
        start_at(actor, running ? RUN : 0);
        float usual = hips_height(actor), top = 0, tuck = 0, reach = 0, lowest = usual;
        lope_walker_jump(&actor->walker, 0.9f);
        for (tick(actor); actor->walker.airborne && actor->frames < 100; tick(actor)) {
            assert_false(actor->walker.footfalls || actor->walker.feet[LEFT].planted ||
                         actor->walker.feet[RIGHT].planted);
            reach = fminf(knee_bend(actor, LEFT), knee_bend(actor, RIGHT));
            tuck = actor->walker.position.y > top ? reach : tuck;
            top = fmaxf(top, actor->walker.position.y);
        }
        assert_near(top, 0.9, 0.01);
        assert_near(actor->frames * FRAME, 2 * sqrt(2 * 0.9 / 9.81), 1.5 * FRAME);
        assert_that(tuck > 1.2f && reach < tuck - 0.4f, "knees at %g, then %g", tuck, reach);
        assert_near(actor->walker.impact, sqrt(2 * 9.81 * 0.9), 0.2);
        for (int frame = 0; frame < 90; frame++) {
            tick(actor);
            lowest = fminf(lowest, hips_height(actor));
            assert_true(actor->joints[0][leg_of(actor, frame % 2).ball].y > -0.01f);
        }
        assert_true(lowest < usual - 0.1f && footfall_count(actor) > 0);
        assert_near(hips_height(actor), usual, running ? 0.1 : 0.005);
    }
}

static void a_standing_jump_pushes_off_from_feet_that_stay_down(void **state) {
    Actor *actor = actor_new(*state);
    start_at(actor, 0);
    int ball = leg_of(actor, LEFT).ball;
    float floor = actor->joints[0][ball].y, straight = knee_bend(actor, LEFT);
    lope_walker_jump(&actor->walker, 0.9f);
    act_for(actor, 3 * FRAME);
    assert_true(knee_bend(actor, LEFT) > straight + 0.2f);
    assert_near(actor->joints[0][ball].y, floor, 0.04);
}

static void it_follows_a_games_own_jump(void **state) {
    Actor *actor = actor_new(*state);
    start_at(actor, RUN);
    actor->controls.physics = LOPE_IN_AIR;
    float height = 0;
    for (int frame = 0; frame < 70; frame++) { // as on the moon, and onto something higher
        actor->controls.velocity.y = 2 - 2.5f * FRAME * (float)frame;
        height += actor->controls.velocity.y * FRAME;
        tick(actor);
        assert_true(actor->walker.airborne && !actor->walker.footfalls);
        assert_near(actor->walker.position.y, height, 1e-4);
    }
    actor->controls = (lope_controls){.velocity = {0, 0, RUN}, .physics = LOPE_ON_GROUND};
    tick(actor);
    assert_true(!actor->walker.airborne && actor->walker.impact > 0.5f);
    act_for(actor, 1);
    assert_near(actor->walker.position.y, height, 1e-4);
    assert_true(footfall_count(actor) >= 2);
}

static float head_heading(const Actor *actor) {
    lope_mat4 head = lope_joint_matrix(actor->pose, actor->scene.body.head);
    return atan2f(head.m[8], head.m[10]);
}

static void head_and_chest_look_at_a_place(void **state) {
    Actor *actor = actor_new(*state), bare = *actor;
    actor->controls.look = &(lope_vec3){8.66f, 1.6f, 5};
    act_for(actor, 1);
    assert_near(head_heading(actor), GLM_PIf / 3, 0.03);
    assert_near(shoulders_heading(actor), 0.4, 0.15);
    assert_near(actor->slip, 0, 1e-3);
    actor->controls.look = NULL;
    act_for(actor, 1.5f);
    assert_same_pose(actor, &bare, 1e-3f);
}

static void a_hand_reaches_for_a_place_as_it_walks_by(void **state) {
    Actor *actor = actor_new(*state);
    lope_vec3 handle = {-0.35f, 1.25f, 0.5f};
    actor->controls.reach[LOPE_RIGHT] = &handle;
    steer_for(actor, 0, 0.3f, 0.8f);
    for (int frame = 0; frame < 30; frame++) {
        tick(actor);
        assert_near_point(actor->joints[0][actor->scene.body.arms[RIGHT].end],
                          v3(handle.x, handle.y, handle.z), 0.01);
    }
}

static void it_breathes_and_shifts_its_weight_only_when_asked(void **state) {
    Actor *actor = actor_new(*state), still = *actor;
    act_for(actor, 2);
    assert_same_pose(actor, &still, 1e-6f);
    actor->walker.idle_motion = 1;
    forget(actor);
    float least = 0, most = 0;
    for (int frame = 0; frame < 900; frame++) {
        tick(actor);
        int hips = actor->scene.body.hips;
        least = fminf(least, actor->joints[0][hips].x - still.joints[0][hips].x);
        most = fmaxf(most, actor->joints[0][hips].x - still.joints[0][hips].x);
    }
    assert_true(least < -0.01f && most > 0.01f && most - least < 0.1f);
    assert_near(actor->slip, 0, 0.005);
}

static float hills(void *user, float x, float z) {
    (void)user;
    return 0.2f * sinf(x) + 0.1f * z;
}

// Half a second of a routine that has every move in it.
static void perform(Actor *actor, int part, int rate) {
    static const lope_vec3 place = {2, 1.5f, 6};
    const lope_controls routine[] = {
        {.velocity = {0, 0, WALK}, .look = &place},
        {.velocity = {WALK, 0, 0}, .facing = AHEAD, .reach = {&place}},
        {.velocity = {0, 0, RUN}, .facing = AHEAD},
        {.velocity = {0, 0, -WALK}, .facing = AHEAD, .crouch = 0.7f},
    };
    if (part == 7)
        lope_walker_jump(&actor->walker, 0.6f);
    if (part == 10)
        lope_walker_play(
            &actor->walker, 0,
            &(lope_play_options){.branch = actor->scene.body.spine, .repeat = LOPE_PLAY_LOOP});
    for (int frame = 0; frame < rate / 2; frame++)
        lope_walker_move(&actor->walker, &routine[part / 3], 1 / (float)rate);
}

static void every_move_is_the_same_at_any_frame_rate(void **state) {
    const int rates[] = {2, 20, 30, 144};
    Actor *fresh = actor_new(*state);
    fresh->walker.ground = hills;
    for (int i = 0; i < COUNT_OF(rates); i++) {
        Actor usual = *fresh, other = *fresh;
        for (int part = 0; part < 12; part++) {
            perform(&usual, part, 60);
            perform(&other, part, rates[i]);
            assert_near(other.walker.position.x, usual.walker.position.x, 0.03);
            assert_near(other.walker.position.z, usual.walker.position.z, 0.03);
            if (rates[i] < 60 || part < 7) // finer steps may land a jump on another moment
                assert_same_pose(&other, &usual, rates[i] < 60 ? 0.002f : 0.06f);
        }
    }
}

static void a_copy_goes_on_exactly_as_the_original(void **state) {
    Actor *actor = actor_new(*state), copy = *actor;
    actor->walker.ground = hills;
    for (int part = 0; part < 12; part++) {
        copy.walker = actor->walker;
        perform(actor, part, 60);
        perform(&copy, part, 60);
        assert_same_pose(actor, &copy, 0);
    }
}

int main(void) {
    RUN_TESTS(TEST(it_goes_any_way_while_it_faces_one),
              TEST(its_legs_never_cross_as_the_player_changes_direction),
              TEST(it_steps_round_on_the_spot), TEST(it_crouches_by_any_amount_standing_or_moving),
              TEST(a_jump_rises_tucks_reaches_and_lands_in_the_knees),
              TEST(a_standing_jump_pushes_off_from_feet_that_stay_down),
              TEST(it_follows_a_games_own_jump), TEST(head_and_chest_look_at_a_place),
              TEST(a_hand_reaches_for_a_place_as_it_walks_by),
              TEST(it_breathes_and_shifts_its_weight_only_when_asked),
              TEST(every_move_is_the_same_at_any_frame_rate),
              TEST(a_copy_goes_on_exactly_as_the_original));
}
