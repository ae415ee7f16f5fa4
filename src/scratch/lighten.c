// Greedy: each step makes the cut that moves the vertices least for the blocks that it saves.
#include "scratch/lighten.h"

#include "scene/gait.h"
#include "scene/poser.h"
#include "scratch/cost.h"
#include "scratch/motions.h"

#include <string.h>

// Shares of the height. No cut takes a vertex further than this from its path.
#define MOST_STRAY 0.035f
// A joint that moves less than this against its parent costs no keys.
#define STILL 0.0005f
// A bigger rig is far past any budget.
enum { MOST_VERTICES = 600, MOST_JOINTS = 300 };

typedef struct Weights {
    Influence *items; // heaviest first
    int count;
} Weights;

typedef struct Rig {
    const Scene *scene;
    Moments moments; // of the rig as it came. A joint that stays keeps its place in the world
    Costs costs;
    vec3s *origins; // of the joints, in the bind pose
    int *parents;
    Weights *weights; // a vertex each
    double *misfits;  // a vertex each
    Influence *spare; // room for one vertex's weights
    bool *steered;    // by the gait
    bool *essential;  // steered, or a joint that a game may look for
    bool *used;       // moves a vertex, is steered, or lies above a joint that is used
    int *rows;        // a used joint each: 1 if it turns, and 1 more if it shifts
} Rig;

// Takes a joint from one vertex, or out of the skeleton.
typedef struct Cut {
    int joint, vertex;
    double harm; // for each block saved
} Cut;

enum { WHOLE_JOINT = -1 };

static const mat4s *skinning_at(const Rig *rig, int moment) {
    return rig->moments.skinning + moment * rig->scene->joint_count;
}

// The rows of keys that a joint needs under this parent.
static int rows_under(const Rig *rig, int joint, int parent) {
    bool turns = false, shifts = false;
    for (int m = 0; m < rig->moments.count; m++) {
        mat4s own = skinning_at(rig, m)[joint];
        mat4s above = parent == NO_JOINT ? glms_mat4_identity() : skinning_at(rig, m)[parent];
        shifts |= glms_vec3_distance(matrix_point(own, rig->origins[joint]),
                                     matrix_point(above, rig->origins[joint])) >
                  STILL * rig->scene->height;
        for (int axis = 0; axis < 2; axis++)
            turns |= glms_vec4_distance(own.col[axis], above.col[axis]) > STILL;
    }
    return turns + shifts;
}

// Brings `used` and `rows` up to date, and counts what a frame has to work through.
static RigCounts survey(Rig *rig) {
    const Scene *scene = rig->scene;
    RigCounts counts = {0};
    memcpy(rig->used, rig->steered, (size_t)scene->joint_count * sizeof *rig->used);
    for (int v = 0; v < scene->mesh.vertex_count; v++) {
        Weights weights = rig->weights[v];
        for (int i = 0; i < weights.count; i++)
            rig->used[weights.items[i].joint] = true;
        counts.blends += max_int(0, weights.count - 1);
        counts.knobs += weights.count && glms_vec3_distance(scene->mesh.positions[v],
                                                            rig->origins[weights.items->joint]) <
                                             STILL / 16 * scene->height;
    }
    for (int j = scene->joint_count - 1; j >= 0; j--) {
        if (!rig->used[j])
            continue;
        if (rig->parents[j] != NO_JOINT)
            rig->used[rig->parents[j]] = true;
        counts.joints++;
        counts.rows += rig->rows[j] = rows_under(rig, j, rig->parents[j]);
    }
    return counts;
}

static bool has_joint(Weights weights, int joint) {
    for (int i = 0; i < weights.count; i++)
        if (weights.items[i].joint == joint)
            return true;
    return false;
}

