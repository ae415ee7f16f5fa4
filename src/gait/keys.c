// Fits key poses by Gauss-Newton steps on one joint at a time, from the root outward, so that each
// joint makes up for what those above it could not do.
#include "gait/keys.h"

#include "gait/solve.h"

enum {
    TIMINGS = 12, // tried, across the gap between two keys
    SWEEPS = 15,  // over the skeleton; more gain under 1%
};

// Leg lengths: turning a joint wrongly counts as moving a point this far from it. It stands for
// the flesh around a bone, and keeps a limb from twisting to put its end right.
#define GIRTH 0.08f
// Leg lengths: a smaller miss counts by its square, and a larger one by its length.
#define SMALL_MISS 0.01f
// A channel that varies less, in radians or leg lengths, stays as it is and so costs no bytes.
#define STILL 1e-3f

// Keys stay near the pass and the reach unless moving them gains 20% for half the gap between two.
#define OFFSET_COST 0.8f

typedef struct Fit {
    const Rig *rig;
    const Loop *loop;
    Gait *gait;
    int cycle, joint_count, key_count;
    Transform *keys;
    float weights[SAMPLES][LOPEI_MAX_KEYS];
    // In world space, SAMPLES x joint_count: the loop, and the blend of the keys.
    Transform *wanted, *played;
    float *importance; // a joint each
    Equations equations;
} Fit;

static vec3s axis_part(versors rotation) {
    return v3(rotation.x, rotation.y, rotation.z);
}

// One joint's blend at one sample. Its rotation is not yet of unit length.
static Transform blend(const Fit *fit, int joint, int sample) {
    return gait_sum(fit->keys + joint, fit->joint_count, fit->weights[sample], fit->key_count);
}

// Puts a joint in world space, where its parent is already.
static void place(const Fit *fit, Transform *world, int joint, Transform local) {
    int parent = fit->rig->scene->joints[joint].parent;
    Transform above = parent == NO_JOINT ? TRANSFORM_IDENTITY : world[parent];
    vec3s offset = glms_quat_rotatev(above.rotation, glms_vec3_mul(above.scale, local.translation));
    world[joint] = (Transform){
        .rotation = glms_quat_normalize(glms_quat_mul(above.rotation, local.rotation)),
        .translation = glms_vec3_add(above.translation, offset),
        .scale = glms_vec3_mul(above.scale, local.scale),
    };
}

// Brings `played` up to date for a joint and all below it; NO_JOINT is above all.
static void replay(Fit *fit, int top) {
    for (int j = max_int(top, 0); j < fit->joint_count; j++) {
        if (!joint_is_under(fit->rig->scene, j, top))
            continue;
        for (int sample = 0; sample < SAMPLES; sample++)
            place(fit, fit->played + sample * fit->joint_count, j, blend(fit, j, sample));
    }
}

// A hand's many joints count as one between them, and so do a face's.
static float *weigh_joints(const Rig *rig) {
    const Scene *scene = rig->scene;
    int tops[] = {scene->body.arms[LEFT].end, scene->body.arms[RIGHT].end, scene->body.head};
    float *importance = NEW(rig->arena, float, scene->joint_count);
    for (int j = 0; j < scene->joint_count; j++)
        importance[j] = !rig->holds[j];
    for (int i = 0; i < COUNT_OF(tops); i++) {
        int count = 0;
        for (int j = tops[i] + 1; tops[i] != NO_JOINT && j < scene->joint_count; j++)
            count += joint_is_under(scene, j, tops[i]);
        for (int j = tops[i] + 1; count && j < scene->joint_count; j++)
            if (joint_is_under(scene, j, tops[i]))
                importance[j] = 1 / (float)count;
    }
    return importance;
}

static Fit fit_new(const Rig *rig, const Loop *loop, Gait *gait, int cycle) {
    int joints = rig->scene->joint_count;
    Fit fit = {.rig = rig, .loop = loop, .gait = gait, .cycle = cycle, .joint_count = joints};
    fit.key_count = gait->plan.key_count;
    fit.keys = gait->keys.poses + gait_frame(gait, cycle, 0) * joints;
    fit.wanted = NEW(rig->arena, Transform, SAMPLES * joints);
    fit.played = NEW(rig->arena, Transform, SAMPLES * joints);
    fit.importance = weigh_joints(rig);
    fit.equations = equations_new(rig->arena, 3 * fit.key_count);
    for (int i = 0; i < SAMPLES * joints; i++)
        place(&fit, fit.wanted + i / joints * joints, i % joints, loop->poses[i]);
    return fit;
}

