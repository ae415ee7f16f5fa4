// Greedy simplification: each step removes the joint or skin weight that adds the least squared
// vertex error for each block that it saves.
#include "scratch/simplify_rig.h"

#include "scene/gait.h"
#include "scene/poser.h"
#include "scratch/cost.h"
#include "scratch/motions.h"

#include <string.h>

// Fractions of the height. No removal takes a vertex further than this from its path.
#define MAX_ERROR 0.035f
// The same, for a figure that must keep its shape: what packing would lose anyway.
#define UNSEEN_ERROR 0.001f
// A joint that moves less than this relative to its parent needs no track.
#define STATIC_TOLERANCE 0.0005f
// A vertex this near its joint is quantized onto it.
#define ON_JOINT (STATIC_TOLERANCE / 16)
// A bigger rig is far past any budget.
enum { MAX_SIMPLIFIED_VERTICES = 600, MAX_SIMPLIFIED_JOINTS = 300 };

typedef struct VertexInfluences {
    Influence *items; // heaviest first
    int count;
} VertexInfluences;

typedef struct RigSimplifier {
    const Scene *scene;
    PoseSamples samples; // of the rig as it came. A joint that stays keeps its world transform
    FrameCosts costs;
    float max_error; // metres
    vec3s *origins;  // of the joints, in the bind pose
    int *parents;
    VertexInfluences *weights;  // a vertex each
    double *errors;             // a vertex each: see vertex_error
    Influence *scratch_weights; // working memory for one vertex's weights
    bool *is_gait_joint;        // driven by the gait's IK
    bool *essential;            // a gait joint, or a joint that a game may look for
    bool *used;  // moves a vertex, is a gait joint, or is an ancestor of a used joint
    int *tracks; // a used joint each: 1 if it rotates, and 1 more if it translates
} RigSimplifier;

// Removes a joint from one vertex's weights, or from the skeleton.
typedef struct RigRemoval {
    int joint, vertex;
    double error; // added error for each block saved
} RigRemoval;

enum { WHOLE_JOINT = -1 };

static const mat4s *skinning_at(const RigSimplifier *rig, int sample) {
    return rig->samples.skinning + sample * rig->scene->joint_count;
}

// The tracks that a joint needs under this parent.
static int tracks_under(const RigSimplifier *rig, int joint, int parent) {
    bool rotates = false, translates = false;
    for (int m = 0; m < rig->samples.count; m++) {
        mat4s own = skinning_at(rig, m)[joint];
        mat4s above = parent == NO_JOINT ? glms_mat4_identity() : skinning_at(rig, m)[parent];
        translates |= glms_vec3_distance(matrix_point(own, rig->origins[joint]),
                                         matrix_point(above, rig->origins[joint])) >
                      STATIC_TOLERANCE * rig->scene->height;
        for (int axis = 0; axis < 2; axis++)
            rotates |= glms_vec4_distance(own.col[axis], above.col[axis]) > STATIC_TOLERANCE;
    }
    return rotates + translates;
}

// Brings `used` and `tracks` up to date, and counts what a frame has to work through.
static RigCounts count_rig(RigSimplifier *rig) {
    const Scene *scene = rig->scene;
    RigCounts counts = {0};
    memcpy(rig->used, rig->is_gait_joint, (size_t)scene->joint_count * sizeof *rig->used);
    for (int v = 0; v < scene->mesh.vertex_count; v++) {
        VertexInfluences weights = rig->weights[v];
        for (int i = 0; i < weights.count; i++)
            rig->used[weights.items[i].joint] = true;
        counts.extra_weights += max_int(0, weights.count - 1);
        counts.joint_vertices +=
            weights.count &&
            glms_vec3_distance(scene->mesh.positions[v], rig->origins[weights.items->joint]) <
                ON_JOINT * scene->height;
    }
    for (int j = scene->joint_count - 1; j >= 0; j--) {
        if (!rig->used[j])
            continue;
        if (rig->parents[j] != NO_JOINT)
            rig->used[rig->parents[j]] = true;
        counts.joints++;
        rig->tracks[j] = tracks_under(rig, j, rig->parents[j]);
        counts.tracks += rig->tracks[j];
    }
    return counts;
}

