/* Steering: the body's speed, heading, height and lean, and the phase that they drive. It moves the
 * walker's state through time; layers.c makes the pose, as a pure function of that state. */
#include "core/layout.h"
#include "walker/feet.h"
#include "walker/guard.h"
#include "walker/overlay.h"
#include "walker/spring.h"
#include "walker/tuning.h"

#include <string.h>

/* Seconds. A longer update is cut into substeps no longer than this, which is what makes the result
 * the same at any frame rate. It is just over a sixtieth, so that 60 Hz takes one step. */
#define LOPEI_MAX_SUBSTEP 0.0168f
#define LOPEI_MAX_UPDATE 10.0f
#define LOPEI_MAX_SPEED 1e4f /* metres a second: it only keeps the arithmetic finite */

/* Stiffnesses, in radians a second. */
#define LOPEI_FOLLOW_STIFFNESS 30.0f /* the pose keeps close behind a game's own velocity */
#define LOPEI_CADENCE_STIFFNESS 20.0f
#define LOPEI_CLIMB_STIFFNESS 12.0f
#define LOPEI_DROP_STIFFNESS 8.0f

#define LOPEI_MAX_PITCH 0.6f /* radians, on four legs, to suit a slope */
/* The fraction of the slowest cycle's speed below which a stopping walker snaps to rest. */
#define LOPEI_STOP_THRESHOLD 0.004f

static void move_body(lope_walker *walker, const lopei_intent *intent, float seconds) {
    lope_spring speed = lopei_predict_speed(walker, intent, seconds);
    lope_spring heading = lopei_predict_heading(walker, intent, seconds);
    if (intent->speed == 0 &&
        speed.value < LOPEI_STOP_THRESHOLD * walker->character->gait->cycles->speed)
        speed.value = speed.rate = 0;
    lope_vec3 mean_velocity = walker->velocity;
    if (!intent->game_sets_velocity) {
        walker->velocity = lopei_along_heading(heading.value, speed.value);
        mean_velocity = lopei_along_heading((walker->heading + heading.value) / 2,
                                            (walker->speed + speed.value) / 2);
    }
    lope_spring height = {walker->position.y, walker->climb_rate};
    walker->position = lopei_add(walker->position, lopei_scale(mean_velocity, seconds));
    walker->speed = speed.value;
    walker->acceleration = speed.rate;
    walker->heading = LOPEI_TURN * lopei_wrap(heading.value / LOPEI_TURN);
    walker->turn_rate = heading.rate;

    if (walker->ground) { /* sample the ground ahead, to cancel the spring's lag */
        float lag = 2 / LOPEI_CLIMB_STIFFNESS - seconds / 2;
        lope_vec3 ahead = lopei_add(walker->position, lopei_scale(mean_velocity, lag));
        float ground = lopei_ground_at(walker, ahead);
        height = lopei_spring_toward(height, ground, LOPEI_CLIMB_STIFFNESS, seconds);
        walker->position.y = height.value;
        walker->velocity.y = walker->climb_rate = height.rate;
    }
}

/* Radians. A biped stays upright on a slope; a quadruped aligns with it. */
static float pitch_for_slope(const lope_walker *walker) {
    const lopei_gait *gait = walker->character->gait;
    if (!walker->ground || gait->foot_count == 2)
        return 0;
    float half = gait->legs->length / 2;
    lope_vec3 at = walker->position, forward = lopei_along_heading(walker->heading, half);
    float behind = lopei_ground_at(walker, lopei_sub(at, forward));
    float ahead = lopei_ground_at(walker, lopei_add(at, forward));
    return lopei_clamp((behind - ahead) / (2 * half), -LOPEI_MAX_PITCH, LOPEI_MAX_PITCH);
}

static lope_spring lean_toward(const lope_walker *walker, lope_spring lean, float acceleration,
                               float rest_angle, float seconds) {
    float angle = LOPEI_LEAN_GAIN * acceleration;
    angle *= walker->lean / (1 + fabsf(angle) / LOPEI_MAX_LEAN);
    return lopei_spring_toward(lean, rest_angle + angle, LOPEI_LEAN_STIFFNESS, seconds);
}

/* Cycles a second. Setting off, stopping and turning on the spot take brisk steps, though they
 * cover little ground; only locked feet can take those. */
static float cadence_now(const lope_walker *walker, const lopei_pace *pace) {
    const lopei_cycle *slowest = walker->character->gait->cycles;
    return lopei_max(pace->cadence, walker->min_cadence.value * slowest->speed / slowest->stride);
}

static void publish_pace(lope_walker *walker, const lopei_pace *pace) {
    float slowest = walker->character->gait->cycles->speed;
    walker->stride = pace->stride;
    walker->blend = lopei_min(walker->speed / slowest, 1) + (float)pace->slower + pace->t;
}

/* Metres. On a slope one end of each stance is lower than the ground under the body. Carrying the
 * hips lower by that much saves them a lurch at every step. */
static float hip_drop_for_slope(const lope_walker *walker, const lopei_pace *pace) {
    float rise = walker->feet[LOPE_LEFT_FOOT].goal.y - walker->feet[LOPE_RIGHT_FOOT].goal.y;
    return fabsf(rise) * pace->amplitude * lopei_stance_at(walker->character->gait, pace, 0).duty;
}

