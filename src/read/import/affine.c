// Affine transforms in double precision.
#include "read/import/affine.h"

Affine affine_from_columns(const double numbers[16]) {
    Affine a;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            a.m[row][column] = numbers[4 * column + row];
    return a;
}

Affine affine_from_trs(const double translation[3], const double rotation[4],
                       const double scale[3]) {
    double x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
    double squared = x * x + y * y + z * z + w * w, k = squared > 0 ? 2 / squared : 0;
    Affine a = {{
        {1 - k * (y * y + z * z), k * (x * y - z * w), k * (x * z + y * w), translation[0]},
        {k * (x * y + z * w), 1 - k * (x * x + z * z), k * (y * z - x * w), translation[1]},
        {k * (x * z - y * w), k * (y * z + x * w), 1 - k * (x * x + y * y), translation[2]},
    }};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            a.m[row][column] *= scale[column];
    return a;
}

Affine affine_scaling(double x, double y, double z) {
    return (Affine){{{x, 0, 0, 0}, {0, y, 0, 0}, {0, 0, z, 0}}};
}

static Affine axis_rotation(int axis, double cosine, double sine) {
    Affine a = AFFINE_IDENTITY;
    int from = (axis + 1) % 3, to = (axis + 2) % 3;
    a.m[from][from] = a.m[to][to] = cosine;
    a.m[to][from] = sine;
    a.m[from][to] = -sine;
    return a;
}

Affine affine_rotation(int axis, double radians) {
    return axis_rotation(axis, portable_cos(radians), portable_sin(radians));
}

Transform affine_transform(Affine a) {
    mat4s matrix = glms_mat4_identity();
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            matrix.raw[column][row] = (float)a.m[row][column];
    return transform_from_matrix(matrix);
}

Affine affine_rigid(Affine a) {
    versors q = affine_transform(a).rotation;
    return affine_from_trs((double[]){a.m[0][3], a.m[1][3], a.m[2][3]},
                           (double[]){q.x, q.y, q.z, q.w}, (double[]){1, 1, 1});
}

Affine affine_mul(Affine a, Affine b) {
    Affine product;
    for (int row = 0; row < 3; row++) {
        const double *r = a.m[row];
        for (int c = 0; c < 4; c++)
            product.m[row][c] = r[0] * b.m[0][c] + r[1] * b.m[1][c] + r[2] * b.m[2][c];
        product.m[row][3] += r[3];
    }
    return product;
}

static double cofactor(const Affine *a, int row, int column) {
    int r1 = (row + 1) % 3, r2 = (row + 2) % 3, c1 = (column + 1) % 3, c2 = (column + 2) % 3;
    return a->m[r1][c1] * a->m[r2][c2] - a->m[r1][c2] * a->m[r2][c1];
}

double affine_determinant(Affine a) {
    return a.m[0][0] * cofactor(&a, 0, 0) + a.m[0][1] * cofactor(&a, 0, 1) +
           a.m[0][2] * cofactor(&a, 0, 2);
}

bool affine_is_singular(Affine a) {
    double size = affine_mean_scale(a);
    return size < 1e-12 || !(fabs(affine_determinant(a)) > 1e-9 * size * size * size);
}

Affine affine_inverse(Affine a) {
    double reciprocal = 1 / affine_determinant(a);
    Affine inverse;
    for (int row = 0; row < 3; row++) {
        double *r = inverse.m[row];
        for (int column = 0; column < 3; column++)
            r[column] = cofactor(&a, column, row) * reciprocal;
        r[3] = -(r[0] * a.m[0][3] + r[1] * a.m[1][3] + r[2] * a.m[2][3]);
    }
    return inverse;
}

static vec3s apply(const Affine *a, vec3s v, double w) {
    vec3s result;
    for (int row = 0; row < 3; row++) {
        const double *r = a->m[row];
        result.raw[row] = (float)(r[0] * v.x + r[1] * v.y + r[2] * v.z + r[3] * w);
    }
    return result;
}