static bool has_joint(VertexInfluences weights, int joint) {
    for (int i = 0; i < weights.count; i++)
        if (weights.items[i].joint == joint)
            return true;
    return false;
}

static void add_weight(VertexInfluences *weights, int joint, float weight) {
    int at = 0;
    while (at < weights->count && weights->items[at].joint != joint)
        at++;
    if (at < weights->count)
        weight += weights->items[at].weight;
    else
        weights->count++;
    for (; at > 0 && weights->items[at - 1].weight < weight; at--)
        weights->items[at] = weights->items[at - 1];
    weights->items[at] = (Influence){joint, weight};
}

// A vertex's weights after a removal, in `scratch_weights`. A joint that leaves the skeleton gives
// its weight to its parent. Otherwise the other weights are normalised.
static VertexInfluences weights_after(const RigSimplifier *rig, RigRemoval removal, int vertex) {
    VertexInfluences before = rig->weights[vertex], after = {rig->scratch_weights, 0};
    float sum = 0;
    for (const Influence *i = before.items; i < before.items + before.count; i++) {
        if (i->joint == removal.joint && removal.vertex != WHOLE_JOINT)
            continue;
        add_weight(&after, i->joint == removal.joint ? rig->parents[removal.joint] : i->joint,
                   i->weight);
        sum += i->weight;
    }
    for (int i = 0; i < after.count; i++)
        after.items[i].weight /= sum;
    return after;
}

// The sum of a vertex's squared distances from its path. Infinite if any passes the limit.
static double vertex_error(const RigSimplifier *rig, int vertex, VertexInfluences weights) {
    const Mesh *mesh = &rig->scene->mesh;
    double sum = 0;
    for (int m = 0; m < rig->samples.count; m++) {
        vec3s at =
            skin_vertex(skinning_at(rig, m), weights.items, weights.count, mesh->positions[vertex]);
        float distance =
            glms_vec3_distance(at, rig->samples.vertices[m * mesh->vertex_count + vertex]);
        if (!(distance <= rig->max_error))
            return INFINITY;
        sum += (double)distance * distance;
    }
    return sum;
}

static bool affects(const RigSimplifier *rig, RigRemoval removal, int vertex) {
    return removal.vertex == WHOLE_JOINT ? has_joint(rig->weights[vertex], removal.joint)
                                         : vertex == removal.vertex;
}

static void consider(const RigSimplifier *rig, RigRemoval removal, RigRemoval *best) {
    const Scene *scene = rig->scene;
    int parent = rig->parents[removal.joint];
    RigCounts saved = {0};
    // Between frames even a removal that fits every sample adds a little error, so those that save
    // most go first.
    double error = (double)STATIC_TOLERANCE * STATIC_TOLERANCE * scene->height * scene->height;
    for (int v = 0; v < scene->mesh.vertex_count; v++) {
        if (!affects(rig, removal, v))
            continue;
        if (removal.vertex == WHOLE_JOINT && parent == NO_JOINT)
            return;
        VertexInfluences after = weights_after(rig, removal, v);
        error += vertex_error(rig, v, after) - rig->errors[v];
        saved.extra_weights += rig->weights[v].count - after.count;
    }
    if (removal.vertex == WHOLE_JOINT) {
        saved.joints = 1;
        saved.tracks = rig->tracks[removal.joint];
        for (int j = removal.joint + 1; j < scene->joint_count; j++)
            if (rig->used[j] && rig->parents[j] == removal.joint)
                saved.tracks += rig->tracks[j] - tracks_under(rig, j, parent);
    }
    int blocks = rig_blocks(rig->costs, saved);
    removal.error = error / blocks;
    if (blocks > 0 && removal.error < best->error)
        *best = removal;
}

