/* Steering: the body's speed, heading, height and lean, and the phase that they drive. */
#include "walker/walker.h"

#include <string.h>

/* Seconds. A longer update is cut into steps no longer than this, which is what makes the result
 * the same at any frame rate. It is just over a sixtieth, so that 60 Hz takes one step. */
#define LOPEI_LONGEST_STEP 0.0168f
#define LOPEI_LONGEST_UPDATE 10.0f
#define LOPEI_TOP_SPEED 1e4f /* metres a second: it only keeps the arithmetic finite */

/* A critically damped spring is within 5% after this many radians. */
#define LOPEI_SETTLED 4.75f
/* Stiffnesses, in radians a second. */
#define LOPEI_CARRIED_SPRING 30.0f /* the pose keeps close behind a velocity that the game sets */
#define LOPEI_HURRY_SPRING 20.0f
#define LOPEI_LEAN_SPRING 14.0f
#define LOPEI_CLIMB_SPRING 12.0f
#define LOPEI_DIP_SPRING 8.0f

/* Radians for each metre a second squared: a third of what balance would take, which reads as
 * eager rather than drunk at a game's accelerations. */
#define LOPEI_LEAN 0.035f
#define LOPEI_STEEPEST_LEAN 0.3f
#define LOPEI_STEEPEST_PITCH 0.6f /* on four legs, to suit a slope */
/* The share of the slowest cycle's speed below which a walker that wants to stop has done so. */
#define LOPEI_CREEPING 0.004f

lope_spring lopei_spring_toward(lope_spring spring, float target, float stiffness, float seconds) {
    float x = stiffness * seconds, gap = spring.value - target;
    float decay = 1 / (1 + x * (1 + x * (1 / 2.f + x * (1 / 6.f + x * (1 / 24.f))))); /* e^-x */
    float push = spring.rate + stiffness * gap;
    spring.value = target + (gap + push * seconds) * decay;
    spring.rate = (spring.rate - push * x) * decay;
    return spring;
}

/* Radians. An about-turn always goes the same way, however the rounding falls. */
static float turn_needed(float from, float to) {
    return LOPEI_TURN * (lopei_wrap((to - from) / LOPEI_TURN - 0.01f) + 0.01f);
}

lope_spring lopei_heading_in(const lope_walker *walker, const lopei_intent *intent, float seconds) {
    lope_spring heading = {walker->heading, walker->turn_rate};
    float target = walker->heading + turn_needed(walker->heading, intent->heading);
    return lopei_spring_toward(heading, target, intent->turn_spring, seconds);
}

lope_spring lopei_speed_in(const lope_walker *walker, const lopei_intent *intent, float seconds) {
    lope_spring speed = {walker->speed, walker->acceleration};
    float target = intent->speed;
    if (!intent->is_carried) { /* it slows for a sharp turn, and does not set off the wrong way */
        float astray = intent->heading - lopei_heading_in(walker, intent, seconds / 2).value;
        target *= (1 + lopei_cosine(astray / LOPEI_TURN)) / 2;
    }
    speed = lopei_spring_toward(speed, target, intent->speed_spring, seconds);
    if (speed.value < 0)
        speed.value = speed.rate = 0;
    return speed;
}

float lopei_ground_at(const lope_walker *walker, lope_vec3 place) {
    float height = walker->ground(walker->user, place.x, place.z);
    return isfinite(height) ? height : walker->position.y;
}

