/* Angles and easing for the gait. Not a public header.
 *
 * Angles here are in turns. The C library's sines differ between machines; these do not. */
#ifndef LOPE_GAIT_MATHS_H
#define LOPE_GAIT_MATHS_H

#include <math.h>

#define LOPE_TURN 6.28318531f /* radians */

static inline float lope_smaller(float a, float b) {
    return a < b ? a : b;
}

static inline float lope_larger(float a, float b) {
    return a > b ? a : b;
}

/* NaN becomes `low`. */
static inline float lope_within(float value, float low, float high) {
    return lope_smaller(lope_larger(value, low), high);
}

static inline float lope_between(float a, float b, float t) {
    return a + (b - a) * t;
}

/* From 0 to 1 as t goes from 0 to 1, starting and stopping gently. */
static inline float lope_ease(float t) {
    t = lope_within(t, 0, 1);
    return t * t * (3 - 2 * t);
}

/* The same angle or phase, from -0.5 to 0.5. */
static inline float lope_wrap(float turns) {
    return turns - floorf(turns + 0.5f);
}

/* Taylor's series over a quarter turn, which is as good as a float. */
static inline float lope_sine(float turns) {
    float x = lope_wrap(turns);
    x = LOPE_TURN * lope_within(x, -0.5f - x, 0.5f - x);
    float square = x * x, sum = 1 / 362880.f - square * (1 / 39916800.f);
    sum = 1 / 120.f - square * (1 / 5040.f - square * sum);
    return x * (1 - square * (1 / 6.f - square * sum));
}

static inline float lope_cosine(float turns) {
    return lope_sine(0.25f - fabsf(turns));
}

/* The angle whose sine and cosine are as y is to x; 0 if both are 0. */
static inline float lope_angle(float y, float x) {
    float size = fabsf(x) + fabsf(y);
    if (!(size > 0))
        return 0;
    float turns = (1 - x / size) * (y < 0 ? -0.25f : 0.25f); /* within 5 degrees */
    for (int i = 0; i < 2; i++) {                            /* each step cubes the error */
        float sine = lope_sine(turns), cosine = lope_cosine(turns);
        turns += (y * cosine - x * sine) / (x * cosine + y * sine) / LOPE_TURN;
    }
    return turns;
}

#endif
