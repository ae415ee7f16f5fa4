// Extracts a loop from a clip.
#ifndef LOPE_GAIT_EXTRACT_H
#define LOPE_GAIT_EXTRACT_H

#include "gait/loop.h"

// False, with the reason, if the clip holds no cycle that goes forward.
bool loop_extract(Context *ctx, const GaitRig *rig, const Clip *clip, SampledLoop *loop);

#endif
