// The points on which a clip's error is judged, as the source moves them and as the rounded rig
// does: every vertex, and a few more that stand for joints.
#ifndef LOPE_PACK_FIT_POINTS_H
#define LOPE_PACK_FIT_POINTS_H

#include "pack/rig.h"
#include "scene/poser.h"

typedef struct Skin {
    vec3s *positions; // in the bind pose
    int *first_influence;
    Influence *influences;
    mat4s *matrices; // a joint each: the skinning matrices of the pose in hand
} Skin;

typedef struct Points {
    int count;
    Skin source, rounded;
    // Checking every point at every try would be slow, so tries look at a few: first a well-spread
    // set on each joint, then the last ones that those let slip.
    int *probes;
    int probe_count, spread_count, probe_capacity, next_slot;

    const Rig *rig;
    const Clip *clip;
    Poser poser;
    mat4s *inverse_rest;
    float *worst_distances; // working space, a joint each
    int *worst_points;
} Points;

// Without `with_vertices`, only joints are judged.
Points points_new(Arena *arena, const Rig *rig, const Clip *clip, bool with_vertices);
// Poses the source.
void points_seek(Points *points, int frame);
// Poses the rounded rig from its channels, `width` a joint, and gives its joints in model space.
void points_pose(Points *points, const float *channels, int width, mat4s *world);
// Whether every point is within `error`. If not, the worst on each joint become probes.
bool points_hold(Points *points, float error);

static inline vec3s skin_point(const Skin *skin, int point) {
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

// The joint that moves a point of the rounded rig most, or NO_JOINT.
static inline int point_joint(const Points *points, int point) {
    const Skin *skin = &points->rounded;
    int first = skin->first_influence[point];
    return first < skin->first_influence[point + 1] ? skin->influences[first].joint : NO_JOINT;
}

#endif
