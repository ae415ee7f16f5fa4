/* Blends a gait by speed and phase: the weight of each key pose, and each foot's stance. */
#include "walker/gait.h"

#include "rig/maths.h"
#include "walker/tuning.h"

/* The duty factor that the slowest walk tends to, even in a gait that has only a run. */
#define LOPEI_SLOW_DUTY 0.62f

lopei_pace lopei_gait_pace(const lopei_gait *gait, float speed) {
    lopei_pace pace = {0, 0, 0, 0, 0, 0, 0, 0};
    pace.amplitude = pace.full_amplitude = 1;
    while (pace.faster + 1 < gait->cycle_count && speed > gait->cycles[pace.faster].speed)
        pace.slower = pace.faster++;
    if (speed >= gait->cycles[pace.faster].speed)
        pace.slower = pace.faster;

    const lopei_cycle *slower = &gait->cycles[pace.slower], *faster = &gait->cycles[pace.faster];
    if (speed < slower->speed) {
        /* People slow down by both shorter and slower steps, to about half their cadence. */
        float fraction = speed / slower->speed, tempo = (1 + fraction) / 2;
        pace.amplitude = pace.full_amplitude = fraction / tempo;
        pace.idle = 1 - lopei_smoothstep(fraction / LOPEI_IDLE_BELOW);
        pace.stride = slower->stride * pace.amplitude;
        pace.cadence = tempo * slower->speed / slower->stride;
        if (gait->plain) { /* it only fades the idle in */
            pace.idle = 1 - pace.amplitude;
            pace.amplitude = pace.full_amplitude = 1;
        }
        return pace;
    }
    if (pace.slower != pace.faster)
        pace.t = (speed - slower->speed) / (faster->speed - slower->speed);
    pace.stride = lopei_mix(slower->stride, faster->stride, pace.t);
    pace.cadence = speed / pace.stride;
    return pace;
}

/* Trigonometric interpolation: the sum of the lowest harmonics that passes through every key. It
 * suits a gait, which is little more than its first few harmonics. In barycentric form the weights
 * are cotangents (cosecants for an odd count) of alternating sign, normalised to sum to 1. */
void lopei_key_weights(const lopei_gait *gait, int cycle, float phase, float *weights) {
    float count = (float)gait->key_count, total = 0;
    for (int key = 0; key < gait->key_count; key++) {
        float offset = phase - gait->cycles[cycle].first_key - (float)key / count;
        if (gait->plain) {
            weights[key] = lopei_max(0, 1 - fabsf(lopei_wrap(offset)) * count);
        } else {
            lopei_sincos half = lopei_sincos_of(offset / 2);
            float numerator = gait->key_count % 2 ? 1 : half.cosine;
            weights[key] =
                (key % 2 ? -numerator : numerator) / (half.sine != 0 ? half.sine : 1e-12f);
        }
        total += weights[key];
    }
    for (int key = 0; key < gait->key_count; key++)
        weights[key] /= total;
}

int lopei_gait_weights(const lopei_gait *gait, const lopei_pace *pace, float phase, int *poses,
                       float *weights) {
    int count = 0;
    float mean =
        (1 - pace->amplitude) / (float)gait->key_count; /* amplitude is about the mean pose */
    for (int cycle = pace->slower; cycle <= pace->faster; cycle++) {
        float cycle_weight = (1 - pace->idle) * (cycle == pace->slower ? 1 - pace->t : pace->t);
        lopei_key_weights(gait, cycle, phase, weights + count);
        for (int key = 0; key < gait->key_count; key++, count++) {
            poses[count] = 1 + cycle * gait->key_count + key;
            weights[count] = cycle_weight * (mean + pace->amplitude * weights[count]);
        }
    }
    if (pace->idle > 0) {
        poses[count] = 0;
        weights[count++] = pace->idle;
    }
    return count;
}

lopei_stance lopei_stance_at(const lopei_gait *gait, const lopei_pace *pace, int foot) {
    const lopei_cycle *slower = &gait->cycles[pace->slower], *faster = &gait->cycles[pace->faster];
    const lopei_stance *a = &slower->stances[foot], *b = &faster->stances[foot];
    lope_vec3 idle = gait->legs[foot].idle.translation;
    /* The hips were fitted to the length of a stance, so that is what must blend. */
    float length = lopei_mix(a->duty * slower->stride, b->duty * faster->stride, pace->t);
    float duty = length / lopei_mix(slower->stride, faster->stride, pace->t);
    duty -= pace->t * (1 - pace->t) * (duty - b->duty); /* a jog is nearer a run than a walk */
    /* A slow walk has its feet down for longer, but over no more ground than the legs can span. */
    float slow_duty = lopei_mix(lopei_max(duty, LOPEI_SLOW_DUTY), duty, pace->full_amplitude);
    /* One foot may tread further ahead than the other. In shorter steps, that would be a limp. */
    float mean_z = (a->z + slower->stances[foot ^ 1].z) / 2;
    float z = lopei_mix(mean_z, lopei_mix(a->z, b->z, pace->t), pace->amplitude);
    lopei_stance stance;
    stance.middle = lopei_mix(a->middle, b->middle, pace->t);
    stance.duty = slow_duty * pace->full_amplitude > duty ? duty / pace->full_amplitude : slow_duty;
    stance.x = lopei_mix(lopei_mix(a->x, b->x, pace->t), idle.x, pace->idle);
    stance.z = lopei_mix(z, idle.z, pace->idle);
    stance.landing_pitch = lopei_mix(a->landing_pitch, b->landing_pitch, pace->t) * pace->amplitude;
    stance.lift_off_pitch =
        lopei_mix(a->lift_off_pitch, b->lift_off_pitch, pace->t) * pace->amplitude;
    stance.yaw = lopei_mix(a->yaw, b->yaw, pace->t) * (1 - pace->idle);
    return stance;
}
