/* Looking and reaching. Each eases in and out, and from one target to the next. */
#include "walker/attention.h"

#include "rig/guard.h"
#include "rig/joints.h"
#include "walker/gait.h"
#include "walker/spring.h"
#include "walker/trunk.h"

/* Stiffnesses, in radians a second. */
#define LOPEI_LOOK_STIFFNESS 13.0f
#define LOPEI_REACH_STIFFNESS 12.0f
/* Radians. */
#define LOPEI_MAX_LOOK_YAW 1.7f
#define LOPEI_MAX_LOOK_PITCH 1.0f
#define LOPEI_BLIND_FROM 2.5f /* it gives up on what is further round than this */
#define LOPEI_MAX_REACH_LEAN 0.5f
/* The chest's shares of a look. On four legs it has none. */
#define LOPEI_CHEST_YAW_SHARE 0.38f
#define LOPEI_CHEST_PITCH_SHARE 0.25f
/* In heights. */
#define LOPEI_EYE_RISE 0.04f         /* above the head's joint */
#define LOPEI_HAND_SPEED 3.0f        /* a second, from one target to another */
#define LOPEI_MAX_HAND_DISTANCE 1.0f /* from the head: a further target only gives a direction */

void lopei_init_attention(lope_walker *walker) {
    const lope_character *character = walker->internal.character;
    const lope_body *body = &walker->internal.body;
    lopei_attention *attention = &walker->internal.attention;
    if (body->head == LOPE_NONE)
        return;
    /* A bind pose looks straight ahead, though it need not face +Z. */
    lope_pose pose = lopei_bind_pose(character);
    lope_vec3 left = {1, 0, 0};
    if (body->hips != LOPE_NONE)
        left = lopei_sub(lopei_model_position(&pose, body->legs[LOPE_LEFT].upper),
                         lopei_model_position(&pose, body->legs[LOPE_RIGHT].upper));
    attention->gaze = lopei_rotate(lopei_quat_inverse(lopei_model_rotation(&pose, body->head)),
                                   lopei_normalise(lopei_v3(-left.z, 0, left.x)));
    pose.channels = character->gait->keys;
    attention->eyes = lopei_model_position(&pose, body->head);
    attention->eyes.y += LOPEI_EYE_RISE * character->height;
}

static lope_vec3 in_model_space(const lope_walker *walker, lope_vec3 point) {
    return lopei_rotate(lopei_facing(-walker->heading), lopei_sub(point, walker->position));
}

static void update_look(lope_walker *walker, const lope_vec3 *target, float seconds) {
    lopei_attention *attention = &walker->internal.attention;
    float weight = 0, yaw = 0, pitch = 0;
    if (lopei_is_usable(target)) {
        lope_vec3 line = lopei_sub(in_model_space(walker, *target), attention->eyes);
        line.y += walker->crouch * lopei_leg_length(lopei_gait_of(walker)) / 2;
        yaw = lopei_heading_of(line);
        pitch = LOPEI_TURN * lopei_atan2(-line.y, lopei_ground_length(line));
        weight = 1 - lopei_smoothstep(2 * (fabsf(yaw) - LOPEI_BLIND_FROM));
        yaw = weight * lopei_clamp(yaw, -LOPEI_MAX_LOOK_YAW, LOPEI_MAX_LOOK_YAW);
        pitch = weight * lopei_clamp(pitch, -LOPEI_MAX_LOOK_PITCH, LOPEI_MAX_LOOK_PITCH);
    }
    lopei_settle(&attention->look, weight, LOPEI_LOOK_STIFFNESS, seconds);
    lopei_settle(&attention->yaw, yaw, LOPEI_LOOK_STIFFNESS, seconds);
    lopei_settle(&attention->pitch, pitch, LOPEI_LOOK_STIFFNESS, seconds);
}

/* `to`, or the point on the way there that is `limit` metres from `from`. */
static lope_vec3 no_further_than(lope_vec3 from, lope_vec3 to, float limit) {
    float distance = lopei_length(lopei_sub(to, from));
    return distance > limit ? lopei_lerp(from, to, limit / distance) : to;
}

