// What a frame costs in Scratch, foretold from the figure and its rig.
#ifndef LOPE_SCRATCH_COST_H
#define LOPE_SCRATCH_COST_H

#include "scene/scene.h"

enum {
    SCRATCH_FPS = 30,
    SCRATCH_FACES = 200, // that it fills in a frame
    // As in scripts/load.blocks: a longer clip is decoded as it plays.
    SHORT_FRAMES = 150,
};

typedef struct RigCounts {
    int joints;
    int rows;   // of keys: a joint's turn, or its place
    int blends; // weights past each vertex's first
    int knobs;  // vertices that sit on their joint, and so are not turned
} RigCounts;

typedef struct Costs {
    int spare;     // blocks of a frame's budget that are left for the rig once the figure is drawn
    bool is_baked; // a project skins so short a clip at the start, and only a sprite pays for it
    int row;       // blocks
} Costs;

// For the dearest frame: a jog, if there is a gait.
Costs frame_costs(const Scene *scene);
int rig_blocks(Costs costs, RigCounts counts);
// `faces`, or fewer if with this rig they would take a frame well past its budget.
int affordable_faces(Costs costs, RigCounts counts, int faces);

// The most strokes in a frame of the gait or of any clip, from the opening camera.
int most_pen_lines(const Scene *scene);

#endif
