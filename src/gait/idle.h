// Finds the idle pose: in place, on y = 0 and facing +Z.
#ifndef LOPE_GAIT_IDLE_H
#define LOPE_GAIT_IDLE_H

#include "gait/stance.h"

// Takes a clip's most typical frame, and returns the clip's heading in radians.
float idle_from_clip(const GaitRig *rig, const Sole *soles, const Clip *clip, Transform *pose);

// Makes one from the mean of the slowest loop, with straight legs and flat feet under the hips.
void idle_from_loop(const GaitRig *rig, const Sole *soles, const SampledLoop *slowest,
                    Transform *pose);

#endif
