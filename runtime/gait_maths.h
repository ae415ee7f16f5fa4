/* Angles, easing and rotations for the gait. Not a public header.
 *
 * Angles are in turns unless said. The C library's sines differ between machines; these do not. */
#ifndef LOPE_GAIT_MATHS_H
#define LOPE_GAIT_MATHS_H

#include "algebra.h"

#define LOPE_TURN 6.28318531f /* radians */

static inline float lope_smaller(float a, float b) {
    return a < b ? a : b;
}

static inline float lope_larger(float a, float b) {
    return a > b ? a : b;
}

/* NaN becomes `low`. */
static inline float lope_clamp(float value, float low, float high) {
    return lope_smaller(lope_larger(value, low), high);
}

static inline float lope_between(float a, float b, float t) {
    return a + (b - a) * t;
}

/* From 0 to 1 as t goes from 0 to 1, starting and stopping gently. */
static inline float lope_ease(float t) {
    t = lope_clamp(t, 0, 1);
    return t * t * (3 - 2 * t);
}

/* The larger of x and 0, with the corner rounded off for `width` on either side. */
static inline float lope_ramp(float x, float width) {
    return x >= width ? x : x > -width ? (x + width) * (x + width) / (4 * width) : 0;
}

/* The same angle or phase, from -0.5 to 0.5. */
static inline float lope_wrap(float turns) {
    return turns - rintf(turns);
}

float lope_sine(float turns);
float lope_cosine(float turns);
/* The angle whose sine and cosine are as y is to x; 0 if both are 0. */
float lope_angle(float y, float x);
/* A rotation about an axis of unit length, in radians. */
lope_quat lope_about(lope_vec3 axis, float radians);
/* By the shorter arc, at an even rate. */
lope_quat lope_slerp(lope_quat a, lope_quat b, float t);

static inline float lope_length(lope_vec3 v) {
    return sqrtf(lope_dot(v, v));
}

/* The length of its level part. */
static inline float lope_ground_length(lope_vec3 v) {
    return sqrtf(v.x * v.x + v.z * v.z);
}

/* A rotation from its parts, which may be of any length. */
static inline lope_quat lope_quat_of(lope_vec3 axis, float w) {
    lope_quat q = {axis.x, axis.y, axis.z, w};
    return lope_quat_unit(q);
}

static inline lope_quat lope_inverse(lope_quat q) {
    q.w = -q.w;
    return q;
}

/* The least rotation from one direction to another. They must not be opposite. */
static inline lope_quat lope_arc(lope_vec3 from, lope_vec3 to) {
    float size = sqrtf(lope_dot(from, from) * lope_dot(to, to));
    return lope_quat_of(lope_cross(from, to), size + lope_dot(from, to));
}

#endif
