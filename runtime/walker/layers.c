/* Builds a walker's pose from its state, in layers: the key poses, lean, foot locking, the overlay.
 */
#include "core/key_poses.h"
#include "walker/foot_lock.h"
#include "walker/joints.h"
#include "walker/overlay.h"

/* A --plain gait replaces the summed rotations by accumulating its keys one at a time, by slerp.
 * At a cycle's own speed only two keys have weight, and that is an exact slerp. */
static void slerp_keys(lope_pose *pose, const float *const *keys, const float *weights, int count) {
    for (int j = 0; j < pose->character->joint_count; j++) {
        lope_transform local = lope_get_joint(pose, j);
        float total = 0;
        for (int i = 0; i < count; i++) {
            if (!(weights[i] > 0))
                continue;
            total += weights[i];
            lope_quat key = lopei_get_channels(pose->character, keys[i], j).rotation;
            local.rotation = lopei_slerp(local.rotation, key, weights[i] / total);
        }
        lope_set_joint(pose, j, local);
    }
}

void lope_walker_pose(const lope_walker *walker, lope_pose *pose, lope_pose *spare) {
    const lopei_gait *gait = walker->character->gait;
    if (!gait) {
        lope_sample(pose, LOPE_NONE, 0, LOPE_HOLD);
        return;
    }
    int poses[LOPEI_MAX_BLENDED];
    float weights[LOPEI_MAX_BLENDED];
    const float *keys[LOPEI_MAX_BLENDED];
    lopei_pace pace = lopei_gait_pace(gait, walker->speed);
    int count = lopei_gait_weights(gait, &pace, walker->phase, poses, weights);
    for (int i = 0; i < count; i++)
        keys[i] = gait->keys + (size_t)poses[i] * lopei_channel_count(walker->character);
    lopei_sum_keys(pose, keys, weights, count);

    if (gait->plain) {
        slerp_keys(pose, keys, weights, count);
    } else { /* lean about the ground point, which keeps the feet within the legs' range */
        lope_vec3 half = lopei_v3(walker->pitch.value / 2, 0, walker->roll.value / 2);
        lopei_move_roots(pose, lopei_quat_of(half, 1), lopei_v3(0, 0, 0));
    }
    if (gait->locks_feet)
        lopei_lock_feet(walker, &pace, pose);
    if (spare && spare != pose && walker->clip_weight > 0)
        lopei_blend_overlay(walker, pose, spare);
}

void lope_walker_to_world(const lope_walker *walker, lope_pose *pose) {
    lopei_move_roots(pose, lopei_facing(walker->heading), walker->position);
}
