/* Foot placement. A planted foot stays put. A swinging one travels to its goal: the position that
 * the body is predicted to pass over in the middle of the next stance. */
#include "walker/feet.h"

#include "core/layout.h"
#include "walker/guard.h"

#include <string.h>

/* The rate, for each whole swing, of the exponential smoothing by which a foot's goal follows the
 * prediction. It decays through the swing, and the goal is frozen from LOPEI_GOAL_FROZEN of the way
 * on, so that the foot lands at rest. */
#define LOPEI_GOAL_RATE 25.0f
#define LOPEI_GOAL_FROZEN 0.8f
/* A stance or a swing runs at most this much faster or slower than usual to get back in phase. */
#define LOPEI_MAX_TIME_WARP 1.5f
/* A foot changes height this much faster than it travels. */
#define LOPEI_CLIMB_SPEEDUP 1.3f
/* In leg lengths. */
#define LOPEI_IDLE_TOLERANCE 0.01f /* a foot this near its idle position takes no further step */
#define LOPEI_MIN_FOOTFALL 0.05f   /* a shorter step is not reported as a footfall */
#define LOPEI_MAX_TRAIL 0.45f      /* a planted foot left further behind than this is dragged */
#define LOPEI_OVERSTRIDE 0.1f      /* unless it is within this of the end of its usual stance */
#define LOPEI_MAX_CROSSING 0.15f   /* so is one that a turn would leave further across the body */

/* The cosine of half the angle that a planted foot can be twisted from the body: 50 degrees. */
#define LOPEI_MAX_TWIST_COSINE 0.906f

float lopei_ground_at(const lope_walker *walker, lope_vec3 position) {
    float height = walker->ground(walker->user, position.x, position.z);
    return lopei_usable_or(height, walker->position.y);
}

/* A foot's neutral position: where it is at mid-stance, under a body at `position`. */
static lope_vec3 neutral_position(const lopei_stance *stance, lope_vec3 position,
                                  lope_quat facing) {
    return lopei_add(position, lopei_rotate(facing, lopei_v3(stance->x, 0, stance->z)));
}

static bool follows_ground(const lope_walker *walker) {
    return walker->ground && walker->character->gait->locks_feet;
}

/* Raises and tilts a foot's goal to lie on the ground. */
static void fit_goal_to_ground(const lope_walker *walker, lope_foot *foot) {
    const lopei_leg *leg = &walker->character->gait->legs[foot - walker->feet];
    float span = lopei_length(leg->to_ball) + leg->length / 20; /* to about the tips of the toes */
    lope_vec3 at = foot->goal;
    float height = lopei_ground_at(walker, at), slopes[2];
    foot->goal.y = height;
    for (int i = 0; i < 2; i++) { /* toward the toes, then to the left */
        lope_vec3 delta =
            lopei_rotate(foot->goal_rotation, lopei_v3(i ? span : 0, 0, i ? 0 : span));
        float far_height = lopei_ground_at(walker, lopei_add(at, delta));
        float mid_height = lopei_ground_at(walker, lopei_add(at, lopei_scale(delta, 0.5f)));
        float rise = fabsf(far_height - height),
              bulge = fabsf(2 * mid_height - height - far_height);
        bool is_edge = rise > span || bulge > rise / 2; /* too steep for a slope, or not straight */
        slopes[i] = is_edge ? 0 : (far_height - height) / span;
        if (is_edge && i == 0 && far_height > height) { /* land fully on the step, or short of it */
            bool steps_up = 2 * mid_height > height + far_height;
            foot->goal = lopei_add(at, lopei_scale(delta, steps_up ? 0 : -0.5f));
            foot->goal.y = steps_up ? far_height : height;
        }
    }
    lope_quat tilt = lopei_rotation_between(lopei_v3(0, 1, 0), lopei_v3(-slopes[1], 1, -slopes[0]));
    foot->goal_rotation = lopei_quat_mul(foot->goal_rotation, tilt);
}

/* Blends the goal by `weight` toward the neutral position predicted `seconds` from now. */
static void update_goal(const lope_walker *walker, const lopei_intent *intent,
                        const lopei_stance *stance, float seconds, float weight, lope_foot *foot) {
    lope_vec3 velocity = walker->velocity;
    if (!intent->game_sets_velocity) {
        float speed = lopei_predict_speed(walker, intent, seconds / 2).value;
        velocity =
            lopei_along_heading(lopei_predict_heading(walker, intent, seconds / 2).value, speed);
    }
    velocity.y = 0;
    float turn = lopei_predict_heading(walker, intent, seconds).value - foot->goal_heading;
    foot->goal_heading = LOPEI_TURN * lopei_wrap(foot->goal_heading / LOPEI_TURN +
                                                 weight * lopei_wrap(turn / LOPEI_TURN));
    foot->goal_rotation = lopei_facing(foot->goal_heading);
    lope_vec3 body = lopei_add(walker->position, lopei_scale(velocity, seconds));
    foot->goal = foot->raw_goal =
        lopei_lerp(foot->raw_goal, neutral_position(stance, body, foot->goal_rotation), weight);
    if (follows_ground(walker))
        fit_goal_to_ground(walker, foot);
}

