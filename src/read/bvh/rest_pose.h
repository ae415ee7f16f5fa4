// Infers what BVH does not record: the up axis, and the skeleton's bind pose.
#ifndef LOPE_READ_BVH_REST_POSE_H
#define LOPE_READ_BVH_REST_POSE_H

#include "scene/scene.h"

// Takes a scene of at most one clip, whose joints rest at their offsets, unrotated. Converts it to
// Y up, and sets the rest pose and `has_bind_pose`.
void bvh_find_rest(Context *ctx, Scene *scene);

#endif
