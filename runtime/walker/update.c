/* Moves a walker's state through time, and does what else a game may do to it between updates. No
 * pose is touched here: pose.c makes that from the state. */
#include "rig/guard.h"
#include "walker/attention.h"
#include "walker/balance.h"
#include "walker/feet.h"
#include "walker/ground.h"
#include "walker/layers.h"
#include "walker/move_weights.h"
#include "walker/steering.h"
#include "walker/stride.h"
#include "walker/support.h"
#include "walker/terrain.h"
#include "walker/tuning.h"
#include "walker/walls.h"

#include <string.h>

/* Seconds. A longer update is cut into substeps no longer than this, which is what makes the result
 * the same at any frame rate. It is just over a sixtieth, so that 60 Hz takes one step. */
#define LOPEI_MAX_SUBSTEP 0.0168f
#define LOPEI_MAX_UPDATE 10.0f
/* These only keep the arithmetic finite. */
#define LOPEI_MAX_SPEED 1e4f /* metres a second */
#define LOPEI_MIN_GRAVITY 1e-3f
#define LOPEI_MAX_GAIN 100.0f

#define LOPEI_DEFAULT_GRAVITY 9.81f
#define LOPEI_DEFAULT_AIR_CONTROL 0.4f

/* Half a leg; but a big head on short legs still takes the stairs that are built for its height. */
static float default_max_step(const lope_character *character) {
    return lopei_max(character->gait ? lopei_leg_length(character->gait) / 2 : 0,
                     0.15f * character->height);
}

/* Replaces whatever the game has set that is no usable number. */
static void repair_fields(lope_walker *walker) {
    walker->response = lopei_usable_or(walker->response, LOPEI_DEFAULT_RESPONSE);
    walker->turn_response = lopei_usable_or(walker->turn_response, LOPEI_DEFAULT_TURN_RESPONSE);
    walker->lean = lopei_usable_or(walker->lean, 1);
    if (!(walker->max_step >= 0))
        walker->max_step = default_max_step(walker->internal.character);
    walker->max_step = lopei_min(walker->max_step, LOPEI_MAX_INPUT);
    walker->gravity =
        lopei_max(lopei_usable_or(walker->gravity, LOPEI_DEFAULT_GRAVITY), LOPEI_MIN_GRAVITY);
    walker->air_control = lopei_usable_or(walker->air_control, LOPEI_DEFAULT_AIR_CONTROL);
    walker->idle_motion = lopei_clamp(lopei_usable_or(walker->idle_motion, 0), 0, LOPEI_MAX_GAIN);
    walker->position = lopei_usable_point_or(walker->position, walker->internal.last_position);
    walker->heading = lopei_usable_or(walker->heading, walker->internal.last_heading);
}

static void remember_place(lope_walker *walker) {
    walker->internal.last_position = walker->position;
    walker->internal.last_heading = walker->heading;
}

static void publish_pace(lope_walker *walker, const lopei_pace *pace) {
    float slowest = lopei_gait_of(walker)->cycles->speed;
    walker->stride = pace->stride;
    walker->blend = lopei_min(walker->speed / slowest, 1) + (float)pace->slower + pace->t;
}

/* While a clip drives the walker, the gait keeps up with it unseen, ready to take over. */
static void yield_to_clip(const lope_walker *walker, const lopei_root_motion *root,
                          lopei_intent *intent) {
    lope_vec3 velocity = lopei_lerp(intent->velocity, root->velocity, root->control);
    if (root->control > 0.5f) {
        intent->heading =
            walker->heading + walker->internal.travel.turn_rate / intent->turn_stiffness;
        intent->has_facing = intent->drifts = true;
    }
    if (!intent->game_sets_velocity)
        lopei_redirect(walker, velocity, intent);
}

