// Lets a rig's clips overrule its shape about which way it faces.
#ifndef LOPE_GAIT_FACING_H
#define LOPE_GAIT_FACING_H

#include "gait/gait_rig.h"

// Knees that bend backward, or toes that point that way, make a body seem to face its tail. This is
// true if every clip that is named as a forward walk or run goes backward, and there are at least
// two.
bool clips_go_backward(const GaitRig *rig);

// Swap left and right, to make a rig or a body face the other way.
void rig_swap_sides(GaitRig *rig);
void body_reverse(Body *body);

#endif
