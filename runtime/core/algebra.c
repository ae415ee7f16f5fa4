/* Builds, multiplies and inverts affine matrices, in scalar code. */
#include "core/algebra.h"

static lope_mat4 from_columns(lope_vec3 x, lope_vec3 y, lope_vec3 z, lope_vec3 origin) {
    lope_mat4 matrix = {
        {x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, origin.x, origin.y, origin.z, 1}};
    return matrix;
}

lope_mat4 lopei_matrix_of(lope_transform transform) {
    lope_quat q = transform.rotation, twice = lopei_quat_scale(q, 2);
    float xx = q.x * twice.x, yy = q.y * twice.y, zz = q.z * twice.z;
    float xy = q.x * twice.y, yz = q.y * twice.z, zx = q.z * twice.x;
    float wx = q.w * twice.x, wy = q.w * twice.y, wz = q.w * twice.z;
    return from_columns(lopei_scale(lopei_v3(1 - yy - zz, xy + wz, zx - wy), transform.scale.x),
                        lopei_scale(lopei_v3(xy - wz, 1 - zz - xx, yz + wx), transform.scale.y),
                        lopei_scale(lopei_v3(zx + wy, yz - wx, 1 - xx - yy), transform.scale.z),
                        transform.translation);
}

lope_mat4 lopei_multiply(const lope_mat4 *a, const lope_mat4 *b) {
    return from_columns(lopei_transform_direction(a, lopei_column(b, 0)),
                        lopei_transform_direction(a, lopei_column(b, 1)),
                        lopei_transform_direction(a, lopei_column(b, 2)),
                        lopei_transform_point(a, lopei_column(b, 3)));
}

lope_mat4 lopei_invert(const lope_mat4 *matrix) {
    lope_vec3 x = lopei_column(matrix, 0), y = lopei_column(matrix, 1), z = lopei_column(matrix, 2);
    float determinant = lopei_dot(x, lopei_cross(y, z)),
          reciprocal = determinant != 0 ? 1 / determinant : 0;
    lope_mat4 inverse = {{0}};
    lope_vec3 axes[] = {x, y, z, x, y};
    for (int i = 0; i < 3; i++) {
        lope_vec3 row = lopei_scale(lopei_cross(axes[i + 1], axes[i + 2]), reciprocal);
        inverse.m[i] = row.x;
        inverse.m[4 + i] = row.y;
        inverse.m[8 + i] = row.z;
        inverse.m[12 + i] = -lopei_dot(row, lopei_column(matrix, 3));
    }
    inverse.m[15] = 1;
    return inverse;
}
