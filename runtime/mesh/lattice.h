/* Vectors of whole numbers. The mesh's predictions steer its entropy coder, so they must have the
 * same bits under any compiler and its flags, which floats would not. */
#ifndef LOPE_MESH_LATTICE_H
#define LOPE_MESH_LATTICE_H

#include "core/private.h"

enum {
    LOPEI_MAX_COORDINATE = 1 << 28, /* of a position or a UV, so that a dot product fits */
    LOPEI_UNIT = 1 << 14            /* the length of a direction */
};

typedef struct lopei_ivec {
    int32_t v[3];
} lopei_ivec;

/* Three directions at right angles, on a surface. */
enum { LOPEI_NORMAL, LOPEI_ACROSS, LOPEI_ALONG };
typedef struct lopei_axes {
    lopei_ivec axis[3];
} lopei_axes;

static inline int32_t lopei_clamp_coordinate(int64_t value) {
    return value > LOPEI_MAX_COORDINATE    ? LOPEI_MAX_COORDINATE
           : value < -LOPEI_MAX_COORDINATE ? -LOPEI_MAX_COORDINATE
                                           : (int32_t)value;
}

static inline lopei_ivec lopei_ivec_sub(lopei_ivec a, lopei_ivec b) {
    lopei_ivec difference = {{a.v[0] - b.v[0], a.v[1] - b.v[1], a.v[2] - b.v[2]}};
    return difference;
}

static inline int64_t lopei_ivec_dot(lopei_ivec a, lopei_ivec b) {
    return (int64_t)a.v[0] * b.v[0] + (int64_t)a.v[1] * b.v[1] + (int64_t)a.v[2] * b.v[2];
}

/* The bits in a number's magnitude: 0 for 0, 1 for 1, 2 for 2 and 3, and so on. */
static inline int lopei_bit_length(int64_t number) {
    uint64_t left = (uint64_t)(number < 0 ? -number : number);
#ifdef __GNUC__
    return left ? 64 - __builtin_clzll(left) : 0;
#else
    int length = 0;
    for (; left; left >>= 1)
        length++;
    return length;
#endif
}

static inline int lopei_min_int(int a, int b) {
    return a < b ? a : b;
}

static inline int lopei_abs(int number) {
    return number < 0 ? -number : number;
}

/* The sum of the differences' magnitudes. */
LOPEI_PRIVATE int32_t lopei_taxi_distance(lopei_ivec a, lopei_ivec b);
/* In units of LOPEI_UNIT, and at most 16 of them either way; 0 if the divisor is not positive. */
LOPEI_PRIVATE int32_t lopei_ratio(int64_t dividend, int64_t divisor);
/* start + step * amount / LOPEI_UNIT, rounded and clamped. */
LOPEI_PRIVATE lopei_ivec lopei_advance(lopei_ivec start, lopei_ivec step, int32_t amount);
/* The fourth corner, opposite `origin`, of a parallelogram: a + b - origin. */
LOPEI_PRIVATE lopei_ivec lopei_parallelogram(lopei_ivec origin, lopei_ivec a, lopei_ivec b);
/* The image of a point in the mirror that swaps `a` and `b`: the fourth corner of an isosceles
 * trapezoid, or the next point on a circle. */
LOPEI_PRIVATE lopei_ivec lopei_trapezoid(lopei_ivec point, lopei_ivec a, lopei_ivec b);
/* Of length LOPEI_UNIT, or zero. */
LOPEI_PRIVATE lopei_ivec lopei_direction(lopei_ivec vector);
/* Likewise, of a cross product. */
LOPEI_PRIVATE lopei_ivec lopei_perpendicular(lopei_ivec a, lopei_ivec b);
/* Axes on the plane of two vectors. If they span none, the model's own. */
LOPEI_PRIVATE lopei_axes lopei_axes_from(lopei_ivec along, lopei_ivec across);
/* The angle between two directions, as one of `classes` equal ranges of its cosine, from 0. */
LOPEI_PRIVATE int lopei_angle_class(lopei_ivec a, lopei_ivec b, int classes);

#endif
