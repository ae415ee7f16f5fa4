/* Trigonometry from sums and products alone, so that a replay has the same bits everywhere. */
#include "rig/maths.h"

float lopei_atan2(float y, float x) {
    /* A linear first guess, refined by Newton's method. */
    float size = fabsf(x) + fabsf(y);
    if (!(size > 0))
        return 0;
    float turns = (1 - x / size) * (y < 0 ? -0.25f : 0.25f); /* within 5 degrees */
    for (int i = 0; i < 2; i++) {                            /* each step cubes the error */
        lopei_sincos at = lopei_sincos_of(turns);
        turns += (y * at.cosine - x * at.sine) / (x * at.cosine + y * at.sine) / LOPEI_TURN;
    }
    return turns;
}

lope_quat lopei_slerp(lope_quat a, lope_quat b, float t) {
    float cosine = lopei_min(fabsf(lopei_quat_dot(a, b)), 1);
    float angle = lopei_atan2(sqrtf(1 - cosine * cosine), cosine);
    float from = lopei_sin((1 - t) * angle), to = lopei_sin(t * angle);
    return lopei_nlerp(a, b, from + to > 0 ? to / (from + to) : t);
}