static RigRemoval best_removal(const RigSimplifier *rig) {
    RigRemoval best = {.joint = NO_JOINT, .error = INFINITY};
    for (int j = 0; j < rig->scene->joint_count; j++)
        if (rig->used[j] && !rig->essential[j])
            consider(rig, (RigRemoval){.joint = j, .vertex = WHOLE_JOINT}, &best);
    for (int v = 0; v < rig->scene->mesh.vertex_count; v++)
        for (int i = 1; i < rig->weights[v].count; i++)
            consider(rig, (RigRemoval){.joint = rig->weights[v].items[i].joint, .vertex = v},
                     &best);
    return best;
}

static void apply_removal(RigSimplifier *rig, RigRemoval removal) {
    for (int v = 0; v < rig->scene->mesh.vertex_count; v++) {
        if (!affects(rig, removal, v))
            continue;
        VertexInfluences after = weights_after(rig, removal, v);
        memcpy(rig->weights[v].items, after.items, (size_t)after.count * sizeof *after.items);
        rig->weights[v].count = after.count;
        rig->errors[v] = vertex_error(rig, v, after);
    }
    for (int j = 0; removal.vertex == WHOLE_JOINT && j < rig->scene->joint_count; j++)
        if (rig->parents[j] == removal.joint)
            rig->parents[j] = rig->parents[removal.joint];
}

static void mark(bool *marks, int joint) {
    if (joint != NO_JOINT)
        marks[joint] = true;
}

static RigSimplifier simplifier_new(Arena *arena, const Scene *scene) {
    const Mesh *mesh = &scene->mesh;
    int joints = scene->joint_count, influences = mesh->first_influence[mesh->vertex_count];
    RigSimplifier rig = {
        .scene = scene,
        .samples = sample_poses(arena, scene),
        .costs = frame_costs(scene),
        .origins = NEW(arena, vec3s, joints),
        .parents = NEW(arena, int, joints),
        .weights = NEW(arena, VertexInfluences, mesh->vertex_count),
        .errors = NEW(arena, double, mesh->vertex_count),
        .scratch_weights = NEW(arena, Influence, influences),
        .is_gait_joint = NEW(arena, bool, joints),
        .used = NEW(arena, bool, joints),
        .tracks = NEW(arena, int, joints),
    };
    Poser bind = poser_new(arena, scene);
    for (int j = 0; j < joints; j++) {
        rig.origins[j] = poser_joint(&bind, j);
        rig.parents[j] = scene->joints[j].parent;
    }
    Influence *copy = COPY(arena, mesh->influences, influences);
    for (int v = 0; v < mesh->vertex_count; v++)
        rig.weights[v] =
            (VertexInfluences){copy + mesh->first_influence[v],
                               mesh->first_influence[v + 1] - mesh->first_influence[v]};
    if (scene->gait)
        gait_mark_joints(scene->gait, rig.is_gait_joint);
    rig.essential = COPY(arena, rig.is_gait_joint, joints);
    if (scene->body.found) {
        const Body *body = &scene->body;
        mark(rig.essential, body->hips);
        mark(rig.essential, body->head);
        for (int i = 0; i < LIMBS; i++) {
            const Limb *limb = body_limb(body, i);
            mark(rig.essential, limb->upper);
            mark(rig.essential, limb->lower);
            mark(rig.essential, limb->end);
        }
    }
    return rig;
}

// Makes each joint of a pose relative to its new parent, which was an ancestor before.
static void reparent_pose(const RigSimplifier *rig, const Joint *old, Transform *pose) {
    for (int j = rig->scene->joint_count - 1; j >= 0; j--)
        for (int above = old[j].parent; above != rig->parents[j]; above = old[above].parent) {
            pose[j].translation =
                glms_vec3_add(pose[above].translation,
                              glms_quat_rotatev(pose[above].rotation, pose[j].translation));
            pose[j].rotation =
                glms_quat_normalize(glms_quat_mul(pose[above].rotation, pose[j].rotation));
        }
}

