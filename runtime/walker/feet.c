/* Foot placement. A planted foot stays put. A swinging one travels to its goal: the position that
 * the body is predicted to pass over in the middle of the next stance. */
#include "walker/feet.h"

#include "walker/foothold.h"
#include "walker/spring.h"
#include "walker/terrain.h"
#include "walker/tuning.h"

#include <string.h>

/* The rate, for each whole swing, of the exponential smoothing by which a foot's goal follows the
 * prediction. It decays through the swing, and the goal is frozen from LOPEI_GOAL_FROZEN of the way
 * on, so that the foot lands at rest. */
#define LOPEI_GOAL_RATE 40.0f
#define LOPEI_GOAL_FROZEN 0.8f
/* A stance or a swing runs at most this much faster or slower than usual to get back in phase. */
#define LOPEI_MAX_TIME_WARP 1.5f
#define LOPEI_HURRIED_STANCE 0.08f  /* seconds for the whole stance of a fully strained foot */
#define LOPEI_SETTLING_RATE 40.0f   /* a second: of a foot that comes down from a jump on a slope */
#define LOPEI_SHORTENING_RATE 30.0f /* a second: of a goal that is out of range */
#define LOPEI_STEADY                                                                               \
    0.05f /* radians and metres a second: a turn or a change of speed that is none */
/* In leg lengths. */
#define LOPEI_IDLE_TOLERANCE 0.015f /* a foot this near its idle position takes no further step */
#define LOPEI_MIN_FOOTFALL 0.05f    /* a shorter step is not reported as a footfall */
#define LOPEI_MAX_TRAIL 0.35f       /* a planted foot left further away than this hurries to lift */
#define LOPEI_OVERSTRIDE 0.05f      /* unless it is within this of the end of its usual stance */
#define LOPEI_MAX_CROSSING 0.12f    /* so does one that a turn leaves further across the body */
#define LOPEI_FOOT_ROOM                                                                            \
    0.2f /* to the side of a planted foot, within which the other does not land */
#define LOPEI_STRAIN_RANGE 0.1f /* this much further, it is fully strained */
#define LOPEI_DRAG_FROM 0.25f   /* and this much further, dragged */
/* Cosines of half the angle between a planted foot and the legs' line. */
#define LOPEI_PIVOT_COSINE 0.94f     /* 40 degrees: beyond it the foot pivots */
#define LOPEI_ALIGNED_COSINE 0.9997f /* 3 degrees: within it a standing foot stays */

/* One foot, and what its update works with. */
typedef struct lopei_stepping {
    const lopei_leg *leg;
    const lopei_stance *stance;
    lopei_step *step;
    lope_vec3 *position;
    int index;
} lopei_stepping;

static lopei_stepping stepping_of(lope_walker *walker, const lopei_blend *blend, int index) {
    lopei_stepping foot = {&lopei_gait_of(walker)->legs[index], &blend->stances[index],
                           &walker->internal.steps[index], &walker->feet[index].position, index};
    return foot;
}

static bool follows_ground(const lope_walker *walker) {
    return walker->ground && !walker->airborne && lopei_gait_of(walker)->locks_feet;
}

/* In a turn the body passes over the planted foot, and the other would land on it. This moves a
 * goal outward, clear of a parabola round that foot. */
static lope_vec3 beside_other_foot(const lope_walker *walker, const lopei_stepping *foot,
                                   lope_vec3 goal) {
    const lope_foot *other = &walker->feet[foot->index ^ 1];
    if (!other->planted || walker->internal.travel.turn_rate == 0)
        return goal;
    float leg = foot->leg->length, outward = -lopei_inward(foot->index);
    lope_quat facing = foot->step->goal_rotation;
    lope_vec3 gap = lopei_rotate(lopei_quat_inverse(facing), lopei_sub(goal, other->position));
    float room = lopei_max(1.6f * outward * foot->stance->x, LOPEI_FOOT_ROOM * leg);
    float turning = lopei_min(fabsf(walker->internal.travel.turn_rate), 1);
    float shift = (room - outward * gap.x) * lopei_max(1 - 2 * gap.z * gap.z / (leg * leg), 0);
    shift = turning * lopei_clamp(shift, 0, 2 * room);
    return lopei_add(goal, lopei_rotate(facing, lopei_v3(outward * shift, 0, 0)));
}

