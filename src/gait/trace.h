// A take as the paths of a few joints, which is all that telling its motions apart needs.
#ifndef LOPE_GAIT_TRACE_H
#define LOPE_GAIT_TRACE_H

#include "gait/gait_rig.h"

// The left of each pair comes first.
enum { TRACE_FEET = 0, TRACE_KNEES = 2, TRACE_HANDS = 4, TRACE_HEAD = 6, TRACE_POINTS };

// In leg lengths, from between the hip joints, with +Z the way that they face. A joint that the
// body lacks is at zero.
typedef struct TracedPose {
    vec3s points[TRACE_POINTS];
} TracedPose;

typedef struct Trace {
    int frame_count; // one for each of the take's frame numbers, from its first
    float fps;
    TracedPose *poses;
    vec3s *hips;     // in the world, in leg lengths
    float *headings; // radians
} Trace;

Trace trace_take(Arena *arena, const GaitRig *rig, const Clip *take);

// The root mean square of the distances between their points.
float traced_distance(const TracedPose *a, const TracedPose *b);
// How far the pose at `frame` is from where the two frames up to `last` were heading.
float trace_gap(const Trace *trace, int last, int frame);
TracedPose trace_mean(const Trace *trace, FrameRange frames);

#endif