// Takes the loop's poses at these phases as keys, to be played evenly from `first_key`.
static void start(Fit *fit, float first_key, const float *phases) {
    fit->gait->plan.cycles[fit->cycle].first_key = first_key;
    for (int sample = 0; sample < SAMPLES; sample++)
        lopei_key_weights(&fit->gait->plan, fit->cycle, (float)sample / SAMPLES,
                          fit->weights[sample]);
    for (int key = 0; key < fit->key_count; key++) {
        float phase = phases ? phases[key] : first_key + (float)key / (float)fit->key_count;
        loop_sample(fit->rig, fit->loop, phase, fit->keys + key * fit->joint_count);
    }
    gait_align(fit->keys, fit->key_count, fit->gait->keys.poses, fit->joint_count);
    replay(fit, NO_JOINT);
}

static float mean_distance(const Fit *fit) {
    double sum = 0, total = 0;
    for (int i = 0; i < SAMPLES * fit->joint_count; i++) {
        float importance = fit->importance[i % fit->joint_count];
        sum +=
            importance * glms_vec3_distance(fit->wanted[i].translation, fit->played[i].translation);
        total += importance;
    }
    return (float)(sum / total);
}

// The error of a branch at one sample, as a quadratic in a small turn or shift v of its top, in
// world space: v . stiffness v - 2 v . force, and a constant.
typedef struct Pull {
    mat3s stiffness;
    vec3s force;
} Pull;

// How one joint is off at one sample, in world space, and how much that counts.
typedef struct Miss {
    vec3s shift, turn;
    float weight;
} Miss;

// Dividing each square by its length makes least squares seek the least mean distance.
static Miss miss_at(const Fit *fit, int joint, int sample) {
    const Transform *played = &fit->played[sample * fit->joint_count + joint];
    const Transform *wanted = &fit->wanted[sample * fit->joint_count + joint];
    versors turn = glms_quat_mul(wanted->rotation, glms_quat_conjugate(played->rotation));
    Miss miss = {.shift = glms_vec3_sub(wanted->translation, played->translation),
                 .turn = glms_vec3_scale(axis_part(turn), turn.w < 0 ? -2 : 2)};
    float girth = GIRTH * fit->rig->leg_length, small = SMALL_MISS * fit->rig->leg_length;
    float square = glms_vec3_norm2(miss.shift) + girth * girth * glms_vec3_norm2(miss.turn);
    miss.weight = fit->importance[joint] * small / sqrtf(small * small + square);
    return miss;
}

static void add_turning_pull(Pull *pull, Miss miss, vec3s lever, float girth) {
    vec3s torque = glms_vec3_muladds(miss.turn, girth * girth, glms_cross(lever, miss.shift));
    pull->force = glms_vec3_muladds(torque, miss.weight, pull->force);
    for (int i = 0; i < 3; i++) {
        vec3s *column = &pull->stiffness.col[i];
        *column = glms_vec3_muladds(lever, -miss.weight * lever.raw[i], *column);
        column->raw[i] += miss.weight * (glms_vec3_norm2(lever) + girth * girth);
    }
}

static void add_shifting_pull(Pull *pull, Miss miss) {
    pull->force = glms_vec3_muladds(miss.shift, miss.weight, pull->force);
    for (int i = 0; i < 3; i++)
        pull->stiffness.raw[i][i] += miss.weight;
}

static void find_pulls(const Fit *fit, int top, bool turning, Pull *pulls) {
    for (int j = top; j < fit->joint_count; j++) {
        if (!joint_is_under(fit->rig->scene, j, top))
            continue;
        for (int sample = 0; sample < SAMPLES; sample++) {
            const Transform *played = fit->played + sample * fit->joint_count;
            vec3s lever = glms_vec3_sub(played[j].translation, played[top].translation);
            Miss miss = miss_at(fit, j, sample);
            if (turning)
                add_turning_pull(&pulls[sample], miss, lever, GIRTH * fit->rig->leg_length);
            else
                add_shifting_pull(&pulls[sample], miss);
        }
    }
}

// What a small turn or shift of each key about each of its parent's axes does, in world space.
static void find_effects(const Fit *fit, int joint, int sample, bool turning, vec3s *effects) {
    int parent = fit->rig->scene->joints[joint].parent;
    Transform above =
        parent == NO_JOINT ? TRANSFORM_IDENTITY : fit->played[sample * fit->joint_count + parent];
    versors undo = glms_quat_inv(blend(fit, joint, sample).rotation);
    for (int i = 0; i < 3 * fit->key_count; i++) {
        vec3s axis = v3(i % 3 == 0, i % 3 == 1, i % 3 == 2);
        versors away = glms_quat_mul(fit->keys[i / 3 * fit->joint_count + joint].rotation, undo);
        axis = turning ? glms_vec3_muladds(axis, away.w, glms_cross(axis, axis_part(away)))
                       : glms_vec3_mul(axis, above.scale);
        effects[i] =
            glms_vec3_scale(glms_quat_rotatev(above.rotation, axis), fit->weights[sample][i / 3]);
    }
}

