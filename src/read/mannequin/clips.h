// Builds the mannequin's clips.
#ifndef LOPE_READ_MANNEQUIN_CLIPS_H
#define LOPE_READ_MANNEQUIN_CLIPS_H

#include "read/mannequin/skeleton.h"

// `which` indexes MANNEQUIN_CLIPS.
Clip mannequin_clip(Arena *arena, const Joint *joints, int which);

#endif
