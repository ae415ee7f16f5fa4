// A quadric gives a point's weighted sum of squared distances from any number of planes, in ten
// numbers. After Garland and Heckbert, "Surface Simplification Using Quadric Error Metrics".
#ifndef LOPE_FIGURE_SIMPLIFY_QUADRIC_H
#define LOPE_FIGURE_SIMPLIFY_QUADRIC_H

#include "base/maths.h"

// The error at p is p A p + 2 b p + c. It is a small difference of large terms, and so needs
// doubles.
typedef struct Quadric {
    double xx, yy, zz, xy, yz, zx; // A, which is symmetric
    double x, y, z;                // b
    double c;
    double weight;
} Quadric;

static inline void quadric_add(Quadric *sum, const Quadric *more) {
    sum->xx += more->xx;
    sum->yy += more->yy;
    sum->zz += more->zz;
    sum->xy += more->xy;
    sum->yz += more->yz;
    sum->zx += more->zx;
    sum->x += more->x;
    sum->y += more->y;
    sum->z += more->z;
    sum->c += more->c;
    sum->weight += more->weight;
}

// The plane through a point. `normal` has a length of 1, or of 0 for no plane.
static inline void quadric_add_plane(Quadric *sum, vec3s point, vec3s normal, double weight) {
    double x = normal.x, y = normal.y, z = normal.z;
    double d = -(x * point.x + y * point.y + z * point.z);
    quadric_add(sum, &(Quadric){weight * x * x, weight * y * y, weight * z * z, weight * x * y,
                                weight * y * z, weight * z * x, weight * x * d, weight * y * d,
                                weight * z * d, weight * d * d, weight});
}

static inline double quadric_error(const Quadric *q, vec3s point) {
    double x = point.x, y = point.y, z = point.z;
    return x * (q->xx * x + 2 * (q->xy * y + q->x)) + y * (q->yy * y + 2 * (q->yz * z + q->y)) +
           z * (q->zz * z + 2 * (q->zx * x + q->z)) + q->c;
}

#endif
