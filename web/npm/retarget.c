// Turns a pose into the matrices of another skeleton's nodes, for three/binding.js.
#include "export.h"
#include "lope.h"

typedef float Column __attribute__((vector_size(16), may_alias));

typedef struct Matrix {
    Column columns[4];
} Matrix;

// A node of the other skeleton. The first is its root, whose `posed` is given.
typedef struct BoundNode {
    Matrix offset; // from its joint; without one, from its parent
    Matrix posed;  // in the character's model space
    int joint, parent;
} BoundNode;
_Static_assert(sizeof(BoundNode) == 36 * sizeof(float), "NODE_SIZE in three/binding.js");

// `model` is room for a matrix for each joint.
void EXPORT(retarget)(const lope_pose *pose, Matrix *model, BoundNode *nodes, int count);
// Gives each node's posed matrix in a world, from the matrix of model space there.
void EXPORT(place_nodes)(const Matrix *to_world, const BoundNode *nodes, int count, Matrix *out);

static void multiply(const Matrix *a, const Matrix *b, Matrix *restrict out) {
#pragma unroll
    for (int i = 0; i < 4; i++) {
        Column c = b->columns[i];
        out->columns[i] = a->columns[0] * c[0] + a->columns[1] * c[1] + a->columns[2] * c[2] +
                          a->columns[3] * c[3];
    }
}

void retarget(const lope_pose *pose, Matrix *model, BoundNode *nodes, int count) {
    lope_model_matrices(pose, (lope_mat4 *)model);
    for (BoundNode *node = nodes + 1; node < nodes + count; node++)
        multiply(node->joint == LOPE_NONE ? &nodes[node->parent].posed : &model[node->joint],
                 &node->offset, &node->posed);
}

void place_nodes(const Matrix *to_world, const BoundNode *nodes, int count, Matrix *out) {
    for (int i = 0; i < count; i++)
        multiply(to_world, &nodes[i].posed, &out[i]);
}
