// The steps of baking a rig, and what they hand each other.
//
// A file's node is at world(t), and was at `bind` when the mesh was attached. Its joint is at
// world(t) * fold, where the constant `fold` is what makes bind * fold rigid. Skinning sees
// world(t) * fold * (bind * fold)^-1, in which the fold cancels: so units, armature scales and
// mirrors leave the skeleton, and no vertex moves.
#ifndef LOPE_READ_IMPORT_BAKE_H
#define LOPE_READ_IMPORT_BAKE_H

#include "read/import/import.h"

typedef struct BakedNode {
    bool is_joint;
    bool bound;   // a skin says where `bind` is
    bool sheared; // some frame needs the two helper joints that hold a stretch along any axes
    int above;    // the nearest ancestor that is a joint, or NO_NODE
    int joint;    // its index in the scene
    Affine shown; // in our world, when no take plays
    Affine bind, fold, unfold;
} BakedNode;

typedef struct Bake {
    Import *rig;
    const int *order;
    BakedNode *nodes;
    Affine *placements; // a mesh each: from its space to the bind pose in our world
    int *morph_dials;   // for each of the scene's morphs
    float size;         // metres across the nodes and meshes, which tolerances are shares of
    bool posed;         // the file shows its skins away from the bind pose
} Bake;

// Fills in `bind` and `placements`. A skin that disagrees with another about a node is moved to a
// new child of it, so this may add nodes to the rig.
bool bake_bind_pose(Bake *bake);
// Joins the meshes into one, in the bind pose.
bool bake_mesh(Bake *bake, Mesh *mesh);
// Picks the morphs that some take moves, which the clips then give weights for.
void bake_choose_morphs(Bake *bake, Mesh *mesh);

// Numbers the joints, with the helpers of those that are sheared, and gives them their rest.
bool bake_skeleton(Bake *bake, Scene *scene);
// Samples the takes. It may find shear, and make the skeleton again.
bool bake_clips(Bake *bake, Scene *scene);

// When to sample a take.
typedef struct Timing {
    double start, end, fps;
    bool sparse; // the frames are far enough apart that a curve's shape can be lost between them
} Timing;

Timing take_timing(const ImportTake *take);

// The joint that takes a node's vertices and children along, or NO_JOINT.
static inline int bake_carrier(const Bake *bake, int node) {
    if (node != NO_NODE && !bake->nodes[node].is_joint)
        node = bake->nodes[node].above;
    return node == NO_NODE ? NO_JOINT : bake->nodes[node].joint + 2 * bake->nodes[node].sheared;
}

#endif
