// Mirrors a clip from left to right.
#ifndef LOPE_GAIT_MIRROR_H
#define LOPE_GAIT_MIRROR_H

#include "gait/gait_rig.h"

// Reflects its poses in the plane that halves the bind pose. False unless the limbs are symmetric.
bool clip_mirror(const GaitRig *rig, const Clip *clip, Clip *mirrored);

// What that makes of a heading, in radians.
float heading_mirrored(const GaitRig *rig, float heading);

#endif
