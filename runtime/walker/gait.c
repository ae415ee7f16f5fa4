/* The blend: which key poses a speed and a phase call for, and how much of each. */
#include "walker/gait.h"

#include "walker/maths.h"

/* Below this share of the slowest cycle's speed the idle comes in. Many idles stand with one foot
 * forward, and would make a stroll limp. */
#define LOPEI_IDLE_BELOW 0.4f

lopei_pace lopei_gait_pace(const lopei_gait *gait, float speed) {
    lopei_pace pace = {0, 0, 0, 1, 0, 0, 0};
    while (pace.faster + 1 < gait->cycle_count && speed > gait->cycles[pace.faster].speed)
        pace.slower = pace.faster++;
    if (speed >= gait->cycles[pace.faster].speed)
        pace.slower = pace.faster;

    const lopei_cycle *slower = &gait->cycles[pace.slower], *faster = &gait->cycles[pace.faster];
    if (speed < slower->speed) {
        /* People slow down by both shorter and slower steps, to about half their cadence. */
        float share = speed / slower->speed, tempo = (1 + share) / 2;
        pace.vigour = share / tempo;
        pace.idle = 1 - lopei_ease(share / LOPEI_IDLE_BELOW);
        pace.stride = slower->stride * pace.vigour;
        pace.cadence = tempo * slower->speed / slower->stride;
        if (gait->plain) { /* it only fades the idle in */
            pace.idle = 1 - pace.vigour;
            pace.vigour = 1;
        }
        return pace;
    }
    if (pace.slower != pace.faster)
        pace.t = (speed - slower->speed) / (faster->speed - slower->speed);
    pace.stride = lopei_between(slower->stride, faster->stride, pace.t);
    pace.cadence = speed / pace.stride;
    return pace;
}

/* The weights give the one sum of the lowest harmonics that passes through every key. No periodic
 * curve is smoother, and a gait is little more than its first few harmonics. They are in
 * barycentric form: in turn plus and minus a cotangent, or for an odd count a cosecant, scaled to
 * sum to 1. */
void lopei_key_weights(const lopei_gait *gait, int cycle, float phase, float *weights) {
    float count = (float)gait->key_count, total = 0;
    for (int key = 0; key < gait->key_count; key++) {
        float away = phase - gait->cycles[cycle].first_key - (float)key / count;
        if (gait->plain) {
            weights[key] = lopei_larger(0, 1 - fabsf(lopei_wrap(away)) * count);
        } else {
            float sine = lopei_sine(away / 2),
                  above = gait->key_count % 2 ? 1 : lopei_cosine(away / 2);
            weights[key] = (key % 2 ? -above : above) / (sine != 0 ? sine : 1e-12f);
        }
        total += weights[key];
    }
    for (int key = 0; key < gait->key_count; key++)
        weights[key] /= total;
}

int lopei_gait_weights(const lopei_gait *gait, const lopei_pace *pace, float phase, int *poses,
                       float *weights) {
    int count = 0;
    float mean = (1 - pace->vigour) / (float)gait->key_count; /* a stroll shrinks toward the mean */
    for (int cycle = pace->slower; cycle <= pace->faster; cycle++) {
        float share = (1 - pace->idle) * (cycle == pace->slower ? 1 - pace->t : pace->t);
        lopei_key_weights(gait, cycle, phase, weights + count);
        for (int key = 0; key < gait->key_count; key++, count++) {
            poses[count] = 1 + cycle * gait->key_count + key;
            weights[count] = share * (mean + pace->vigour * weights[count]);
        }
    }
    if (pace->idle > 0) {
        poses[count] = 0;
        weights[count++] = pace->idle;
    }
    return count;
}
