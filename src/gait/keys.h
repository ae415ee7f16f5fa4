// Chooses the key poses of one cycle. Each function sets the cycle's `first_key` and its frames of
// the gait's keys, and returns the mean distance in metres of the body's joints from the loop's.
#ifndef LOPE_GAIT_KEYS_H
#define LOPE_GAIT_KEYS_H

#include "gait/loop.h"

// The loop's own pass and reach poses, or evenly spaced ones if there are not four.
float keys_pick(const GaitRig *rig, const SampledLoop *loop, Gait *gait, int cycle);
// The poses and the timing whose blend is closest to the loop, in world space.
float keys_fit(const GaitRig *rig, const SampledLoop *loop, Gait *gait, int cycle);

#endif
