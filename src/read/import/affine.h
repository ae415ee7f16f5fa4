// Affine transforms in double precision, in which a file's units, pivots and parents cancel out
// without leaving noise in the joints that stand still.
#ifndef LOPE_READ_IMPORT_AFFINE_H
#define LOPE_READ_IMPORT_AFFINE_H

#include "scene/transform.h"

#include <stdbool.h>

typedef struct Affine {
    double m[3][4]; // rows; the last column is the translation
} Affine;

#define AFFINE_IDENTITY ((Affine){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}})

// From a 4 x 4 matrix stored column by column, as FBX and glTF both do.
Affine affine_from_columns(const double numbers[16]);
// The rotation is a quaternion x y z w of any length; a zero one is the identity.
Affine affine_from_trs(const double translation[3], const double rotation[4],
                       const double scale[3]);
Affine affine_scaling(double x, double y, double z);
// A rotation about the x, y or z axis.
Affine affine_rotation(int axis, double radians);
// The nearest transform without shear.
Transform affine_transform(Affine a);
// The same position and orientation, without scale, shear or mirror.
Affine affine_rigid(Affine a);

// Applies `b` first, then `a`.
Affine affine_mul(Affine a, Affine b);
double affine_determinant(Affine a);
// Whether it is singular, or nearly, and so has no inverse.
bool affine_is_singular(Affine a);
Affine affine_inverse(Affine a);
vec3s affine_point(Affine a, vec3s point);
vec3s affine_vector(Affine a, vec3s vector);
// Where it turns a surface's normal, at unit length; zero if that has no direction.
vec3s affine_normal(Affine a, vec3s normal);

// The root mean square of its axes' lengths.
double affine_mean_scale(Affine a);
// The largest cosine between two of its axes: 0 where a Transform can hold it.
double affine_shear(Affine a);
// Refines the rotation `axes` until a * axes has no shear, which makes them the principal axes of
// a's stretch. Starting from the previous frame's keeps them continuous.
void affine_stretch_axes(Affine a, Affine *axes);

// Spherical interpolation between unit quaternions, by the shorter arc.
void quaternion_slerp(const double from[4], const double to[4], double t, double result[4]);

#endif
