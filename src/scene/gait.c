// What the rest of the compiler asks of a gait.
#include "scene/gait.h"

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

void gait_pose(const Scene *scene, float speed, float phase, Transform *local) {
    const Gait *gait = scene->gait;
    int frames[LOPE_MAX_BLENDED];
    float weights[LOPE_MAX_BLENDED];
    lope_pace pace = lope_gait_pace(&gait->plan, speed);
    int count = lope_gait_weights(&gait->plan, &pace, phase, frames, weights);
    for (int j = 0; j < scene->joint_count; j++) {
        Transform sum = {0};
        for (int i = 0; i < count; i++) {
            const Transform *key = &gait->keys.poses[frames[i] * scene->joint_count + j];
            bool far_side = glms_quat_dot(key->rotation, gait->keys.poses[j].rotation) < 0;
            for (int axis = 0; axis < 4; axis++)
                sum.rotation.raw[axis] +=
                    key->rotation.raw[axis] * (far_side ? -1 : 1) * weights[i];
            sum.translation = glms_vec3_muladds(key->translation, weights[i], sum.translation);
            sum.scale = glms_vec3_muladds(key->scale, weights[i], sum.scale);
        }
        sum.rotation = glms_quat_normalize(sum.rotation);
        local[j] = sum;
    }
}

void gait_mark_joints(const Gait *gait, bool *needed) {
    for (int i = 0; gait->plan.locks_feet && i < gait->plan.foot_count; i++) {
        const lope_leg *leg = &gait->plan.legs[i];
        needed[leg->hip] = needed[leg->knee] = needed[leg->ankle] = true;
        if (leg->ball != LOPE_NONE)
            needed[leg->ball] = true;
    }
}

lope_gait gait_renumbered(const Gait *gait, const int *new_joint) {
    lope_gait plan = gait->plan;
    for (int i = 0; plan.locks_feet && i < plan.foot_count; i++) {
        lope_leg *leg = &plan.legs[i];
        leg->hip = new_joint[leg->hip];
        leg->knee = new_joint[leg->knee];
        leg->ankle = new_joint[leg->ankle];
        if (leg->ball != LOPE_NONE)
            leg->ball = new_joint[leg->ball];
    }
    return plan;
}
