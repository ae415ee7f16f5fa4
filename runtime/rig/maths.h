/* Angles, easing and rotations for IK and the walker.
 *
 * Angles are in turns unless stated. The C library's sines differ between machines; these do not.
 */
#ifndef LOPE_RIG_MATHS_H
#define LOPE_RIG_MATHS_H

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

/* The same angle in radians, from -pi to pi. */
static inline float lopei_wrap_radians(float radians) {
    return LOPEI_TURN * lopei_wrap(radians / LOPEI_TURN);
}

typedef struct lopei_sincos {
    float sine, cosine;
} lopei_sincos;

/* Taylor series about the nearest quarter turn, which are accurate to a float's precision. */
static inline lopei_sincos lopei_sincos_of(float turns) {
    if (!(fabsf(turns) < 1024)) /* so that its quarters fit an int. NaN becomes half a turn */
        turns = lopei_clamp(lopei_wrap(turns), -0.5f, 0.5f);
    int quarter = (int)(4 * turns + (turns < 0 ? -0.5f : 0.5f));
    float x = LOPEI_TURN * (turns - 0.25f * (float)quarter), square = x * x;
    float sine = x - x * square * (1 / 6.f - square * (1 / 120.f - square * (1 / 5083.f)));
    float cosine =
        1 -
        square * (1 / 2.f - square * (1 / 24.f - square * (1 / 720.f - square * (1 / 40600.f))));
    lopei_sincos even = {sine, cosine}, odd = {cosine, -sine}, result = quarter & 1 ? odd : even;
    if (quarter & 2) {
        result.sine = -result.sine;
        result.cosine = -result.cosine;
    }
    return result;
}

static inline float lopei_sin(float turns) {
    return lopei_sincos_of(turns).sine;
}

static inline float lopei_cos(float turns) {
    return lopei_sincos_of(turns).cosine;
}

/* A rotation about an axis of unit length, in radians. */
static inline lope_quat lopei_axis_angle(lope_vec3 axis, float radians) {
    lopei_sincos half = lopei_sincos_of(radians * (0.5f / LOPEI_TURN));
    lope_quat q = {axis.x * half.sine, axis.y * half.sine, axis.z * half.sine, half.cosine};
    return q;
}

/* In turns; 0 if both are 0. */
LOPEI_PRIVATE float lopei_atan2(float y, float x);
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

/* The shortest-arc rotation from one direction to another. They must not be opposite. */
static inline lope_quat lopei_rotation_between(lope_vec3 from, lope_vec3 to) {
    float size = sqrtf(lopei_dot(from, from) * lopei_dot(to, to));
    return lopei_quat_of(lopei_cross(from, to), size + lopei_dot(from, to));
}

/* A rotation about this vector, by about its length in radians: 2% less at a half, 7% at one. */
static inline lope_quat lopei_small_rotation(float x, float y, float z) {
    return lopei_quat_of(lopei_v3(x, y, z), 2);
}

/* The rotation for a heading, in radians about +Y. */
static inline lope_quat lopei_facing(float heading) {
    lopei_sincos half = lopei_sincos_of(heading * (0.5f / LOPEI_TURN));
    lope_quat q = {0, half.sine, 0, half.cosine};
    return q;
}

/* The part of a rotation that is about +Y. */
static inline lope_quat lopei_yaw_of(lope_quat rotation) {
    return lopei_quat_of(lopei_v3(0, rotation.y, 0), rotation.w);
}

/* The heading of a direction, in radians. */
static inline float lopei_heading_of(lope_vec3 direction) {
    return LOPEI_TURN * lopei_atan2(direction.x, direction.z);
}

/* The horizontal vector of this length along a heading. */
static inline lope_vec3 lopei_along_heading(float heading, float distance) {
    lopei_sincos way = lopei_sincos_of(heading * (1 / LOPEI_TURN));
    return lopei_v3(distance * way.sine, 0, distance * way.cosine);
}

#endif