vec3s affine_point(Affine a, vec3s point) {
    return apply(&a, point, 1);
}

vec3s affine_vector(Affine a, vec3s vector) {
    return apply(&a, vector, 0);
}

static double axis_dot(const Affine *a, int i, int j) {
    return a->m[0][i] * a->m[0][j] + a->m[1][i] * a->m[1][j] + a->m[2][i] * a->m[2][j];
}

double affine_mean_scale(Affine a) {
    return sqrt((axis_dot(&a, 0, 0) + axis_dot(&a, 1, 1) + axis_dot(&a, 2, 2)) / 3);
}

// The cosine between the two axes that a rotation about `axis` mixes.
static double cosine_about(const Affine *a, int axis) {
    int i = (axis + 1) % 3, j = (axis + 2) % 3;
    double lengths = sqrt(axis_dot(a, i, i) * axis_dot(a, j, j));
    return lengths > 0 ? fabs(axis_dot(a, i, j)) / lengths : 0;
}

double affine_shear(Affine a) {
    return fmax(cosine_about(&a, 0), fmax(cosine_about(&a, 1), cosine_about(&a, 2)));
}

// One-sided Jacobi SVD: each step rotates two axes by the smallest angle that makes them
// orthogonal.
void affine_stretch_axes(Affine a, Affine *axes) {
    enum { SWEEPS = 6 };            // convergence is quadratic
    const double orthogonal = 1e-5; // a cosine; above float noise, which would spin the axes
    for (int step = 0; step < 3 * SWEEPS; step++) {
        int axis = step % 3, i = (axis + 1) % 3, j = (axis + 2) % 3;
        Affine b = affine_mul(a, *axes);
        if (!(cosine_about(&b, axis) > orthogonal))
            continue;
        double cotangent = (axis_dot(&b, i, i) - axis_dot(&b, j, j)) / (2 * axis_dot(&b, i, j));
        double tangent =
            copysign(1, cotangent) / (fabs(cotangent) + sqrt(1 + cotangent * cotangent));
        double cosine = 1 / sqrt(1 + tangent * tangent);
        *axes = affine_mul(*axes, axis_rotation(axis, cosine, cosine * tangent));
    }
}

void quaternion_slerp(const double from[4], const double to[4], double t, double result[4]) {
    double cosine = from[0] * to[0] + from[1] * to[1] + from[2] * to[2] + from[3] * to[3];
    double from_weight = 1 - t, to_weight = t;
    if (fabs(cosine) < 0.99999) { // closer than this, a lerp is as accurate
        double angle = portable_acos(fabs(cosine)), sine = sqrt(1 - cosine * cosine);
        from_weight = portable_sin(from_weight * angle) / sine;
        to_weight = portable_sin(to_weight * angle) / sine;
    }
    for (int i = 0; i < 4; i++)
        result[i] = from[i] * from_weight + to[i] * (cosine < 0 ? -to_weight : to_weight);
}

// By the matrix of cofactors, which is the inverse transpose but for the determinant.
vec3s affine_normal(Affine a, vec3s normal) {
    double turned[3] = {0}, square = 0;
    for (int row = 0; row < 3; row++) {
        const double *p = a.m[(row + 1) % 3], *q = a.m[(row + 2) % 3];
        for (int i = 0; i < 3; i++)
            turned[row] +=
                (p[(i + 1) % 3] * q[(i + 2) % 3] - p[(i + 2) % 3] * q[(i + 1) % 3]) * normal.raw[i];
        square += turned[row] * turned[row];
    }
    if (!(square > 0 && isfinite(square)))
        return v3(0, 0, 0);
    double scale = (affine_determinant(a) < 0 ? -1 : 1) / sqrt(square);
    return v3((float)(scale * turned[0]), (float)(scale * turned[1]), (float)(scale * turned[2]));
}
