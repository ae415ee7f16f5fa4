/* Gives each key its weight in a blend, and sums them into the base pose. */
#include "core/key_poses.h"
#include "rig/maths.h"
#include "walker/blend.h"

enum {
    LOPEI_MAX_SUMMED = LOPEI_MAX_BLENDED + 1 + LOPEI_POSE_KINDS +
                       (int)LOPEI_MAX_MOVE_GAITS * LOPEI_MAX_MOVE_CYCLES * LOPEI_MAX_MOVE_KEYS
};

typedef struct lopei_key_sum {
    size_t channels; /* in a key */
    int count;
    const float *keys[LOPEI_MAX_SUMMED];
    float weights[LOPEI_MAX_SUMMED];
} lopei_key_sum;

static void add_key(lopei_key_sum *sum, const float *key, float weight) {
    sum->keys[sum->count] = key;
    sum->weights[sum->count++] = weight;
}

/* Adds a source's cycles, but not the idle, which they all share. */
static void add_cycle_keys(lopei_key_sum *sum, const lopei_source *source, float phase,
                           float weight) {
    int poses[LOPEI_MAX_BLENDED];
    float weights[LOPEI_MAX_BLENDED], reversed[LOPEI_MAX_BLENDED];
    int count = lopei_gait_weights(source->gait, &source->pace, phase, poses, weights);
    float reversal = (1 - source->along) / 2;
    if (reversal > 0) {
        lopei_gait_weights(source->gait, &source->pace, -phase, poses, reversed);
        for (int i = 0; i < count; i++)
            weights[i] = lopei_mix(weights[i], reversed[i], reversal);
    }
    for (int i = 0; i < count && poses[i]; i++)
        add_key(sum, source->keys + (size_t)(poses[i] - 1) * sum->channels, weight * weights[i]);
}

/* Adds a pose if there is one. Returns the weight that is left for want of it. */
static float add_move_pose(lopei_key_sum *sum, const lopei_moves *moves, lopei_pose_kind kind,
                           float weight) {
    if (!moves->poses[kind].present)
        return weight;
    if (weight > 0)
        add_key(sum, moves->keys + (size_t)moves->poses[kind].key * sum->channels, weight);
    return 0;
}

/* A jump rises, hangs and reaches down, and hangs more like a fall the faster it drops. */
static void add_flight_poses(lopei_key_sum *sum, const lope_walker *walker, float weight) {
    const lopei_moves *moves = lopei_gait_of(walker)->moves;
    float arc = lopei_clamp(walker->internal.moves.arc.value, -1, 1);
    lopei_pose_kind end = arc < 0 ? LOPEI_POSE_RISE : LOPEI_POSE_REACH;
    float aloft = weight * (1 - fabsf(arc)) + add_move_pose(sum, moves, end, weight * fabsf(arc));
    float fall = moves->poses[LOPEI_POSE_APEX].present
                     ? lopei_clamp(walker->internal.posture.fall.value, 0, 1)
                     : 1;
    float apex = aloft * (1 - fall) + add_move_pose(sum, moves, LOPEI_POSE_FALL, aloft * fall);
    add_move_pose(sum, moves, LOPEI_POSE_APEX, apex);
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
    lopei_key_sum sum;
    sum.channels = lopei_channel_count(pose->character);
    sum.count = 0;
    float on_foot = (1 - blend->flight) * (1 - blend->landing), idle = on_foot * blend->pace.idle;
    for (int i = 0; i < blend->source_count; i++)
        if (on_foot * blend->sources[i].weight > 0)
            add_cycle_keys(&sum, &blend->sources[i], walker->phase,
                           on_foot * blend->sources[i].weight);
    if (gait->moves) {
        float crouched = idle * walker->crouch;
        idle += add_move_pose(&sum, gait->moves, LOPEI_POSE_CROUCH, crouched) - crouched;
        add_flight_poses(&sum, walker, blend->flight * (1 - blend->landing));
        add_move_pose(&sum, gait->moves, LOPEI_POSE_LAND, blend->landing);
    }
    if (idle > 0)
        add_key(&sum, gait->keys, idle);
    lopei_sum_keys(pose, sum.keys, sum.weights, sum.count);
    if (gait->plain)
        slerp_keys(pose, sum.keys, sum.weights, sum.count);
}
