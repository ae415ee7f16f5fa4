// The points at which a clip's error is measured, skinned both by the source and by the quantized
// rig: every vertex, and virtual vertices that stand for joints.
#ifndef LOPE_PACK_FIT_POINTS_H
#define LOPE_PACK_FIT_POINTS_H

#include "pack/quantized_rig.h"
#include "scene/poser.h"

// What must stay within the tolerance: the joints alone, or the vertices too.
typedef enum ErrorScope { MEASURE_JOINTS, MEASURE_VERTICES } ErrorScope;

// Points that are moved by linear blend skinning.
typedef struct PointSkin {
    vec3s *positions; // in the bind pose
    int *first_influence;
    Influence *influences;
    mat4s *matrices; // per joint: the skinning matrices of the current pose
} PointSkin;

typedef struct ErrorPoints {
    int count;
    PointSkin source, quantized;
    // Checking every point at every try would be slow, so the solver works on a few, the markers
    // (an active set): a fixed, well-spread set on each joint, then the latest that exceeded the
    // tolerance.
    int *markers;
    int marker_count, fixed_marker_count, marker_capacity;
    int next_slot; // of `markers`; those after the fixed ones are a ring buffer

    const QuantizedRig *rig;
    const Clip *clip;
    Poser poser;
    mat4s *inverse_rest;
} ErrorPoints;

// Gathers the points, and chooses the fixed markers among them.
ErrorPoints points_new(Arena *arena, const QuantizedRig *rig, const Clip *clip, ErrorScope scope);
// Poses the source.
void points_seek(ErrorPoints *points, int frame);
// Poses the quantized rig from its channels, `width` per joint, and gives its joints in model
// space.
void points_pose(ErrorPoints *points, const float *channels, int width, mat4s *world);
// Once the markers are at capacity, the oldest added one is replaced.
void points_add_marker(ErrorPoints *points, int point);

static inline vec3s skin_point(const PointSkin *skin, int point) {
    int first = skin->first_influence[point], end = skin->first_influence[point + 1];
    vec3s bind = skin->positions[point];
    if (first == end)
        return bind;
    vec4s sum = {{0}};
    for (int i = first; i < end; i++) {
        const mat4s *m = &skin->matrices[skin->influences[i].joint];
        for (int k = 0; k < 4; k++)
            sum.raw[k] +=
                skin->influences[i].weight * (m->raw[0][k] * bind.x + m->raw[1][k] * bind.y +
                                              m->raw[2][k] * bind.z + m->raw[3][k]);
    }
    return v3(sum.x, sum.y, sum.z);
}

// The joint that moves a point of the quantized rig most, or NO_JOINT.
static inline int point_joint(const ErrorPoints *points, int point) {
    const PointSkin *skin = &points->quantized;
    int first = skin->first_influence[point];
    return first < skin->first_influence[point + 1] ? skin->influences[first].joint : NO_JOINT;
}

#endif
