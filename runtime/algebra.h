/* Vectors, rotations and transforms, one at a time. Not a public header. */
#ifndef LOPE_ALGEBRA_H
#define LOPE_ALGEBRA_H

#include "kernels.h"

#include <math.h>

static inline lope_vec3 lope_v3(float x, float y, float z) {
    lope_vec3 v = {x, y, z};
    return v;
}

static inline lope_vec3 lope_add(lope_vec3 a, lope_vec3 b) {
    return lope_v3(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline lope_vec3 lope_sub(lope_vec3 a, lope_vec3 b) {
    return lope_v3(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline lope_vec3 lope_scale(lope_vec3 v, float factor) {
    return lope_v3(v.x * factor, v.y * factor, v.z * factor);
}

static inline lope_vec3 lope_lerp(lope_vec3 a, lope_vec3 b, float t) {
    return lope_add(a, lope_scale(lope_sub(b, a), t));
}

static inline float lope_dot(lope_vec3 a, lope_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline lope_vec3 lope_cross(lope_vec3 a, lope_vec3 b) {
    return lope_v3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

/* Zero stays zero. */
static inline lope_vec3 lope_unit(lope_vec3 v) {
    return lope_scale(v, 1 / sqrtf(lope_dot(v, v) + LOPE_TINY));
}

static inline float lope_quat_dot(lope_quat a, lope_quat b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

static inline lope_quat lope_quat_scale(lope_quat q, float factor) {
    lope_quat scaled = {q.x * factor, q.y * factor, q.z * factor, q.w * factor};
    return scaled;
}

static inline lope_quat lope_quat_unit(lope_quat q) {
    return lope_quat_scale(q, 1 / sqrtf(lope_quat_dot(q, q) + LOPE_TINY));
}

/* Turns by b, then by a. */
static inline lope_quat lope_quat_mul(lope_quat a, lope_quat b) {
    lope_quat q = {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                   a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                   a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
                   a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
    return q;
}

/* By the shorter arc, and normalised. */
static inline lope_quat lope_quat_mix(lope_quat a, lope_quat b, float t) {
    float from = 1 - t, to = lope_quat_dot(a, b) < 0 ? -t : t;
    lope_quat q = {a.x * from + b.x * to, a.y * from + b.y * to, a.z * from + b.z * to,
                   a.w * from + b.w * to};
    return lope_quat_unit(q);
}

static inline lope_vec3 lope_rotate(lope_quat q, lope_vec3 v) {
    lope_vec3 axis = lope_v3(q.x, q.y, q.z), twice = lope_scale(lope_cross(axis, v), 2);
    return lope_add(lope_add(v, lope_scale(twice, q.w)), lope_cross(axis, twice));
}

static inline lope_transform lope_identity(void) {
    lope_transform identity = {{0, 0, 0, 1}, {0, 0, 0}, {1, 1, 1}};
    return identity;
}

static inline lope_transform lope_mix_transform(lope_transform a, lope_transform b, float t) {
    lope_transform mixed = {lope_quat_mix(a.rotation, b.rotation, t),
                            lope_lerp(a.translation, b.translation, t),
                            lope_lerp(a.scale, b.scale, t)};
    return mixed;
}

static inline lope_vec3 lope_column(const lope_mat4 *matrix, int column) {
    const float *m = &matrix->m[4 * column];
    return lope_v3(m[0], m[1], m[2]);
}

/* Where a matrix takes a direction, and where it takes a point. */
static inline lope_vec3 lope_move_direction(const lope_mat4 *matrix, lope_vec3 v) {
    lope_vec3 x = lope_scale(lope_column(matrix, 0), v.x);
    lope_vec3 y = lope_scale(lope_column(matrix, 1), v.y);
    return lope_add(lope_add(x, y), lope_scale(lope_column(matrix, 2), v.z));
}

static inline lope_vec3 lope_move_point(const lope_mat4 *matrix, lope_vec3 v) {
    return lope_add(lope_move_direction(matrix, v), lope_column(matrix, 3));
}

/* Every matrix here is affine: its last row is 0 0 0 1. */
lope_mat4 lope_matrix_of(lope_transform transform);
lope_mat4 lope_multiply(const lope_mat4 *a, const lope_mat4 *b);
/* A matrix that flattens space has no inverse, and gives one that collapses it to a point. */
lope_mat4 lope_invert(const lope_mat4 *matrix);

#endif