static void add_weight(Weights *weights, int joint, float weight) {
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

// A vertex's weights after a cut, in the rig's spare room. A whole joint's share goes to its
// parent, and otherwise to the vertex's other joints.
static Weights weights_after(const Rig *rig, Cut cut, int vertex) {
    Weights before = rig->weights[vertex], after = {rig->spare, 0};
    float sum = 0;
    for (const Influence *i = before.items; i < before.items + before.count; i++) {
        if (i->joint == cut.joint && cut.vertex != WHOLE_JOINT)
            continue;
        add_weight(&after, i->joint == cut.joint ? rig->parents[cut.joint] : i->joint, i->weight);
        sum += i->weight;
    }
    for (int i = 0; i < after.count; i++)
        after.items[i].weight /= sum;
    return after;
}

// The sum of a vertex's squared distances from its path. Infinite if it strays too far.
static double misfit(const Rig *rig, int vertex, Weights weights) {
    const Mesh *mesh = &rig->scene->mesh;
    double sum = 0;
    for (int m = 0; m < rig->moments.count; m++) {
        vec3s at =
            skin_vertex(skinning_at(rig, m), weights.items, weights.count, mesh->positions[vertex]);
        float stray =
            glms_vec3_distance(at, rig->moments.vertices[m * mesh->vertex_count + vertex]);
        if (!(stray <= MOST_STRAY * rig->scene->height))
            return INFINITY;
        sum += (double)stray * stray;
    }
    return sum;
}

static bool touches(const Rig *rig, Cut cut, int vertex) {
    return cut.vertex == WHOLE_JOINT ? has_joint(rig->weights[vertex], cut.joint)
                                     : vertex == cut.vertex;
}

static void consider(const Rig *rig, Cut cut, Cut *best) {
    const Scene *scene = rig->scene;
    int parent = rig->parents[cut.joint];
    RigCounts saved = {0};
    // Between frames even a cut that fits every moment costs a little, so those that save most go
    // first.
    double harm = (double)STILL * STILL * scene->height * scene->height;
    for (int v = 0; v < scene->mesh.vertex_count; v++) {
        if (!touches(rig, cut, v))
            continue;
        if (cut.vertex == WHOLE_JOINT && parent == NO_JOINT)
            return;
        Weights after = weights_after(rig, cut, v);
        harm += misfit(rig, v, after) - rig->misfits[v];
        saved.blends += rig->weights[v].count - after.count;
    }
    if (cut.vertex == WHOLE_JOINT) {
        saved.joints = 1;
        saved.rows = rig->rows[cut.joint];
        for (int j = cut.joint + 1; j < scene->joint_count; j++)
            if (rig->used[j] && rig->parents[j] == cut.joint)
                saved.rows += rig->rows[j] - rows_under(rig, j, parent);
    }
    int blocks = rig_blocks(rig->costs, saved);
    cut.harm = harm / blocks;
    if (blocks > 0 && cut.harm < best->harm)
        *best = cut;
}

static Cut best_cut(const Rig *rig) {
    Cut best = {NO_JOINT, .harm = INFINITY};
    for (int j = 0; j < rig->scene->joint_count; j++)
        if (rig->used[j] && !rig->essential[j])
            consider(rig, (Cut){j, .vertex = WHOLE_JOINT}, &best);
    for (int v = 0; v < rig->scene->mesh.vertex_count; v++)
        for (int i = 1; i < rig->weights[v].count; i++)
            consider(rig, (Cut){rig->weights[v].items[i].joint, .vertex = v}, &best);
    return best;
}

static void make_cut(Rig *rig, Cut cut) {
    for (int v = 0; v < rig->scene->mesh.vertex_count; v++) {
        if (!touches(rig, cut, v))
            continue;
        Weights after = weights_after(rig, cut, v);
        memcpy(rig->weights[v].items, after.items, (size_t)after.count * sizeof *after.items);
        rig->weights[v].count = after.count;
        rig->misfits[v] = misfit(rig, v, after);
    }
    for (int j = 0; cut.vertex == WHOLE_JOINT && j < rig->scene->joint_count; j++)
        if (rig->parents[j] == cut.joint)
            rig->parents[j] = rig->parents[cut.joint];
}

static void mark(bool *marks, int joint) {
    if (joint != NO_JOINT)
        marks[joint] = true;
}

static Rig rig_new(Arena *arena, const Scene *scene) {
    const Mesh *mesh = &scene->mesh;
    int joints = scene->joint_count, influences = mesh->first_influence[mesh->vertex_count];
    Rig rig = {
        .scene = scene,
        .moments = moments_of(arena, scene),
        .costs = frame_costs(scene),
        .origins = NEW(arena, vec3s, joints),
        .parents = NEW(arena, int, joints),
        .weights = NEW(arena, Weights, mesh->vertex_count),
        .misfits = NEW(arena, double, mesh->vertex_count),
        .spare = NEW(arena, Influence, influences),
        .steered = NEW(arena, bool, joints),
        .used = NEW(arena, bool, joints),
        .rows = NEW(arena, int, joints),
    };
    Poser bind = poser_new(arena, scene);
    for (int j = 0; j < joints; j++) {
        rig.origins[j] = poser_joint(&bind, j);
        rig.parents[j] = scene->joints[j].parent;
    }
    Influence *copy = COPY(arena, mesh->influences, influences);
    for (int v = 0; v < mesh->vertex_count; v++)
        rig.weights[v] = (Weights){copy + mesh->first_influence[v],
                                   mesh->first_influence[v + 1] - mesh->first_influence[v]};
    if (scene->gait)
        gait_mark_joints(scene->gait, rig.steered);
    rig.essential = COPY(arena, rig.steered, joints);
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

// Makes each joint of a pose relative to its new parent, which was above it before.
static void rehang(const Rig *rig, const Joint *old, Transform *pose) {
    for (int j = rig->scene->joint_count - 1; j >= 0; j--)
        for (int above = old[j].parent; above != rig->parents[j]; above = old[above].parent) {
            pose[j].translation =
                glms_vec3_add(pose[above].translation,
                              glms_quat_rotatev(pose[above].rotation, pose[j].translation));
            pose[j].rotation =
                glms_quat_normalize(glms_quat_mul(pose[above].rotation, pose[j].rotation));
        }
}

static void adopt_skeleton(Arena *arena, const Rig *rig, Scene *scene) {
    int joints = scene->joint_count;
    const Joint *old = scene->joints;
    for (Clip **each = own_motions(arena, scene); *each; each++)
        for (int frame = 0; (*each)->poses && frame < (*each)->frame_count; frame++)
            rehang(rig, old, (*each)->poses + frame * joints);
    if (scene->gait) {
        const Clip *keys = &scene->gait->keys;
        gait_align(keys->poses + joints, keys->frame_count - 1, keys->poses, joints);
    }
    Transform *rest = NEW(arena, Transform, joints);
    for (int j = 0; j < joints; j++)
        rest[j] = old[j].rest;
    rehang(rig, old, rest);
    scene->joints = NEW(arena, Joint, joints);
    for (int j = 0; j < joints; j++)
        scene->joints[j] = (Joint){old[j].name, rig->parents[j], rest[j]};
}

static void adopt_weights(Arena *arena, const Rig *rig, Mesh *mesh) {
    mesh->influences = NEW(arena, Influence, mesh->first_influence[mesh->vertex_count]);
    mesh->first_influence = NEW(arena, int, mesh->vertex_count + 1);
    for (int v = 0, count = 0; v < mesh->vertex_count; v++) {
        for (int i = 0; i < rig->weights[v].count; i++)
            mesh->influences[count++] = rig->weights[v].items[i];
        mesh->first_influence[v + 1] = count;
    }
}

static float furthest_stray(Arena *arena, const Rig *rig, const Scene *scene) {
    Moments now = moments_of(arena, scene);
    float furthest = 0;
    for (int i = 0; i < now.count * scene->mesh.vertex_count; i++)
        furthest = fmaxf(furthest, glms_vec3_distance(now.vertices[i], rig->moments.vertices[i]));
    return furthest;
}

static bool can_lighten(const Scene *scene) {
    for (int c = 0; c < scene->clip_count; c++)
        if (scene->clips[c].positions)
            return false;
    // Whoever asks for more faces has chosen detail over speed.
    return (scene->gait || scene->clip_count) && scene->joint_count && scene->mesh.vertex_count &&
           scene->mesh.vertex_count <= MOST_VERTICES && scene->mesh.triangle_count <= SCRATCH_FACES;
}

int lighten_rig(Context *ctx, Scene *scene) {
    if (!can_lighten(scene))
        return scene->mesh.triangle_count;
    Arena arena = {0};
    Rig rig = rig_new(&arena, scene);
    RigCounts before = survey(&rig), now = before;
    while (now.joints <= MOST_JOINTS && rig_blocks(rig.costs, now) > rig.costs.spare) {
        Cut cut = best_cut(&rig);
        if (cut.joint == NO_JOINT)
            break;
        make_cut(&rig, cut);
        now = survey(&rig);
    }
    if (now.joints < before.joints || now.blends < before.blends) {
        adopt_skeleton(ctx->arena, &rig, scene);
        adopt_weights(ctx->arena, &rig, &scene->mesh);
        note(ctx,
             "Scratch: for speed, kept %d of %d joints and %d of %d skin weights, which moves a "
             "vertex by up to %.0f mm",
             now.joints, before.joints, scene->mesh.vertex_count + now.blends,
             scene->mesh.vertex_count + before.blends, 1000 * furthest_stray(&arena, &rig, scene));
    }
    arena_free(&arena);
    return affordable_faces(rig.costs, now, scene->mesh.triangle_count);
}
