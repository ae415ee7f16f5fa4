// The Jacobian of the probes, and least squares along the skeleton's paths.
#include "pack/fit/model.h"

#include <string.h>

// Work grows as the cube of a path's length, so a rope of joints is solved in pieces of this many
// channels. A human fingertip is about 45 deep.
enum { MAX_DEPTH = 192 };

// Rows and slopes are padded to whole groups, so that compilers make each inner loop plain vector
// code with no remainder. What lands in the padding is never used.
enum { GROUP = 4 };

static int padded_length(const Unknown *unknown) {
    return (unknown->depth / GROUP + 1) * GROUP;
}

Model model_new(Arena *arena, Points *points, const Track *track, float error) {
    int joints = track->count / track->width;
    Model model = {.arena = arena, .points = points, .track = track, .error = error};
    model.unknowns = NEW(arena, Unknown, track->count);
    model.last_unknown = NEW(arena, int, joints);
    for (int j = 0; j < joints; j++) {
        int parent = points->rig->rounded.joints[j].parent;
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
    // Room at once, so that these lists never start at NULL.
    LIST_ADD(arena, model.branches, (Branch){0});
    LIST_ADD(arena, model.effects, (Effect){0});
    model.channels = NEW(arena, float, track->count);
    model.world = NEW(arena, mat4s, joints);
    model.targets = NEW(arena, vec3s, points->probe_capacity);
    model.misses = NEW(arena, vec3s, points->probe_capacity);
    return model;
}

float model_misses(Model *model, vec3s *misses) {
    Points *points = model->points;
    points_pose(points, model->channels, model->track->width, model->world);
    float worst = 0;
    for (int p = 0; p < points->probe_count; p++) {
        vec3s miss =
            glms_vec3_sub(skin_point(&points->rounded, points->probes[p]), model->targets[p]);
        misses[p] = glms_vec3_scale(miss, 1 / model->error);
        float size = glms_vec3_norm2(misses[p]);
        worst = size <= worst ? worst : size; // a NaN is the worst of all
    }
    return worst;
}

// The turn, in the joint's own space, for a unit rise in one of its three rotation numbers.
static vec3s local_turn(vec3s numbers, int axis) {
    vec3s p = glms_vec3_scale(numbers, 0.25f), along = v3(0, 0, 0);
    along.raw[axis] = 1;
    float square = glms_vec3_norm2(p);
    vec3s turn =
        glms_vec3_muladds(glms_vec3_cross(p, along), -2, glms_vec3_scale(along, 1 - square));
    turn = glms_vec3_muladds(p, 2 * p.raw[axis], turn);
    return glms_vec3_scale(turn, 1 / ((1 + square) * (1 + square)));
}

static vec3s unknown_axis(const Model *model, int channel) {
    int joint = channel / model->track->width, slot = channel % model->track->width;
    int parent = model->points->rig->rounded.joints[joint].parent;
    const float *channels = model->channels + (channel - slot);
    mat4s world = model->world[joint];
    float step = model->track->channels[channel].step / model->error;
    if (slot < 3) {
        mat4s above = parent == NO_JOINT ? glms_mat4_identity() : model->world[parent];
        return glms_vec3_scale(glms_vec3(above.col[slot]), step);
    }
    if (slot < 6) {
        vec3s turn = local_turn(v3(channels[3], channels[4], channels[5]), slot - 3);
        float angle =
            glms_vec3_norm(turn) * (glms_mat3_det(glms_mat4_pick3(world)) < 0 ? -step : step);
        return glms_vec3_scale_as(glms_mat4_mulv3(world, turn, 0), angle);
    }
    // A stretch moves a point by axis * (axis . offset), with the sign of the scale.
    float scale = fmaxf(fabsf(1 + channels[slot]), 1e-3f);
    return glms_vec3_scale_as(glms_vec3(world.col[slot - 6]), sqrtf(step / scale));
}

bool model_is_on_path(const Model *model, int unknown, int leaf) {
    int depth = model->unknowns[unknown].depth;
    return leaf >= 0 && depth <= model->unknowns[leaf].depth &&
           model->unknowns[leaf].path[depth] == unknown;
}

// How many unknowns two paths have in common.
static int shared_depth(const Model *model, int leaf, int other) {
    while (other >= 0 && !model_is_on_path(model, other, leaf))
        other = model->unknowns[other].above;
    return other < 0 ? 0 : model->unknowns[other].depth + 1;
}

// Adds to a branch the effects of its first `count` unknowns on one joint's share of the probe.
static void add_slopes(Model *model, const Branch *branch, int count, vec3s position,
                       float weight) {
    const Unknown *leaf = &model->unknowns[branch->leaf];
    int length = padded_length(leaf), width = model->track->width;
    float *slopes = model->slopes.items + branch->first;
    for (int d = 0; d < count; d++) {
        const Unknown *unknown = &model->unknowns[leaf->path[d]];
        vec3s offset = glms_vec3_sub(position, matrix_origin(model->world[unknown->joint]));
        vec3s shift = unknown->axis;
        if (unknown->channel - unknown->joint * width >= 6) {
            float sign = model->channels[unknown->channel] < -1 ? -1 : 1;
            shift = glms_vec3_scale(shift, sign * glms_vec3_dot(shift, offset));
        } else if (unknown->channel - unknown->joint * width >= 3) {
            shift = glms_vec3_cross(shift, offset);
        }
        for (int k = 0; k < 3; k++)
            slopes[k * length + d] += weight * shift.raw[k];
    }
}

static void add_branches(Model *model, int probe) {
    const Skin *skin = &model->points->rounded;
    int point = model->points->probes[probe], first_branch = model->branches.count;
    const Influence *first = skin->influences + skin->first_influence[point];
    const Influence *end = skin->influences + skin->first_influence[point + 1];
    for (const Influence *influence = first; influence < end; influence++) {
        Branch branch = {.probe = probe,
                         .leaf = model->last_unknown[influence->joint],
                         .first = model->slopes.count};
        bool covered = branch.leaf < 0;
        for (const Influence *other = first; other < end && !covered; other++) {
            int leaf = model->last_unknown[other->joint];
            covered = leaf == branch.leaf ? other < influence
                                          : model_is_on_path(model, branch.leaf, leaf);
        }
        if (covered)
            continue;
        for (int b = first_branch; b < model->branches.count; b++)
            branch.shared = max_int(
                branch.shared, shared_depth(model, branch.leaf, model->branches.items[b].leaf));
        for (int i = 0; i < 3 * padded_length(&model->unknowns[branch.leaf]); i++)
            LIST_ADD(model->arena, model->slopes, 0);
        for (const Influence *other = first; other < end; other++)
            add_slopes(
                model, &branch, shared_depth(model, branch.leaf, model->last_unknown[other->joint]),
                matrix_point(skin->matrices[other->joint], skin->positions[point]), other->weight);
        LIST_ADD(model->arena, model->branches, branch);
    }
    for (int b = first_branch; b < model->branches.count; b++)
        model->branches.items[b].share = 1 / (float)(model->branches.count - first_branch);
}

// The same slopes again, gathered by unknown.
static void gather_effects(Model *model) {
    const Branch *end = model->branches.items + model->branches.count;
    for (int u = 0; u < model->count; u++)
        model->unknowns[u].effect_count = 0;
    for (const Branch *branch = model->branches.items; branch < end; branch++)
        for (int d = branch->shared; d <= model->unknowns[branch->leaf].depth; d++)
            model->unknowns[model->unknowns[branch->leaf].path[d]].effect_count++;
    int count = 0;
    for (int u = 0; u < model->count; u++) {
        model->unknowns[u].first_effect = count;
        count += model->unknowns[u].effect_count;
        model->unknowns[u].effect_count = 0;
    }
    while (model->effects.count < count)
        LIST_ADD(model->arena, model->effects, (Effect){0});
    for (const Branch *branch = model->branches.items; branch < end; branch++) {
        const Unknown *leaf = &model->unknowns[branch->leaf];
        int length = padded_length(leaf);
        const float *x = model->slopes.items + branch->first, *y = x + length, *z = y + length;
        for (int d = branch->shared; d <= leaf->depth; d++) {
            Unknown *unknown = &model->unknowns[leaf->path[d]];
            model->effects.items[unknown->first_effect + unknown->effect_count++] =
                (Effect){branch->probe, v3(x[d], y[d], z[d])};
        }
    }
}

void model_linearise(Model *model) {
    const Points *points = model->points;
    for (int p = 0; p < points->probe_count; p++)
        model->targets[p] = skin_point(&points->source, points->probes[p]);
    model_misses(model, model->misses);
    for (int u = 0; u < model->count; u++)
        model->unknowns[u].axis = unknown_axis(model, model->unknowns[u].channel);
    model->branches.count = model->slopes.count = 0;
    for (int p = 0; p < points->probe_count; p++)
        add_branches(model, p);
    gather_effects(model);
}

static void add_branch_equations(Model *model, const Branch *branch, float weight) {
    const Unknown *leaf = &model->unknowns[branch->leaf];
    int length = padded_length(leaf);
    const float *x = model->slopes.items + branch->first, *y = x + length, *z = y + length;
    vec3s miss = model->misses[branch->probe];
    for (int d = 0; d <= leaf->depth; d++) {
        Unknown *unknown = &model->unknowns[leaf->path[d]];
        float wx = weight * x[d], wy = weight * y[d], wz = weight * z[d], *row = unknown->row;
        for (int first = 0; first <= d; first += GROUP) {
            float sums[GROUP];
            for (int i = 0; i < GROUP; i++)
                sums[i] =
                    row[first + i] + (wx * x[first + i] + wy * y[first + i] + wz * z[first + i]);
            memcpy(row + first, sums, sizeof sums);
        }
        unknown->pull -= wx * miss.x + wy * miss.y + wz * miss.z;
    }
}

void model_eliminate(Model *model, const float *weights) {
    memset(model->rows, 0, model->row_floats * sizeof(float));
    for (Unknown *unknown = model->unknowns; unknown < model->unknowns + model->count; unknown++) {
        unknown->row[unknown->depth] = unknown->will;
        unknown->pull = unknown->will * unknown->wish;
    }
    for (int b = 0; b < model->branches.count; b++) {
        const Branch *branch = &model->branches.items[b];
        add_branch_equations(model, branch, weights[branch->probe] * branch->share);
    }
    for (int u = model->count - 1; u >= 0; u--) {
        Unknown *unknown = &model->unknowns[u];
        float *row = unknown->row;
        row[unknown->depth] =
            fmaxf(row[unknown->depth], unknown->will); // as it is but for rounding
        for (int d = 0; d < unknown->depth && !unknown->pinned; d++) {
            Unknown *above = &model->unknowns[unknown->path[d]];
            float share = row[d] / row[unknown->depth], *other = above->row;
            for (int first = 0; first <= d; first += GROUP) {
                float rests[GROUP];
                for (int i = 0; i < GROUP; i++)
                    rests[i] = other[first + i] - share * row[first + i];
                memcpy(other + first, rests, sizeof rests);
            }
            above->pull -= share * unknown->pull;
        }
    }
}

float model_best_move(const Model *model, int index, const float *moves) {
    const Unknown *unknown = &model->unknowns[index];
    float pull = unknown->pull;
    for (int d = 0; d < unknown->depth; d++)
        pull -= unknown->row[d] * moves[unknown->path[d]];
    return unknown->pinned ? 0 : pull / unknown->row[unknown->depth];
}

void model_move(const Model *model, int index, float steps, vec3s *misses) {
    const Unknown *unknown = &model->unknowns[index];
    for (int i = 0; steps != 0 && i < unknown->effect_count; i++) {
        const Effect *effect = &model->effects.items[unknown->first_effect + i];
        misses[effect->probe] = glms_vec3_muladds(effect->shift, steps, misses[effect->probe]);
    }
}