/* Blends the goal by `weight` toward the neutral position predicted `seconds` from now. */
static void update_goal(const lope_walker *walker, const lopei_intent *intent,
                        const lopei_stepping *foot, float seconds, float weight) {
    lopei_step *step = foot->step;
    lope_vec3 neutral = {foot->stance->x, 0, foot->stance->z};
    float foot_yaw = foot->stance->yaw;
    lopei_prediction then;
    lopei_predict(walker, intent, seconds, &then);
    /* A step that can be the last goes straight to its place in the idle. */
    if (intent->speed == 0) {
        lope_vec3 speeds = {then.drift_x.value, then.forward.value, then.drift_z.value};
        float slow = LOPEI_IDLE_BELOW * lopei_gait_of(walker)->cycles->speed;
        float last = 1 - lopei_smoothstep(lopei_length(speeds) / slow - 0.5f);
        neutral.x = lopei_mix(neutral.x, foot->leg->idle.translation.x, last);
        neutral.z = lopei_mix(neutral.z, foot->leg->idle.translation.z, last);
        foot_yaw *= 1 - last;
        seconds += last * walker->response;
        lopei_predict(walker, intent, seconds, &then);
    }
    if (intent->game_sets_velocity)
        then.displacement = lopei_scale(intent->velocity, seconds);
    lopei_spring yaw = walker->internal.travel.leg_yaw;
    if (intent->leg_stiffness > 0)
        lopei_settle(&yaw, intent->leg_yaw, intent->leg_stiffness, seconds);
    float turn = lopei_wrap_radians(then.heading.value + yaw.value + foot_yaw - step->goal_heading);
    step->goal_heading = lopei_wrap_radians(step->goal_heading + weight * turn);
    step->goal_rotation = lopei_facing(step->goal_heading);
    if (foot_yaw != 0)
        neutral = lopei_rotate(lopei_facing(-foot_yaw), neutral);
    lope_vec3 body = lopei_add(walker->position, then.displacement);
    lope_vec3 goal = lopei_add(body, lopei_rotate(step->goal_rotation, neutral));
    if (intent->speed > 0)
        goal = beside_other_foot(walker, foot, goal);
    step->goal = step->raw_goal = lopei_lerp(step->raw_goal, goal, weight);
    if (!follows_ground(walker))
        return;
    step->goal =
        lopei_add(step->goal, lopei_shift_on_slope(walker, foot->stance, step->goal_rotation));
    lopei_fit_goal_to_ground(walker, foot->leg, step);
}

/* Metres from its neutral position that a planted foot may be without strain. */
static float range_of(const lopei_stepping *foot, float stride) {
    float leg = foot->leg->length;
    return lopei_max(foot->stance->duty * stride / 2 + LOPEI_OVERSTRIDE * leg,
                     LOPEI_MAX_TRAIL * leg);
}

/* A sudden turn or stop, late in a swing, leaves its goal where the leg will not reach. This draws
 * the goal in while there is time, by `weight`. The foot lands `seconds` from now. */
static void shorten_step(const lope_walker *walker, const lopei_intent *intent,
                         const lopei_stepping *foot, float seconds, float weight) {
    const lopei_travel *travel = &walker->internal.travel;
    if (fabsf(travel->turn_rate) + fabsf(intent->speed - walker->speed) < LOPEI_STEADY ||
        intent->game_sets_velocity)
        return;
    lopei_step *step = foot->step;
    lopei_prediction then;
    lopei_predict(walker, intent, seconds, &then);
    lope_vec3 neutral = lopei_rotate(lopei_facing(then.heading.value + travel->leg_yaw.value),
                                     lopei_v3(foot->stance->x, 0, foot->stance->z));
    neutral = lopei_add(neutral, lopei_add(walker->position, then.displacement));
    lope_vec3 offset = lopei_sub(step->raw_goal, neutral);
    float distance = lopei_ground_length(offset);
    float range = range_of(foot, walker->stride) + LOPEI_STRAIN_RANGE * foot->leg->length;
    if (!(distance > range))
        return;
    offset = lopei_scale(lopei_v3(offset.x, 0, offset.z), weight * (range / distance - 1));
    step->raw_goal = lopei_add(step->raw_goal, offset);
    step->goal = lopei_add(step->goal, offset);
}

/* The fraction of its remaining distance that a foot covers between two points of its swing. */
static float fraction_of_remainder(float from, float to) {
    float remaining = 1 - lopei_smoothstep(from);
    return remaining > 1e-6f ? 1 - (1 - lopei_smoothstep(to)) / remaining : 1;
}

