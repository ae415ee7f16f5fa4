/* Keeps NaN, infinity and numbers that would overflow out of a walker's state. */
#ifndef LOPE_WALKER_GUARD_H
#define LOPE_WALKER_GUARD_H

#include "lope_walker.h"
#include "walker/maths.h"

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

#endif
