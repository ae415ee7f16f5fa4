// The standing pose: in place, on y = 0 and facing +Z.
#ifndef LOPE_GAIT_IDLE_H
#define LOPE_GAIT_IDLE_H

#include "gait/footing.h"

// Takes a clip's most typical frame, and returns the radians that the clip faces.
float idle_take(const Rig *rig, const Sole *soles, const Clip *clip, Transform *pose);

// Makes one from the mean of the slowest loop, with straight legs and flat feet under the hips.
void idle_derive(const Rig *rig, const Sole *soles, const Loop *slowest, Transform *pose);

#endif
