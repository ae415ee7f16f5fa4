// Finds which frames of a clip hold one clean cycle.
#ifndef LOPE_GAIT_LAP_H
#define LOPE_GAIT_LAP_H

#include "gait/rig.h"

typedef struct Lap {
    int first, steps; // the cycle starts at frame `first`, and again `steps` frames later
    bool open;        // that frame is past the end of the clip: the first stands for it
} Lap;

// False, with the reason, if the clip holds no cycle.
bool lap_find(Context *ctx, const Rig *rig, const Clip *clip, Lap *lap);

// The frame of a clip that is most like all the others.
int typical_frame(const Rig *rig, const Clip *clip);
// How far the hands, feet and head stray from that frame, in leg lengths, as a root mean square.
float restlessness(const Rig *rig, const Clip *clip);

#endif
