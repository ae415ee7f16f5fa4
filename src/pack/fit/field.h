// Affine displacements of space, which small moves of channels cause. They are in a basis whose
// first half is a rigid motion (a twist), so a clip that scales nothing needs only that half.
#ifndef LOPE_PACK_FIT_FIELD_H
#define LOPE_PACK_FIT_FIELD_H

#include "base/maths.h"

enum { RIGID_FIELD_SIZE = 6, FIELD_SIZE = 12 };

// In tolerances: a translation, an angular velocity about the origin, and then the upper triangle,
// by rows, of a matrix that holds the rest. Doubles, because a rope's lever is a thousand times its
// bones, and least squares squares that.
typedef struct Field {
    double m[FIELD_SIZE];
} Field;

// A sum over points p = (x, y, z, 1) of the force on each times p, as a 3 x 4 matrix.
typedef struct Forces {
    double m[3][4];
} Forces;

// The work that forces do under each field of the basis: their sum, their torque, and the rest.
static inline Field field_of_work(const Forces *forces) {
    const double(*f)[4] = forces->m;
    return (Field){{f[0][3], f[1][3], f[2][3], f[2][1] - f[1][2], f[0][2] - f[2][0],
                    f[1][0] - f[0][1], f[0][0], f[0][1], f[0][2], f[1][1], f[1][2], f[2][2]}};
}

// From here on, `size` is how much of the basis is in use.
static inline vec3s field_at(const Field *field, vec3s point, int size) {
    const double *m = field->m, x = point.x, y = point.y, z = point.z;
    double sum[3] = {m[0] + m[4] * z - m[5] * y, m[1] + m[5] * x - m[3] * z,
                     m[2] + m[3] * y - m[4] * x};
    if (size > RIGID_FIELD_SIZE) {
        sum[0] += m[6] * x + m[7] * y + m[8] * z;
        sum[1] += m[9] * y + m[10] * z;
        sum[2] += m[11] * z;
    }
    return v3((float)sum[0], (float)sum[1], (float)sum[2]);
}

// Two sums side by side, which a compiler may vectorise without changing a bit.
static inline double field_dot(const Field *a, const Field *b, int size) {
    double sums[2] = {a->m[0] * b->m[0], a->m[1] * b->m[1]};
    for (int i = 2; i < size; i++)
        sums[i % 2] += a->m[i] * b->m[i];
    return sums[0] + sums[1];
}

static inline void field_add(Field *restrict sum, const Field *restrict field, double times,
                             int size) {
    for (int i = 0; i < size; i++)
        sum->m[i] += field->m[i] * times;
}

#endif
