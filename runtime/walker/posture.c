/* Sums the moves' offsets as a few angles of the hips, chest, head and arms, and applies them once.
 * The legs are left as the keys have them: the foot lock bends those. Angles are in radians. */
#include "walker/posture.h"

#include "rig/joints.h"
#include "walker/balance.h"
#include "walker/support.h"
#include "walker/trunk.h"

/* In leg lengths. */
#define LOPEI_CROUCH_DEPTH 0.38f
#define LOPEI_MAX_SINK 0.55f       /* a landing in a crouch goes no deeper */
#define LOPEI_CROUCH_SETBACK 0.14f /* the hips go back as the chest goes forward, for balance */
#define LOPEI_PUSH_DEPTH 0.1f      /* of the quick dip that a jump pushes off from */
#define LOPEI_READY_DEPTH 0.08f    /* a fall meets the ground with its knees already bent */
#define LOPEI_SWAY 0.03f           /* of the hips, to each side, as it shifts its weight */

/* The shares of the legs' yaw that each part turns back toward the facing. */
#define LOPEI_EASY_TWIST 0.5f /* radians */
#define LOPEI_HIPS_UNTWIST 0.4f
#define LOPEI_CHEST_UNTWIST 0.87f

#define LOPEI_PUSH_DIP 0.65f /* the part of a push-off that the dip takes */
#define LOPEI_BREATHS 10     /* in LOPEI_IDLE_PERIOD */
#define LOPEI_SWAYS 3

typedef struct lopei_offsets {
    lopei_angles hips, chest, head; /* each in all, not from the one below */
    float arm_swing, arm_spread;    /* forward, and out to the side */
    float elbow_bend, knee_spread;
    lope_vec3 shift; /* of the hips, in metres */
} lopei_offsets;

/* The back alone takes a small twist, as in a turn. The hips and the neck join in a larger one. */
static void add_twist(lopei_offsets *offsets, float leg_yaw, float back_twist) {
    float excess = lopei_smooth_ramp(fabsf(leg_yaw) - LOPEI_EASY_TWIST, LOPEI_EASY_TWIST / 4);
    excess = leg_yaw < 0 ? -excess : excess;
    float chest = LOPEI_CHEST_UNTWIST * (leg_yaw + back_twist);
    offsets->hips.yaw -= LOPEI_HIPS_UNTWIST * excess;
    offsets->chest.yaw -= chest;
    offsets->head.yaw -= chest + (1 - LOPEI_CHEST_UNTWIST) * (1.5f * excess + back_twist);
}

/* The back tips forward and rounds, the eyes stay level, and the hands come up in front. A run has
 * much of that already. */
static void add_crouch(lopei_offsets *offsets, float amount, float running) {
    float bend = amount * (1 - 0.4f * running);
    offsets->hips.pitch += 0.4f * bend;
    offsets->chest.pitch += 0.72f * bend;
    offsets->head.pitch += 0.1f * bend;
    offsets->arm_swing += 0.65f * bend;
    offsets->arm_spread += 0.12f * amount;
    offsets->elbow_bend += 0.85f * amount * (1 - running);
    offsets->knee_spread += 0.16f * amount;
}

/* It leans into a climb, with its eyes on the way ahead, and holds back a little going down. */
static void add_climb(lopei_offsets *offsets, float rise) {
    float lean = rise > 0 ? rise : rise / 5;
    offsets->hips.pitch += 0.25f * lean;
    offsets->chest.pitch += 0.45f * lean;
    offsets->head.pitch += 0.1f * lean + 0.35f * lopei_max(-rise, 0);
}

/* The arms swing up with the jump, and spread for balance as it turns into a fall. */
static void add_flight(lopei_offsets *offsets, const lopei_posture *posture, float weight,
                       float running) {
    float flight = weight * posture->flight.value, tuck = weight * posture->tuck.value;
    float fall = weight * posture->fall.value, standing = 1 - running;
    offsets->hips.pitch += 0.05f * tuck;
    offsets->chest.pitch += (0.25f * tuck - 0.08f * flight) * standing + 0.1f * fall;
    offsets->head.pitch += 0.3f * fall;
    offsets->arm_swing += (0.35f * flight + 0.35f * tuck) * standing;
    offsets->arm_spread += 0.3f * flight + 0.75f * fall;
    offsets->elbow_bend += (0.6f * flight + 0.4f * tuck) * standing;
    offsets->knee_spread += 0.1f * tuck;
}

/* The chest lifts with each breath. The hips rest over one foot and then the other, higher on that
 * side, and the shoulders tilt the other way. */
