// Retargeting: plays the clips of a source skeleton (`from`) on a target skeleton (`to`).
//
// It takes three steps: which source joint each target joint follows (bind.c), how each pair's axes
// differ (axes.c), and the poses themselves (poses.c).
#ifndef LOPE_RIGGING_RETARGET_RETARGET_H
#define LOPE_RIGGING_RETARGET_RETARGET_H

#include "scene/scene.h"

// A body part that is not parented where anatomy would have it: a foot that is an IK handle on the
// root, or a spine that is a sibling of the hips.
typedef struct DetachedPart {
    int joint;  // the topmost one of the part
    int anchor; // the joint that anatomy attaches it to
} DetachedPart;

typedef struct Retarget {
    const Scene *from, *to;
    int *sources; // for each joint of `to`, the joint of `from` that it follows, or NO_JOINT
    bool by_name; // else by body role
    // Only a few joints are bound, or a branch without the trunk that it hangs from. That proves
    // nothing about the bodies: after scaling, one arm may match any other.
    bool is_fragment;
    LIST(DetachedPart) detached; // of `to`, from the trunk outward

    // In world space, a joint's rotation is its source's times this.
    versors *axes;
    bool same_body; // the bones have the same lengths, but for `scale`
    float scale;    // applied to the source's root motion
} Retarget;

// Fills in `sources`, `by_name`, `is_fragment` and `detached`. Fails if nothing binds, or if a name
// could mean two joints.
bool retarget_bind(Context *ctx, Arena *arena, Retarget *retarget);
// Fills in the rest.
void retarget_find_axes(Arena *arena, Retarget *retarget);
// The poses of a skeletal clip of `from`, for `to`.
Transform *retarget_poses(Arena *arena, const Retarget *retarget, const Clip *clip);

// Whether `joint` descends from `ancestor`, at any depth. No joint descends from itself.
bool joint_descends_from(const Scene *scene, int joint, int ancestor);
// The nearest bound ancestor of a joint of `to`, or NO_JOINT.
int retarget_bound_parent(const Retarget *retarget, int joint);
// Whether a bound joint of `to` takes its position from the source, and not from its own rest
// offset: the hips, their ancestors, and the top of each branch beside them. In a fragment, a
// branch stays on its parent.
bool retarget_takes_position(const Retarget *retarget, int joint);

static inline bool retarget_has_bodies(const Retarget *retarget) {
    return retarget->from->body.found && retarget->to->body.found;
}

// Each joint's rotation in world space.
void world_rotations(const Scene *scene, const Transform *pose, versors *world);

#endif
