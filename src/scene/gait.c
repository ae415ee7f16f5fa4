// Labels and blends a gait's key poses, and remaps its joints.
#include "scene/gait.h"

#include <string.h>

const char *gait_label(Arena *arena, const Gait *gait, int frame) {
    // A leg passes while the other is in mid-stance, and reaches a quarter of a cycle later.
    static const char *const POSES[] = {"right pass", "right reach", "left pass", "left reach"};
    if (frame == 0)
        return "idle";
    int count = gait->plan.key_count, key = (frame - 1) % count;
    const char *cycle = gait->plan.cycles[(frame - 1) / count].name;
    return count == COUNT_OF(POSES) ? arena_printf(arena, "%s: %s", cycle, POSES[key])
                                    : arena_printf(arena, "%s: key %d", cycle, key + 1);
}

void gait_align(Transform *poses, int count, const Transform *idle, int joint_count) {
    for (int i = 0; i < count * joint_count; i++)
        if (glms_quat_dot(poses[i].rotation, idle[i % joint_count].rotation) < 0)
            glm_vec4_negate(poses[i].rotation.raw);
}

Transform gait_sum(const Transform *keys, int step, const float *weights, int count) {
    // Summing differences from the first key leaves a channel that never changes exactly as it is.
    Transform sum = *keys;
    for (int i = 1; i < count; i++) {
        const Transform *key = keys + i * step;
        for (int axis = 0; axis < 4; axis++)
            sum.rotation.raw[axis] +=
                weights[i] * (key->rotation.raw[axis] - keys->rotation.raw[axis]);
        sum.translation = glms_vec3_muladds(glms_vec3_sub(key->translation, keys->translation),
                                            weights[i], sum.translation);
        sum.scale =
            glms_vec3_muladds(glms_vec3_sub(key->scale, keys->scale), weights[i], sum.scale);
    }
    return sum;
}

void gait_pose(const Scene *scene, float speed, float phase, Transform *local) {
    const Gait *gait = scene->gait;
    int frames[LOPEI_MAX_BLENDED];
    float weights[LOPEI_MAX_BLENDED];
    lopei_pace pace = lopei_gait_pace(&gait->plan, speed);
    int count = lopei_gait_weights(&gait->plan, &pace, phase, frames, weights);
    for (int j = 0; j < scene->joint_count; j++) {
        Transform keys[LOPEI_MAX_BLENDED];
        for (int i = 0; i < count; i++)
            keys[i] = gait->keys.poses[frames[i] * scene->joint_count + j];
        gait_align(keys, count, &gait->keys.poses[j], 1);
        local[j] = gait_sum(keys, 1, weights, count);
        local[j].rotation = glms_quat_normalize(local[j].rotation);
    }
}

const Gait *gait_with_only_jumps(Arena *arena, const Gait *gait, int joint_count) {
    if (!gait || !gait->moves)
        return gait;
    const GaitMoves *all = gait->moves;
    GaitMoves *jumps = NEW(arena, GaitMoves, 1);
    jumps->plan.key_count = LOPEI_MIN_KEYS;
    jumps->keys = all->keys;
    jumps->keys.poses = NEW(arena, Transform, LOPEI_POSE_KINDS * joint_count);
    for (int kind = LOPEI_POSE_RISE; kind <= LOPEI_POSE_LAND; kind++) {
        lopei_move_pose pose = all->plan.poses[kind];
        if (!pose.present)
            continue;
        int key = jumps->plan.pose_count++;
        memcpy(jumps->keys.poses + key * joint_count, all->keys.poses + pose.key * joint_count,
               (size_t)joint_count * sizeof(Transform));
        jumps->plan.poses[kind] = (lopei_move_pose){true, pose.name, key};
    }
    jumps->keys.frame_count = jumps->plan.pose_count;
    Gait *kept = COPY(arena, gait, 1);
    kept->moves = jumps->plan.pose_count ? jumps : NULL;
    return kept;
}

void gait_mark_joints(const Gait *gait, bool *needed) {
    for (int i = 0; gait->plan.locks_feet && i < gait->plan.foot_count; i++) {
        const lopei_leg *leg = &gait->plan.legs[i];
        needed[leg->hip] = needed[leg->knee] = needed[leg->ankle] = true;
        if (leg->ball != LOPE_NONE)
            needed[leg->ball] = true;
    }
}

lopei_gait gait_renumbered(const Gait *gait, const int *new_joint) {
    lopei_gait plan = gait->plan;
    for (int i = 0; plan.locks_feet && i < plan.foot_count; i++) {
        lopei_leg *leg = &plan.legs[i];
        leg->hip = new_joint[leg->hip];
        leg->knee = new_joint[leg->knee];
        leg->ankle = new_joint[leg->ankle];
        if (leg->ball != LOPE_NONE)
            leg->ball = new_joint[leg->ball];
    }
    return plan;
}
