// Finds the stretches of a take that look like one cycle of a gait.
#ifndef LOPE_GAIT_TRACE_CYCLES_H
#define LOPE_GAIT_TRACE_CYCLES_H

#include "gait/trace.h"

typedef struct TracedCycle {
    FrameRange frames; // of the trace
    float flaw;        // leg lengths by which it is no perfect, even loop
} TracedCycle;

typedef LIST(TracedCycle) TracedCycles;

// The least flawed first. They may go any way or nowhere, and those of like length do not overlap.
TracedCycles trace_cycles(Arena *arena, const GaitRig *rig, const Trace *trace);

#endif
