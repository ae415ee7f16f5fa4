/* Trigonometry from sums and products alone, so that a replay has the same bits everywhere. */
#include "rig/maths.h"

/* A Taylor series over a quarter turn, which is accurate to a float's precision. */
float lopei_sin(float turns) {
    float x = lopei_wrap(turns);
    x = LOPEI_TURN * lopei_clamp(x, -0.5f - x, 0.5f - x);
    float square = x * x, sum = 1 / 362880.f - square * (1 / 39916800.f);
    sum = 1 / 120.f - square * (1 / 5040.f - square * sum);
    return x * (1 - square * (1 / 6.f - square * sum));
}

float lopei_cos(float turns) {
    return lopei_sin(0.25f - fabsf(turns));
}

float lopei_atan2(float y, float x) {
    /* A linear first guess, refined by Newton's method. */
    float size = fabsf(x) + fabsf(y);
    if (!(size > 0))
        return 0;
    float turns = (1 - x / size) * (y < 0 ? -0.25f : 0.25f); /* within 5 degrees */
    for (int i = 0; i < 2; i++) {                            /* each step cubes the error */
        float sine = lopei_sin(turns), cosine = lopei_cos(turns);
        turns += (y * cosine - x * sine) / (x * cosine + y * sine) / LOPEI_TURN;
    }
    return turns;
}

lope_quat lopei_axis_angle(lope_vec3 axis, float radians) {
    float half = radians / (2 * LOPEI_TURN), sine = lopei_sin(half);
    lope_quat q = {axis.x * sine, axis.y * sine, axis.z * sine, lopei_cos(half)};
    return q;
}

lope_quat lopei_slerp(lope_quat a, lope_quat b, float t) {
    float cosine = lopei_min(fabsf(lopei_quat_dot(a, b)), 1);
    float angle = lopei_atan2(sqrtf(1 - cosine * cosine), cosine);
    float from = lopei_sin((1 - t) * angle), to = lopei_sin(t * angle);
    return lopei_nlerp(a, b, from + to > 0 ? to / (from + to) : t);
}