static void add_idle_motion(lopei_offsets *offsets, float time, float amount, float leg) {
    float breath = amount * lopei_sin(LOPEI_BREATHS * time / LOPEI_IDLE_PERIOD);
    float sway = lopei_sin(LOPEI_SWAYS * time / LOPEI_IDLE_PERIOD);
    sway *= amount * (1.5f - 0.5f * sway * sway); /* it lingers at each side */
    offsets->chest.pitch -= 0.025f * breath;
    offsets->head.pitch -= 0.008f * breath;
    offsets->arm_swing -= 0.02f * breath;
    offsets->arm_spread += 0.015f * breath;
    offsets->hips.roll += 0.035f * sway;
    offsets->chest.roll -= 0.015f * sway;
    offsets->head.yaw += 0.04f * sway;
    offsets->shift.x += LOPEI_SWAY * leg * sway;
}

/* Four legs keep a level back: they lower the head to crouch, and curve the back into a turn. */
static void adapt_to_four_legs(lopei_offsets *offsets, float crouch, float curve) {
    lopei_angles hips = {0, -curve / 2, 0}, chest = {0, curve / 2, 0};
    hips.yaw += offsets->hips.yaw / 2;
    chest.yaw += offsets->chest.yaw / 3;
    offsets->hips = hips;
    offsets->chest = chest;
    offsets->head.pitch += 0.2f * crouch;
    offsets->head.yaw += curve;
    offsets->knee_spread = 0;
    offsets->shift = lopei_scale(offsets->shift, 0.3f);
}

static lope_vec3 between_hip_joints(const lope_pose *pose, const lope_body *body) {
    return lopei_lerp(lopei_model_position(pose, body->legs[LOPE_LEFT].upper),
                      lopei_model_position(pose, body->legs[LOPE_RIGHT].upper), 0.5f);
}

/* Turns the pelvis about its hip joints, and turns the thighs back. */
static void turn_pelvis(lope_pose *pose, const lope_body *body, const lopei_offsets *offsets) {
    if (offsets->hips.pitch == 0 && offsets->hips.yaw == 0 && offsets->hips.roll == 0 &&
        offsets->knee_spread == 0)
        return;
    lope_vec3 pivot = lopei_add(between_hip_joints(pose, body), offsets->shift);
    lope_quat turn = lopei_rotation_of(offsets->hips);
    lopei_turn_joint(pose, body->hips, turn);
    lopei_shift_joint(pose, body->hips, lopei_sub(pivot, between_hip_joints(pose, body)));
    for (int side = 0; side < 2; side++) {
        lope_quat spread = lopei_small_rotation(0, -lopei_inward(side) * offsets->knee_spread, 0);
        lopei_turn_joint(pose, body->legs[side].upper,
                         lopei_quat_mul(spread, lopei_quat_inverse(turn)));
    }
}

static void turn_arms(lope_pose *pose, const lope_body *body, const lopei_offsets *offsets,
                      const lopei_cover *cover) {
    if (offsets->arm_spread == 0)
        return;
    lope_quat chest = lopei_facing(offsets->chest.yaw);
    for (int side = 0; side < 2; side++) {
        float weight = 1 - cover->arms[side], out = -lopei_inward(side);
        lope_vec3 elbow = lopei_rotate(chest, lopei_v3(-weight * offsets->elbow_bend, 0, 0));
        lope_vec3 shoulder = lopei_rotate(
            chest,
            lopei_scale(lopei_v3(-offsets->arm_swing, 0, out * offsets->arm_spread), weight));
        lopei_turn_joint(pose, body->arms[side].lower, lopei_quat_of(elbow, 2));
        lopei_turn_joint(pose, body->arms[side].upper, lopei_quat_of(shoulder, 2));
    }
}

/* In leg lengths. */
static float push_depth_of(const lope_walker *walker) {
    float push = lopei_push_progress(walker) / LOPEI_PUSH_DIP;
    if (push >= 1)
        return 0;
    float brisk = sqrtf(walker->gravity * lopei_leg_length(lopei_gait_of(walker)));
    float effort = lopei_min(walker->internal.support.launch / brisk, 1);
    return LOPEI_PUSH_DEPTH * effort * effort * (1 - lopei_cos(push)) / 2;
}

/* Metres that the hips sink, for a crouch, a landing and a push-off together. */
static float sink_of(const lope_walker *walker, const lopei_procedural *procedural) {
    const lopei_gait *gait = lopei_gait_of(walker);
    float leg = lopei_leg_length(gait);
    float crouch = procedural->crouch * LOPEI_CROUCH_DEPTH * walker->crouch;
    float give =
        procedural->landing * walker->internal.posture.squash.value / leg + push_depth_of(walker);
    give += LOPEI_READY_DEPTH * walker->internal.posture.fall.value;
    return gait->locks_feet ? leg * (crouch + give * (1 - crouch / LOPEI_MAX_SINK)) : 0;
}

