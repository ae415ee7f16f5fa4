// The blocks that Scratch runs in a frame, predicted from the figure and its rig.
#ifndef LOPE_SCRATCH_COST_H
#define LOPE_SCRATCH_COST_H

#include "scene/scene.h"
#include "scratch/capacity.h"

typedef struct RigCounts {
    int joints;
    int tracks;         // animated joint rotations and translations
    int extra_weights;  // skin weights beyond each vertex's first
    int joint_vertices; // vertices that sit on their joint, and so need no rotation
} RigCounts;

typedef struct FrameCosts {
    int rig_budget; // blocks of a frame's budget that are left for the rig once the figure is drawn
    bool is_baked;  // a project skins these short clips once, at the start; a sprite does not
    int track_blocks; // to sample one track
} FrameCosts;

// For the most expensive frame: a jog, if there is a gait.
FrameCosts frame_costs(const Scene *scene);
// The blocks that posing and skinning take.
int rig_blocks(FrameCosts costs, RigCounts counts);
// `faces`, or fewer if with this rig they would take a frame well past its budget.
int affordable_faces(FrameCosts costs, RigCounts counts, int faces);

// The most strokes in a frame of the gait or of any clip, from the opening camera.
int max_pen_lines(const Scene *scene);

#endif
