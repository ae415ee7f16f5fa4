// One cycle of a clip, made comparable with any other: seamless, in place, facing +Z, and starting
// in the middle of the left foot's stance.
#ifndef LOPE_GAIT_LOOP_H
#define LOPE_GAIT_LOOP_H

#include "gait/cycle_span.h"

enum { SAMPLES = 64 }; // per cycle: twice the most keys

// One foot at each sample.
typedef struct FootPath {
    vec3s hip[SAMPLES], ankle[SAMPLES], ball[SAMPLES];
    versors rotation[SAMPLES]; // of the ankle
    int contact_samples;       // samples in which any of it is on the ground
    int landing; // the first sample of its stance, in which its ankle or ball is still
    int stance_samples;
} FootPath;

typedef struct SampledLoop {
    const Clip *clip;
    CycleSpan span;
    float period;         // seconds
    float speed;          // metres a second
    float heading;        // radians: the way that the clip goes
    bool is_walk;         // a walk, not a run: some foot is always down
    bool speed_guessed;   // its feet never stay on the ground, so its speed is only a guess
    bool has_root_motion; // its speed comes from root motion, not from the feet
    bool is_stiff;        // its legs swing whole, with no knee that bends
    bool backward;        // it was refused because it goes backward
    Transform *poses;     // SAMPLES x joint_count
    FootPath feet[LOPE_MAX_FEET];
} SampledLoop;

// Moves the poses and the foot paths up.
void loop_raise(const GaitRig *rig, SampledLoop *loop, float metres);
// The pose at any phase of `count` evenly spaced poses that loop.
void sample_cyclic(const Transform *poses, int count, int joints, float phase, Transform *pose);
// A loop's pose at any phase.
void loop_sample(const GaitRig *rig, const SampledLoop *loop, float phase, Transform *pose);
// The duty factor: the mean fraction of the cycle that a foot is down. A walk has over a half.
float loop_duty(const GaitRig *rig, const SampledLoop *loop);

static inline int wrap_sample(int sample) {
    return (sample % SAMPLES + SAMPLES) % SAMPLES;
}

// The phase in the middle of a foot's stance.
static inline float mid_stance(const FootPath *foot) {
    return ((float)foot->landing + (float)(foot->stance_samples - 1) / 2) / SAMPLES;
}

#endif