/* How far the back and the arms are into a crouch. They follow a landing a moment late, and less.
 */
static float bend_of(const lope_walker *walker, const lopei_procedural *procedural) {
    float crouch = procedural->crouch * walker->crouch;
    float give = procedural->landing * walker->internal.posture.brace.value /
                     lopei_leg_length(lopei_gait_of(walker)) +
                 push_depth_of(walker);
    return crouch + give / LOPEI_CROUCH_DEPTH * (1 - LOPEI_CROUCH_DEPTH * crouch / LOPEI_MAX_SINK);
}

/* The toes go down as the ground falls away from them, and come up again to meet it. */
static float toe_point_of(const lope_walker *walker, float lag) {
    if (!walker->airborne)
        return 0;
    const lopei_support *support = &walker->internal.support;
    float leg = lopei_leg_length(lopei_gait_of(walker));
    float height = lopei_clamp((walker->position.y - lag - support->ground) / (0.25f * leg), 0, 1);
    return 0.65f * height * (2 - height) * lopei_smoothstep(support->air_time / 0.1f);
}

static void plan_carriage(const lope_walker *walker, const lopei_procedural *procedural,
                          float weight, lopei_carriage *carriage) {
    carriage->leg_yaw = weight * walker->internal.travel.leg_yaw.value;
    carriage->sink = weight * sink_of(walker, procedural);
    carriage->lag = weight * lopei_push_lag(walker);
    carriage->tuck = weight * procedural->flight * walker->internal.posture.tuck.value;
    carriage->toe_point = weight * toe_point_of(walker, carriage->lag);
    carriage->setback = 0;
}

/* It leans about the ground point, which keeps the feet within the legs' range. */
static void lean_body(const lopei_posture *posture, float weight, float leg_yaw, lope_pose *pose) {
    lope_vec3 axis = lopei_v3(weight * posture->pitch.value, 0, weight * posture->roll.value);
    if (leg_yaw != 0)
        axis = lopei_rotate(lopei_facing(-leg_yaw), axis);
    lopei_move_roots(pose, lopei_quat_of(axis, 2), lopei_v3(0, 0, 0));
}

void lopei_apply_posture(const lope_walker *walker, const lopei_blend *blend,
                         const lopei_cover *cover, lope_pose *pose, lopei_carriage *carriage) {
    const lopei_gait *gait = lopei_gait_of(walker);
    const lopei_posture *posture = &walker->internal.posture;
    const lope_body *body = &walker->internal.body;
    float weight = 1 - cover->hips, leg = lopei_leg_length(gait);
    plan_carriage(walker, &blend->procedural, weight, carriage);
    float idle = weight * blend->pace.idle * walker->idle_motion * (gait->locks_feet ? 1.0f : 0.0f);
    float crouch = weight * bend_of(walker, &blend->procedural),
          curve = weight * posture->curve.value;
    float rise = weight * walker->internal.terrain.climb.value;
    bool is_offset = rise != 0 || carriage->leg_yaw != 0 || crouch != 0 || idle != 0 ||
                     curve != 0 || posture->flight.value != 0 || posture->fall.value != 0;
    if (is_offset && body->hips != LOPE_NONE) {
        lopei_offsets offsets;
        memset(&offsets, 0, sizeof offsets);
        float running = lopei_smoothstep(walker->blend - 1);
        add_twist(&offsets, weight * blend->procedural.twist,
                  weight * cover->chest * blend->procedural.back_twist);
        add_crouch(&offsets, crouch, running);
        add_climb(&offsets, rise * (1 - running / 2));
        add_flight(&offsets, posture, weight * blend->procedural.flight, running);
        if (idle != 0)
            add_idle_motion(&offsets, posture->idle_time, idle, leg);
        if (gait->foot_count == 4)
            adapt_to_four_legs(&offsets, crouch, curve);
        else
            offsets.shift.z -= carriage->setback =
                LOPEI_CROUCH_SETBACK * leg * crouch * (1 - running);
        turn_pelvis(pose, body, &offsets);
        lopei_bend_trunk(pose, body, offsets.hips, offsets.chest, offsets.head);
        if (gait->foot_count == 2)
            turn_arms(pose, body, &offsets, cover);
    }
    if (!gait->plain)
        lean_body(posture, weight, carriage->leg_yaw, pose);
}
