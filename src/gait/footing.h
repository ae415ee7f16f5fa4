// Describes feet and their stances as the walker needs them, and makes the keys suit them.
#ifndef LOPE_GAIT_FOOTING_H
#define LOPE_GAIT_FOOTING_H

#include "gait/loop.h"

// A foot as it lies flat on y = 0.
typedef struct Sole {
    int sample; // of the slowest loop, at which it does
    lopei_leg leg;
    versors flat;
    vec3s to_ball;  // from the ankle
    float steepest; // radians that its heel can lift
    float length;   // of its leg, when straight
} Sole;

// Finds each foot's flat pose in the slowest loop.
void soles_find(const Rig *rig, const Loop *slowest, Sole *soles);
// Takes the lengths of the legs from the idle pose, as the walker does: a loose foot has no other.
void soles_measure_legs(const Rig *rig, const Transform *idle, Sole *soles);
// How far a foot whose ball is this high must rise to stand on y = 0.
float sole_shortfall(const Sole *sole, float ball_height);

// Puts a loop on y = 0, and finds a stance for each foot. A guessed speed may come down.
void stances_find(const Rig *rig, const Sole *soles, Loop *loop, lopei_stance *stances);

// Lowers the hips in a cycle's keys, as little as will let each planted foot reach its place.
void keys_reach_ground(const Rig *rig, const Sole *soles, Gait *gait, int cycle);

#endif
