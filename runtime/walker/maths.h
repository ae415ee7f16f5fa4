/* Angles, easing and rotations for the gait. Not a public header.
 *
 * Angles are in turns unless said. The C library's sines differ between machines; these do not. */
#ifndef LOPE_GAIT_MATHS_H
#define LOPE_GAIT_MATHS_H

#include "core/algebra.h"

#define LOPEI_TURN 6.28318531f /* radians */

static inline float lopei_smaller(float a, float b) {
    return a < b ? a : b;
}

static inline float lopei_larger(float a, float b) {
    return a > b ? a : b;
}

/* NaN becomes `low`. */
static inline float lopei_clamp(float value, float low, float high) {
    return lopei_smaller(lopei_larger(value, low), high);
}

static inline float lopei_between(float a, float b, float t) {
    return a + (b - a) * t;
}

/* From 0 to 1 as t goes from 0 to 1, starting and stopping gently. */
static inline float lopei_ease(float t) {
    t = lopei_clamp(t, 0, 1);
    return t * t * (3 - 2 * t);
}

/* The larger of x and 0, with the corner rounded off for `width` on either side. */
static inline float lopei_ramp(float x, float width) {
    return x >= width ? x : x > -width ? (x + width) * (x + width) / (4 * width) : 0;
}

/* The same angle or phase, from -0.5 to 0.5. */
static inline float lopei_wrap(float turns) {
    return turns - rintf(turns);
}

float lopei_sine(float turns);
float lopei_cosine(float turns);
/* The angle whose sine and cosine are as y is to x; 0 if both are 0. */
float lopei_angle(float y, float x);
/* A rotation about an axis of unit length, in radians. */
lope_quat lopei_about(lope_vec3 axis, float radians);
/* By the shorter arc, at an even rate. */
lope_quat lopei_slerp(lope_quat a, lope_quat b, float t);

static inline float lopei_length(lope_vec3 v) {
    return sqrtf(lopei_dot(v, v));
}

/* The length of its level part. */
static inline float lopei_ground_length(lope_vec3 v) {
    return sqrtf(v.x * v.x + v.z * v.z);
}

/* A rotation from its parts, which may be of any length. */
static inline lope_quat lopei_quat_of(lope_vec3 axis, float w) {
    lope_quat q = {axis.x, axis.y, axis.z, w};
    return lopei_quat_unit(q);
}

static inline lope_quat lopei_inverse(lope_quat q) {
    q.w = -q.w;
    return q;
}

/* The least rotation from one direction to another. They must not be opposite. */
static inline lope_quat lopei_arc(lope_vec3 from, lope_vec3 to) {
    float size = sqrtf(lopei_dot(from, from) * lopei_dot(to, to));
    return lopei_quat_of(lopei_cross(from, to), size + lopei_dot(from, to));
}

#endif
