// All that the mesh coder learns about a mesh before it knows the error, and so learns only once.
#ifndef LOPE_PACK_MESH_PLAN_H
#define LOPE_PACK_MESH_PLAN_H

#include "pack/mesh/symmetry.h"

typedef struct MeshPlan {
    const Scene *scene;
    bool keeps_order;
    WeldedMesh welded;
    MeshSymmetry symmetry;
    // For each of the mesh's influences, in metres: how far the vertex would move if all of its
    // heaviest joint's weight went to this one, in the worst pose.
    float *levers;
    bool has_hard_edges;
    bool has_blended_points; // some point has several joints
} MeshPlan;

// Metres by which rounding may move a skinned vertex. The two add up.
typedef struct MeshTolerance {
    float position, weights;
} MeshTolerance;

// Whether a .lope file of this mesh needs format version 2, or is much smaller in it.
bool mesh_wants_coder(const Mesh *mesh);
const MeshPlan *mesh_plan_new(Arena *arena, const Scene *scene, bool reorder);
// The mesh's share of an error. The clips get the rest.
MeshTolerance mesh_tolerance(const MeshPlan *plan, double error);

#endif
