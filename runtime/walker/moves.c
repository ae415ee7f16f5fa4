/* Joins a decoded set of moves to its forward gait, and measures their keys. */
#include "walker/moves.h"

#include "core/key_poses.h"
#include "rig/joints.h"

/* In leg lengths. It keeps the weight of a landing's key finite. */
#define LOPEI_MIN_LANDING_DEPTH 0.05f

static lope_vec3 hip_in_key(const lope_character *character, float *keys, int key,
                            const lopei_leg *leg) {
    lope_pose pose = lopei_bind_pose(character);
    pose.channels = keys + (size_t)key * lopei_channel_count(character);
    return lopei_joint_model(&pose, leg->hip).origin;
}

static float mean_hips_yaw(const lope_character *character, const lopei_moves *moves,
                           const lopei_move_gait *move) {
    const lopei_leg *legs = move->gait.legs;
    lope_vec3 left = {0, 0, 0};
    for (int i = 0; i < move->gait.cycle_count * moves->key_count; i++) {
        int key = move->first_key + i;
        left = lopei_add(left, hip_in_key(character, moves->keys, key, &legs[LOPE_LEFT_FOOT]));
        left = lopei_sub(left, hip_in_key(character, moves->keys, key, &legs[LOPE_RIGHT_FOOT]));
    }
    return move->line + lopei_heading_of(lopei_v3(-left.z, 0, left.x));
}

bool lopei_finish_moves(const lope_character *character, const lopei_gait *forward,
                        lopei_moves *moves) {
    if (!forward->locks_feet || forward->foot_count != 2)
        return false;
    for (int key = 0; key < moves->pose_count; key++)
        lopei_align_channels(character, moves->keys + (size_t)key * lopei_channel_count(character),
                             forward->keys);
    for (lopei_move_gait *move = moves->gaits; move < moves->gaits + moves->gait_count; move++) {
        memcpy(move->gait.legs, forward->legs, sizeof forward->legs);
        move->hips_yaw = mean_hips_yaw(character, moves, move);
    }
    const lopei_move_pose *land = &moves->poses[LOPEI_POSE_LAND];
    float depth = 0;
    for (const lopei_leg *leg = forward->legs; land->present && leg < forward->legs + 2; leg++)
        depth += hip_in_key(character, forward->keys, 0, leg).y / 2 -
                 hip_in_key(character, moves->keys, land->key, leg).y / 2;
    moves->landing_depth = lopei_max(depth, LOPEI_MIN_LANDING_DEPTH * lopei_leg_length(forward));
    return true;
}