static void substep(lope_walker *walker, const lopei_intent *intent, float seconds) {
    const lopei_gait *gait = walker->character->gait;
    lopei_pace pace = lopei_gait_pace(gait, walker->speed);
    float before = cadence_now(walker, &pace);
    move_body(walker, intent, seconds);
    if (gait->locks_feet) {
        float speed_error = 2 * fabsf(intent->speed - walker->speed) / gait->cycles->speed;
        walker->min_cadence =
            lopei_spring_toward(walker->min_cadence, intent->speed ? lopei_min(speed_error, 1) : 1,
                                LOPEI_CADENCE_STIFFNESS, seconds);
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
    publish_pace(walker, &pace);
    lopei_move_feet(walker, intent, &pace, advance, cadence);
    if (walker->ground)
        walker->slope_drop = lopei_spring_toward(
            walker->slope_drop, hip_drop_for_slope(walker, &pace), LOPEI_DROP_STIFFNESS, seconds);
    lopei_advance_overlay(walker, seconds);
}

static float stiffness_for(float response) {
    return LOPEI_SETTLING_TIME / lopei_clamp(response, 0.01f, 100);
}

/* Replaces whatever the game has set that is no usable number. */
static void repair_fields(lope_walker *walker) {
    walker->response = lopei_usable_or(walker->response, LOPEI_DEFAULT_RESPONSE);
    walker->turn_response = lopei_usable_or(walker->turn_response, LOPEI_DEFAULT_TURN_RESPONSE);
    walker->lean = lopei_usable_or(walker->lean, 1);
    walker->position = lopei_usable_point_or(walker->position, walker->last_position);
    walker->heading = lopei_usable_or(walker->heading, walker->last_heading);
}

typedef enum lopei_drive_mode { LOPEI_STEER, LOPEI_FOLLOW } lopei_drive_mode;

static void update_walker(lope_walker *walker, lope_vec3 velocity, float seconds,
                          lopei_drive_mode mode) {
    walker->footfalls = 0;
    repair_fields(walker);
    if (!walker->character->gait || !(seconds > 0))
        return;
    if (!(lopei_length(velocity) < LOPEI_MAX_SPEED))
        velocity = lopei_v3(0, 0, 0);
    lopei_intent intent;
    intent.speed = lopei_ground_length(velocity);
    intent.speed_stiffness = stiffness_for(walker->response);
    intent.turn_stiffness = stiffness_for(walker->turn_response);
    intent.game_sets_velocity = mode == LOPEI_FOLLOW;
    if (intent.game_sets_velocity) {
        walker->velocity = velocity;
        intent.speed_stiffness = LOPEI_FOLLOW_STIFFNESS;
    }
    if (intent.speed < LOPEI_STOP_THRESHOLD * walker->character->gait->cycles->speed)
        intent.speed = 0;
    /* With no direction given, the target is the heading at which its turn would coast to rest. */
    intent.heading = intent.speed ? LOPEI_TURN * lopei_atan2(velocity.x, velocity.z)
                                  : walker->heading + walker->turn_rate / intent.turn_stiffness;

    seconds = lopei_min(seconds, LOPEI_MAX_UPDATE);
    int steps = 1 + (int)(seconds / LOPEI_MAX_SUBSTEP);
    for (int step = 0; step < steps; step++)
        substep(walker, &intent, seconds / (float)steps);
    walker->last_position = walker->position;
    walker->last_heading = walker->heading;
}

void lope_walker_steer(lope_walker *walker, lope_vec3 wanted, float seconds) {
    wanted.y = 0;
    update_walker(walker, wanted, seconds, LOPEI_STEER);
}

void lope_walker_follow(lope_walker *walker, lope_vec3 velocity, float seconds) {
    update_walker(walker, velocity, seconds, LOPEI_FOLLOW);
}

void lope_walker_place(lope_walker *walker, lope_vec3 position, float heading, float speed,
                       float phase) {
    const lopei_gait *gait = walker->character->gait;
    lope_spring still = {0, 0};
    repair_fields(walker);
    position = lopei_usable_point_or(position, walker->position);
    heading = lopei_usable_or(heading, walker->heading);
    phase = lopei_usable_or(phase, 0);
    walker->position = position;
    walker->heading = LOPEI_TURN * lopei_wrap(heading / LOPEI_TURN);
    if (walker->ground)
        walker->position.y = lopei_ground_at(walker, position);
    walker->last_position = walker->position;
    walker->last_heading = walker->heading;
    if (!gait)
        return;
    walker->speed = lopei_clamp(lopei_usable_or(speed, 0), 0, LOPEI_MAX_SPEED);
    walker->velocity = lopei_along_heading(heading, walker->speed);
    walker->phase = phase - floorf(phase);
    walker->min_cadence = walker->slope_drop = walker->pitch = walker->roll = still;
    walker->acceleration = walker->turn_rate = walker->climb_rate = 0;
    walker->footfalls = 0;
    lopei_pace pace = lopei_gait_pace(gait, walker->speed);
    publish_pace(walker, &pace);
    lopei_place_feet(walker);
    walker->pitch.value = gait->plain ? 0 : pitch_for_slope(walker);
    walker->slope_drop.value = hip_drop_for_slope(walker, &pace);
}

bool lope_walker_init(lope_walker *walker, const lope_character *character) {
    memset(walker, 0, sizeof *walker);
    walker->character = character;
    walker->response = LOPEI_DEFAULT_RESPONSE;
    walker->turn_response = LOPEI_DEFAULT_TURN_RESPONSE;
    walker->lean = 1;
    walker->clip = walker->next.clip = LOPE_NONE;
    lope_walker_place(walker, walker->position, 0, 0, 0);
    return character->gait != NULL;
}

lope_mat4 lope_walker_matrix(const lope_walker *walker) {
    lope_transform world = {lopei_facing(walker->heading), walker->position, {1, 1, 1}};
    return lopei_matrix_of(world);
}
