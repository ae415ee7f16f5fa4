// A scene's clips and gait keys together: sampled to measure a change, or copied to make one.
#ifndef LOPE_SCRATCH_MOTIONS_H
#define LOPE_SCRATCH_MOTIONS_H

#include "scene/scene.h"

typedef struct PoseSamples {
    int count;
    mat4s *skinning; // count x joint_count
    vec3s *vertices; // count x vertex_count
} PoseSamples;

// The keys of the gait and its moves, and frames spread over each clip. Scenes with the same frames
// give the same samples. The mesh is skinned, and no clip moves vertices.
PoseSamples sample_poses(Arena *arena, const Scene *scene);

// Gives the scene clips and a gait of its own, and lists what they animate: the clips, then the
// keys of the gait and of its moves. A NULL ends the list. Each one's poses are a copy too, and may
// be changed.
Clip **editable_clips(Arena *arena, Scene *scene);

#endif
