// With skinning matrices Q and S, positions q and s, and weights u and w for the quantized rig and
// the source, a point's error is Σ u(Q - S)q + Σ uS(q - s) + Σ (u - w)Ss. Each sum is bounded over
// a sphere.
#include "pack/fit/block_bound.h"

static float weight_on(const PointSkin *skin, int point, int joint) {
    float weight = 0;
    for (int i = skin->first_influence[point]; i < skin->first_influence[point + 1]; i++)
        weight += skin->influences[i].joint == joint ? skin->influences[i].weight : 0;
    return weight;
}

static void add_joint(Arena *arena, BlockBound *bound, int joint) {
    for (int i = 0; i < bound->joints.count; i++)
        if (bound->joints.items[i] == joint)
            return;
    LIST_ADD(arena, bound->joints, joint);
}

static void add_point(Arena *arena, BlockBound *bound, const ErrorPoints *points, int point) {
    const PointSkin *source = &points->source;
    vec3s exact = source->positions[point], quantized = points->quantized.positions[point];
    bound->radius = fmaxf(bound->radius, fmaxf(glms_vec3_distance(exact, bound->centre),
                                               glms_vec3_distance(quantized, bound->centre)));
    bound->position_error = fmaxf(bound->position_error, glms_vec3_distance(exact, quantized));
    float lost = 0; // and gained by the other joints, as both sets of weights sum to one
    for (int i = source->first_influence[point]; i < source->first_influence[point + 1]; i++) {
        int joint = points->rig->packed_joint[source->influences[i].joint];
        if (joint != NO_JOINT)
            add_joint(arena, bound, joint);
        lost +=
            fmaxf(0, source->influences[i].weight - weight_on(&points->quantized, point, joint));
    }
    bound->weight_error = fmaxf(bound->weight_error, lost);
}

BlockBound block_bound_new(Arena *arena, const ErrorPoints *points, const int *which, int count) {
    vec3s low = points->source.positions[which[0]], high = low;
    for (int i = 1; i < count; i++) {
        low = glms_vec3_minv(low, points->source.positions[which[i]]);
        high = glms_vec3_maxv(high, points->source.positions[which[i]]);
    }
    BlockBound bound = {.centre = glms_vec3_center(low, high)};
    for (int i = 0; i < count; i++)
        add_point(arena, &bound, points, which[i]);
    return bound;
}

// At least the spectral norm of the linear part, by Gershgorin's circles on its Gram matrix.
static float norm_bound(const mat4s *matrix) {
    float largest = 0;
    for (int i = 0; i < 3; i++) {
        float sum = 0;
        for (int k = 0; k < 3; k++)
            sum += fabsf(glms_vec3_dot(glms_vec3(matrix->col[i]), glms_vec3(matrix->col[k])));
        largest = glm_max(largest, sum);
    }
    return sqrtf(largest);
}

void measure_joint_gaps(const ErrorPoints *points, JointGap *gaps) {
    for (int j = 0; j < points->rig->quantized.joint_count; j++) {
        JointGap *joint = &gaps[j];
        joint->source = points->source.matrices[points->rig->source_joint[j]];
        for (int i = 0; i < 4; i++)
            joint->gap.col[i] =
                glms_vec4_sub(points->quantized.matrices[j].col[i], joint->source.col[i]);
        joint->source_norm = norm_bound(&joint->source);
        joint->gap_norm = norm_bound(&joint->gap);
    }
}

bool block_bound_within(const BlockBound *bound, const JointGap *gaps, float tolerance) {
    float gap = 0, norm = 0, spread = 0;
    vec3s first = matrix_point(gaps[bound->joints.items[0]].source, bound->centre);
    for (int i = 0; i < bound->joints.count && gap < tolerance; i++) {
        const JointGap *joint = &gaps[bound->joints.items[i]];
        gap = glm_max(gap, glms_vec3_norm(matrix_point(joint->gap, bound->centre)) +
                               joint->gap_norm * bound->radius);
        norm = glm_max(norm, joint->source_norm);
        if (i > 0)
            spread = glm_max(spread,
                             glms_vec3_distance(matrix_point(joint->source, bound->centre), first));
    }
    float furthest_apart = 2 * (spread + norm * bound->radius); // of two joints' images of a point
    return gap + norm * bound->position_error + bound->weight_error * furthest_apart < tolerance;
}
