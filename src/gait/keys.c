// Fits key poses by Gauss-Newton steps on one joint at a time, from the root outward, so that each
// joint makes up for the error that its ancestors left.
#include "gait/keys.h"

#include "gait/least_squares.h"

enum {
    TIMINGS = 12, // phases tried for the first key, across the gap between two keys
    SWEEPS = 15,  // over the skeleton; more gain under 1%
};

// Leg lengths: a joint's rotation error counts as the movement of a point this far from it. That
// stands for the mesh around a bone, and keeps a limb from twisting to put its end right.
#define ROTATION_RADIUS 0.08f
// Leg lengths: a smaller residual counts by its square, and a larger one by its length (a
// pseudo-Huber loss).
#define HUBER_THRESHOLD 0.01f
// A channel that varies less, in radians or leg lengths, stays as it is and so costs no bytes.
#define MIN_VARIATION 1e-3f

// Keys stay near the pass and the reach unless moving them gains 20% for half the gap between two.
#define OFFSET_COST 0.8f

// Which part of a joint's keys a step changes.
typedef enum KeyComponent { KEY_TRANSLATION, KEY_ROTATION } KeyComponent;

typedef struct KeyFit {
    const GaitRig *rig;
    const SampledLoop *loop;
    Gait *gait;
    int cycle, joint_count, key_count;
    Transform *keys;
    float weights[SAMPLES][LOPEI_MAX_KEYS];
    // In world space, SAMPLES x joint_count: the loop, and the blend of the keys.
    Transform *target, *blended;
    float *importance; // one weight per joint
    NormalEquations equations;
} KeyFit;

static vec3s vector_part(versors rotation) {
    return v3(rotation.x, rotation.y, rotation.z);
}

// One joint's blend at one sample. Its rotation is not yet of unit length.
static Transform blend(const KeyFit *fit, int joint, int sample) {
    return gait_sum(fit->keys + joint, fit->joint_count, fit->weights[sample], fit->key_count);
}

// Computes a joint's world transform from its parent's, which is up to date.
static void set_world(const KeyFit *fit, Transform *world, int joint, Transform local) {
    int parent = fit->rig->scene->joints[joint].parent;
    Transform parent_world = parent == NO_JOINT ? TRANSFORM_IDENTITY : world[parent];
    vec3s offset = glms_quat_rotatev(parent_world.rotation,
                                     glms_vec3_mul(parent_world.scale, local.translation));
    world[joint] = (Transform){
        .rotation = glms_quat_normalize(glms_quat_mul(parent_world.rotation, local.rotation)),
        .translation = glms_vec3_add(parent_world.translation, offset),
        .scale = glms_vec3_mul(parent_world.scale, local.scale),
    };
}

// Brings `blended` up to date for a joint and its descendants, or for all with NO_JOINT.
static void update_blended(KeyFit *fit, int top) {
    for (int j = max_int(top, 0); j < fit->joint_count; j++) {
        if (!joint_is_under(fit->rig->scene, j, top))
            continue;
        for (int sample = 0; sample < SAMPLES; sample++)
            set_world(fit, fit->blended + sample * fit->joint_count, j, blend(fit, j, sample));
    }
}

