/* Where each foot is in the world. A planted foot stays put. A lifted one travels to its goal: the
 * spot that the body, going on as it means to, will pass over in the middle of the next stance. */
#include "walker.h"

/* The share of a swing after which the goal stays as it is, so that the foot lands at rest. */
#define LOPE_COMMITTED 0.8f
/* In leg lengths. */
#define LOPE_AT_HOME 0.01f   /* a foot this near its place in the idle takes no further step */
#define LOPE_AUDIBLE 0.05f   /* a shorter step is no footfall */
#define LOPE_STRETCH 0.45f   /* a planted foot left further behind than this is dragged */
#define LOPE_OVERSTRIDE 0.1f /* unless it is within this of the end of its usual stance */
#define LOPE_FOOT_SPAN 0.15f /* between the places at which the ground is felt */
/* A steeper rise under one foot is the edge of a step. */
#define LOPE_STEEPEST_SLOPE 0.8f
/* The cosine of half the angle that a planted foot can be twisted from the body: 50 degrees. */
#define LOPE_MOST_TWIST 0.906f

lope_stance lope_stance_at(const lope_gait *gait, const lope_pace *pace, int foot) {
    const lope_cycle *slower = &gait->cycles[pace->slower], *faster = &gait->cycles[pace->faster];
    const lope_stance *a = &slower->stances[foot], *b = &faster->stances[foot];
    lope_vec3 idle = gait->legs[foot].idle.translation;
    /* The hips were fitted to the length of a stance, so that is what must blend. */
    float length = lope_between(a->share * slower->stride, b->share * faster->stride, pace->t);
    float share = length / lope_between(slower->stride, faster->stride, pace->t);
    lope_stance stance = {
        lope_between(a->middle, b->middle, pace->t),
        lope_between(lope_larger(share, 0.62f), share, pace->vigour), /* a stroll never flies */
        lope_between(lope_between(a->x, b->x, pace->t), idle.x, pace->idle),
        lope_between(lope_between(a->z, b->z, pace->t), idle.z, pace->idle),
        lope_between(a->landing, b->landing, pace->t) * pace->vigour,
        lope_between(a->leaving, b->leaving, pace->t) * pace->vigour,
    };
    return stance;
}

/* Where a foot is in mid-stance, under a body at `position`. */
static lope_vec3 home_of(const lope_stance *stance, lope_vec3 position, lope_quat facing) {
    return lope_add(position, lope_rotate(facing, lope_v3(stance->x, 0, stance->z)));
}

/* Raises and tilts a foot's goal to lie on the ground. */
static void feel_ground(const lope_walker *walker, lope_foot *foot, float span) {
    lope_vec3 at = foot->goal;
    float height = walker->ground(walker->user, at.x, at.z), slopes[2];
    foot->goal.y = height;
    for (int i = 0; i < 2; i++) { /* toward the toes, then to the left */
        lope_vec3 way = lope_rotate(foot->goal_rotation, lope_v3(i ? span : 0, 0, i ? 0 : span));
        float there = walker->ground(walker->user, at.x + way.x, at.z + way.z);
        bool is_edge = fabsf(there - height) > LOPE_STEEPEST_SLOPE * span;
        slopes[i] = is_edge ? 0 : (there - height) / span;
        if (is_edge && i == 0)
            foot->goal.y = lope_larger(height, there);
    }
    lope_quat tilt = lope_arc(lope_v3(0, 1, 0), lope_v3(-slopes[1], 1, -slopes[0]));
    foot->goal_rotation = lope_quat_mul(foot->goal_rotation, tilt);
}

/* Sets the goal for a stance whose middle is `seconds` away. */
static void aim_foot(const lope_walker *walker, const lope_intent *intent,
                     const lope_stance *stance, float seconds, lope_foot *foot) {
    lope_vec3 velocity = walker->velocity;
    if (!intent->is_carried) {
        float speed = lope_speed_in(walker, intent, seconds / 2).value;
        velocity = lope_ahead(lope_heading_in(walker, intent, seconds / 2).value, speed);
    }
    velocity.y = 0;
    foot->goal_rotation = lope_facing(lope_heading_in(walker, intent, seconds).value);
    lope_vec3 body = lope_add(walker->position, lope_scale(velocity, seconds));
    foot->goal = home_of(stance, body, foot->goal_rotation);
    if (walker->ground)
        feel_ground(walker, foot, LOPE_FOOT_SPAN * walker->character->gait->legs->length);
}

/* The share of the way that is left to go which a foot covers between two points of its swing. */
static float share_of_rest(float from, float to) {
    float left = 1 - lope_ease(from);
    return left > 1e-6f ? 1 - (1 - lope_ease(to)) / left : 1;
}

/* Takes a foot `progress` of the way through its swing. It closes in on the goal step by step, so
 * a goal that jumps, at the edge of a stair or a change of mind, bends its path but never breaks
 * it. */
