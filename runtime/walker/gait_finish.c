/* Validates a decoded gait, measures its legs, and answers the public queries about it. */
#include "walker/gait_finish.h"

#include "core/key_poses.h"
#include "rig/joints.h"
#include "walker/moves.h"

/* The length assumed for a foot with no ball joint, in leg lengths. */
#define LOPEI_TOELESS_FOOT 0.12f

static bool leg_is_valid(const lope_character *character, const lopei_leg *leg) {
    int count = character->joint_count;
    return lopei_in_range(leg->hip, count) && lopei_in_range(leg->knee, count) &&
           lopei_in_range(leg->ankle, count) && leg->hip < leg->knee && leg->knee != leg->ankle &&
           lopei_is_under(character, leg->knee, leg->hip) &&
           (leg->ball == LOPE_NONE || lopei_in_range(leg->ball, count));
}

/* Fills in what a leg derives from the keys. `idle` is the first of them, as a pose. */
static void measure_leg(const lopei_gait *gait, const lope_pose *idle, lopei_leg *leg) {
    lope_pose pose = *idle;
    lopei_rigid knee = lopei_joint_model(idle, leg->knee),
                ankle = lopei_joint_model(idle, leg->ankle);
    leg->idle.rotation = ankle.rotation;
    leg->idle.translation = ankle.origin;
    leg->shin = lopei_to_local(knee, ankle.origin);
    leg->length =
        lopei_length(leg->shin) + lopei_length(lopei_joint_under(idle, leg->knee, leg->hip).origin);
    lope_transform ball = lope_get_joint(idle, leg->ball);
    leg->toes = ball.rotation;
    leg->to_ball = ball.translation;
    if (leg->ball == LOPE_NONE)
        leg->to_ball =
            lopei_rotate(lopei_quat_inverse(leg->flat),
                         lopei_v3(0, -leg->ankle_height, LOPEI_TOELESS_FOOT * leg->length));

    /* The hinge axis is the sum of shin x thigh over the keys, so the most bent count most. */
    leg->hinge = lopei_v3(0, 0, 0);
    float highest = 0, mean = 0;
    for (int key = 1; key < lopei_gait_pose_count(gait); key++) {
        pose.channels += lopei_channel_count(pose.character);
        knee = lopei_joint_under(&pose, leg->knee, leg->hip);
        lope_vec3 to_hip = lopei_to_local(knee, lopei_v3(0, 0, 0));
        leg->hinge = lopei_add(leg->hinge, lopei_cross(leg->shin, to_hip));
        if (key <= gait->key_count) {
            float height = lopei_joint_model(&pose, leg->hip).origin.y;
            highest = lopei_max(highest, height);
            mean += height / (float)gait->key_count;
        }
    }
    leg->bounce = highest - mean;
    leg->hinge = lopei_normalise(leg->hinge);
}

/* Measures where the legs carry the body, in the idle and in each cycle. */
static void measure_carriage(lopei_gait *gait, lope_pose pose) {
    for (const lopei_leg *leg = gait->legs; leg < gait->legs + gait->foot_count; leg++) {
        gait->spread.x = lopei_max(gait->spread.x, fabsf(leg->idle.translation.x));
        gait->spread.z = lopei_max(gait->spread.z, fabsf(leg->idle.translation.z));
    }
    for (int key = 0; key < gait->cycle_count * gait->key_count; key++) {
        pose.channels += lopei_channel_count(pose.character);
        for (int foot = 0; foot < gait->foot_count; foot++)
            gait->cycles[key / gait->key_count].hip_height +=
                lopei_joint_model(&pose, gait->legs[foot].hip).origin.y /
                (float)(gait->key_count * gait->foot_count);
    }
}

bool lopei_finish_gait(lope_character *character, lopei_gait *gait) {
    if (!character->joint_count)
        return false;
    for (int key = 1; key < lopei_gait_pose_count(gait); key++)
        lopei_align_channels(character, gait->keys + (size_t)key * lopei_channel_count(character),
                             gait->keys);
    character->clip_turn = lopei_facing(-gait->clip_heading);
    lope_pose idle = lopei_bind_pose(character);
    idle.channels = gait->keys;
    for (lopei_leg *leg = gait->legs; leg < gait->legs + gait->foot_count; leg++) {
        leg->length = character->height / 2; /* enough to time the footfalls of unlocked feet */
        if (gait->locks_feet) {
            if (!leg_is_valid(character, leg))
                return false;
            leg->attached = lopei_is_under(character, leg->ankle, leg->knee);
            measure_leg(gait, &idle, leg);
            int *joints = character->leg_joints[character->leg_count++];
            joints[0] = leg->hip;
            joints[1] = leg->knee;
            joints[2] = leg->ankle;
        }
        if (!(leg->length > 0))
            return false;
    }
    if (gait->locks_feet)
        measure_carriage(gait, idle);
    return !gait->moves || lopei_finish_moves(character, gait, gait->moves);
}

lope_gait_info lope_get_gait(const lope_character *character) {
    const lopei_gait *gait = character->gait;
    lope_gait_info none = {0, 0, 0, false, false};
    if (!gait)
        return none;
    lope_gait_info info = {gait->cycle_count, gait->key_count, gait->foot_count, gait->plain,
                           gait->locks_feet};
    return info;
}

lope_cycle_info lope_get_cycle(const lope_character *character, int cycle) {
    lope_cycle_info none = {"", 0, 0};
    if (!lopei_in_range(cycle, lope_get_gait(character).cycle_count))
        return none;
    const lopei_cycle *found = &character->gait->cycles[cycle];
    lope_cycle_info info = {found->name ? found->name : "", found->speed, found->stride};
    return info;
}
