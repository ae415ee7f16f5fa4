// The markers' Jacobian, and sparse least squares along the hierarchy.
#include "pack/fit/linear_model.h"

#include <string.h>

// Work grows as the cube of a path's length, so a rope of joints is solved in pieces of this many
// channels. A human fingertip is about 45 deep.
enum { MAX_DEPTH = 192 };

// Rows and derivatives are padded to a multiple of this, so that compilers vectorise each inner
// loop with no remainder. What lands in the padding is never used.
enum { SIMD_WIDTH = 4 };

static int padded_length(const Unknown *unknown) {
    return (unknown->depth / SIMD_WIDTH + 1) * SIMD_WIDTH;
}

LinearModel model_new(Arena *arena, ErrorPoints *points, const Track *track, float tolerance) {
    int joints = track->count / track->width;
    LinearModel model = {.arena = arena, .points = points, .track = track, .tolerance = tolerance};
    model.unknowns = NEW(arena, Unknown, track->count);
    model.last_unknown = NEW(arena, int, joints);
    for (int j = 0; j < joints; j++) {
        int parent = points->rig->quantized.joints[j].parent;
        int above = parent == NO_JOINT ? -1 : model.last_unknown[parent];
        for (int c = j * track->width; c < (j + 1) * track->width; c++) {
            if (track->channels[c].mode != LOPEI_CHANNEL_MOVING)
                continue;
            if (above >= 0 && model.unknowns[above].depth + 1 >= MAX_DEPTH)
                above = -1;
            int depth = above < 0 ? 0 : model.unknowns[above].depth + 1;
            model.unknowns[model.count] =
                (Unknown){.channel = c, .joint = j, .above = above, .depth = depth};
            model.row_floats += (size_t)padded_length(&model.unknowns[model.count]);
            above = model.count++;
        }
        model.last_unknown[j] = above;
    }
    float *row = model.rows = NEW(arena, float, model.row_floats);
    int *path = NEW(arena, int, model.row_floats);
    for (int u = 0; u < model.count; u++) {
        Unknown *unknown = &model.unknowns[u];
        unknown->row = row;
        unknown->path = path;
        for (int on = u; on >= 0; on = model.unknowns[on].above)
            path[model.unknowns[on].depth] = on;
        row += padded_length(unknown);
        path += unknown->depth + 1;
    }
    // Allocated at once, so that these lists are never NULL.
    LIST_ADD(arena, model.chains, (JacobianChain){0});
    LIST_ADD(arena, model.entries, (JacobianEntry){0});
    model.channels = NEW(arena, float, track->count);
    model.world = NEW(arena, mat4s, joints);
    model.targets = NEW(arena, vec3s, points->marker_capacity);
    model.errors = NEW(arena, vec3s, points->marker_capacity);
    return model;
}

float model_errors(LinearModel *model, vec3s *errors) {
    ErrorPoints *points = model->points;
    points_pose(points, model->channels, model->track->width, model->world);
    float worst = 0;
    for (int p = 0; p < points->marker_count; p++) {
        vec3s error =
            glms_vec3_sub(skin_point(&points->quantized, points->markers[p]), model->targets[p]);
        errors[p] = glms_vec3_scale(error, 1 / model->tolerance);
        float size = glms_vec3_norm2(errors[p]);
        worst = size <= worst ? worst : size; // a NaN is the worst of all
    }
    return worst;
}

// The angular velocity, in the joint's own space, as one of its modified Rodrigues parameters rises
// at unit rate.
static vec3s local_angular_velocity(vec3s mrp, int axis) {
    vec3s p = glms_vec3_scale(mrp, 0.25f), along = v3(0, 0, 0);
    along.raw[axis] = 1;
    float square = glms_vec3_norm2(p);
    vec3s velocity =
        glms_vec3_muladds(glms_vec3_cross(p, along), -2, glms_vec3_scale(along, 1 - square));
    velocity = glms_vec3_muladds(p, 2 * p.raw[axis], velocity);
    return glms_vec3_scale(velocity, 1 / ((1 + square) * (1 + square)));
}

