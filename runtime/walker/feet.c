/* Where each foot is in the world. A planted foot stays put. A lifted one travels to its goal: the
 * spot that the body, going on as it means to, will pass over in the middle of the next stance. */
#include "walker/walker.h"

#include <string.h>

/* How keenly a lifted foot's goal follows a change of mind. That dies away as the swing goes on,
 * and stops at LOPEI_COMMITTED of it, so that the foot lands at rest. */
#define LOPEI_KEENNESS 25.0f
#define LOPEI_COMMITTED 0.8f
/* A stance or a swing goes at most this much faster or slower than usual to get back in time. */
#define LOPEI_CATCHING_UP 1.5f
/* The share of a cycle that a foot is down in the slowest stroll, even of a gait that only runs. */
#define LOPEI_SLOW_SHARE 0.62f
/* A foot changes height this much faster than it travels. */
#define LOPEI_STEP_HASTE 1.3f
/* In leg lengths. */
#define LOPEI_AT_HOME 0.01f   /* a foot this near its place in the idle takes no further step */
#define LOPEI_AUDIBLE 0.05f   /* a shorter step is no footfall */
#define LOPEI_STRETCH 0.45f   /* a planted foot left further behind than this is dragged */
#define LOPEI_OVERSTRIDE 0.1f /* unless it is within this of the end of its usual stance */
#define LOPEI_CROSSING 0.15f  /* so is one that a turn would leave further across the body */

/* The cosine of half the angle that a planted foot can be twisted from the body: 50 degrees. */
#define LOPEI_MOST_TWIST 0.906f

lopei_stance lopei_stance_at(const lopei_gait *gait, const lopei_pace *pace, int foot) {
    const lopei_cycle *slower = &gait->cycles[pace->slower], *faster = &gait->cycles[pace->faster];
    const lopei_stance *a = &slower->stances[foot], *b = &faster->stances[foot];
    lope_vec3 idle = gait->legs[foot].idle.translation;
    /* The hips were fitted to the length of a stance, so that is what must blend. */
    float length = lopei_between(a->share * slower->stride, b->share * faster->stride, pace->t);
    float share = length / lopei_between(slower->stride, faster->stride, pace->t);
    share -= pace->t * (1 - pace->t) * (share - b->share); /* a jog is nearer a run than a walk */
    /* A stroll has its feet down for longer, but for no more ground than the legs were fitted to.
     */
    float slow = lopei_between(lopei_larger(share, LOPEI_SLOW_SHARE), share, pace->vigour);
    /* One foot may tread further ahead than the other. In shorter steps, that would be a limp. */
    float even = (a->z + slower->stances[foot ^ 1].z) / 2;
    float z = lopei_between(even, lopei_between(a->z, b->z, pace->t), pace->vigour);
    lopei_stance stance = {
        lopei_between(a->middle, b->middle, pace->t),
        slow * pace->vigour > share ? share / pace->vigour : slow,
        lopei_between(lopei_between(a->x, b->x, pace->t), idle.x, pace->idle),
        lopei_between(z, idle.z, pace->idle),
        lopei_between(a->landing, b->landing, pace->t) * pace->vigour,
        lopei_between(a->leaving, b->leaving, pace->t) * pace->vigour,
    };
    return stance;
}

/* Where a foot is in mid-stance, under a body at `position`. */
static lope_vec3 home_of(const lopei_stance *stance, lope_vec3 position, lope_quat facing) {
    return lopei_add(position, lopei_rotate(facing, lopei_v3(stance->x, 0, stance->z)));
}

static bool feels_ground(const lope_walker *walker) {
    return walker->ground && walker->character->gait->locks_feet;
}

/* Raises and tilts a foot's goal to lie on the ground. */
static void feel_ground(const lope_walker *walker, lope_foot *foot) {
    const lopei_leg *leg = &walker->character->gait->legs[foot - walker->feet];
    float span = lopei_length(leg->to_ball) + leg->length / 20; /* to about the tips of the toes */
    lope_vec3 at = foot->goal;
    float height = lopei_ground_at(walker, at), slopes[2];
    foot->goal.y = height;
    for (int i = 0; i < 2; i++) { /* toward the toes, then to the left */
        lope_vec3 way = lopei_rotate(foot->goal_rotation, lopei_v3(i ? span : 0, 0, i ? 0 : span));
        float there = lopei_ground_at(walker, lopei_add(at, way));
        float half_way = lopei_ground_at(walker, lopei_add(at, lopei_scale(way, 0.5f)));
        float rise = fabsf(there - height), bulge = fabsf(2 * half_way - height - there);
        bool is_edge = rise > span || bulge > rise / 2; /* too steep for a slope, or not straight */
        slopes[i] = is_edge ? 0 : (there - height) / span;
        if (is_edge && i == 0 && there > height) { /* it gets well onto the step, or stops short */
            bool steps_up = 2 * half_way > height + there;
            foot->goal = lopei_add(at, lopei_scale(way, steps_up ? 0 : -0.5f));
            foot->goal.y = steps_up ? there : height;
        }
    }
    lope_quat tilt = lopei_arc(lopei_v3(0, 1, 0), lopei_v3(-slopes[1], 1, -slopes[0]));
    foot->goal_rotation = lopei_quat_mul(foot->goal_rotation, tilt);
}