static void write_skeleton(Arena *arena, const RigSimplifier *rig, Scene *scene) {
    int joints = scene->joint_count;
    const Joint *old = scene->joints;
    for (Clip **each = editable_clips(arena, scene); *each; each++)
        for (int frame = 0; (*each)->poses && frame < (*each)->frame_count; frame++)
            reparent_pose(rig, old, (*each)->poses + frame * joints);
    if (scene->gait) {
        const Clip *keys = &scene->gait->keys;
        gait_align(keys->poses + joints, keys->frame_count - 1, keys->poses, joints);
    }
    Transform *rest = NEW(arena, Transform, joints);
    for (int j = 0; j < joints; j++)
        rest[j] = old[j].rest;
    reparent_pose(rig, old, rest);
    scene->joints = NEW(arena, Joint, joints);
    for (int j = 0; j < joints; j++)
        scene->joints[j] = (Joint){old[j].name, rig->parents[j], rest[j]};
}

static void write_weights(Arena *arena, const RigSimplifier *rig, Mesh *mesh) {
    mesh->influences = NEW(arena, Influence, mesh->first_influence[mesh->vertex_count]);
    mesh->first_influence = NEW(arena, int, mesh->vertex_count + 1);
    for (int v = 0, count = 0; v < mesh->vertex_count; v++) {
        for (int i = 0; i < rig->weights[v].count; i++)
            mesh->influences[count++] = rig->weights[v].items[i];
        mesh->first_influence[v + 1] = count;
    }
}

static float largest_error(Arena *arena, const RigSimplifier *rig, const Scene *scene) {
    PoseSamples now = sample_poses(arena, scene);
    float largest = 0;
    for (int i = 0; i < now.count * scene->mesh.vertex_count; i++)
        largest = fmaxf(largest, glms_vec3_distance(now.vertices[i], rig->samples.vertices[i]));
    return largest;
}

static bool can_simplify(const Scene *scene) {
    for (int c = 0; c < scene->clip_count; c++)
        if (scene->clips[c].positions)
            return false;
    // Whoever asks for more faces has chosen detail over speed.
    return (scene->gait || scene->clip_count) && scene->joint_count && scene->mesh.vertex_count &&
           scene->mesh.vertex_count <= MAX_SIMPLIFIED_VERTICES &&
           scene->mesh.triangle_count <= SCRATCH_FACES;
}

int simplify_rig(Context *ctx, Scene *scene, bool keeps_shape, float *moved) {
    if (!can_simplify(scene))
        return scene->mesh.triangle_count;
    Arena arena = {0};
    RigSimplifier rig = simplifier_new(&arena, scene);
    rig.max_error = (keeps_shape ? UNSEEN_ERROR : MAX_ERROR) * scene->height;
    RigCounts before = count_rig(&rig), now = before;
    while (now.joints <= MAX_SIMPLIFIED_JOINTS &&
           rig_blocks(rig.costs, now) > rig.costs.rig_budget) {
        RigRemoval removal = best_removal(&rig);
        if (removal.joint == NO_JOINT)
            break;
        apply_removal(&rig, removal);
        now = count_rig(&rig);
    }
    if (now.joints < before.joints || now.extra_weights < before.extra_weights) {
        write_skeleton(ctx->arena, &rig, scene);
        write_weights(ctx->arena, &rig, &scene->mesh);
        float error = largest_error(&arena, &rig, scene);
        *moved += error;
        note(ctx,
             "Scratch: for speed, kept %d of %d joints and %d of %d skin weights, which moves a "
             "vertex by up to %.0f mm",
             now.joints, before.joints, scene->mesh.vertex_count + now.extra_weights,
             scene->mesh.vertex_count + before.extra_weights, 1000 * error);
    }
    arena_free(&arena);
    return affordable_faces(rig.costs, now, scene->mesh.triangle_count);
}