// One step on a joint's rotations, or on its translations.
static void improve(Fit *fit, int joint, bool turning) {
    Pull pulls[SAMPLES] = {0};
    find_pulls(fit, joint, turning, pulls);
    Equations *equations = &fit->equations;
    equations_clear(equations);
    for (int sample = 0; sample < SAMPLES; sample++) {
        vec3s effects[3 * LOPEI_MAX_KEYS];
        find_effects(fit, joint, sample, turning, effects);
        for (int i = 0; i < 3 * fit->key_count; i++) {
            vec3s resisted = glms_mat3_mulv(pulls[sample].stiffness, effects[i]);
            for (int j = 0; j <= i; j++)
                equations->matrix[i * equations->count + j] += glms_dot(resisted, effects[j]);
            equations->values[i] += glms_dot(pulls[sample].force, effects[i]);
        }
    }
    equations_solve(equations);

    for (int key = 0; key < fit->key_count; key++) {
        Transform *local = &fit->keys[key * fit->joint_count + joint];
        const double *step = equations->values + 3 * key;
        vec3s move = v3((float)step[0], (float)step[1], (float)step[2]);
        versors turn = {{move.x / 2, move.y / 2, move.z / 2, 1}};
        if (turning)
            local->rotation = glms_quat_normalize(glms_quat_mul(turn, local->rotation));
        else
            local->translation = glms_vec3_add(local->translation, move);
    }
    replay(fit, joint);
}

static void sweep(Fit *fit) {
    for (int j = 0; j < fit->joint_count; j++) {
        const Transform *first = &fit->loop->poses[j];
        bool shifts = false, turns = false;
        for (int sample = 1; sample < SAMPLES; sample++) {
            const Transform *now = first + sample * fit->joint_count;
            versors turn = glms_quat_mul(now->rotation, glms_quat_conjugate(first->rotation));
            turns |= 2 * glms_quat_imaglen(turn) > STILL;
            shifts |= glms_vec3_distance(now->translation, first->translation) >
                      STILL * fit->rig->leg_length;
        }
        if (shifts)
            improve(fit, j, false);
        if (turns)
            improve(fit, j, true);
    }
    gait_align(fit->keys, fit->key_count, fit->gait->keys.poses, fit->joint_count);
}

// With two keys a step, only some timings can show the rise and fall of the hips at all. That is
// where the eye reads weight, so it counts as much again as the whole body.
static float cost_of_timing(const Fit *fit, float offset) {
    float bounce = 0;
    for (int i = fit->rig->scene->body.hips; i < SAMPLES * fit->joint_count; i += fit->joint_count)
        bounce += fabsf(fit->wanted[i].translation.y - fit->played[i].translation.y) / SAMPLES;
    return (mean_distance(fit) + bounce) * (1 + OFFSET_COST * offset * offset);
}

float keys_fit(const Rig *rig, const Loop *loop, Gait *gait, int cycle) {
    Fit fit = fit_new(rig, loop, gait, cycle);
    float best = 0, least = INFINITY;
    // An odd number of keys blends into the same curves whatever their timing.
    for (int i = 0; fit.key_count % 2 == 0 && i < TIMINGS; i++) {
        float offset = (float)i / TIMINGS - 0.5f, first_key = offset / (float)fit.key_count;
        start(&fit, first_key, NULL);
        sweep(&fit);
        float cost = cost_of_timing(&fit, offset);
        if (cost < least) {
            least = cost;
            best = first_key;
        }
    }
    start(&fit, best, NULL);
    for (int i = 0; i < SWEEPS; i++)
        sweep(&fit);
    return mean_distance(&fit);
}

// The phase within an eighth of a cycle of the key's own at which the ankles are closest, for a
// pass, or furthest apart, for a reach.
static float find_pass_or_reach(const Loop *loop, int key) {
    int best = 0;
    float most = -INFINITY;
    for (int at = (2 * key - 1) * SAMPLES / 8; at <= (2 * key + 1) * SAMPLES / 8; at++) {
        float apart = fabsf(loop->feet[LEFT].ankle[wrap_sample(at)].z -
                            loop->feet[RIGHT].ankle[wrap_sample(at)].z);
        float score = key % 2 ? apart : -apart;
        if (score > most) {
            most = score;
            best = at;
        }
    }
    return (float)best / SAMPLES;
}

float keys_pick(const Rig *rig, const Loop *loop, Gait *gait, int cycle) {
    Fit fit = fit_new(rig, loop, gait, cycle);
    float phases[4], first_key = 0;
    bool by_feet = fit.key_count == COUNT_OF(phases) && rig->foot_count == 2;
    for (int key = 0; by_feet && key < COUNT_OF(phases); key++) {
        phases[key] = find_pass_or_reach(loop, key);
        first_key += (phases[key] - (float)key / 4) / 4;
    }
    start(&fit, first_key, by_feet ? phases : NULL);
    return mean_distance(&fit);
}