static void swing_foot(lope_foot *foot, float progress) {
    progress = lope_clamp(progress, foot->progress, 1);
    lope_vec3 way = lope_sub(foot->goal, foot->position);
    float share = share_of_rest(foot->progress, progress), left = lope_ground_length(way);
    /* It climbs early and comes down late, to clear an edge. */
    float haste = 1.6f, wait = way.y < 0 ? haste - 1 : 0;
    foot->position.x += share * way.x;
    foot->position.y +=
        share_of_rest(haste * foot->progress - wait, haste * progress - wait) * way.y;
    foot->position.z += share * way.z;
    foot->rotation = lope_quat_mix(foot->rotation, foot->goal_rotation, share);
    foot->length =
        lope_between(foot->length, foot->covered + left,
                     foot->progress > 0 ? lope_smaller(1, 10 * (progress - foot->progress)) : 1);
    foot->covered += share * left;
    foot->progress = progress;
}

static void lift_foot(lope_foot *foot) {
    foot->planted = false;
    foot->progress = foot->covered = foot->length = 0;
}

/* A leg is only so long and twists only so far: past that, a planted foot gives way. */
static void drag_foot(lope_foot *foot, lope_vec3 home, lope_quat facing, float limit) {
    lope_vec3 away = lope_sub(foot->position, home);
    float distance = lope_ground_length(away);
    if (distance > limit) {
        away.y = 0;
        foot->position = lope_sub(foot->position, lope_scale(away, 1 - limit / distance));
    }
    float cosine = fabsf(lope_quat_dot(foot->rotation, facing));
    if (cosine < LOPE_MOST_TWIST)
        foot->rotation =
            lope_quat_mix(foot->rotation, facing, 1 - sqrtf((1 - LOPE_MOST_TWIST) / (1 - cosine)));
}

/* A foot's own phase counts from the middle of the stance that it is in, or has just left. */
static float own_phase(const lope_walker *walker, const lope_stance *stance, float near) {
    return near + lope_wrap(walker->phase - stance->middle - near);
}

static float swing_progress(const lope_foot *foot, const lope_stance *stance) {
    return (foot->phase - stance->share / 2) / (1 - stance->share);
}

/* Starts a standing walker's cycle again just as the right foot is about to lift, so that it always
 * sets off promptly. Nothing shows, as every foot is at home. */
static void wait_to_set_off(lope_walker *walker, const lope_pace *pace) {
    const lope_gait *gait = walker->character->gait;
    lope_stance right = lope_stance_at(gait, pace, LOPE_RIGHT_FOOT);
    walker->phase = right.middle + right.share / 2;
    walker->phase -= floorf(walker->phase);
    for (int i = 0; i < gait->foot_count; i++) {
        lope_stance stance = lope_stance_at(gait, pace, i);
        walker->feet[i].phase = own_phase(walker, &stance, 0);
        walker->feet[i].planted = true;
    }
}

void lope_move_feet(lope_walker *walker, const lope_intent *intent, const lope_pace *pace,
                    float advance, float cadence) {
    const lope_gait *gait = walker->character->gait;
    lope_quat facing = lope_facing(walker->heading);
    bool stands = gait->locks_feet && walker->speed == 0 && intent->speed == 0;
    for (int i = 0; i < gait->foot_count; i++) {
        lope_foot *foot = &walker->feet[i];
        lope_stance stance = lope_stance_at(gait, pace, i);
        float leg = gait->legs[i].length;
        foot->phase = own_phase(walker, &stance, foot->phase + advance);
        if (foot->planted && foot->phase > stance.share / 2)
            lift_foot(foot);
        if (!foot->planted) {
            if (foot->progress < LOPE_COMMITTED)
                aim_foot(walker, intent, &stance, (1 - foot->phase) / cadence, foot);
            swing_foot(foot, swing_progress(foot, &stance));
            foot->planted = foot->progress == 1;
            if (foot->planted) {
                foot->phase -= 1;
                walker->footfalls |= (unsigned)(foot->length > LOPE_AUDIBLE * leg) << i;
            }
        }

        lope_vec3 home = home_of(&stance, walker->position, facing);
        float usual = stance.share * pace->stride / 2 + LOPE_OVERSTRIDE * leg;
        if (foot->planted)
            drag_foot(foot, home, facing, lope_larger(usual, LOPE_STRETCH * leg));
        if (!walker->ground)
            foot->position.y = foot->goal.y = walker->position.y;
        stands &= lope_ground_length(lope_sub(foot->position, home)) < LOPE_AT_HOME * leg &&
                  (foot->planted || foot->length < LOPE_AT_HOME * leg);
    }
    if (stands)
        wait_to_set_off(walker, pace);
}

void lope_place_feet(lope_walker *walker) {
    const lope_gait *gait = walker->character->gait;
    lope_pace pace = lope_gait_pace(gait, walker->speed);
    lope_intent intent = {walker->speed, walker->heading, 0, 0, true};
    for (int i = 0; i < gait->foot_count; i++) {
        lope_foot *foot = &walker->feet[i];
        lope_stance stance = lope_stance_at(gait, &pace, i);
        foot->phase = own_phase(walker, &stance, (1 - stance.share) / 2);
        aim_foot(walker, &intent, &stance, -foot->phase / pace.cadence, foot);
        foot->position = foot->goal;
        foot->rotation = foot->goal_rotation;
        foot->planted = true;
        if (foot->phase > stance.share / 2 && walker->speed > 0) {
            lift_foot(foot);
            aim_foot(walker, &intent, &stance, (1 - foot->phase) / pace.cadence, foot);
            swing_foot(foot, swing_progress(foot, &stance));
        }
    }
}
