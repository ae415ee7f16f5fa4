// All that moves a scene, its clips and its gait: sampled to judge a change, or copied to make one.
#ifndef LOPE_SCRATCH_MOTIONS_H
#define LOPE_SCRATCH_MOTIONS_H

#include "scene/scene.h"

typedef struct Moments {
    int count;
    mat4s *skinning; // count x joint_count
    vec3s *vertices; // count x vertex_count
} Moments;

// The gait's keys, and frames spread over each clip. Scenes with the same frames give the same
// moments. The mesh is skinned, and no clip moves vertices.
Moments moments_of(Arena *arena, const Scene *scene);

// Gives the scene clips and a gait of its own, and lists what they animate: the clips, then the
// gait's keys. A NULL ends the list. Each one's poses are a copy too, and may be changed.
Clip **own_motions(Arena *arena, Scene *scene);

#endif
