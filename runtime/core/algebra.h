/* Vector, quaternion and matrix arithmetic, in scalar code. */
#ifndef LOPE_CORE_ALGEBRA_H
#define LOPE_CORE_ALGEBRA_H

#include "core/private.h"

#include <math.h>

/* Added to a squared length before dividing by its root, so that zero stays zero. It is far too
 * small to change any length that matters. */
#define LOPEI_TINY 1e-30f

static inline lope_vec3 lopei_v3(float x, float y, float z) {
    lope_vec3 v = {x, y, z};
    return v;
}

static inline lope_vec3 lopei_add(lope_vec3 a, lope_vec3 b) {
    return lopei_v3(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline lope_vec3 lopei_sub(lope_vec3 a, lope_vec3 b) {
    return lopei_v3(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline lope_vec3 lopei_scale(lope_vec3 v, float factor) {
    return lopei_v3(v.x * factor, v.y * factor, v.z * factor);
}

static inline lope_vec3 lopei_lerp(lope_vec3 a, lope_vec3 b, float t) {
    return lopei_add(a, lopei_scale(lopei_sub(b, a), t));
}

static inline float lopei_dot(lope_vec3 a, lope_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline lope_vec3 lopei_cross(lope_vec3 a, lope_vec3 b) {
    return lopei_v3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

/* Zero stays zero. */
static inline lope_vec3 lopei_normalise(lope_vec3 v) {
    return lopei_scale(v, 1 / sqrtf(lopei_dot(v, v) + LOPEI_TINY));
}

static inline float lopei_quat_dot(lope_quat a, lope_quat b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

static inline lope_quat lopei_quat_scale(lope_quat q, float factor) {
    lope_quat scaled = {q.x * factor, q.y * factor, q.z * factor, q.w * factor};
    return scaled;
}

static inline lope_quat lopei_quat_normalise(lope_quat q) {
    return lopei_quat_scale(q, 1 / sqrtf(lopei_quat_dot(q, q) + LOPEI_TINY));
}

/* Rotates by b, then by a. */
static inline lope_quat lopei_quat_mul(lope_quat a, lope_quat b) {
    lope_quat q = {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                   a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                   a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
                   a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
    return q;
}

static inline lope_quat lopei_quat_inverse(lope_quat q) {
    q.w = -q.w;
    return q;
}

static inline lope_vec3 lopei_rotate(lope_quat q, lope_vec3 v) {
    lope_vec3 axis = lopei_v3(q.x, q.y, q.z), twice = lopei_scale(lopei_cross(axis, v), 2);
    return lopei_add(lopei_add(v, lopei_scale(twice, q.w)), lopei_cross(axis, twice));
}

/* Normalised linear interpolation, by the shorter arc. */
static inline lope_quat lopei_nlerp(lope_quat a, lope_quat b, float t) {
    float from = 1 - t, to = lopei_quat_dot(a, b) < 0 ? -t : t;
    lope_quat q = {a.x * from + b.x * to, a.y * from + b.y * to, a.z * from + b.z * to,
                   a.w * from + b.w * to};
    return lopei_quat_normalise(q);
}

static inline lope_transform lopei_identity(void) {
    lope_transform identity = {{0, 0, 0, 1}, {0, 0, 0}, {1, 1, 1}};
    return identity;
}

static inline lope_transform lopei_blend_transforms(lope_transform a, lope_transform b, float t) {
    lope_transform mixed = {lopei_nlerp(a.rotation, b.rotation, t),
                            lopei_lerp(a.translation, b.translation, t),
                            lopei_lerp(a.scale, b.scale, t)};
    return mixed;
}

static inline lope_vec3 lopei_column(const lope_mat4 *matrix, int column) {
    const float *m = &matrix->m[4 * column];
    return lopei_v3(m[0], m[1], m[2]);
}

/* A direction ignores the matrix's translation; a point does not. */
static inline lope_vec3 lopei_transform_direction(const lope_mat4 *matrix, lope_vec3 v) {
    lope_vec3 x = lopei_scale(lopei_column(matrix, 0), v.x);
    lope_vec3 y = lopei_scale(lopei_column(matrix, 1), v.y);
    return lopei_add(lopei_add(x, y), lopei_scale(lopei_column(matrix, 2), v.z));
}

static inline lope_vec3 lopei_transform_point(const lope_mat4 *matrix, lope_vec3 v) {
    return lopei_add(lopei_transform_direction(matrix, v), lopei_column(matrix, 3));
}

/* Every matrix here is affine: its last row is 0 0 0 1. */
LOPEI_PRIVATE lope_mat4 lopei_matrix_of(lope_transform transform);
LOPEI_PRIVATE lope_mat4 lopei_multiply(const lope_mat4 *a, const lope_mat4 *b);
/* By Cramer's rule. A singular matrix gives one that maps every point to the origin. */
LOPEI_PRIVATE lope_mat4 lopei_invert(const lope_mat4 *matrix);

#endif