static void move_body(lope_walker *walker, const lopei_intent *intent, float seconds) {
    lope_spring speed = lopei_speed_in(walker, intent, seconds);
    lope_spring heading = lopei_heading_in(walker, intent, seconds);
    if (intent->speed == 0 && speed.value < LOPEI_CREEPING * walker->character->gait->cycles->speed)
        speed.value = speed.rate = 0;
    lope_vec3 mean = walker->velocity;
    if (!intent->is_carried) {
        walker->velocity = lopei_ahead(heading.value, speed.value);
        mean =
            lopei_ahead((walker->heading + heading.value) / 2, (walker->speed + speed.value) / 2);
    }
    lope_spring height = {walker->position.y, walker->climb_rate};
    walker->position = lopei_add(walker->position, lopei_scale(mean, seconds));
    walker->speed = speed.value;
    walker->acceleration = speed.rate;
    walker->heading = LOPEI_TURN * lopei_wrap(heading.value / LOPEI_TURN);
    walker->turn_rate = heading.rate;

    if (walker->ground) { /* it looks as far ahead as the spring lags behind */
        float lag = 2 / LOPEI_CLIMB_SPRING - seconds / 2;
        lope_vec3 ahead = lopei_add(walker->position, lopei_scale(mean, lag));
        float ground = lopei_ground_at(walker, ahead);
        height = lopei_spring_toward(height, ground, LOPEI_CLIMB_SPRING, seconds);
        walker->position.y = height.value;
        walker->velocity.y = walker->climb_rate = height.rate;
    }
}

/* Radians. Two legs stand upright on a slope; four stand square to it. */
static float pitch_for_slope(const lope_walker *walker) {
    const lopei_gait *gait = walker->character->gait;
    if (!walker->ground || gait->foot_count == 2)
        return 0;
    float half = gait->legs->length / 2;
    lope_vec3 at = walker->position, way = lopei_ahead(walker->heading, half);
    float behind = lopei_ground_at(walker, lopei_sub(at, way));
    float ahead = lopei_ground_at(walker, lopei_add(at, way));
    return lopei_clamp((behind - ahead) / (2 * half), -LOPEI_STEEPEST_PITCH, LOPEI_STEEPEST_PITCH);
}

static lope_spring lean_toward(const lope_walker *walker, lope_spring lean, float acceleration,
                               float upright, float seconds) {
    float angle = LOPEI_LEAN * acceleration;
    angle *= walker->lean / (1 + fabsf(angle) / LOPEI_STEEPEST_LEAN);
    return lopei_spring_toward(lean, upright + angle, LOPEI_LEAN_SPRING, seconds);
}

/* Cycles a second. Setting off, stopping and turning on the spot take brisk steps, though they
 * cover little ground; only locked feet can take those. */
static float cadence_now(const lope_walker *walker, const lopei_pace *pace) {
    const lopei_cycle *slowest = walker->character->gait->cycles;
    return lopei_larger(pace->cadence, walker->hurry.value * slowest->speed / slowest->stride);
}

static void show_pace(lope_walker *walker, const lopei_pace *pace) {
    float slowest = walker->character->gait->cycles->speed;
    walker->stride = pace->stride;
    walker->blend = lopei_smaller(walker->speed / slowest, 1) + (float)pace->slower + pace->t;
}

/* Metres. On a slope one end of each stance is lower than the ground under the body. Carrying the
 * hips lower by that much saves them a lurch at every step. */
static float dip_for_slope(const lope_walker *walker, const lopei_pace *pace) {
    float rise = walker->feet[LOPE_LEFT_FOOT].goal.y - walker->feet[LOPE_RIGHT_FOOT].goal.y;
    return fabsf(rise) * pace->vigour * lopei_stance_at(walker->character->gait, pace, 0).share;
}

static void take_step(lope_walker *walker, const lopei_intent *intent, float seconds) {
    const lopei_gait *gait = walker->character->gait;
    lopei_pace pace = lopei_gait_pace(gait, walker->speed);
    float before = cadence_now(walker, &pace);
    move_body(walker, intent, seconds);
    if (gait->locks_feet) {
        float urge = 2 * fabsf(intent->speed - walker->speed) / gait->cycles->speed;
        walker->hurry = lopei_spring_toward(
            walker->hurry, intent->speed ? lopei_smaller(urge, 1) : 1, LOPEI_HURRY_SPRING, seconds);
    }
    if (!gait->plain) {
        walker->pitch = lean_toward(walker, walker->pitch, walker->acceleration,
                                    pitch_for_slope(walker), seconds);
        walker->roll =
            lean_toward(walker, walker->roll, -walker->speed * walker->turn_rate, 0, seconds);
    }

    pace = lopei_gait_pace(gait, walker->speed);
    float cadence = cadence_now(walker, &pace), advance = seconds * (before + cadence) / 2;
    walker->phase += advance;
    walker->phase -= floorf(walker->phase);
    show_pace(walker, &pace);
    lopei_move_feet(walker, intent, &pace, advance, cadence);
    if (walker->ground)
        walker->dip = lopei_spring_toward(walker->dip, dip_for_slope(walker, &pace),
                                          LOPEI_DIP_SPRING, seconds);
    lopei_advance_overlay(walker, seconds);
}

