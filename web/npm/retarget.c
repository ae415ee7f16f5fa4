// Turns a pose into the local matrices of another skeleton's nodes, for three/binding.js.
#include "lope.h"

typedef float Column __attribute__((vector_size(16), may_alias));

// Its last row is 0, 0, 0, 1.
typedef struct AffineColumns {
    Column columns[4];
} AffineColumns;

// A node of the other skeleton. The first is its root, whose `posed` and `inverse` are given.
typedef struct BoundNode {
    AffineColumns offset; // from its joint; without one, from its parent
    AffineColumns local, posed, inverse;
    int joint, parent;
} BoundNode;

__attribute__((export_name("retarget"))) void retarget(const lope_pose *pose, AffineColumns *model,
                                                       BoundNode *links, int count);

static void multiply(const AffineColumns *a, const AffineColumns *b, AffineColumns *out) {
#pragma unroll
    for (int i = 0; i < 4; i++) {
        Column c = b->columns[i];
        out->columns[i] = a->columns[0] * c[0] + a->columns[1] * c[1] + a->columns[2] * c[2] +
                          a->columns[3] * c[3];
    }
}

static Column cross(Column a, Column b) {
    Column turned = a * __builtin_shufflevector(b, b, 1, 2, 0, 3) -
                    b * __builtin_shufflevector(a, a, 1, 2, 0, 3);
    return __builtin_shufflevector(turned, turned, 1, 2, 0, 3);
}

// By the adjugate. A joint that is scaled to nothing gives zeros, which hide its children too.
static void invert(const AffineColumns *matrix, AffineColumns *out) {
    const Column *in = matrix->columns;
    Column x = cross(in[1], in[2]), y = cross(in[2], in[0]), z = cross(in[0], in[1]);
    float determinant = x[0] * in[0][0] + x[1] * in[0][1] + x[2] * in[0][2];
    float factor = __builtin_fabsf(determinant) > 1e-30f ? 1 / determinant : 0;
    Column shift = {0, 0, 0, 1};
#pragma unroll
    for (int i = 0; i < 3; i++) {
        out->columns[i] = (Column){x[i], y[i], z[i], 0} * factor;
        shift -= out->columns[i] * in[3][i];
    }
    out->columns[3] = shift;
}

void retarget(const lope_pose *pose, AffineColumns *model, BoundNode *links, int count) {
    lope_model_matrices(pose, (lope_mat4 *)model);
    for (BoundNode *link = links + 1; link < links + count; link++) {
        const BoundNode *parent = &links[link->parent];
        const AffineColumns *base = link->joint == LOPE_NONE ? &parent->posed : &model[link->joint];
        multiply(base, &link->offset, &link->posed);
        multiply(&parent->inverse, &link->posed, &link->local);
        invert(&link->posed, &link->inverse);
    }
}
