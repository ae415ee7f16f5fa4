/* A walker's pose: the blend of the keys, the lean, and a clip faded over them. */
#include "walker/walker.h"

void lopei_move_roots(lope_pose *pose, lope_quat turn, lope_vec3 shift) {
    const lopei_gait *gait = pose->character->gait;
    for (int j = 0; j < (gait ? gait->root_reach : pose->character->joint_count); j++) {
        if (pose->character->parents[j] != LOPE_NONE)
            continue;
        float *rotation = lopei_rotation_in(pose, j), *translation = lopei_translation_in(pose, j);
        lopei_write_quat(rotation, lopei_quat_mul(turn, lopei_read_quat(rotation)));
        lopei_write_vec3(translation,
                         lopei_add(lopei_rotate(turn, lopei_read_vec3(translation)), shift));
    }
}

void lope_walker_to_world(const lope_walker *walker, lope_pose *pose) {
    lopei_move_roots(pose, lopei_facing(walker->heading), walker->position);
}

/* ---- The clip over the gait ----------------------------------------------------------------- */

void lope_walker_play_clip(lope_walker *walker, int clip, int how, int joint, float fade) {
    lope_overlay next = {clip, how | LOPE_IN_PLACE, joint, lopei_larger(fade, 0)};
    if (!lopei_within(clip, walker->character->clip_count))
        next.clip = LOPE_NONE;
    walker->next = next;
    walker->playing.fade = next.fade;
    walker->clip_ending = true;
    lopei_advance_overlay(walker, 0);
}

void lope_walker_end_clip(lope_walker *walker) {
    walker->next.clip = LOPE_NONE;
    walker->clip_ending = true;
}

void lopei_advance_overlay(lope_walker *walker, float seconds) {
    if (walker->clip_ending) {
        float fading = walker->clip_ramp * walker->playing.fade;
        if (fading > seconds) {
            walker->clip_ramp -= seconds / walker->playing.fade;
        } else { /* the next clip, if there is one, has the rest of the time */
            walker->playing = walker->next;
            walker->clip = walker->next.clip;
            walker->next.clip = LOPE_NONE;
            walker->clip_time = walker->clip_ramp = 0;
            walker->clip_ending = false;
            seconds -= fading;
        }
    }
    if (walker->clip != LOPE_NONE) {
        float fade = walker->playing.fade;
        walker->clip_time += seconds;
        if (!walker->clip_ending)
            walker->clip_ramp = walker->clip_time < fade ? (float)walker->clip_time / fade : 1;
        float left =
            lope_get_clip(walker->character, walker->clip).duration - (float)walker->clip_time;
        if (!(walker->playing.how & LOPE_LOOP) && left <= walker->clip_ramp * fade) {
            walker->clip_ramp = left > 0 ? left / fade : 0;
            walker->clip_ending = true;
        }
    }
    walker->clip_weight = lopei_ease(walker->clip_ramp);
}

static void add_overlay(const lope_walker *walker, lope_pose *pose, lope_pose *spare) {
    lope_sample(spare, walker->clip, walker->clip_time, walker->playing.how);
    lopei_move_roots(spare, lopei_facing(-walker->character->gait->clip_heading),
                     lopei_v3(0, 0, 0));
    if (walker->playing.joint == LOPE_NONE)
        lope_blend(pose, spare, walker->clip_weight);
    else
        lope_blend_branch(pose, spare, walker->playing.joint, walker->clip_weight);
}

/* ---- The gait ------------------------------------------------------------------------------- */

/* The original method differs from the sum in its rotations: it takes them in one at a time, by
 * slerp. Between two keys, which is all that it has at a cycle's own speed, that is exact. */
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
    } else { /* it tips about the ground under it, which keeps the feet in reach */
        lope_vec3 half = lopei_v3(walker->pitch.value / 2, 0, walker->roll.value / 2);
        lopei_move_roots(pose, lopei_quat_of(half, 1), lopei_v3(0, 0, 0));
    }
    if (gait->locks_feet)
        lopei_lock_feet(walker, &pace, pose);
    if (spare && spare != pose && walker->clip_weight > 0)
        add_overlay(walker, pose, spare);
}