/* Moves and turns the body over the ground. Returns how far. */
static lope_vec3 move_horizontally(lope_walker *walker, lopei_intent *intent,
                                   const lopei_root_motion *root, float seconds) {
    if (root->control > 0)
        yield_to_clip(walker, root, intent);
    bool meets_walls = walker->ground && !intent->game_sets_velocity;
    lope_vec3 wall = meets_walls ? lopei_steer_along_wall(walker, intent) : lopei_v3(0, 0, 0);
    lope_vec3 moved = lopei_steer(walker, intent, seconds);
    if (root->weight > 0 && !intent->game_sets_velocity) {
        moved = lopei_lerp(moved, lopei_scale(root->velocity, seconds), root->weight);
        walker->velocity.x = moved.x / seconds;
        walker->velocity.z = moved.z / seconds;
    }
    if (root->turn != 0) {
        walker->heading = lopei_wrap_radians(walker->heading + root->turn);
        if (!walker->airborne)
            lopei_carry_feet(walker, lopei_v3(0, 0, 0), root->turn);
    }
    if (meets_walls)
        moved = lopei_stop_at_wall(walker, wall, moved, seconds);
    walker->position = lopei_add(walker->position, moved);
    return moved;
}

/* Returns the cadence at its end, given that at its start. */
static float substep(lope_walker *walker, const lope_controls *controls, float cadence,
                     float seconds) {
    lopei_root_motion root = {0, 0, {0, 0, 0}, 0};
    if (walker->internal.playing_count)
        lopei_advance_layers(walker, seconds, &root);
    lopei_intent intent;
    lopei_form_intent(walker, controls, &intent);
    float heading = walker->heading, height = walker->position.y;
    lope_vec3 moved = move_horizontally(walker, &intent, &root, seconds);
    float turned = lopei_wrap_radians(walker->heading - heading);
    bool lands = lopei_move_vertically(walker, controls, seconds);
    lopei_adapt_stride(walker, &intent, turned - root.turn, seconds);

    lopei_blend blend;
    lopei_choose_blend(walker, &blend);
    publish_pace(walker, &blend.pace);
    float advance = seconds * (cadence + blend.cadence) / 2;
    unsigned footfalls = walker->footfalls;
    if (walker->airborne || lands) { /* the feet tread a floor that goes along with the body */
        float tempo = lopei_pace_flight(walker, blend.cadence, seconds);
        advance *= tempo;
        moved = lopei_scale(moved, 1 - tempo);
        moved.y = walker->position.y - height;
        lopei_carry_feet(walker, moved, turned);
    }
    if (lands)
        lopei_land_feet(walker);
    walker->phase += advance;
    walker->phase -= floorf(walker->phase);
    lopei_move_feet(walker, &intent, &blend, advance, seconds);
    if (root.weight > 0.5f) /* those steps are not seen */
        walker->footfalls = footfalls;
    lopei_settle_on_terrain(walker, &blend, seconds);
    lopei_update_balance(walker, controls->crouch, seconds);
    lopei_update_attention(walker, controls, seconds);
    return blend.cadence;
}

/* Rides ground that has risen or sunk since the last update. If it has dropped away, it falls. */
static void ride_ground(lope_walker *walker) {
    lopei_support *support = &walker->internal.support;
    float rise = lopei_ground_at(walker, walker->internal.last_position) - support->ground;
    if (rise != 0 && rise >= -walker->max_step)
        lope_walker_carry(walker, lopei_v3(0, rise, 0), 0);
}

void lope_walker_move(lope_walker *walker, const lope_controls *controls, float seconds) {
    walker->footfalls = 0;
    walker->impact = 0;
    repair_fields(walker);
    lopei_begin_layers(walker);
    if (!lopei_gait_of(walker) || !(seconds > 0))
        return;
    lope_controls usable = *controls;
    if (usable.physics == LOPE_STEER)
        usable.velocity.y = 0;
    if (!(lopei_length(usable.velocity) < LOPEI_MAX_SPEED))
        usable.velocity = lopei_v3(0, 0, 0);
    if (!lopei_is_usable(&usable.facing))
        usable.facing = lopei_v3(0, 0, 0);
    usable.crouch = lopei_clamp(usable.crouch, 0, 1);
    if (walker->ground && !walker->airborne)
        ride_ground(walker);

    seconds = lopei_min(seconds, LOPEI_MAX_UPDATE);
    int steps = 1 + (int)(seconds / LOPEI_MAX_SUBSTEP);
    lopei_travel *travel = &walker->internal.travel;
    for (int step = 0; step < steps; step++)
        travel->cadence = substep(walker, &usable, travel->cadence, seconds / (float)steps);
    remember_place(walker);
}

