// Vectors, quaternions and matrices for the compiler: cglm's struct API, and a few additions.
//
// So that its results have the same bits on every machine, cglm's libm calls are redirected here
// (see portable.h), and CMakeLists.txt hides its SIMD paths, which add in another order.
#ifndef LOPE_BASE_MATHS_H
#define LOPE_BASE_MATHS_H

#include "base/portable.h"

#include <math.h>
#include <stdint.h>

#define sinf(x) ((float)portable_sin(x))
#define cosf(x) ((float)portable_cos(x))
#define tanf(x) ((float)(portable_sin(x) / portable_cos(x)))
#define acosf(x) ((float)portable_acos(x))
#define asinf(x) ((float)(PI / 2 - portable_acos(x)))
#define atan2f(y, x) ((float)portable_atan2(y, x))
#define atanf(x) atan2f(x, 1)
#define expf(x) ((float)portable_exp(x))
#define logf(x) ((float)portable_log(x))
#define powf(x, y) ((float)portable_pow(x, y))

#define CGLM_ALL_UNALIGNED
#include <cglm/struct.h>

static inline vec3s v3(float x, float y, float z) {
    return (vec3s){{x, y, z}};
}

static inline int min_int(int a, int b) {
    return a < b ? a : b;
}

static inline int max_int(int a, int b) {
    return a > b ? a : b;
}

static inline int clamp_int(int value, int low, int high) {
    return max_int(low, min_int(value, high));
}

// Where a matrix puts the origin, and where it puts a point.
static inline vec3s matrix_origin(mat4s matrix) {
    return glms_vec3(matrix.col[3]);
}

static inline vec3s matrix_point(mat4s matrix, vec3s point) {
    return glms_mat4_mulv3(matrix, point, 1);
}

// A seeded generator (xorshift64*). The state is any number but 0.
static inline uint32_t random_bits(uint64_t *state) {
    *state ^= *state >> 12;
    *state ^= *state << 25;
    *state ^= *state >> 27;
    return (uint32_t)(*state * 0x2545F4914F6CDD1DULL >> 32);
}

static inline float random_between(uint64_t *state, float low, float high) {
    return low + (high - low) * (float)(random_bits(state) >> 8) / (float)(1 << 24);
}

// Of unit length, and uniform over the sphere, by rejection from a cube.
static inline vec3s random_direction(uint64_t *state) {
    for (;;) {
        vec3s point;
        for (int axis = 0; axis < 3; axis++)
            point.raw[axis] = random_between(state, -1, 1);
        float length = glms_vec3_norm(point);
        if (length > 0.01f && length <= 1)
            return glms_vec3_divs(point, length);
    }
}

#endif