/* The fraction of its remaining distance that a foot covers between two points of its swing. */
static float fraction_of_remainder(float from, float to) {
    float remaining = 1 - lopei_smoothstep(from);
    return remaining > 1e-6f ? 1 - (1 - lopei_smoothstep(to)) / remaining : 1;
}

/* Advances a foot to `progress` through its swing. It moves toward the goal incrementally, so a
 * goal that jumps, at the edge of a stair, bends its path but never breaks it. */
static void swing_foot(lope_foot *foot, float progress) {
    lope_vec3 delta = lopei_sub(foot->goal, foot->position);
    float fraction = fraction_of_remainder(foot->progress, progress);
    float remaining = lopei_ground_length(delta);
    /* It climbs early and comes down late, to clear an edge. */
    float speedup = LOPEI_CLIMB_SPEEDUP, delay = delta.y < 0 ? speedup - 1 : 0;
    foot->position.x += fraction * delta.x;
    foot->position.y +=
        fraction_of_remainder(speedup * foot->progress - delay, speedup * progress - delay) *
        delta.y;
    foot->position.z += fraction * delta.z;
    foot->rotation = lopei_nlerp(foot->rotation, foot->goal_rotation, fraction);
    foot->step_length = foot->travelled + remaining;
    foot->travelled += fraction * remaining;
    foot->progress = progress;
}

static void lift_foot(lope_foot *foot) {
    foot->planted = false;
    foot->progress = foot->travelled = 0;
}

/* The correction that drags a foot back within the leg's range, and stops it crossing the other.
 * `offset` is from its neutral position, in model space with x toward the other foot. */
static lope_vec3 range_correction(lope_vec3 offset, float max_distance, float max_crossing) {
    float distance = lopei_ground_length(offset);
    lope_vec3 correction =
        lopei_scale(offset, distance > max_distance ? max_distance / distance - 1 : 0);
    correction.x = lopei_min(correction.x, max_crossing - offset.x);
    correction.y = 0;
    return correction;
}

static void limit_twist(lope_foot *foot, lope_quat facing) {
    float cosine = fabsf(lopei_quat_dot(foot->rotation, facing));
    if (cosine < LOPEI_MAX_TWIST_COSINE)
        foot->rotation = lopei_nlerp(foot->rotation, facing,
                                     1 - sqrtf((1 - LOPEI_MAX_TWIST_COSINE) / (1 - cosine)));
}

/* A foot's own phase counts from the middle of the stance that it is in, or has just left. */
static float own_phase(const lope_walker *walker, const lopei_stance *stance, float estimate) {
    return estimate + lopei_wrap(walker->phase - stance->middle - estimate);
}

/* The fraction of a cycle that a foot's current stance or swing lasts. */
static float duration_of(const lope_foot *foot, const lopei_stance *stance) {
    return foot->planted ? stance->duty : 1 - stance->duty;
}

/* The progress through that stance or swing which the foot's phase calls for. */
static float nominal_progress(const lope_foot *foot, const lopei_stance *stance) {
    return (foot->phase + (foot->planted ? 1 : -1) * stance->duty / 2) / duration_of(foot, stance);
}

/* Holds a standing walker's phase just as the right foot is about to lift, so that it always
 * sets off promptly. The jump is unseen, as every foot is at its idle position. */
static void hold_phase_for_start(lope_walker *walker, const lopei_pace *pace) {
    const lopei_gait *gait = walker->character->gait;
    lopei_stance right = lopei_stance_at(gait, pace, LOPE_RIGHT_FOOT);
    walker->phase = right.middle + right.duty / 2;
    walker->phase -= floorf(walker->phase);
    for (int i = 0; i < gait->foot_count; i++) {
        lopei_stance stance = lopei_stance_at(gait, pace, i);
        lope_foot *foot = &walker->feet[i];
        foot->phase = own_phase(walker, &stance, 0);
        foot->planted = true;
        foot->progress = lopei_clamp(nominal_progress(foot, &stance), 0, 1);
    }
}

/* The weight of one step of exponential smoothing, 1 - e^-x, where x is rate times time. This is
 * its Pade approximant x / (1 + x / 2), capped at 1. */
static float smoothing_weight(float x) {
    return x / lopei_max(1 + x / 2, x);
}