// A hand's many joints count as one between them, and so do a face's.
static float *weigh_joints(const GaitRig *rig) {
    const Scene *scene = rig->scene;
    int tops[] = {scene->body.arms[LEFT].end, scene->body.arms[RIGHT].end, scene->body.head};
    float *importance = NEW(rig->arena, float, scene->joint_count);
    for (int j = 0; j < scene->joint_count; j++)
        importance[j] = !rig->above_pelvis[j];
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

static KeyFit fit_new(const GaitRig *rig, const SampledLoop *loop, Gait *gait, int cycle) {
    int joints = rig->scene->joint_count;
    KeyFit fit = {.rig = rig, .loop = loop, .gait = gait, .cycle = cycle, .joint_count = joints};
    fit.key_count = gait->plan.key_count;
    fit.keys = gait->keys.poses + gait_frame(gait, cycle, 0) * joints;
    fit.target = NEW(rig->arena, Transform, SAMPLES * joints);
    fit.blended = NEW(rig->arena, Transform, SAMPLES * joints);
    fit.importance = weigh_joints(rig);
    fit.equations = equations_new(rig->arena, 3 * fit.key_count);
    for (int i = 0; i < SAMPLES * joints; i++)
        set_world(&fit, fit.target + i / joints * joints, i % joints, loop->poses[i]);
    return fit;
}

// Takes the loop's poses at these phases as keys, to be played evenly from `first_key`.
static void reset_keys(KeyFit *fit, float first_key, const float *phases) {
    fit->gait->plan.cycles[fit->cycle].first_key = first_key;
    for (int sample = 0; sample < SAMPLES; sample++)
        lopei_key_weights(&fit->gait->plan, fit->cycle, (float)sample / SAMPLES,
                          fit->weights[sample]);
    for (int key = 0; key < fit->key_count; key++) {
        float phase = phases ? phases[key] : first_key + (float)key / (float)fit->key_count;
        loop_sample(fit->rig, fit->loop, phase, fit->keys + key * fit->joint_count);
    }
    gait_align(fit->keys, fit->key_count, fit->gait->keys.poses, fit->joint_count);
    update_blended(fit, NO_JOINT);
}

static float mean_distance(const KeyFit *fit) {
    double sum = 0, total = 0;
    for (int i = 0; i < SAMPLES * fit->joint_count; i++) {
        float importance = fit->importance[i % fit->joint_count];
        sum += importance *
               glms_vec3_distance(fit->target[i].translation, fit->blended[i].translation);
        total += importance;
    }
    return (float)(sum / total);
}

// The error of a subtree at one sample, as a quadratic in a small rotation or translation v of its
// root, in world space: v . hessian v - 2 v . descent, and a constant. `descent` is minus half the
// gradient.
typedef struct ErrorQuadratic {
    mat3s hessian;
    vec3s descent;
} ErrorQuadratic;

// One joint's error at one sample, in world space, and its weight.
typedef struct JointResidual {
    vec3s shift, turn; // metres; and a rotation vector, in radians
    float weight;
} JointResidual;

// Iteratively reweighted least squares: dividing each square by its length minimises the mean
// distance.
static JointResidual residual_at(const KeyFit *fit, int joint, int sample) {
    const Transform *blended = &fit->blended[sample * fit->joint_count + joint];
    const Transform *target = &fit->target[sample * fit->joint_count + joint];
    versors turn = glms_quat_mul(target->rotation, glms_quat_conjugate(blended->rotation));
    JointResidual residual = {.shift = glms_vec3_sub(target->translation, blended->translation),
                              .turn = glms_vec3_scale(vector_part(turn), turn.w < 0 ? -2 : 2)};
    float radius = ROTATION_RADIUS * fit->rig->leg_length,
          threshold = HUBER_THRESHOLD * fit->rig->leg_length;
    float square =
        glms_vec3_norm2(residual.shift) + radius * radius * glms_vec3_norm2(residual.turn);
    residual.weight = fit->importance[joint] * threshold / sqrtf(threshold * threshold + square);
    return residual;
}

static void add_rotation_term(ErrorQuadratic *quadratic, JointResidual residual, vec3s lever,
                              float radius) {
    vec3s torque =
        glms_vec3_muladds(residual.turn, radius * radius, glms_cross(lever, residual.shift));
    quadratic->descent = glms_vec3_muladds(torque, residual.weight, quadratic->descent);
    for (int i = 0; i < 3; i++) {
        vec3s *column = &quadratic->hessian.col[i];
        *column = glms_vec3_muladds(lever, -residual.weight * lever.raw[i], *column);
        column->raw[i] += residual.weight * (glms_vec3_norm2(lever) + radius * radius);
    }
}

static void add_translation_term(ErrorQuadratic *quadratic, JointResidual residual) {
    quadratic->descent = glms_vec3_muladds(residual.shift, residual.weight, quadratic->descent);
    for (int i = 0; i < 3; i++)
        quadratic->hessian.raw[i][i] += residual.weight;
}

static void find_quadratics(const KeyFit *fit, int top, KeyComponent component,
                            ErrorQuadratic *quadratics) {
    for (int j = top; j < fit->joint_count; j++) {
        if (!joint_is_under(fit->rig->scene, j, top))
            continue;
        for (int sample = 0; sample < SAMPLES; sample++) {
            const Transform *blended = fit->blended + sample * fit->joint_count;
            vec3s lever = glms_vec3_sub(blended[j].translation, blended[top].translation);
            JointResidual residual = residual_at(fit, j, sample);
            if (component == KEY_ROTATION)
                add_rotation_term(&quadratics[sample], residual, lever,
                                  ROTATION_RADIUS * fit->rig->leg_length);
            else
                add_translation_term(&quadratics[sample], residual);
        }
    }
}

// The Jacobian: the joint's world-space motion for a small change in each key, about or along each
// of its parent's axes.
static void find_jacobian(const KeyFit *fit, int joint, int sample, KeyComponent component,
                          vec3s *jacobian) {
    int parent = fit->rig->scene->joints[joint].parent;
    Transform parent_world =
        parent == NO_JOINT ? TRANSFORM_IDENTITY : fit->blended[sample * fit->joint_count + parent];
    versors inverse_blend = glms_quat_inv(blend(fit, joint, sample).rotation);
    for (int i = 0; i < 3 * fit->key_count; i++) {
        vec3s axis = v3(i % 3 == 0, i % 3 == 1, i % 3 == 2);
        versors relative =
            glms_quat_mul(fit->keys[i / 3 * fit->joint_count + joint].rotation, inverse_blend);
        axis = component == KEY_ROTATION
                   ? glms_vec3_muladds(axis, relative.w, glms_cross(axis, vector_part(relative)))
                   : glms_vec3_mul(axis, parent_world.scale);
        jacobian[i] = glms_vec3_scale(glms_quat_rotatev(parent_world.rotation, axis),
                                      fit->weights[sample][i / 3]);
    }
}

// One Gauss-Newton step on a joint's rotations, or on its translations.
static void gauss_newton_step(KeyFit *fit, int joint, KeyComponent component) {
    ErrorQuadratic quadratics[SAMPLES] = {0};
    find_quadratics(fit, joint, component, quadratics);
    NormalEquations *equations = &fit->equations;
    equations_clear(equations);
    for (int sample = 0; sample < SAMPLES; sample++) {
        vec3s jacobian[3 * LOPEI_MAX_KEYS];
        find_jacobian(fit, joint, sample, component, jacobian);
        for (int i = 0; i < 3 * fit->key_count; i++) {
            vec3s weighted = glms_mat3_mulv(quadratics[sample].hessian, jacobian[i]);
            for (int j = 0; j <= i; j++)
                equations->matrix[i * equations->count + j] += glms_dot(weighted, jacobian[j]);
            equations->values[i] += glms_dot(quadratics[sample].descent, jacobian[i]);
        }
    }
    equations_solve(equations);

    for (int key = 0; key < fit->key_count; key++) {
        Transform *local = &fit->keys[key * fit->joint_count + joint];
        const double *step = equations->values + 3 * key;
        vec3s move = v3((float)step[0], (float)step[1], (float)step[2]);
        versors turn = {{move.x / 2, move.y / 2, move.z / 2, 1}};
        if (component == KEY_ROTATION)
            local->rotation = glms_quat_normalize(glms_quat_mul(turn, local->rotation));
        else
            local->translation = glms_vec3_add(local->translation, move);
    }
    update_blended(fit, joint);
}

// Steps each joint whose channels move, parents first.
static void sweep(KeyFit *fit) {
    for (int j = 0; j < fit->joint_count; j++) {
        const Transform *first = &fit->loop->poses[j];
        bool shifts = false, turns = false;
        for (int sample = 1; sample < SAMPLES; sample++) {
            const Transform *now = first + sample * fit->joint_count;
            versors turn = glms_quat_mul(now->rotation, glms_quat_conjugate(first->rotation));
            turns |= 2 * glms_quat_imaglen(turn) > MIN_VARIATION;
            shifts |= glms_vec3_distance(now->translation, first->translation) >
                      MIN_VARIATION * fit->rig->leg_length;
        }
        if (shifts)
            gauss_newton_step(fit, j, KEY_TRANSLATION);
        if (turns)
            gauss_newton_step(fit, j, KEY_ROTATION);
    }
    gait_align(fit->keys, fit->key_count, fit->gait->keys.poses, fit->joint_count);
}

// With two keys a step, only some timings can show the rise and fall of the hips at all. That is
// where the eye reads weight, so it counts as much again as the whole body.
static float cost_of_timing(const KeyFit *fit, float offset) {
    float bounce = 0;
    for (int i = fit->rig->scene->body.hips; i < SAMPLES * fit->joint_count; i += fit->joint_count)
        bounce += fabsf(fit->target[i].translation.y - fit->blended[i].translation.y) / SAMPLES;
    return (mean_distance(fit) + bounce) * (1 + OFFSET_COST * offset * offset);
}

float keys_fit(const GaitRig *rig, const SampledLoop *loop, Gait *gait, int cycle) {
    KeyFit fit = fit_new(rig, loop, gait, cycle);
    float best = 0, least = INFINITY;
    // An odd number of keys blends into the same curves whatever their timing.
    for (int i = 0; fit.key_count % 2 == 0 && i < TIMINGS; i++) {
        float offset = (float)i / TIMINGS - 0.5f, first_key = offset / (float)fit.key_count;
        reset_keys(&fit, first_key, NULL);
        sweep(&fit);
        float cost = cost_of_timing(&fit, offset);
        if (cost < least) {
            least = cost;
            best = first_key;
        }
    }
    reset_keys(&fit, best, NULL);
    for (int i = 0; i < SWEEPS; i++)
        sweep(&fit);
    return mean_distance(&fit);
}

// The phase within an eighth of a cycle of the key's own at which the ankles are closest, for a
// pass, or furthest apart, for a reach.
static float find_pass_or_reach(const SampledLoop *loop, int key) {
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

float keys_pick(const GaitRig *rig, const SampledLoop *loop, Gait *gait, int cycle) {
    KeyFit fit = fit_new(rig, loop, gait, cycle);
    float phases[4], first_key = 0;
    bool by_feet = fit.key_count == COUNT_OF(phases) && rig->foot_count == 2;
    for (int key = 0; by_feet && key < COUNT_OF(phases); key++) {
        phases[key] = find_pass_or_reach(loop, key);
        first_key += (phases[key] - (float)key / 4) / 4;
    }
    reset_keys(&fit, first_key, by_feet ? phases : NULL);
    return mean_distance(&fit);
}
