// Detects when a loop's feet are on the ground, and how fast that ground passes under them.
#ifndef LOPE_GAIT_CONTACT_H
#define LOPE_GAIT_CONTACT_H

#include "gait/loop.h"

// The ground that the feet would cover in one cycle, if they did not slip.
vec3s stride_of_feet(const GaitRig *rig, const SampledLoop *loop);

// Fills in each foot's `landing` and `stance_samples`, given the loop's speed.
void find_contacts(const GaitRig *rig, SampledLoop *loop);

// Fills them in for a walk whose feet swing like pendulums, and are never quite on the ground.
// Returns the stride that suits them.
float assume_walking(const GaitRig *rig, SampledLoop *loop);

// The least height on a path of SAMPLES points.
float path_min_height(const vec3s *path);

#endif