static void move_at(lope_walker *walker, lope_vec3 velocity, lope_physics physics, float seconds) {
    lope_controls controls = {velocity, {0, 0, 0}, 0, NULL, {NULL, NULL}, physics};
    lope_walker_move(walker, &controls, seconds);
}

void lope_walker_steer(lope_walker *walker, lope_vec3 wanted, float seconds) {
    move_at(walker, wanted, LOPE_STEER, seconds);
}

void lope_walker_follow(lope_walker *walker, lope_vec3 velocity, float seconds) {
    move_at(walker, velocity, LOPE_FOLLOW, seconds);
}

void lope_walker_jump(lope_walker *walker, float height) {
    repair_fields(walker);
    if (lopei_gait_of(walker) && lopei_usable_or(height, 0) > 0)
        lopei_take_off(walker, lopei_min(sqrtf(2 * walker->gravity * height), LOPEI_MAX_SPEED));
}

void lope_walker_carry(lope_walker *walker, lope_vec3 shift, float turn) {
    lopei_walker_state *state = &walker->internal;
    repair_fields(walker);
    shift = lopei_usable_point_or(shift, lopei_v3(0, 0, 0));
    turn = lopei_usable_or(turn, 0);
    walker->position = lopei_add(walker->position, shift);
    walker->heading = lopei_wrap_radians(walker->heading + turn);
    state->last_position = lopei_add(state->last_position, shift);
    state->support.ground += shift.y;
    state->support.takeoff += shift.y;
    if (lopei_gait_of(walker))
        lopei_carry_feet(walker, shift, turn);
}

void lope_walker_place(lope_walker *walker, lope_vec3 position, float heading, float speed,
                       float phase) {
    lopei_walker_state *state = &walker->internal;
    repair_fields(walker);
    walker->position = lopei_usable_point_or(position, walker->position);
    walker->heading = lopei_wrap_radians(lopei_usable_or(heading, walker->heading));
    memset(&state->support, 0, sizeof state->support);
    state->support.ground = walker->position.y;
    if (walker->ground)
        walker->position.y = state->support.ground = lopei_ground_at(walker, walker->position);
    remember_place(walker);
    if (!lopei_gait_of(walker))
        return;
    memset(&state->travel, 0, sizeof state->travel);
    state->travel.along = 1;
    walker->speed = state->travel.forward.value =
        lopei_clamp(lopei_usable_or(speed, 0), 0, LOPEI_MAX_SPEED);
    walker->velocity = lopei_along_heading(walker->heading, walker->speed);
    phase = lopei_usable_or(phase, 0);
    walker->phase = phase - floorf(phase);
    walker->airborne = false;
    walker->impact = 0;
    walker->footfalls = 0;
    lopei_reset_move_weights(walker);
    lopei_blend blend;
    lopei_choose_blend(walker, &blend);
    state->travel.cadence = blend.cadence;
    publish_pace(walker, &blend.pace);
    lopei_place_feet(walker, &blend);
    lopei_place_on_terrain(walker, &blend);
    lopei_reset_balance(walker);
}

bool lope_walker_init(lope_walker *walker, const lope_character *character) {
    memset(walker, 0, sizeof *walker);
    walker->internal.character = character;
    walker->internal.body = lope_find_body(character);
    walker->response = LOPEI_DEFAULT_RESPONSE;
    walker->turn_response = LOPEI_DEFAULT_TURN_RESPONSE;
    walker->lean = 1;
    walker->max_step = default_max_step(character);
    walker->gravity = LOPEI_DEFAULT_GRAVITY;
    walker->air_control = LOPEI_DEFAULT_AIR_CONTROL;
    walker->clip = LOPE_NONE;
    if (character->gait)
        lopei_init_attention(walker);
    lope_walker_place(walker, walker->position, 0, 0, 0);
    return character->gait != NULL;
}
