// Lets a rig's clips overrule its shape about which way it faces.
#ifndef LOPE_GAIT_FACING_H
#define LOPE_GAIT_FACING_H

#include "gait/rig.h"

// Knees that bend backward, or toes that point that way, make a body seem to face its tail. If
// every clip that is named as a forward walk or run goes backward, and there are at least two, this
// swaps the rig's sides and returns true.
bool face_as_clips_go(Rig *rig);

// Swaps a body's sides to match.
void body_turn_about(Body *body);

#endif