/* Advances a foot to `progress` through its swing. It moves toward the goal incrementally, so a
 * goal that jumps, at the edge of a stair, bends its path but never breaks it. */
static void swing_foot(const lopei_stepping *foot, float progress) {
    lopei_step *step = foot->step;
    lope_vec3 delta = lopei_sub(step->goal, *foot->position);
    float fraction = fraction_of_remainder(step->progress, progress);
    float remaining = lopei_ground_length(delta);
    *foot->position = lopei_add(*foot->position, lopei_scale(delta, fraction));
    step->shift = lopei_lerp(step->shift, lopei_sub(step->goal, step->raw_goal), fraction);
    step->shift.y = 0;
    step->rotation = lopei_nlerp(step->rotation, step->goal_rotation, fraction);
    step->length = step->travelled + remaining;
    step->travelled += fraction * remaining;
    step->progress = progress;
}

static void lift_foot(lopei_step *step) {
    step->in_stance = false;
    step->progress = step->travelled = step->strain = step->hurdle = 0;
}

/* A foot's own phase counts from the middle of the stance that it is in, or has just left. */
static float own_phase(const lope_walker *walker, const lopei_stepping *foot, float estimate) {
    return estimate + lopei_wrap(walker->phase - foot->stance->middle - estimate);
}

/* The fraction of a cycle that a foot's current stance or swing lasts. */
static float duration_of(const lopei_stepping *foot) {
    return foot->step->in_stance ? foot->stance->duty : 1 - foot->stance->duty;
}

/* The progress through that stance or swing which the foot's phase calls for. */
static float nominal_progress(const lopei_stepping *foot) {
    float half = foot->stance->duty / 2;
    return (foot->step->phase + (foot->step->in_stance ? half : -half)) / duration_of(foot);
}

/* Advances one foot through its stance or its swing, and into the other. True if it lands. */
static bool step_foot(const lope_walker *walker, const lopei_intent *intent,
                      const lopei_stepping *foot, float advance, float cadence) {
    lopei_step *step = foot->step;
    step->phase = own_phase(walker, foot, step->phase + advance);
    float usual = advance / duration_of(foot);
    float progress =
        lopei_clamp(nominal_progress(foot), step->progress + usual / LOPEI_MAX_TIME_WARP,
                    step->progress + usual * LOPEI_MAX_TIME_WARP);
    float excess = (progress - 1) * duration_of(foot); /* cycles past the end */
    float goal_weight = 1;
    bool lifts = step->in_stance;
    if (step->in_stance) {
        step->progress = progress + step->strain * advance / (cadence * LOPEI_HURRIED_STANCE);
        if (step->progress <= 1)
            return false;
        excess = lopei_max(excess, step->strain * advance); /* a hurried foot does not linger */
        lift_foot(step);
        progress = excess / duration_of(foot);
    } else {
        float remaining = 1 - (step->progress + progress) / 2;
        goal_weight = lopei_smoothing_weight(LOPEI_GOAL_RATE * remaining * remaining *
                                             (progress - step->progress));
    }
    if (step->progress < LOPEI_GOAL_FROZEN) {
        /* A foot that lifted early may land early, too. */
        float latest =
            (1 - progress) * duration_of(foot) * LOPEI_MAX_TIME_WARP + foot->stance->duty / 2;
        update_goal(walker, intent, foot, lopei_clamp(1 - step->phase, 0, latest) / cadence,
                    goal_weight);
    }
    if (progress > 0.5f && progress < 1) /* before that, the goal keeps up by itself */
        shorten_step(walker, intent, foot, (1 - progress) * duration_of(foot) / cadence,
                     lopei_smoothing_weight(LOPEI_SHORTENING_RATE * advance / cadence));
    if (lifts && follows_ground(walker))
        step->hurdle = lopei_hurdle_between(walker, foot->leg, *foot->position, step->goal);
    swing_foot(foot, lopei_min(progress, 1));
    if (progress < 1)
        return false;
    step->in_stance = true;
    step->phase -= 1;
    step->progress = lopei_min(excess / duration_of(foot), 1);
    return true;
}

/* Turns a foot that is twisted too far from the legs' line. A planted one pivots on its ball, or on
 * its heel while its toes are still up. Returns the cosine of half of the twist. */