static vec3s unknown_axis(const LinearModel *model, int channel) {
    int joint = channel / model->track->width, slot = channel % model->track->width;
    int parent = model->points->rig->quantized.joints[joint].parent;
    const float *channels = model->channels + (channel - slot);
    mat4s world = model->world[joint];
    float step = model->track->channels[channel].step / model->tolerance;
    if (slot < ROTATION_SLOT) {
        mat4s above = parent == NO_JOINT ? glms_mat4_identity() : model->world[parent];
        return glms_vec3_scale(glms_vec3(above.col[slot]), step);
    }
    if (slot < SCALE_SLOT) {
        vec3s velocity =
            local_angular_velocity(v3(channels[3], channels[4], channels[5]), slot - ROTATION_SLOT);
        float angle =
            glms_vec3_norm(velocity) * (glms_mat3_det(glms_mat4_pick3(world)) < 0 ? -step : step);
        return glms_vec3_scale_as(glms_mat4_mulv3(world, velocity, 0), angle);
    }
    // Scaling moves a point by axis * (axis . offset), with the sign of the scale.
    float scale = fmaxf(fabsf(1 + channels[slot]), 1e-3f);
    return glms_vec3_scale_as(glms_vec3(world.col[slot - SCALE_SLOT]), sqrtf(step / scale));
}

bool model_is_on_path(const LinearModel *model, int unknown, int leaf) {
    int depth = model->unknowns[unknown].depth;
    return leaf >= 0 && depth <= model->unknowns[leaf].depth &&
           model->unknowns[leaf].path[depth] == unknown;
}

// How many unknowns two paths have in common.
static int shared_depth(const LinearModel *model, int leaf, int other) {
    while (other >= 0 && !model_is_on_path(model, other, leaf))
        other = model->unknowns[other].above;
    return other < 0 ? 0 : model->unknowns[other].depth + 1;
}

// Adds to a chain the derivatives, for its first `count` unknowns, of one joint's weighted part of
// the marker.
static void add_derivatives(LinearModel *model, const JacobianChain *chain, int count,
                            vec3s position, float weight) {
    const Unknown *leaf = &model->unknowns[chain->leaf];
    int length = padded_length(leaf), width = model->track->width;
    float *jacobian = model->jacobian.items + chain->first;
    for (int d = 0; d < count; d++) {
        const Unknown *unknown = &model->unknowns[leaf->path[d]];
        vec3s offset = glms_vec3_sub(position, matrix_origin(model->world[unknown->joint]));
        vec3s displacement = unknown->axis;
        if (unknown->channel - unknown->joint * width >= SCALE_SLOT) {
            float sign = model->channels[unknown->channel] < -1 ? -1 : 1;
            displacement =
                glms_vec3_scale(displacement, sign * glms_vec3_dot(displacement, offset));
        } else if (unknown->channel - unknown->joint * width >= ROTATION_SLOT) {
            displacement = glms_vec3_cross(displacement, offset);
        }
        for (int k = 0; k < 3; k++)
            jacobian[k * length + d] += weight * displacement.raw[k];
    }
}

static void add_chains(LinearModel *model, int marker) {
    const PointSkin *skin = &model->points->quantized;
    int point = model->points->markers[marker], first_chain = model->chains.count;
    const Influence *first = skin->influences + skin->first_influence[point];
    const Influence *end = skin->influences + skin->first_influence[point + 1];
    for (const Influence *influence = first; influence < end; influence++) {
        JacobianChain chain = {.marker = marker,
                               .leaf = model->last_unknown[influence->joint],
                               .first = model->jacobian.count};
        bool covered = chain.leaf < 0;
        for (const Influence *other = first; other < end && !covered; other++) {
            int leaf = model->last_unknown[other->joint];
            covered =
                leaf == chain.leaf ? other < influence : model_is_on_path(model, chain.leaf, leaf);
        }
        if (covered)
            continue;
        for (int b = first_chain; b < model->chains.count; b++)
            chain.shared =
                max_int(chain.shared, shared_depth(model, chain.leaf, model->chains.items[b].leaf));
        for (int i = 0; i < 3 * padded_length(&model->unknowns[chain.leaf]); i++)
            LIST_ADD(model->arena, model->jacobian, 0);
        for (const Influence *other = first; other < end; other++)
            add_derivatives(
                model, &chain, shared_depth(model, chain.leaf, model->last_unknown[other->joint]),
                matrix_point(skin->matrices[other->joint], skin->positions[point]), other->weight);
        LIST_ADD(model->arena, model->chains, chain);
    }
    for (int b = first_chain; b < model->chains.count; b++)
        model->chains.items[b].fraction = 1 / (float)(model->chains.count - first_chain);
}

