// Finds which frames of a clip hold one clean cycle.
#ifndef LOPE_GAIT_CYCLE_SPAN_H
#define LOPE_GAIT_CYCLE_SPAN_H

#include "gait/gait_rig.h"

typedef struct CycleSpan {
    int first, steps; // the cycle starts at frame `first`, and again `steps` frames later
    bool open;        // that frame is past the end of the clip, and the first stands in for it
} CycleSpan;

// False, with the reason, if the clip holds no cycle.
bool find_cycle_span(Context *ctx, const GaitRig *rig, const Clip *clip, CycleSpan *span);

// The frame nearest to a clip's mean pose.
int typical_frame(const GaitRig *rig, const Clip *clip);
// The RMS distance of the limbs, trunk and head from that frame, in leg lengths.
float rms_motion(const GaitRig *rig, const Clip *clip);

#endif
