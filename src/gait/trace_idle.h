// Finds where a take stands idle.
#ifndef LOPE_GAIT_TRACE_IDLE_H
#define LOPE_GAIT_TRACE_IDLE_H

#include "gait/trace.h"

// `cycle` is the take's walk or run: an idle moves far less, and stands much as that does on
// average. Both ranges are frames of the trace. False if it has no idle.
bool trace_idle(const Trace *trace, FrameRange cycle, FrameRange *idle);

#endif