static float stiffness_for(float response) {
    return LOPEI_SETTLED / lopei_clamp(response, 0.01f, 100);
}

static void update(lope_walker *walker, lope_vec3 velocity, float seconds, bool is_carried) {
    walker->footfalls = 0;
    if (!walker->character->gait || !(seconds > 0))
        return;
    if (!(lopei_length(velocity) < LOPEI_TOP_SPEED))
        velocity = lopei_v3(0, 0, 0);
    lopei_intent intent = {lopei_ground_length(velocity), 0, stiffness_for(walker->response),
                           stiffness_for(walker->turn_response), is_carried};
    if (is_carried) {
        walker->velocity = velocity;
        intent.speed_spring = LOPEI_CARRIED_SPRING;
    }
    if (intent.speed < LOPEI_CREEPING * walker->character->gait->cycles->speed)
        intent.speed = 0;
    /* With nowhere to go, it heads for where its turning would die away by itself. */
    intent.heading = intent.speed ? LOPEI_TURN * lopei_angle(velocity.x, velocity.z)
                                  : walker->heading + walker->turn_rate / intent.turn_spring;

    seconds = lopei_smaller(seconds, LOPEI_LONGEST_UPDATE);
    int steps = 1 + (int)(seconds / LOPEI_LONGEST_STEP);
    for (int step = 0; step < steps; step++)
        take_step(walker, &intent, seconds / (float)steps);
}

void lope_walker_steer(lope_walker *walker, lope_vec3 wanted, float seconds) {
    wanted.y = 0;
    update(walker, wanted, seconds, false);
}

void lope_walker_follow(lope_walker *walker, lope_vec3 velocity, float seconds) {
    update(walker, velocity, seconds, true);
}

void lope_walker_place(lope_walker *walker, lope_vec3 position, float heading, float speed,
                       float phase) {
    const lopei_gait *gait = walker->character->gait;
    lope_spring still = {0, 0};
    walker->position = position;
    walker->heading = LOPEI_TURN * lopei_wrap(heading / LOPEI_TURN);
    if (walker->ground)
        walker->position.y = lopei_ground_at(walker, position);
    if (!gait)
        return;
    walker->speed = lopei_clamp(speed, 0, LOPEI_TOP_SPEED);
    walker->velocity = lopei_ahead(heading, walker->speed);
    walker->phase = phase - floorf(phase);
    walker->hurry = walker->dip = walker->pitch = walker->roll = still;
    walker->acceleration = walker->turn_rate = walker->climb_rate = 0;
    walker->footfalls = 0;
    lopei_pace pace = lopei_gait_pace(gait, walker->speed);
    show_pace(walker, &pace);
    lopei_place_feet(walker);
    walker->pitch.value = gait->plain ? 0 : pitch_for_slope(walker);
    walker->dip.value = dip_for_slope(walker, &pace);
}

bool lope_walker_init(lope_walker *walker, const lope_character *character) {
    memset(walker, 0, sizeof *walker);
    walker->character = character;
    walker->response = 0.6f;
    walker->turn_response = 0.5f;
    walker->lean = 1;
    walker->clip = walker->next.clip = LOPE_NONE;
    lope_walker_place(walker, walker->position, 0, 0, 0);
    return character->gait != NULL;
}

lope_mat4 lope_walker_matrix(const lope_walker *walker) {
    lope_transform world = {lopei_facing(walker->heading), walker->position, {1, 1, 1}};
    return lopei_matrix_of(world);
}