/* Moves the goal `share` of the way to where it should be for a stance whose middle is `seconds`
 * away. */
static void aim_foot(const lope_walker *walker, const lopei_intent *intent,
                     const lopei_stance *stance, float seconds, float share, lope_foot *foot) {
    lope_vec3 velocity = walker->velocity;
    if (!intent->is_carried) {
        float speed = lopei_speed_in(walker, intent, seconds / 2).value;
        velocity = lopei_ahead(lopei_heading_in(walker, intent, seconds / 2).value, speed);
    }
    velocity.y = 0;
    float turn = lopei_heading_in(walker, intent, seconds).value - foot->goal_heading;
    foot->goal_heading = LOPEI_TURN * lopei_wrap(foot->goal_heading / LOPEI_TURN +
                                                 share * lopei_wrap(turn / LOPEI_TURN));
    foot->goal_rotation = lopei_facing(foot->goal_heading);
    lope_vec3 body = lopei_add(walker->position, lopei_scale(velocity, seconds));
    foot->goal = foot->aim =
        lopei_lerp(foot->aim, home_of(stance, body, foot->goal_rotation), share);
    if (feels_ground(walker))
        feel_ground(walker, foot);
}

/* The share of the way that is left to go which a foot covers between two points of its swing. */
static float share_of_rest(float from, float to) {
    float left = 1 - lopei_ease(from);
    return left > 1e-6f ? 1 - (1 - lopei_ease(to)) / left : 1;
}

/* Takes a foot `progress` of the way through its swing. It closes in on the goal step by step, so a
 * goal that jumps, at the edge of a stair, bends its path but never breaks it. */
static void swing_foot(lope_foot *foot, float progress) {
    lope_vec3 way = lopei_sub(foot->goal, foot->position);
    float share = share_of_rest(foot->progress, progress), left = lopei_ground_length(way);
    /* It climbs early and comes down late, to clear an edge. */
    float haste = LOPEI_STEP_HASTE, wait = way.y < 0 ? haste - 1 : 0;
    foot->position.x += share * way.x;
    foot->position.y +=
        share_of_rest(haste * foot->progress - wait, haste * progress - wait) * way.y;
    foot->position.z += share * way.z;
    foot->rotation = lopei_quat_mix(foot->rotation, foot->goal_rotation, share);
    foot->length = foot->covered + left;
    foot->covered += share * left;
    foot->progress = progress;
}

static void lift_foot(lope_foot *foot) {
    foot->planted = false;
    foot->progress = foot->covered = 0;
}

/* A leg is only so long, twists only so far and must not cross the other: past that, a foot gives
 * way. `away` is how far it is from home, in model space with x toward the other foot. */
static lope_vec3 giving_way(lope_vec3 away, float furthest, float most_across) {
    float distance = lopei_ground_length(away);
    lope_vec3 give = lopei_scale(away, distance > furthest ? furthest / distance - 1 : 0);
    give.x = lopei_smaller(give.x, most_across - away.x);
    give.y = 0;
    return give;
}

static void untwist(lope_foot *foot, lope_quat facing) {
    float cosine = fabsf(lopei_quat_dot(foot->rotation, facing));
    if (cosine < LOPEI_MOST_TWIST)
        foot->rotation = lopei_quat_mix(foot->rotation, facing,
                                        1 - sqrtf((1 - LOPEI_MOST_TWIST) / (1 - cosine)));
}

/* A foot's own phase counts from the middle of the stance that it is in, or has just left. */
static float own_phase(const lope_walker *walker, const lopei_stance *stance, float near) {
    return near + lopei_wrap(walker->phase - stance->middle - near);
}

/* The share of a cycle that a foot's present stance or swing lasts. */
static float span_of(const lope_foot *foot, const lopei_stance *stance) {
    return foot->planted ? stance->share : 1 - stance->share;
}

/* How far through that its phase says that it should be. */
static float due_progress(const lope_foot *foot, const lopei_stance *stance) {
    return (foot->phase + (foot->planted ? 1 : -1) * stance->share / 2) / span_of(foot, stance);
}

/* Starts a standing walker's cycle again just as the right foot is about to lift, so that it always
 * sets off promptly. Nothing shows, as every foot is at home. */
static void wait_to_set_off(lope_walker *walker, const lopei_pace *pace) {
    const lopei_gait *gait = walker->character->gait;
    lopei_stance right = lopei_stance_at(gait, pace, LOPE_RIGHT_FOOT);
    walker->phase = right.middle + right.share / 2;
    walker->phase -= floorf(walker->phase);
    for (int i = 0; i < gait->foot_count; i++) {
        lopei_stance stance = lopei_stance_at(gait, pace, i);
        lope_foot *foot = &walker->feet[i];
        foot->phase = own_phase(walker, &stance, 0);
        foot->planted = true;
        foot->progress = lopei_clamp(due_progress(foot, &stance), 0, 1);
    }
}