static float limit_twist(const lopei_stepping *foot, lope_quat facing) {
    lopei_step *step = foot->step;
    if (foot->stance->yaw != 0)
        facing = lopei_quat_mul(facing, lopei_facing(foot->stance->yaw));
    lope_quat level = lopei_yaw_of(step->rotation);
    float cosine = fabsf(lopei_quat_dot(level, facing));
    if (cosine >= LOPEI_PIVOT_COSINE)
        return cosine;
    lope_quat turned =
        lopei_nlerp(level, facing, 1 - sqrtf((1 - LOPEI_PIVOT_COSINE) / (1 - cosine)));
    turned = lopei_quat_mul(step->rotation, lopei_quat_mul(lopei_quat_inverse(level), turned));
    if (step->in_stance && lopei_stance_pitch(foot->stance, step->progress) > -0.05f) {
        lope_vec3 ball = lopei_rotate(foot->leg->flat, foot->leg->to_ball);
        lope_vec3 slip = lopei_sub(lopei_rotate(turned, ball), lopei_rotate(step->rotation, ball));
        *foot->position = lopei_sub(*foot->position, slip);
    }
    step->rotation = turned;
    return cosine;
}

/* Hurries a planted foot that the body is leaving behind or passing over, and as a last resort
 * drags it. Returns its distance from its neutral position. */
static float keep_in_range(const lope_walker *walker, const lopei_stepping *foot, float stride,
                           lope_quat facing, float inward) {
    lopei_step *step = foot->step;
    lope_vec3 offset = lopei_sub(lopei_sub(*foot->position, step->shift), walker->position);
    offset = lopei_rotate(lopei_quat_inverse(facing), offset);
    offset = lopei_v3(offset.x - foot->stance->x, 0, offset.z - foot->stance->z);
    float leg = foot->leg->length, distance = lopei_ground_length(offset);
    float half_stance = foot->stance->duty * stride / 2;
    float range = range_of(foot, stride);
    float room = LOPEI_MAX_CROSSING * leg + fabsf(walker->internal.travel.across) * half_stance;
    float crossing = inward * offset.x - room;
    if (step->in_stance) {
        /* One that is far ahead is only early: the body is on its way. */
        bool is_left = lopei_dot(lopei_rotate(facing, offset), walker->velocity) <= 0;
        float excess = lopei_max(is_left ? distance - range : 0, crossing);
        step->strain = lopei_smoothstep(excess / (LOPEI_STRAIN_RANGE * leg));
        step->progress = lopei_max(step->progress, lopei_min(excess / (LOPEI_DRAG_FROM * leg), 1));
    } else { /* a lifted foot may swing past the end of its stance, by less than this */
        range += step->progress * (1 - step->progress) * (leg + 2 * stride);
    }
    range += LOPEI_DRAG_FROM * leg;
    if (distance > range) {
        lope_vec3 correction = lopei_rotate(facing, lopei_scale(offset, range / distance - 1));
        *foot->position = lopei_add(*foot->position, correction);
        if (step->in_stance || step->progress >= LOPEI_GOAL_FROZEN)
            step->goal = lopei_add(step->goal, correction);
    }
    return distance;
}

/* Holds a standing walker's phase just as the right foot is about to lift, so that it always
 * sets off promptly. The jump is unseen, as every foot is at its idle position. */
static void hold_phase_for_start(lope_walker *walker, const lopei_blend *blend) {
    const lopei_stance *right = &blend->stances[LOPE_RIGHT_FOOT];
    walker->phase = right->middle + right->duty / 2;
    walker->phase -= floorf(walker->phase);
    for (int i = 0; i < lopei_gait_of(walker)->foot_count; i++) {
        lopei_stepping foot = stepping_of(walker, blend, i);
        foot.step->phase = own_phase(walker, &foot, 0);
        foot.step->in_stance = true;
        foot.step->progress = lopei_clamp(nominal_progress(&foot), 0, 1);
        walker->feet[i].planted = !walker->airborne;
    }
}

