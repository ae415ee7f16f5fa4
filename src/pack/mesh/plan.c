// Plans a mesh's coding, and divides the error between the mesh and the clips.
#include "pack/mesh/plan.h"

#include "scene/gait.h"
#include "scene/poser.h"

enum {
    FEW_TRIANGLES = 64, // version 1 holds so many in about as few bytes
    LEVER_POSES = 128,  // spread over all the frames
};
// A game may bend a joint that no clip does. This is the chord of a turn of 30 degrees.
#define LEAST_BEND 0.5f
#define MIN_SHARE 0.125
#define MAX_SHARE 0.7
#define WEIGHT_SHARE 0.15 // of the error
// How many of a frame's numbers cost bits, for each joint.
#define CHANNELS_PER_JOINT 1.5

bool mesh_wants_coder(const Mesh *mesh) {
    if (mesh->triangle_count > FEW_TRIANGLES)
        return true;
    for (int t = 0; mesh->triangle_parts && t < mesh->triangle_count; t++) {
        const Material *material = &mesh->parts[mesh->triangle_parts[t]].material;
        if (material_has_images(material) || material->alpha_mode != ALPHA_OPAQUE ||
            material->double_sided)
            return true;
    }
    return mesh->triangle_count && mesh->normals && !mesh->line_count;
}

static void widen_levers(const MeshPlan *plan, const Poser *poser, mat4s *skinning) {
    const Mesh *mesh = &plan->scene->mesh;
    for (int j = 0; j < plan->scene->joint_count; j++)
        skinning[j] = glms_mat4_mul(poser->world[j], poser->inverse_bind[j]);
    for (int p = 0; p < plan->welded.point_count; p++) {
        int v = plan->welded.vertex_of[p], first = mesh->first_influence[v];
        for (int i = first + 1; i < mesh->first_influence[v + 1]; i++) {
            vec3s own = matrix_point(skinning[mesh->influences[i].joint], mesh->positions[v]);
            vec3s heaviest =
                matrix_point(skinning[mesh->influences[first].joint], mesh->positions[v]);
            plan->levers[i] = fmaxf(plan->levers[i], glms_vec3_distance(own, heaviest));
        }
    }
}

// A copy takes its original's weights, so those must be fine enough for both.
static void share_levers(const MeshPlan *plan) {
    const int *first = plan->scene->mesh.first_influence, *vertex_of = plan->welded.vertex_of;
    for (int p = plan->welded.point_count - 1; plan->symmetry.originals && p >= 0; p--) {
        if (plan->symmetry.originals[p] < 0)
            continue;
        int own = vertex_of[p], other = vertex_of[plan->symmetry.originals[p]];
        for (int i = 1; i < min_int(first[own + 1] - first[own], first[other + 1] - first[other]);
             i++)
            plan->levers[first[other] + i] =
                fmaxf(plan->levers[first[other] + i], plan->levers[first[own] + i]);
    }
}

// Clips 0 to clip_count, of which the last is the gait's keys. NULL if it moves no joints.
static const Clip *posed_clip(const Scene *scene, int index) {
    const Clip *clip = index < scene->clip_count ? &scene->clips[index]
                       : scene->gait             ? &scene->gait->keys
                                                 : NULL;
    return clip && clip->poses ? clip : NULL;
}

static int posed_frames(const Scene *scene) {
    int frames = 0;
    for (int i = 0; i <= scene->clip_count; i++)
        frames += posed_clip(scene, i) ? posed_clip(scene, i)->frame_count : 0;
    return frames;
}

static void measure_levers(Arena *arena, MeshPlan *plan) {
    const Scene *scene = plan->scene;
    const Mesh *mesh = &scene->mesh;
    Arena work = {0};
    Poser poser = poser_new(&work, scene);
    plan->levers = NEW(arena, float, mesh->first_influence[mesh->vertex_count]);
    for (int v = 0; v < mesh->vertex_count; v++)
        for (int first = mesh->first_influence[v], i = first + 1; i < mesh->first_influence[v + 1];
             i++) {
            int later = max_int(mesh->influences[first].joint, mesh->influences[i].joint);
            plan->levers[i] =
                LEAST_BEND * glms_vec3_distance(mesh->positions[v], poser_joint(&poser, later));
            plan->has_blended_points = true;
        }
    mat4s *skinning = NEW(&work, mat4s, scene->joint_count);
    int stride = 1 + posed_frames(scene) / LEVER_POSES;
    for (int i = 0; plan->has_blended_points && i <= scene->clip_count; i++)
        for (int frame = 0; posed_clip(scene, i) && frame < posed_clip(scene, i)->frame_count;
             frame += stride) {
            poser_seek(&poser, posed_clip(scene, i), frame);
            widen_levers(plan, &poser, skinning);
        }
    share_levers(plan);
    arena_free(&work);
}

static bool has_hard_edges(const WeldedMesh *welded) {
    for (int i = 0; i < 3 * welded->mesh->triangle_count; i++) {
        DirectedEdge edge = welded->edges[i];
        int back = first_edge_between(welded, edge.to, edge.from);
        if (edge_runs_between(welded, back, edge.to, edge.from) &&
            edge_is_hard(welded->mesh, edge.corner, welded->edges[back].corner))
            return true;
    }
    return false;
}

const MeshPlan *mesh_plan_new(Arena *arena, const Scene *scene, bool reorder) {
    MeshPlan *plan = NEW(arena, MeshPlan, 1);
    *plan = (MeshPlan){scene, .keeps_order = !reorder, .welded = weld_mesh(arena, scene, reorder)};
    plan->symmetry = find_mesh_symmetry(arena, &plan->welded, scene->height);
    plan->has_hard_edges = has_hard_edges(&plan->welded);
    if (scene->joint_count)
        measure_levers(arena, plan);
    return plan;
}

// Halving a step costs a bit for each number that has it. So the sum of bits is least when the mesh
// and the clips share the error in proportion to their counts of numbers. Only a mesh that is
// reordered, to be small, goes so far: any other is as fine as in version 1, and so are its clips.
MeshTolerance mesh_tolerance(const MeshPlan *plan, double error) {
    const Scene *scene = plan->scene;
    double own = 3.0 * (plan->welded.point_count - plan->symmetry.copy_count);
    double others = CHANNELS_PER_JOINT * scene->joint_count * posed_frames(scene);
    double share = fmax(MIN_SHARE, fmin(own / (own + others), MAX_SHARE));
    if (plan->keeps_order && scene->joint_count)
        share = MIN_SHARE;
    double weights = plan->has_blended_points ? fmin(WEIGHT_SHARE, share / 2) : 0;
    return (MeshTolerance){(float)(error * share), (float)(error * weights)};
}