/* Moves one foot on through its stance or its swing, and into the other. True if it lands. */
static bool step_foot(const lope_walker *walker, const lopei_intent *intent,
                      const lopei_stance *stance, float advance, float cadence, lope_foot *foot) {
    foot->phase = own_phase(walker, stance, foot->phase + advance);
    float usual = advance / span_of(foot, stance);
    float progress =
        lopei_clamp(due_progress(foot, stance), foot->progress + usual / LOPEI_CATCHING_UP,
                    foot->progress + usual * LOPEI_CATCHING_UP);
    float over = (progress - 1) * span_of(foot, stance), heed = 1;
    if (foot->planted) {
        foot->progress = progress;
        if (over <= 0)
            return false;
        lift_foot(foot);
        progress = over / span_of(foot, stance);
    } else {
        float left = 1 - (foot->progress + progress) / 2;
        heed = LOPEI_KEENNESS * left * left * (progress - foot->progress);
        heed /= lopei_larger(1 + heed / 2, heed); /* about 1 - e^-heed */
    }
    if (foot->progress < LOPEI_COMMITTED)
        aim_foot(walker, intent, stance, lopei_larger(1 - foot->phase, 0) / cadence, heed, foot);
    swing_foot(foot, lopei_smaller(progress, 1));
    if (progress < 1)
        return false;
    foot->planted = true;
    foot->phase -= 1;
    foot->progress = lopei_smaller(over / span_of(foot, stance), 1);
    return true;
}

void lopei_move_feet(lope_walker *walker, const lopei_intent *intent, const lopei_pace *pace,
                     float advance, float cadence) {
    const lopei_gait *gait = walker->character->gait;
    lope_quat facing = lopei_facing(walker->heading);
    bool stands = gait->locks_feet && walker->speed == 0 && intent->speed == 0;
    for (int i = 0; i < gait->foot_count; i++) {
        lope_foot *foot = &walker->feet[i];
        lopei_stance stance = lopei_stance_at(gait, pace, i);
        float leg = gait->legs[i].length, inward = lopei_inward(i);
        if (step_foot(walker, intent, &stance, advance, cadence, foot) &&
            foot->length > LOPEI_AUDIBLE * leg)
            walker->footfalls |= 1u << i;

        lope_vec3 away = lopei_sub(foot->position, home_of(&stance, walker->position, facing));
        away = lopei_rotate(lopei_inverse(facing), away);
        away.x *= inward;
        float furthest = lopei_larger(stance.share * pace->stride / 2 + LOPEI_OVERSTRIDE * leg,
                                      LOPEI_STRETCH * leg);
        /* A lifted foot may swing past the end of its stance, by less than this. */
        furthest +=
            foot->planted ? 0 : foot->progress * (1 - foot->progress) * (leg + 2 * pace->stride);
        lope_vec3 give = giving_way(away, furthest, LOPEI_CROSSING * leg);
        give.x *= inward;
        foot->position = lopei_add(foot->position, lopei_rotate(facing, give));
        untwist(foot, facing);
        if (!foot->planted && foot->progress >= LOPEI_COMMITTED)
            foot->goal = lopei_add(foot->goal, lopei_rotate(facing, give));
        if (!feels_ground(walker))
            foot->position.y = foot->goal.y = walker->position.y;
        stands &= lopei_ground_length(away) < LOPEI_AT_HOME * leg &&
                  (foot->planted || foot->length < LOPEI_AT_HOME * leg);
    }
    if (stands)
        wait_to_set_off(walker, pace);
}

void lopei_place_feet(lope_walker *walker) {
    const lopei_gait *gait = walker->character->gait;
    lopei_pace pace = lopei_gait_pace(gait, walker->speed);
    lopei_intent intent = {walker->speed, walker->heading, 0, 0, true};
    for (int i = 0; i < gait->foot_count; i++) {
        lope_foot *foot = &walker->feet[i];
        lopei_stance stance = lopei_stance_at(gait, &pace, i);
        memset(foot, 0, sizeof *foot);
        foot->phase = own_phase(walker, &stance, (1 - stance.share) / 2);
        aim_foot(walker, &intent, &stance, -foot->phase / pace.cadence, 1, foot);
        foot->position = foot->goal;
        foot->rotation = foot->goal_rotation;
        foot->planted = true;
        foot->progress = due_progress(foot, &stance);
        if (foot->progress > 1) {
            lift_foot(foot);
            aim_foot(walker, &intent, &stance, (1 - foot->phase) / pace.cadence, 1, foot);
            swing_foot(foot, due_progress(foot, &stance));
        }
    }
    if (gait->locks_feet && walker->speed == 0)
        wait_to_set_off(walker, &pace);
}
