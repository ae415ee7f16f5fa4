// When a loop's feet are on the ground, and how fast that ground goes by.
#ifndef LOPE_GAIT_CONTACT_H
#define LOPE_GAIT_CONTACT_H

#include "gait/loop.h"

// The ground that the feet would cover in one cycle, if they did not slip.
vec3s stride_of_feet(const Rig *rig, const Loop *loop);

// Fills in each foot's `landing` and `down`, given the loop's speed.
void find_contacts(const Rig *rig, Loop *loop);

// Fills them in for a walk whose feet swing like pendulums, and are never quite on the ground.
// Returns the stride that suits them.
float assume_walking(const Rig *rig, Loop *loop);

// The least height on a path of SAMPLES points.
float lowest_of(const vec3s *path);

#endif
