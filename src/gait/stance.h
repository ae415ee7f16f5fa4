// Describes the feet and their stances for foot locking, and adjusts the keys to suit.
#ifndef LOPE_GAIT_STANCE_H
#define LOPE_GAIT_STANCE_H

#include "gait/loop.h"

// A foot as it lies flat on y = 0.
typedef struct Sole {
    int sample; // where it is flat in the slowest loop
    lopei_leg leg;
    versors flat;    // the ankle's rotation in world space
    vec3s to_ball;   // from the ankle
    float max_pitch; // radians that its heel can lift
    float length;    // metres, of its leg, when straight
    float yaw;       // radians that it is turned from `flat` where it treads
} Sole;

// Finds each foot's flat pose in the slowest loop.
void soles_find(const GaitRig *rig, const SampledLoop *slowest, Sole *soles);
// Measures the legs in the idle pose, as the walker does: a detached foot gives no fixed length.
void soles_measure_legs(const GaitRig *rig, const Transform *idle, Sole *soles);
// How far a foot whose ball is this high must rise to stand on y = 0.
float sole_lift(const Sole *sole, float ball_height);

// Puts a loop on y = 0, and finds a stance for each foot. A guessed speed may come down.
void stances_find(const GaitRig *rig, const Sole *soles, SampledLoop *loop, lopei_stance *stances);

// Lowers the hips in a cycle's keys, as little as lets each planted foot reach the ground.
void keys_lower_hips(const GaitRig *rig, const Sole *soles, Gait *gait, int cycle);

#endif