// Transposes the Jacobian, so that each unknown's entries lie together.
static void gather_columns(LinearModel *model) {
    const JacobianChain *end = model->chains.items + model->chains.count;
    for (int u = 0; u < model->count; u++)
        model->unknowns[u].entry_count = 0;
    for (const JacobianChain *chain = model->chains.items; chain < end; chain++)
        for (int d = chain->shared; d <= model->unknowns[chain->leaf].depth; d++)
            model->unknowns[model->unknowns[chain->leaf].path[d]].entry_count++;
    int count = 0;
    for (int u = 0; u < model->count; u++) {
        model->unknowns[u].first_entry = count;
        count += model->unknowns[u].entry_count;
        model->unknowns[u].entry_count = 0;
    }
    while (model->entries.count < count)
        LIST_ADD(model->arena, model->entries, (JacobianEntry){0});
    for (const JacobianChain *chain = model->chains.items; chain < end; chain++) {
        const Unknown *leaf = &model->unknowns[chain->leaf];
        int length = padded_length(leaf);
        const float *x = model->jacobian.items + chain->first, *y = x + length, *z = y + length;
        for (int d = chain->shared; d <= leaf->depth; d++) {
            Unknown *unknown = &model->unknowns[leaf->path[d]];
            model->entries.items[unknown->first_entry + unknown->entry_count++] =
                (JacobianEntry){chain->marker, v3(x[d], y[d], z[d])};
        }
    }
}

void model_linearise(LinearModel *model) {
    const ErrorPoints *points = model->points;
    for (int p = 0; p < points->marker_count; p++)
        model->targets[p] = skin_point(&points->source, points->markers[p]);
    model_errors(model, model->errors);
    for (int u = 0; u < model->count; u++)
        model->unknowns[u].axis = unknown_axis(model, model->unknowns[u].channel);
    model->chains.count = model->jacobian.count = 0;
    for (int p = 0; p < points->marker_count; p++)
        add_chains(model, p);
    gather_columns(model);
}

static void add_chain_equations(LinearModel *model, const JacobianChain *chain, float weight) {
    const Unknown *leaf = &model->unknowns[chain->leaf];
    int length = padded_length(leaf);
    const float *x = model->jacobian.items + chain->first, *y = x + length, *z = y + length;
    vec3s error = model->errors[chain->marker];
    for (int d = 0; d <= leaf->depth; d++) {
        Unknown *unknown = &model->unknowns[leaf->path[d]];
        float wx = weight * x[d], wy = weight * y[d], wz = weight * z[d], *row = unknown->row;
        for (int first = 0; first <= d; first += SIMD_WIDTH) {
            float sums[SIMD_WIDTH];
            for (int i = 0; i < SIMD_WIDTH; i++)
                sums[i] =
                    row[first + i] + (wx * x[first + i] + wy * y[first + i] + wz * z[first + i]);
            memcpy(row + first, sums, sizeof sums);
        }
        unknown->rhs -= wx * error.x + wy * error.y + wz * error.z;
    }
}

void model_eliminate(LinearModel *model, const float *weights) {
    memset(model->rows, 0, model->row_floats * sizeof(float));
    for (Unknown *unknown = model->unknowns; unknown < model->unknowns + model->count; unknown++) {
        unknown->row[unknown->depth] = unknown->prior_weight;
        unknown->rhs = unknown->prior_weight * unknown->prior;
    }
    for (int b = 0; b < model->chains.count; b++) {
        const JacobianChain *chain = &model->chains.items[b];
        add_chain_equations(model, chain, weights[chain->marker] * chain->fraction);
    }
    for (int u = model->count - 1; u >= 0; u--) {
        Unknown *unknown = &model->unknowns[u];
        float *row = unknown->row;
        row[unknown->depth] =
            fmaxf(row[unknown->depth], unknown->prior_weight); // only rounding could make it less
        for (int d = 0; d < unknown->depth && !unknown->locked; d++) {
            Unknown *above = &model->unknowns[unknown->path[d]];
            float factor = row[d] / row[unknown->depth];
            float *other = above->row;
            for (int first = 0; first <= d; first += SIMD_WIDTH) {
                float remainders[SIMD_WIDTH];
                for (int i = 0; i < SIMD_WIDTH; i++)
                    remainders[i] = other[first + i] - factor * row[first + i];
                memcpy(other + first, remainders, sizeof remainders);
            }
            above->rhs -= factor * unknown->rhs;
        }
    }
}

float model_best_move(const LinearModel *model, int index, const float *moves) {
    const Unknown *unknown = &model->unknowns[index];
    float rhs = unknown->rhs;
    for (int d = 0; d < unknown->depth; d++)
        rhs -= unknown->row[d] * moves[unknown->path[d]];
    return unknown->locked ? 0 : rhs / unknown->row[unknown->depth];
}

void model_move(const LinearModel *model, int index, float steps, vec3s *errors) {
    const Unknown *unknown = &model->unknowns[index];
    for (int i = 0; steps != 0 && i < unknown->entry_count; i++) {
        const JacobianEntry *entry = &model->entries.items[unknown->first_entry + i];
        errors[entry->marker] =
            glms_vec3_muladds(entry->displacement, steps, errors[entry->marker]);
    }
}