/* Advances one foot through its stance or its swing, and into the other. True if it lands. */
static bool step_foot(const lope_walker *walker, const lopei_intent *intent,
                      const lopei_stance *stance, float advance, float cadence, lope_foot *foot) {
    foot->phase = own_phase(walker, stance, foot->phase + advance);
    float usual = advance / duration_of(foot, stance);
    float progress =
        lopei_clamp(nominal_progress(foot, stance), foot->progress + usual / LOPEI_MAX_TIME_WARP,
                    foot->progress + usual * LOPEI_MAX_TIME_WARP);
    float excess = (progress - 1) * duration_of(foot, stance); /* cycles past the end */
    float goal_weight = 1;
    if (foot->planted) {
        foot->progress = progress;
        if (excess <= 0)
            return false;
        lift_foot(foot);
        progress = excess / duration_of(foot, stance);
    } else {
        float remaining = 1 - (foot->progress + progress) / 2;
        goal_weight =
            smoothing_weight(LOPEI_GOAL_RATE * remaining * remaining * (progress - foot->progress));
    }
    if (foot->progress < LOPEI_GOAL_FROZEN)
        update_goal(walker, intent, stance, lopei_max(1 - foot->phase, 0) / cadence, goal_weight,
                    foot);
    swing_foot(foot, lopei_min(progress, 1));
    if (progress < 1)
        return false;
    foot->planted = true;
    foot->phase -= 1;
    foot->progress = lopei_min(excess / duration_of(foot, stance), 1);
    return true;
}

void lopei_move_feet(lope_walker *walker, const lopei_intent *intent, const lopei_pace *pace,
                     float advance, float cadence) {
    const lopei_gait *gait = walker->character->gait;
    lope_quat facing = lopei_facing(walker->heading);
    bool is_standing = gait->locks_feet && walker->speed == 0 && intent->speed == 0;
    for (int i = 0; i < gait->foot_count; i++) {
        lope_foot *foot = &walker->feet[i];
        lopei_stance stance = lopei_stance_at(gait, pace, i);
        float leg = gait->legs[i].length, inward = lopei_inward(i);
        if (step_foot(walker, intent, &stance, advance, cadence, foot) &&
            foot->step_length > LOPEI_MIN_FOOTFALL * leg)
            walker->footfalls |= 1u << i;

        lope_vec3 offset =
            lopei_sub(foot->position, neutral_position(&stance, walker->position, facing));
        offset = lopei_rotate(lopei_quat_inverse(facing), offset);
        offset.x *= inward;
        float max_distance = lopei_max(stance.duty * pace->stride / 2 + LOPEI_OVERSTRIDE * leg,
                                       LOPEI_MAX_TRAIL * leg);
        /* A lifted foot may swing past the end of its stance, by less than this. */
        max_distance +=
            foot->planted ? 0 : foot->progress * (1 - foot->progress) * (leg + 2 * pace->stride);
        lope_vec3 correction = range_correction(offset, max_distance, LOPEI_MAX_CROSSING * leg);
        correction.x *= inward;
        foot->position = lopei_add(foot->position, lopei_rotate(facing, correction));
        limit_twist(foot, facing);
        if (!foot->planted && foot->progress >= LOPEI_GOAL_FROZEN)
            foot->goal = lopei_add(foot->goal, lopei_rotate(facing, correction));
        if (!follows_ground(walker))
            foot->position.y = foot->goal.y = walker->position.y;
        is_standing &= lopei_ground_length(offset) < LOPEI_IDLE_TOLERANCE * leg &&
                       (foot->planted || foot->step_length < LOPEI_IDLE_TOLERANCE * leg);
    }
    if (is_standing)
        hold_phase_for_start(walker, pace);
}

void lopei_place_feet(lope_walker *walker) {
    const lopei_gait *gait = walker->character->gait;
    lopei_pace pace = lopei_gait_pace(gait, walker->speed);
    lopei_intent intent; /* to go straight on: springs of no stiffness change nothing */
    intent.speed = walker->speed;
    intent.heading = walker->heading;
    intent.speed_stiffness = intent.turn_stiffness = 0;
    intent.game_sets_velocity = true;
    for (int i = 0; i < gait->foot_count; i++) {
        lope_foot *foot = &walker->feet[i];
        lopei_stance stance = lopei_stance_at(gait, &pace, i);
        memset(foot, 0, sizeof *foot);
        foot->phase = own_phase(walker, &stance, (1 - stance.duty) / 2);
        update_goal(walker, &intent, &stance, -foot->phase / pace.cadence, 1, foot);
        foot->position = foot->goal;
        foot->rotation = foot->goal_rotation;
        foot->planted = true;
        foot->progress = nominal_progress(foot, &stance);
        if (foot->progress > 1) {
            lift_foot(foot);
            update_goal(walker, &intent, &stance, (1 - foot->phase) / pace.cadence, 1, foot);
            swing_foot(foot, nominal_progress(foot, &stance));
        }
    }
    if (gait->locks_feet && walker->speed == 0)
        hold_phase_for_start(walker, &pace);
}
