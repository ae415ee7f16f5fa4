// Playing one skeleton's clips on another.
//
// It takes three steps: which joint follows which (retarget_bind.c), how each pair's axes differ
// (retarget_axes.c), and the poses themselves (retarget.c).
#ifndef LOPE_RIGGING_RETARGET_H
#define LOPE_RIGGING_RETARGET_H

#include "scene/scene.h"

// A part of a body that the hierarchy does not hang where anatomy does: a foot that is an IK handle
// on the root, or a spine that starts beside the hips.
typedef struct Loose {
    int joint;   // the topmost one of the part
    int carrier; // the joint that it belongs on
} Loose;

typedef struct Retarget {
    const Scene *from, *to;
    int *sources;      // for each joint of `to`, the joint of `from` that it follows, or NO_JOINT
    bool by_name;      // else by body role
    LIST(Loose) loose; // of `to`, from the trunk outward

    // In world space, a joint's rotation is its source's times this.
    versors *axes;
    bool same_body; // the bones have the same lengths, but for `scale`
    float scale;    // of the source's travel
} Retarget;

// Fills in `sources`, `by_name` and `loose`. Fails if nothing binds, or if a name could mean two
// joints.
bool retarget_bind(Context *ctx, Arena *arena, Retarget *retarget);
// Fills in the rest.
void retarget_find_axes(Arena *arena, Retarget *retarget);
// The poses of a skeletal clip of `from`, for `to`.
Transform *retarget_poses(Arena *arena, const Retarget *retarget, const Clip *clip);

// Whether `joint` hangs from `ancestor`, at any depth. No joint hangs from itself.
bool joint_hangs_from(const Scene *scene, int joint, int ancestor);
// The nearest joint above one of `to` that is bound, or NO_JOINT.
int retarget_bound_parent(const Retarget *retarget, int joint);
// Whether a bound joint of `to` takes its place from the source, and not from its own bone: the
// hips, what is above them, and the top of each branch beside them.
bool retarget_travels(const Retarget *retarget, int joint);

static inline bool retarget_has_bodies(const Retarget *retarget) {
    return retarget->from->body.found && retarget->to->body.found;
}

// Each joint's rotation in world space.
void world_rotations(const Scene *scene, const Transform *pose, versors *world);

#endif