void lopei_move_feet(lope_walker *walker, const lopei_intent *intent, const lopei_blend *blend,
                     float advance, float seconds) {
    const lopei_gait *gait = lopei_gait_of(walker);
    lope_quat facing = lopei_facing(walker->heading + walker->internal.travel.leg_yaw.value);
    bool at_rest = gait->locks_feet && walker->speed == 0 && intent->speed == 0;
    for (int i = 0; i < gait->foot_count; i++) {
        lopei_stepping foot = stepping_of(walker, blend, i);
        lopei_step *step = foot.step;
        float tolerance = LOPEI_IDLE_TOLERANCE * foot.leg->length;
        if (step_foot(walker, intent, &foot, advance, blend->cadence) && !walker->airborne &&
            step->length > LOPEI_MIN_FOOTFALL * foot.leg->length)
            walker->footfalls |= 1u << i;
        float alignment = limit_twist(&foot, facing);
        float distance = keep_in_range(walker, &foot, blend->pace.stride, facing, lopei_inward(i));
        if (walker->airborne || (follows_ground(walker) && step->in_stance)) {
            float height = walker->airborne ? walker->position.y : step->goal.y;
            float rate = walker->airborne ? LOPEI_SETTLING_RATE / 4 : LOPEI_SETTLING_RATE;
            foot.position->y =
                lopei_mix(foot.position->y, height, lopei_smoothing_weight(rate * seconds));
        } else if (!follows_ground(walker)) {
            foot.position->y = step->goal.y = walker->position.y;
        }
        walker->feet[i].planted = step->in_stance && !walker->airborne;
        at_rest &= distance < tolerance && alignment > LOPEI_ALIGNED_COSINE &&
                   (step->in_stance || step->length < tolerance);
    }
    walker->internal.travel.at_rest = at_rest;
    if (at_rest)
        hold_phase_for_start(walker, blend);
}

void lopei_carry_feet(lope_walker *walker, lope_vec3 shift, float turn) {
    lope_quat rotation = lopei_facing(turn);
    for (int i = 0; i < lopei_gait_of(walker)->foot_count; i++) {
        lopei_step *step = &walker->internal.steps[i];
        lope_vec3 *points[] = {&walker->feet[i].position, &step->goal, &step->raw_goal};
        for (int k = 0; k < 3; k++) {
            *points[k] = lopei_add(*points[k], shift);
            if (turn != 0)
                *points[k] =
                    lopei_add(walker->position,
                              lopei_rotate(rotation, lopei_sub(*points[k], walker->position)));
        }
        step->rotation = lopei_quat_normalise(lopei_quat_mul(rotation, step->rotation));
        step->goal_rotation = lopei_quat_normalise(lopei_quat_mul(rotation, step->goal_rotation));
        step->shift = lopei_rotate(rotation, step->shift);
        step->goal_heading += turn;
    }
}

void lopei_land_feet(lope_walker *walker) {
    const lopei_gait *gait = lopei_gait_of(walker);
    for (int i = 0; i < gait->foot_count; i++) {
        lopei_step *step = &walker->internal.steps[i];
        lope_vec3 *position = &walker->feet[i].position;
        if (step->in_stance) {
            walker->footfalls |= 1u << i;
            step->goal = step->raw_goal = *position;
        }
        if (!follows_ground(walker))
            continue;
        step->goal_rotation = lopei_facing(step->goal_heading);
        lopei_fit_goal_to_ground(walker, &gait->legs[i], step);
        if (step->in_stance) {
            step->raw_goal = step->goal; /* it has not moved there, and may yet have to */
            step->rotation = step->goal_rotation;
            position->y = lopei_max(position->y, step->goal.y);
        }
    }
}

void lopei_place_feet(lope_walker *walker, const lopei_blend *blend) {
    const lopei_gait *gait = lopei_gait_of(walker);
    lopei_intent intent; /* to go straight on: springs of no stiffness change nothing */
    memset(&intent, 0, sizeof intent);
    intent.velocity = walker->velocity;
    intent.speed = walker->speed;
    intent.heading = walker->heading;
    intent.game_sets_velocity = true;
    for (int i = 0; i < gait->foot_count; i++) {
        lopei_stepping foot = stepping_of(walker, blend, i);
        lopei_step *step = foot.step;
        memset(step, 0, sizeof *step);
        step->phase = own_phase(walker, &foot, (1 - foot.stance->duty) / 2);
        update_goal(walker, &intent, &foot, -step->phase / blend->cadence, 1);
        *foot.position = step->goal;
        step->rotation = step->goal_rotation;
        step->in_stance = true;
        step->progress = nominal_progress(&foot);
        if (step->progress > 1) {
            lift_foot(step);
            update_goal(walker, &intent, &foot, (1 - step->phase) / blend->cadence, 1);
            swing_foot(&foot, nominal_progress(&foot));
        }
        walker->feet[i].planted = step->in_stance;
    }
    walker->internal.travel.at_rest = gait->locks_feet && walker->speed == 0;
    if (walker->internal.travel.at_rest)
        hold_phase_for_start(walker, blend);
}
