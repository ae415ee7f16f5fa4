// Rounds each point's skin weights as coarsely as their levers allow.
#include "pack/mesh/answers.h"

// The influences of the point in hand.
typedef struct PointWeights {
    const Influence *influences;
    const float *levers;
    int count;
} PointWeights;

static PointWeights weights_in_hand(const MeshEncoder *encoder) {
    const MeshPlan *plan = encoder->plan;
    const Mesh *mesh = &plan->scene->mesh;
    int vertex = plan->welded.vertex_of[encoder->source_points[encoder->mesh.point_count - 1]];
    int first = mesh->first_influence[vertex], count = mesh->first_influence[vertex + 1] - first;
    static const Influence NONE = {0};
    return (PointWeights){count ? mesh->influences + first : &NONE, plan->levers + first, count};
}

// Whether decoded weights move the point by no more than the tolerance.
static bool weights_will_do(const MeshEncoder *encoder, lopei_weights run) {
    PointWeights own = weights_in_hand(encoder);
    const lopei_weight *weights = encoder->mesh.weights + run.first;
    int found = 0;
    double error = 0;
    for (int i = 0; i < own.count; i++) {
        int k = 0;
        while (k < run.count && weights[k].joint != own.influences[i].joint)
            k++;
        found += k < run.count;
        double weight = k < run.count ? ldexp(weights[k].amount, -LOPEI_WEIGHT_BITS) : 0;
        error += fabs(weight - own.influences[i].weight) * own.levers[i];
    }
    return found == run.count && (found || !own.count) && error <= encoder->tolerance.weights;
}

// Rounds into `amounts`, and returns the error. The heaviest takes what is left, and never nothing.
static double round_weights(MeshEncoder *encoder, PointWeights own, int precision) {
    int left = 1 << precision;
    double error = 0;
    for (int i = 0; i < own.count; i++)
        encoder->amounts[own.influences[i].joint] = 0;
    for (int i = own.count - 1; i > 0; i--) {
        int amount =
            min_int((int)floor(ldexp(own.influences[i].weight, precision) + 0.5), left - 1);
        encoder->amounts[own.influences[i].joint] += amount;
        left -= amount;
        error += fabs(ldexp(amount, -precision) - own.influences[i].weight) * own.levers[i];
    }
    if (own.count)
        encoder->amounts[own.influences[0].joint] += left;
    return error;
}

// The precision that usually suffices, or a little more, varies smoothly over the mesh and so costs
// little to state. A lower one is taken only where the source's weights are round numbers.
static void choose_weights(MeshEncoder *encoder, PointWeights own) {
    double levers = 0, tolerance = encoder->tolerance.weights;
    for (int i = 1; i < own.count; i++)
        levers += own.levers[i];
    for (encoder->precision = 0; encoder->precision < LOPEI_WEIGHT_BITS; encoder->precision++) {
        bool is_usual = ldexp(levers, -encoder->precision) <= 4 * tolerance;
        if (round_weights(encoder, own, encoder->precision) <=
            (is_usual ? tolerance : tolerance / 64))
            return;
    }
    round_weights(encoder, own, encoder->precision);
}

static bool is_unoffered(const MeshEncoder *encoder, int joint) {
    return encoder->amounts[joint] && !encoder->offered[joint];
}

// Forgets the last point's weights, and chooses these, unless that is done.
static PointWeights prepare_weights(MeshEncoder *encoder) {
    PointWeights own = weights_in_hand(encoder);
    if (encoder->weighed_points == encoder->mesh.point_count)
        return own;
    encoder->weighed_points = encoder->mesh.point_count;
    for (int j = 0; j < encoder->plan->scene->joint_count; j++)
        encoder->amounts[j] = encoder->offered[j] = 0;
    choose_weights(encoder, own);
    return own;
}

int answer_about_weights(MeshEncoder *encoder, lopei_question question) {
    const lopei_focus focus = encoder->mesh.focus;
    if (question == LOPEI_ASK_SAME_WEIGHTS)
        return weights_will_do(encoder, focus.weights);
    PointWeights own = prepare_weights(encoder);
    int found = 0;
    switch (question) {
    case LOPEI_ASK_HAS_JOINT:
        encoder->offered[focus.offer] = true;
        return encoder->amounts[focus.offer] > 0;
    case LOPEI_ASK_OTHER_JOINTS:
        for (int j = 0; j < encoder->plan->scene->joint_count; j++)
            found += is_unoffered(encoder, j);
        return found;
    case LOPEI_ASK_JOINT:
        while (found + 1 < own.count && !is_unoffered(encoder, own.influences[found].joint))
            found++;
        encoder->offered[own.influences[found].joint] = true;
        return own.influences[found].joint - focus.offer;
    case LOPEI_ASK_PRECISION:
        return encoder->precision - focus.offer;
    default: // a weight
        return encoder->amounts[focus.item] - focus.offer;
    }
}
