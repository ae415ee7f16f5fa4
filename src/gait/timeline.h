// Finds an idle, a walk and a run in a take that holds many motions, one after another.
#ifndef LOPE_GAIT_TIMELINE_H
#define LOPE_GAIT_TIMELINE_H

#include "gait/clip_name.h"
#include "scene/scene.h"

enum { TIMELINE_KINDS = LOCOMOTION_RUN + 1 };

// The arrays are indexed by LOCOMOTION_IDLE, LOCOMOTION_WALK and LOCOMOTION_RUN.
typedef struct Timeline {
    bool found[TIMELINE_KINDS];
    FrameRange frames[TIMELINE_KINDS]; // by the take's numbers. A walk or a run is one cycle
    float share_of_cycles;             // how much of the take is forward walking or running
} Timeline;

// Finds nothing where the scene has no legs, and an idle only beside a walk or a run.
Timeline timeline_search(const Scene *scene, const Clip *take);

#endif
