// Composes, decomposes and blends transforms.
#include "scene/transform.h"

mat4s transform_matrix(Transform transform) {
    mat4s matrix = glms_quat_mat4(transform.rotation);
    for (int axis = 0; axis < 3; axis++)
        matrix.col[axis] = glms_vec4_scale(matrix.col[axis], transform.scale.raw[axis]);
    matrix.col[3] = glms_vec4(transform.translation, 1);
    return matrix;
}

// Gives a direction to the axes that a zero scale has collapsed.
static void restore_collapsed_axes(vec3s axes[3], vec3s scale) {
    int kept = scale.x ? 0 : scale.y ? 1 : 2, next = (kept + 1) % 3, last = (kept + 2) % 3;
    if (!scale.raw[kept])
        axes[kept] = v3(0, 0, 1);
    if (!scale.raw[next]) {
        vec3s any = fabsf(axes[kept].raw[last]) < 0.9f ? v3(last == 0, last == 1, last == 2)
                                                       : v3(kept == 0, kept == 1, kept == 2);
        axes[next] = glms_normalize(glms_cross(scale.raw[last] ? axes[last] : any, axes[kept]));
    }
    if (!scale.raw[last])
        axes[last] = glms_normalize(glms_cross(axes[kept], axes[next]));
}

Transform transform_from_matrix(mat4s matrix) {
    Transform transform = {.translation = matrix_origin(matrix)};
    vec3s axes[3];
    for (int i = 0; i < 3; i++) {
        transform.scale.raw[i] = glms_vec3_norm(glms_vec3(matrix.col[i]));
        axes[i] = glms_normalize(glms_vec3(matrix.col[i]));
    }
    if (glms_dot(glms_cross(axes[0], axes[1]), axes[2]) < 0) {
        transform.scale.x = -transform.scale.x;
        axes[0] = glms_vec3_negate(axes[0]);
    }
    restore_collapsed_axes(axes, transform.scale);
    mat3s rotation = {.col = {axes[0], axes[1], axes[2]}};
    transform.rotation = glms_quat_normalize(glms_mat3_quat(rotation));
    return transform;
}

Transform transform_mix(Transform a, Transform b, float t) {
    float signed_t = glms_quat_dot(a.rotation, b.rotation) < 0 ? -t : t;
    versors rotation;
    for (int i = 0; i < 4; i++)
        rotation.raw[i] = a.rotation.raw[i] * (1 - t) + b.rotation.raw[i] * signed_t;
    return (Transform){
        .rotation = glms_quat_normalize(rotation),
        .translation = glms_vec3_lerp(a.translation, b.translation, t),
        .scale = glms_vec3_lerp(a.scale, b.scale, t),
    };
}

vec3s snap_to_axis(vec3s direction) {
    const float min_cosine = 0.9f; // the cosine of 25 degrees
    direction = glms_vec3_normalize(direction);
    for (int i = 0; i < 3; i++) {
        if (fabsf(direction.raw[i]) > min_cosine) {
            vec3s axis = v3(0, 0, 0);
            axis.raw[i] = copysignf(1, direction.raw[i]);
            return axis;
        }
    }
    return direction;
}
