/* Geometry in whole numbers. */
#include "mesh/lattice.h"

#include <math.h>

int32_t lopei_taxi_distance(lopei_ivec a, lopei_ivec b) {
    return lopei_abs(a.v[0] - b.v[0]) + lopei_abs(a.v[1] - b.v[1]) + lopei_abs(a.v[2] - b.v[2]);
}

int32_t lopei_ratio(int64_t dividend, int64_t divisor) {
    const int64_t roomy = (int64_t)1 << 44, most = 16;
    for (; divisor > roomy; divisor /= 256)
        dividend /= 256;
    if (divisor <= 0)
        return 0;
    if (dividend > most * divisor || dividend < -most * divisor)
        return (int32_t)(dividend < 0 ? -most : most) * LOPEI_UNIT;
    return (int32_t)(dividend * LOPEI_UNIT / divisor);
}

lopei_ivec lopei_advance(lopei_ivec start, lopei_ivec step, int32_t amount) {
    for (int i = 0; i < 3; i++) {
        int64_t change = (int64_t)step.v[i] * amount;
        change += change < 0 ? -LOPEI_UNIT / 2 : LOPEI_UNIT / 2;
        start.v[i] = lopei_clamp_coordinate(start.v[i] + change / LOPEI_UNIT);
    }
    return start;
}

lopei_ivec lopei_parallelogram(lopei_ivec origin, lopei_ivec a, lopei_ivec b) {
    for (int i = 0; i < 3; i++)
        a.v[i] = lopei_clamp_coordinate(a.v[i] + b.v[i] - origin.v[i]);
    return a;
}

lopei_ivec lopei_trapezoid(lopei_ivec point, lopei_ivec a, lopei_ivec b) {
    lopei_ivec side = lopei_ivec_sub(b, a);
    int32_t lean =
        lopei_ratio(lopei_ivec_dot(lopei_ivec_sub(point, a), side), lopei_ivec_dot(side, side));
    return lopei_advance(point, side, LOPEI_UNIT - 2 * lean);
}

/* Rounded down. The float only guesses, so its rounding does not matter. */
static int64_t whole_root(int64_t square) {
    int64_t root = (int64_t)sqrtf((float)square);
    while (root * root > square)
        root--;
    while ((root + 1) * (root + 1) <= square)
        root++;
    return root;
}

static lopei_ivec normalise_wide(const int64_t wide[3]) {
    enum { BITS = 18 }; /* the largest coordinate is first brought to this length */
    uint64_t sizes[3], square = 0;
    for (int i = 0; i < 3; i++)
        sizes[i] = (uint64_t)(wide[i] < 0 ? -wide[i] : wide[i]);
    int length = lopei_bit_length((int64_t)(sizes[0] | sizes[1] | sizes[2]));
    lopei_ivec direction = {{0, 0, 0}};
    if (!length)
        return direction;
    for (int i = 0; i < 3; i++) {
        sizes[i] = length > BITS ? sizes[i] >> (length - BITS) : sizes[i] << (BITS - length);
        square += sizes[i] * sizes[i];
    }
    uint64_t inverse = ((uint64_t)LOPEI_UNIT << 24) / (uint64_t)whole_root((int64_t)square);
    for (int i = 0; i < 3; i++) {
        int32_t size = (int32_t)((sizes[i] * inverse + (1u << 23)) >> 24);
        direction.v[i] = wide[i] < 0 ? -size : size;
    }
    return direction;
}

lopei_ivec lopei_direction(lopei_ivec vector) {
    const int64_t wide[3] = {vector.v[0], vector.v[1], vector.v[2]};
    return normalise_wide(wide);
}

lopei_ivec lopei_perpendicular(lopei_ivec a, lopei_ivec b) {
    const int64_t cross[3] = {(int64_t)a.v[1] * b.v[2] - (int64_t)a.v[2] * b.v[1],
                              (int64_t)a.v[2] * b.v[0] - (int64_t)a.v[0] * b.v[2],
                              (int64_t)a.v[0] * b.v[1] - (int64_t)a.v[1] * b.v[0]};
    return normalise_wide(cross);
}

lopei_axes lopei_axes_from(lopei_ivec along, lopei_ivec across) {
    lopei_axes axes = {{{{LOPEI_UNIT, 0, 0}}, {{0, LOPEI_UNIT, 0}}, {{0, 0, LOPEI_UNIT}}}};
    lopei_ivec normal = lopei_perpendicular(along, across);
    if (lopei_ivec_dot(normal, normal)) {
        axes.axis[LOPEI_NORMAL] = normal;
        axes.axis[LOPEI_ALONG] = lopei_direction(along);
        axes.axis[LOPEI_ACROSS] = lopei_perpendicular(normal, along);
    }
    return axes;
}

int lopei_angle_class(lopei_ivec a, lopei_ivec b, int classes) {
    const int64_t one = (int64_t)LOPEI_UNIT * LOPEI_UNIT;
    return lopei_min_int((int)((one - lopei_ivec_dot(a, b)) * classes / (2 * one)), classes - 1);
}
