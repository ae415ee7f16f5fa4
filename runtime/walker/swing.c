/* Motion warping: a swinging foot follows the keys' foot, shifted by however far its own footprints
 * are from those that the keys expect. */
#include "walker/swing.h"

/* In leg lengths. */
#define LOPEI_HALF_OVERSHOOT 0.3f    /* an overshoot of this size is halved for the knee's bend */
#define LOPEI_DETOUR_SMOOTHING 0.02f /* a detour eases in over twice this */
#define LOPEI_HALF_TRACK 0.15f       /* the distance from the midline that a foot needs */
#define LOPEI_ANKLE_GAP 0.17f        /* from side to side, as two ankles pass in a turn */
#define LOPEI_PASSING_RANGE 0.9f     /* from front to back, within which they count as passing */
#define LOPEI_MIN_SPAN 0.28f         /* from the hip to a swinging ankle */
#define LOPEI_TUCKED_LENGTH 0.52f    /* from hip to ankle, in a full tuck */
#define LOPEI_TUCK_STAGGER 0.12f     /* one knee comes up this much further than the other */

/* How bent a leg is when it spans `gap`: about the sine of half the knee's angle. With some
 * `softness` (soft IK) it never quite straightens, however wide the gap. */
static float bend_for(lope_vec3 gap, float max_length, float softness) {
    float slack = 1 - lopei_dot(gap, gap) / (max_length * max_length);
    return sqrtf(lopei_clamp((slack + sqrtf(slack * slack + softness * softness)) / 2, 0, 1));
}

/* The z of the floor under a foot at this phase, had the walker been going straight on. */
static float expected_z(const lope_walker *walker, const lopei_blend *blend, int foot) {
    const lopei_stance *stance = &blend->stances[foot];
    float phase = 0.5f + lopei_wrap(walker->phase - stance->middle - 0.5f);
    float swung = lopei_smoothstep((phase - stance->duty / 2) / (1 - stance->duty));
    return stance->z + (swung - phase) * blend->pace.stride * walker->internal.travel.along;
}

/* The keys' ankle, from the hip. Over a higher floor or under lower hips it is squeezed into the
 * room that is left, so that a run's kick never passes the hip. */
static lope_vec3 warped_fk(const lope_walker *walker, const lopei_blend *blend,
                           const lopei_carriage *carriage, int foot, const lopei_leg_goal *goal) {
    lope_vec3 fk = lopei_sub(goal->chain.ankle.origin, goal->chain.hip.origin);
    float lost = goal->unevenness + carriage->sink + walker->internal.terrain.drop.value;
    fk.x += goal->floor_point.x - blend->stances[foot].x;
    fk.y *= lopei_max(1 - lost / goal->chain.max_length, 0.3f);
    fk.z += goal->floor_point.z - expected_z(walker, blend, foot) + carriage->setback;

    return fk;
}

/* Metres that a turn has left a foot from its stance, toward the other foot. */
static float crossing_of(const lopei_blend *blend, int foot, const lopei_leg_goal *goals) {
    return lopei_inward(foot) * (goals[foot].floor_point.x - blend->stances[foot].x);
}

/* Metres outward. In a turn the body passes over the planted foot; the other must go round it. */
static float detour_of(const lopei_blend *blend, int foot, const lopei_leg_goal *goals) {
    float leg = goals[foot].chain.max_length, width = LOPEI_DETOUR_SMOOTHING * leg;
    float intrusion = (1 - goals[foot ^ 1].swing_weight) * crossing_of(blend, foot ^ 1, goals) +
                      crossing_of(blend, foot, goals);
    float margin =
        lopei_max(0, -lopei_inward(foot) * blend->stances[foot].x - LOPEI_HALF_TRACK * leg);
    return goals[foot].swing_weight * lopei_smooth_ramp(intrusion - margin - width, width);
}

/* Blends a swinging foot's target toward the FK foot. It blends the leg's direction and its bend:
 * a straight line between the two ankles would make the knee pop. */
static void blend_toward_fk(const lope_pose *pose, const lopei_leg *leg, lope_vec3 fk,
                            float fk_weight, float detour, lopei_leg_goal *goal) {
    lope_vec3 locked = lopei_sub(goal->target.origin, goal->chain.hip.origin);

    /* Just off the ground the foot trails or leads further than the leg is long. The bend
     * discounts more and more of that, so that the knee stops straightening before it locks. */
    lope_vec3 discounted = locked;
    discounted.z -= (1 - goal->swing_weight) * goal->overshoot * fabsf(goal->overshoot) /
                    (fabsf(goal->overshoot) + LOPEI_HALF_OVERSHOOT * leg->length);
    float bend = lopei_mix(
        bend_for(discounted, goal->chain.max_length, goal->clearance / goal->chain.max_length),
        bend_for(fk, goal->chain.max_length, 0), fk_weight);
    lope_vec3 direction = lopei_lerp(locked, fk, fk_weight);
    direction.x += detour;
    direction = lopei_normalise(direction);
    lopei_rigid *target = &goal->target;
    target->origin =
        lopei_add(goal->chain.hip.origin,
                  lopei_scale(direction, goal->chain.max_length * sqrtf(1 - bend * bend)));
    target->rotation = lopei_nlerp(target->rotation, goal->chain.ankle.rotation, fk_weight);
    goal->toes = lopei_nlerp(goal->toes, lope_get_joint(pose, leg->ball).rotation, fk_weight);
}

