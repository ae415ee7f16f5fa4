// An upper bound on the error of some neighbouring points, at about the cost of skinning two. Most
// of a dense mesh is well within the tolerance, and the bound shows that without skinning it.
#ifndef LOPE_PACK_FIT_BLOCK_BOUND_H
#define LOPE_PACK_FIT_BLOCK_BOUND_H

#include "pack/fit/points.h"

// A joint in the poses of points_seek and points_pose.
typedef struct JointGap {
    mat4s source, gap;           // the source's skinning matrix, and the quantized rig's less that
    float source_norm, gap_norm; // the most that each stretches a direction
} JointGap;

typedef struct BlockBound {
    vec3s centre; // of a sphere around the points in the bind pose
    float radius;
    float position_error; // the most that quantizing moved a point,
    float weight_error;   // and the most weight that it shifted between one point's joints
    LIST(int) joints;     // of the quantized rig: all that move the points in the source
} BlockBound;

// For the `count` points in `which`.
BlockBound block_bound_new(Arena *arena, const ErrorPoints *points, const int *which, int count);
// Writes an item for each joint of the quantized rig.
void measure_joint_gaps(const ErrorPoints *points, JointGap *gaps);
// If true, all its points are within `tolerance`. If false, they may still be.
bool block_bound_within(const BlockBound *bound, const JointGap *gaps, float tolerance);

#endif
