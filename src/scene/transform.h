// A joint's transform relative to its parent: scale, then rotate, then translate.
#ifndef LOPE_SCENE_TRANSFORM_H
#define LOPE_SCENE_TRANSFORM_H

#include "base/maths.h"

typedef struct Transform {
    versors rotation; // unit length
    vec3s translation;
    vec3s scale;
} Transform;

#define TRANSFORM_IDENTITY ((Transform){.rotation = {{0, 0, 0, 1}}, .scale = {{1, 1, 1}}})

mat4s transform_matrix(Transform transform);
// The transform nearest an affine matrix. Shear is lost, and a mirror becomes a negative x scale.
Transform transform_from_matrix(mat4s matrix);
// Blends as the runtime does: lerp, with nlerp by the shorter arc for the rotation.
Transform transform_mix(Transform a, Transform b, float t);
// The coordinate axis within 25 degrees of a direction, or else the direction, normalised. Riggers
// align a joint's axes with the body, so that axis is what was meant.
vec3s snap_to_axis(vec3s direction);

#endif
