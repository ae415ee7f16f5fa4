// The steps that bake an Import into a Scene, and the state that they share.
//
// A node's world transform is world(t), and was `bind` when the mesh was skinned. Its joint's is
// world(t) * to_rigid, where the constant `to_rigid` makes bind * to_rigid rigid. Skinning uses
// world(t) * to_rigid * (bind * to_rigid)^-1, in which the constant cancels: so units, armature
// scales and mirrors are removed from the skeleton, and no vertex moves.
#ifndef LOPE_READ_IMPORT_STEPS_H
#define LOPE_READ_IMPORT_STEPS_H

#include "read/import/import.h"

typedef struct BakedNode {
    bool is_joint;
    bool bound;   // a skin has set `bind`
    bool sheared; // some frame needs the two helper joints that hold a stretch along any axes
    int parent_joint_node; // the nearest ancestor that is a joint, or NO_NODE
    int joint;             // its index in the scene
    Affine default_world;  // in the default pose, which holds when no take plays
    Affine bind, to_rigid;
    Affine from_rigid; // the inverse of to_rigid
} BakedNode;

typedef struct Bake {
    Import *import;
    const int *order;
    BakedNode *nodes;
    Affine *placements;    // per mesh: from its own space to the bind pose in world space
    int *channel_of_morph; // for each of the scene's morphs
    float size;            // metres across the nodes and meshes; tolerances are fractions of it
    bool posed;            // the default pose differs from the bind pose
    bool partly_skinned;   // the skin leaves out the trunk and most joints, which rest in any pose
} Bake;

// Decides which nodes become joints.
void bake_choose_joints(Bake *bake);
// Gives each its index in the scene, and counts them against the limit.
bool bake_number_joints(Bake *bake, int *joint_count);
// Fills in `bind` and `placements`. A skin that disagrees with another about a node is moved to a
// new child of it, so this may add nodes to the import.
bool bake_bind_pose(Bake *bake);
// Joins the meshes into one, in the bind pose.
bool bake_mesh(Bake *bake, Mesh *mesh);
// Picks the morphs that some take moves, which the clips then give weights for.
void bake_choose_morphs(Bake *bake, Mesh *mesh);

// Numbers the joints, with the helpers of those that are sheared, and sets their rest pose.
bool bake_skeleton(Bake *bake, Scene *scene);
// Samples the takes. It may find shear, and make the skeleton again.
bool bake_clips(Bake *bake, Scene *scene);

// The joint that a node's vertices and children are attached to, or NO_JOINT.
static inline int bake_attached_joint(const Bake *bake, int node) {
    if (node != NO_NODE && !bake->nodes[node].is_joint)
        node = bake->nodes[node].parent_joint_node;
    return node == NO_NODE ? NO_JOINT : bake->nodes[node].joint + 2 * bake->nodes[node].sheared;
}

#endif
