/* Blends the forward cycles for any direction. Backward they play in reverse, and sideways they
 * play both ways at once, which keeps the knees' lift and cancels the swing. */
#include "walker/blend.h"

#include "core/key_poses.h"
#include "rig/maths.h"

/* In leg lengths: half the gap left between the feet at the narrowest point of a side-step. */
#define LOPEI_SIDE_STEP_GAP 0.1f
/* Going backward a foot lands on its ball and leaves by its heel, by this much of the usual roll.
 */
#define LOPEI_BACKWARD_ROLL 0.7f

/* Fits a forward stance to another direction. */
static void redirect_stance(const lope_walker *walker, const lopei_pace *pace, int foot,
                            lopei_stance *stance) {
    const lopei_travel *travel = &walker->internal.travel;
    float forward = lopei_max(travel->along, 0);
    float backward = LOPEI_BACKWARD_ROLL * lopei_max(-travel->along, 0);
    float landing = stance->landing_pitch, lift_off = stance->lift_off_pitch;
    stance->landing_pitch = forward * landing + backward * lift_off;
    stance->lift_off_pitch = forward * lift_off + backward * landing;

    /* The feet move in opposite senses, so each needs its half of the step to one side. */
    float gap = LOPEI_SIDE_STEP_GAP * lopei_leg_length(lopei_gait_of(walker));
    float needed = fabsf(travel->across) * stance->duty * pace->stride / 2 +
                   gap * lopei_min(3 * fabsf(travel->across), 1) * pace->amplitude;
    float width = lopei_max(-lopei_inward(foot) * stance->x, 0);
    stance->x -= lopei_inward(foot) * (sqrtf(width * width + needed * needed) - width);
}

void lopei_choose_blend(const lope_walker *walker, lopei_blend *blend) {
    const lopei_gait *gait = lopei_gait_of(walker);
    const lopei_travel *travel = &walker->internal.travel;
    lopei_pace *pace = &blend->pace;
    *pace = lopei_gait_pace(gait, walker->speed);
    float length = 1 - travel->shortening.value;
    pace->stride *= length;
    pace->amplitude *= length;
    pace->cadence /= length;
    pace->idle *= 1 - travel->eagerness.value;
    blend->cadence = lopei_max(pace->cadence, travel->min_cadence.value);
    for (int foot = 0; foot < gait->foot_count; foot++) {
        blend->stances[foot] = lopei_stance_at(gait, pace, foot);
        if (travel->along < 1)
            redirect_stance(walker, pace, foot, &blend->stances[foot]);
    }
    /* The keys step less in a slow walk, and not at all in the idle. Reversed, four legs would
     * swing in the wrong order. */
    float along = gait->foot_count == 2 ? travel->along : lopei_max(travel->along, 0);
    blend->swing_from_keys = pace->amplitude * (1 - pace->idle) * along * along;
    lopei_procedural all = {1, 1, 1, 1};
    blend->procedural = all;
}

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

void lopei_blend_keys(const lope_walker *walker, const lopei_blend *blend, lope_pose *pose) {
    const lopei_gait *gait = lopei_gait_of(walker);
    int poses[LOPEI_MAX_BLENDED];
    float weights[LOPEI_MAX_BLENDED], reversed[LOPEI_MAX_BLENDED];
    const float *keys[LOPEI_MAX_BLENDED];
    int count = lopei_gait_weights(gait, &blend->pace, walker->phase, poses, weights);
    float reversal = (1 - walker->internal.travel.along) / 2;
    if (reversal > 0) {
        lopei_gait_weights(gait, &blend->pace, -walker->phase, poses, reversed);
        for (int i = 0; i < count; i++)
            weights[i] = lopei_mix(weights[i], reversed[i], reversal);
    }
    for (int i = 0; i < count; i++)
        keys[i] = gait->keys + (size_t)poses[i] * lopei_channel_count(pose->character);
    lopei_sum_keys(pose, keys, weights, count);
    if (gait->plain)
        slerp_keys(pose, keys, weights, count);
}
