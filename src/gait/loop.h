// One cycle of a clip, made comparable with any other: seamless, in place, facing +Z, and starting
// in the middle of the left foot's stance.
#ifndef LOPE_GAIT_LOOP_H
#define LOPE_GAIT_LOOP_H

#include "gait/lap.h"

enum { SAMPLES = 64 }; // twice the most keys

// One foot at each sample.
typedef struct FootPath {
    vec3s hip[SAMPLES], ankle[SAMPLES], ball[SAMPLES];
    versors rotation[SAMPLES]; // of the ankle
    int touching;              // samples for which some of it is on the ground
    int landing, down; // the first sample at which its ankle or its ball is still, and how many
} FootPath;

typedef struct Loop {
    const Clip *clip;
    Lap lap;
    float period;     // seconds
    float speed;      // metres a second
    float heading;    // radians: the way that the clip goes
    bool walks;       // it does not run: some foot is always down
    bool guessed;     // its feet never stay on the ground, so its speed is only a guess
    bool travels;     // the speed is its hips', not its feet's
    bool backward;    // that is why it was refused
    Transform *poses; // SAMPLES x joint_count
    FootPath feet[LOPE_MAX_FEET];
} Loop;

// False, with the reason, if the clip holds no cycle that goes forward.
bool loop_cut(Context *ctx, const Rig *rig, const Clip *clip, Loop *loop);
// Moves the poses and the foot paths up.
void loop_raise(const Rig *rig, Loop *loop, float metres);
// The pose at any phase.
void loop_sample(const Rig *rig, const Loop *loop, float phase, Transform *pose);
// The mean share of the cycle that a foot is down: over a half in a walk, under in a run.
float loop_duty(const Rig *rig, const Loop *loop);

static inline int wrap_sample(int sample) {
    return (sample % SAMPLES + SAMPLES) % SAMPLES;
}

// The phase in the middle of a foot's stance.
static inline float mid_stance(const FootPath *foot) {
    return ((float)foot->landing + (float)(foot->down - 1) / 2) / SAMPLES;
}

#endif
