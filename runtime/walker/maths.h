/* Angles, easing and rotations for the walker.
 *
 * Angles are in turns unless stated. The C library's sines differ between machines; these do not.
 */
#ifndef LOPE_WALKER_MATHS_H
#define LOPE_WALKER_MATHS_H

#include "core/algebra.h"

#define LOPEI_TURN 6.28318531f /* radians */

static inline float lopei_min(float a, float b) {
    return a < b ? a : b;
}

static inline float lopei_max(float a, float b) {
    return a > b ? a : b;
}

/* NaN becomes `low`. */
static inline float lopei_clamp(float value, float low, float high) {
    return lopei_min(lopei_max(value, low), high);
}

static inline float lopei_mix(float a, float b, float t) {
    return a + (b - a) * t;
}

/* Cubic ease in and out, with t clamped to 0 to 1. */
static inline float lopei_smoothstep(float t) {
    t = lopei_clamp(t, 0, 1);
    return t * t * (3 - 2 * t);
}

/* max(x, 0), with the corner rounded by a parabola for `width` on either side. */
static inline float lopei_smooth_ramp(float x, float width) {
    return x >= width ? x : x > -width ? (x + width) * (x + width) / (4 * width) : 0;
}

/* The same angle or phase, from -0.5 to 0.5. */
static inline float lopei_wrap(float turns) {
    return turns - rintf(turns);
}

LOPEI_PRIVATE float lopei_sin(float turns);
LOPEI_PRIVATE float lopei_cos(float turns);
/* In turns; 0 if both are 0. */
LOPEI_PRIVATE float lopei_atan2(float y, float x);
/* A rotation about an axis of unit length, in radians. */
LOPEI_PRIVATE lope_quat lopei_axis_angle(lope_vec3 axis, float radians);
/* Spherical linear interpolation, by the shorter arc. */
LOPEI_PRIVATE lope_quat lopei_slerp(lope_quat a, lope_quat b, float t);

static inline float lopei_length(lope_vec3 v) {
    return sqrtf(lopei_dot(v, v));
}

/* The length of its horizontal part. */
static inline float lopei_ground_length(lope_vec3 v) {
    return sqrtf(v.x * v.x + v.z * v.z);
}

/* The normalised quaternion with these vector and scalar parts. */
static inline lope_quat lopei_quat_of(lope_vec3 axis, float w) {
    lope_quat q = {axis.x, axis.y, axis.z, w};
    return lopei_quat_normalise(q);
}

static inline lope_quat lopei_quat_inverse(lope_quat q) {
    q.w = -q.w;
    return q;
}

/* The shortest-arc rotation from one direction to another. They must not be opposite. */
static inline lope_quat lopei_rotation_between(lope_vec3 from, lope_vec3 to) {
    float size = sqrtf(lopei_dot(from, from) * lopei_dot(to, to));
    return lopei_quat_of(lopei_cross(from, to), size + lopei_dot(from, to));
}

static inline lope_vec3 lopei_rotate(lope_quat q, lope_vec3 v) {
    lope_vec3 axis = lopei_v3(q.x, q.y, q.z), twice = lopei_scale(lopei_cross(axis, v), 2);
    return lopei_add(lopei_add(v, lopei_scale(twice, q.w)), lopei_cross(axis, twice));
}

/* The rotation for a heading, in radians about +Y. */
static inline lope_quat lopei_facing(float heading) {
    return lopei_axis_angle(lopei_v3(0, 1, 0), heading);
}

/* The horizontal vector of this length along a heading. */
static inline lope_vec3 lopei_along_heading(float heading, float distance) {
    return lopei_v3(distance * lopei_sin(heading / LOPEI_TURN), 0,
                    distance * lopei_cos(heading / LOPEI_TURN));
}

#endif
