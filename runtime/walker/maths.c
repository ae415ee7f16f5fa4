/* Trigonometry from sums and products alone, so that a replay has the same bits everywhere. */
#include "walker/maths.h"

/* Taylor's series over a quarter turn, which is as good as a float. */
float lopei_sine(float turns) {
    float x = lopei_wrap(turns);
    x = LOPEI_TURN * lopei_clamp(x, -0.5f - x, 0.5f - x);
    float square = x * x, sum = 1 / 362880.f - square * (1 / 39916800.f);
    sum = 1 / 120.f - square * (1 / 5040.f - square * sum);
    return x * (1 - square * (1 / 6.f - square * sum));
}

float lopei_cosine(float turns) {
    return lopei_sine(0.25f - fabsf(turns));
}

float lopei_angle(float y, float x) {
    float size = fabsf(x) + fabsf(y);
    if (!(size > 0))
        return 0;
    float turns = (1 - x / size) * (y < 0 ? -0.25f : 0.25f); /* within 5 degrees */
    for (int i = 0; i < 2; i++) {                            /* each step cubes the error */
        float sine = lopei_sine(turns), cosine = lopei_cosine(turns);
        turns += (y * cosine - x * sine) / (x * cosine + y * sine) / LOPEI_TURN;
    }
    return turns;
}

lope_quat lopei_about(lope_vec3 axis, float radians) {
    float half = radians / (2 * LOPEI_TURN), sine = lopei_sine(half);
    lope_quat q = {axis.x * sine, axis.y * sine, axis.z * sine, lopei_cosine(half)};
    return q;
}

lope_quat lopei_slerp(lope_quat a, lope_quat b, float t) {
    float cosine = lopei_smaller(fabsf(lopei_quat_dot(a, b)), 1);
    float angle = lopei_angle(sqrtf(1 - cosine * cosine), cosine);
    float from = lopei_sine((1 - t) * angle), to = lopei_sine(t * angle);
    return lopei_quat_mix(a, b, from + to > 0 ? to / (from + to) : t);
}
