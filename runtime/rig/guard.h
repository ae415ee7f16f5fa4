/* Keeps NaN, infinity and numbers that would overflow out of poses and walkers. */
#ifndef LOPE_RIG_GUARD_H
#define LOPE_RIG_GUARD_H

#include "rig/maths.h"

/* Far beyond any real position, angle or time, yet its square is still a float. */
#define LOPEI_MAX_INPUT 1e9f

/* `value`, unless it is NaN or too large to compute with. */
static inline float lopei_usable_or(float value, float fallback) {
    return fabsf(value) < LOPEI_MAX_INPUT ? value : fallback;
}

static inline lope_vec3 lopei_usable_point_or(lope_vec3 point, lope_vec3 fallback) {
    return lopei_v3(lopei_usable_or(point.x, fallback.x), lopei_usable_or(point.y, fallback.y),
                    lopei_usable_or(point.z, fallback.z));
}

/* Whether a pointer is to a usable point. */
static inline bool lopei_is_usable(const lope_vec3 *point) {
    return point && fabsf(point->x) + fabsf(point->y) + fabsf(point->z) < LOPEI_MAX_INPUT;
}

#endif
