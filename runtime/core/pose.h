/* A pose as it lies in memory, and the weights of the clips that are blended in it. */
#ifndef LOPE_CORE_POSE_H
#define LOPE_CORE_POSE_H

#include "core/channels.h"

/* A vertex clip sampled between two frames, and its weight in a pose. */
typedef struct lopei_vertex_layer {
    const lope_vec3 *before, *after;
    float t, weight;
    lope_vec3 shift; /* added to every vertex */
} lopei_vertex_layer;

struct lope_pose {
    const lope_character *character;
    float *channels;
    lopei_vertex_layer layers[2]; /* heaviest first; the skeleton has the remaining weight */
    float jointless;              /* the weight of the clips that animate no joints */
};

/* Scales a pose's weights down before another pose is blended in by `weight`; `jointless` is the
 * other's. Returns the weight to blend the joints by, which is renormalised over the clips that
 * animate joints, or the bind pose would show through in the middle of a fade. */
static inline float lopei_begin_blend(lope_pose *pose, float weight, float jointless) {
    for (int i = 0; i < 2; i++)
        pose->layers[i].weight *= 1 - weight;
    pose->jointless = pose->jointless * (1 - weight) + jointless * weight;
    float incoming = weight * (1 - jointless), total = 1 - pose->jointless;
    return incoming < total ? incoming / total : 1;
}

/* Rotates a pose about the origin, and then translates it. */
LOPEI_PRIVATE void lopei_move_roots(lope_pose *pose, lope_quat rotation, lope_vec3 shift);

/* Adds a vertex clip to a pose, after lopei_begin_blend. */
LOPEI_PRIVATE void lopei_add_vertex_layer(lope_pose *pose, lopei_vertex_layer layer);

#endif