static void update_reach(lope_walker *walker, int side, const lope_vec3 *target, float seconds) {
    lopei_attention *attention = &walker->internal.attention;
    float height = walker->internal.character->height;
    bool reaches = lopei_is_usable(target);
    if (reaches) {
        lope_vec3 *hand = &attention->hands[side];
        lope_vec3 wanted = no_further_than(attention->eyes, in_model_space(walker, *target),
                                           LOPEI_MAX_HAND_DISTANCE * height);
        float limit = (LOPEI_HAND_SPEED * height + walker->speed) * seconds;
        *hand = attention->reach[side].value == 0 ? wanted : no_further_than(*hand, wanted, limit);
    }
    lopei_settle(&attention->reach[side], reaches ? 1.0f : 0.0f, LOPEI_REACH_STIFFNESS, seconds);
}

void lopei_update_attention(lope_walker *walker, const lope_controls *controls, float seconds) {
    if (controls->look || walker->internal.attention.look.value != 0 ||
        walker->internal.attention.yaw.value != 0 || walker->internal.attention.pitch.value != 0)
        update_look(walker, controls->look, seconds);
    for (int side = 0; side < 2; side++)
        if (controls->reach[side] || walker->internal.attention.reach[side].value != 0)
            update_reach(walker, side, controls->reach[side], seconds);
}

/* Bends the back toward a target that is beyond the arm. */
static void lean_to_reach(lope_pose *pose, const lope_body *body, lope_limb arm, lope_vec3 target,
                          float weight) {
    lope_vec3 shoulder = lopei_model_position(pose, arm.upper);
    lope_vec3 elbow = lopei_model_position(pose, arm.lower);
    float length = lopei_length(lopei_sub(elbow, shoulder)) +
                   lopei_length(lopei_sub(lopei_model_position(pose, arm.end), elbow));
    lope_vec3 line = lopei_sub(target, shoulder);
    float shortfall = lopei_smooth_ramp(lopei_length(line) - 0.95f * length, length / 10);
    if (shortfall == 0)
        return;
    lope_vec3 lever = lopei_sub(shoulder, lopei_model_position(pose, body->spine));
    float angle = shortfall / (lopei_length(lever) + shortfall / LOPEI_MAX_REACH_LEAN);
    lope_vec3 axis = lopei_cross(lopei_normalise(lever), lopei_normalise(line));
    lopei_turn_joint(pose, body->spine, lopei_quat_of(lopei_scale(axis, 1.5f * weight * angle), 2));
}

static void look(const lope_walker *walker, lope_pose *pose) {
    const lopei_attention *attention = &walker->internal.attention;
    lopei_angles none = {0, 0, 0}, chest = none;
    lopei_angles head = {attention->pitch.value, attention->yaw.value, 0};
    if (lopei_gait_of(walker)->foot_count == 2) {
        chest.pitch = LOPEI_CHEST_PITCH_SHARE * head.pitch;
        chest.yaw = LOPEI_CHEST_YAW_SHARE * head.yaw;
    }
    lopei_bend_trunk(pose, &walker->internal.body, none, chest, head);
}

/* The keys and the clips turn the head too, so it takes exact aim last. */
static void steady_head(const lope_walker *walker, lope_pose *pose) {
    const lopei_attention *attention = &walker->internal.attention;
    int head = walker->internal.body.head;
    float pitch = attention->pitch.value / LOPEI_TURN;
    lope_vec3 line = lopei_along_heading(attention->yaw.value, lopei_cos(pitch));
    line.y = -lopei_sin(pitch);
    lope_vec3 gaze = lopei_rotate(lopei_model_rotation(pose, head), attention->gaze);
    line =
        lopei_lerp(gaze, line, attention->look.value * lopei_smoothstep(2 * lopei_dot(gaze, line)));
    lopei_turn_joint(pose, head, lopei_rotation_between(gaze, line));
}

void lopei_apply_attention(const lope_walker *walker, lope_pose *pose) {
    const lopei_attention *attention = &walker->internal.attention;
    const lope_body *body = &walker->internal.body;
    bool looks = attention->look.value > 0 && body->head != LOPE_NONE;
    if (looks)
        look(walker, pose);
    for (int side = 0; side < 2; side++)
        if (attention->reach[side].value > 0 && body->arms[side].end != LOPE_NONE &&
            body->spine != LOPE_NONE && lopei_gait_of(walker)->foot_count == 2)
            lean_to_reach(pose, body, body->arms[side], attention->hands[side],
                          attention->reach[side].value);
    if (looks)
        steady_head(walker, pose);
    for (int side = 0; side < 2; side++) {
        if (attention->reach[side].value <= 0)
            continue;
        lope_reach_options options = {{-0.6f * lopei_inward(side), -1, -0.5f},
                                      NULL}; /* elbow down */
        lope_reach(pose, body->arms[side], attention->hands[side], attention->reach[side].value,
                   &options);
    }
}