/* Raises a swinging foot's target until its ankle, ball and toe tip clear the floor, which a few
 * keys cannot guarantee. The toes are taken to be half as long as the foot. */
static void clear_floor(const lopei_leg *leg, lopei_leg_goal *goal) {
    lopei_rigid *target = &goal->target;
    lope_quat toes =
        lopei_quat_mul(target->rotation, lopei_quat_mul(goal->toes, lopei_quat_inverse(leg->toes)));
    lope_quat tilt = lopei_quat_mul(toes, lopei_quat_inverse(leg->flat));
    lope_vec3 to_tip = lopei_rotate(tilt, lopei_v3(0, 0, lopei_length(leg->to_ball) / 2));
    lope_vec3 to_ball = lopei_rotate(target->rotation, leg->to_ball);
    float tip = lopei_dot(goal->floor_normal, to_tip);
    float ball = lopei_dot(goal->floor_normal, to_ball) - goal->ball_height;
    float lowest = lopei_max(leg->ankle_height, -ball - lopei_min(tip, 0));
    float height = lopei_dot(goal->floor_normal, lopei_sub(target->origin, goal->floor_point));
    float shortfall = goal->clearance + lowest - height;
    float weight = lopei_min(1, 3 * sqrtf(goal->swing_weight)); /* full for most of the swing */
    target->origin.y += weight * lopei_smooth_ramp(shortfall, goal->clearance / 2 + LOPEI_TINY);
}

/* An ankle that came up to its hip would spin the knee round. */
static void keep_below_hip(const lopei_leg *leg, lopei_leg_goal *goal) {
    lope_vec3 span = lopei_sub(goal->target.origin, goal->chain.hip.origin);
    float nearest = LOPEI_MIN_SPAN * leg->length;
    float depth = nearest - (span.x * span.x + span.z * span.z) / (3 * nearest);
    goal->target.origin.y -= goal->swing_weight * lopei_smooth_ramp(span.y + depth, nearest / 4);
}

void lopei_shape_swing(const lope_walker *walker, const lopei_blend *blend,
                       const lopei_carriage *carriage, const lope_pose *pose, int index,
                       lopei_leg_goal *goals) {
    const lopei_leg *leg = &lopei_gait_of(walker)->legs[index];
    lopei_leg_goal *goal = &goals[index];
    /* Under low hips there is no room for a run's kick. */
    float lowered = (carriage->sink + walker->internal.terrain.drop.value) / leg->length;
    float trust = blend->swing_from_keys * (1 - lopei_clamp(lowered, 0, 1));
    blend_toward_fk(pose, leg, warped_fk(walker, blend, carriage, index, goal),
                    goal->swing_weight * trust,
                    -lopei_inward(index) * detour_of(blend, index, goals), goal);
    clear_floor(leg, goal);
    keep_below_hip(leg, goal);
}

void lopei_keep_ankles_apart(const lope_walker *walker, lopei_leg_goal *left,
                             lopei_leg_goal *right) {
    float turning = lopei_min(fabsf(walker->internal.travel.turn_rate), 1);
    float free_left = left->swing_weight * left->swing_weight; /* well clear of the floor */
    float free_right = right->swing_weight * right->swing_weight;
    float freedom = free_left + free_right, leg = left->chain.max_length;
    if (turning * freedom == 0)
        return;
    lope_vec3 gap = lopei_sub(left->target.origin, right->target.origin);
    float passing = 1 - lopei_smoothstep(fabsf(gap.z) / (LOPEI_PASSING_RANGE * leg));
    float width = LOPEI_DETOUR_SMOOTHING * leg;
    float push = turning * passing * lopei_smooth_ramp(LOPEI_ANKLE_GAP * leg - gap.x, width) /
                 lopei_max(freedom, 0.5f);
    left->target.origin.x += free_left * push;
    right->target.origin.x -= free_right * push;
}

void lopei_tuck_leg(const lopei_carriage *carriage, int foot, lopei_leg_goal *goal) {
    lope_vec3 hip = goal->chain.hip.origin, span = lopei_sub(goal->target.origin, hip);
    float length = lopei_length(span) + LOPEI_TINY, leg = goal->chain.max_length;
    float stagger = -lopei_inward(foot) * LOPEI_TUCK_STAGGER * leg;
    float tucked = LOPEI_TUCKED_LENGTH * leg + LOPEI_TUCK_STAGGER * leg / 2 - stagger / 2;
    float shorter = carriage->tuck * lopei_smooth_ramp(length - tucked, leg / 10);
    goal->target.origin = lopei_add(hip, lopei_scale(span, 1 - shorter / length));
    goal->target.origin.z += carriage->tuck * stagger;
    float hang = carriage->toe_point * (1 - goal->swing_weight);
    goal->target.rotation = lopei_quat_mul(lopei_small_rotation(hang, 0, 0), goal->target.rotation);
}
