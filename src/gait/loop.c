// Samples, raises and measures a loop.
#include "gait/loop.h"

void sample_cyclic(const Transform *poses, int count, int joints, float phase, Transform *pose) {
    float at = (phase - floorf(phase)) * (float)count;
    const Transform *before = poses + (int)at % count * joints;
    const Transform *after = poses + ((int)at + 1) % count * joints;
    for (int j = 0; j < joints; j++)
        pose[j] = transform_mix(before[j], after[j], at - floorf(at));
}

void loop_raise(const GaitRig *rig, SampledLoop *loop, float metres) {
    rig_shift(rig, loop->poses, SAMPLES, v3(0, metres, 0));
    for (FootPath *foot = loop->feet; foot < loop->feet + rig->foot_count; foot++)
        for (int sample = 0; sample < SAMPLES; sample++) {
            foot->hip[sample].y += metres;
            foot->ankle[sample].y += metres;
            foot->ball[sample].y += metres;
        }
}

void loop_sample(const GaitRig *rig, const SampledLoop *loop, float phase, Transform *pose) {
    sample_cyclic(loop->poses, SAMPLES, rig->scene->joint_count, phase, pose);
}

float loop_duty(const GaitRig *rig, const SampledLoop *loop) {
    int down = 0;
    for (int foot = 0; foot < rig->foot_count; foot++)
        down += loop->feet[foot].contact_samples;
    return (float)down / (float)(SAMPLES * rig->foot_count);
}
