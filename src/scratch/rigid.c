// Takes joint scales and blend shapes out of a scene's clips.
#include "scratch/rigid.h"

#include "scene/motion.h"
#include "scene/poser.h"
#include "scratch/motions.h"

// A fraction of the height: about five pixels on the stage.
#define VISIBLE_ERROR 0.02f
// One step fits a vertex that has one joint. A blended one comes closer with each.
enum { FITTING_STEPS = 4 };

static bool has_morphs(const Scene *scene, const Clip *clip) {
    size_t count = (size_t)clip->frame_count * (size_t)scene->mesh.morph_count;
    for (size_t i = 0; clip->morph_weights && i < count; i++)
        if (clip->morph_weights[i] != 0)
            return true;
    return false;
}

// Every joint keeps its world position and rotation. Adds the change in each local translation to
// `changes`.
static void unscale_pose(Poser *poser, Transform *pose, versors *world_rotations, vec3s *changes) {
    const Scene *scene = poser->scene;
    poser_set(poser, pose);
    for (int j = 0; j < scene->joint_count; j++) {
        int parent = scene->joints[j].parent;
        world_rotations[j] = pose[j].rotation;
        pose[j].scale = v3(1, 1, 1);
        if (parent == NO_JOINT)
            continue;
        world_rotations[j] =
            glms_quat_normalize(glms_quat_mul(world_rotations[parent], world_rotations[j]));
        vec3s offset = glms_vec3_sub(poser_joint(poser, j), poser_joint(poser, parent));
        offset = glms_quat_rotatev(glms_quat_conjugate(world_rotations[parent]), offset);
        changes[j] = glms_vec3_add(changes[j], glms_vec3_sub(offset, pose[j].translation));
        pose[j].translation = offset;
    }
}

// Bones take their mean length at rest, so that a scale that never changes leaves no motion behind.
static void unscale_joints(Arena *arena, Arena *work, Scene *scene) {
    int joints = scene->joint_count, frames = 0;
    Poser poser = poser_new(work, scene);
    versors *world_rotations = NEW(work, versors, joints);
    vec3s *changes = NEW(work, vec3s, joints);
    for (Clip **each = editable_clips(arena, scene); *each; each++) {
        Clip *clip = *each;
        clip->morph_weights = NULL;
        if (!clip->poses) {
            clip->poses = NEW(arena, Transform, clip->frame_count * joints);
            for (int i = 0; i < clip->frame_count * joints; i++)
                clip->poses[i] = scene->joints[i % joints].rest;
        }
        for (int frame = 0; frame < clip->frame_count; frame++, frames++)
            unscale_pose(&poser, clip->poses + frame * joints, world_rotations, changes);
    }
    scene->joints = COPY(arena, scene->joints, joints);
    for (int j = 0; j < joints; j++) {
        vec3s *rest = &scene->joints[j].rest.translation;
        *rest = glms_vec3_muladds(changes[j], 1.0f / (float)frames, *rest);
    }
}

// Fits a vertex's bind position to its `wanted` path: least squares, by gradient descent. Returns
// the largest residual, in metres.
static float fit_vertex(Scene *scene, PoseSamples rigid, const vec3s *wanted, int v) {
    Mesh *mesh = &scene->mesh;
    const Influence *influences = mesh->influences + mesh->first_influence[v];
    int count = mesh->first_influence[v + 1] - mesh->first_influence[v];
    for (int step = 0;; step++) {
        vec3s descent = v3(0, 0, 0);
        float worst = 0;
        for (size_t m = 0; m < (size_t)rigid.count; m++) {
            const mat4s *skinning = rigid.skinning + m * (size_t)scene->joint_count;
            vec3s residual =
                glms_vec3_sub(wanted[m * (size_t)mesh->vertex_count + (size_t)v],
                              skin_vertex(skinning, influences, count, mesh->positions[v]));
            worst = fmaxf(worst, glms_vec3_norm(residual));
            for (const Influence *i = influences; i < influences + count; i++) {
                vec3s in_bind_space =
                    glms_mat4_mulv3(glms_mat4_transpose(skinning[i->joint]), residual, 0);
                descent = glms_vec3_muladds(in_bind_space, i->weight / (float)rigid.count, descent);
            }
        }
        if (step == FITTING_STEPS)
            return worst;
        mesh->positions[v] = glms_vec3_add(mesh->positions[v], descent);
    }
}

// Replaces scales and blend shapes by their means. Returns the largest vertex error, in metres.
static float fold_into_bind_pose(Arena *arena, Scene *scene) {
    Arena work = {0};
    const vec3s *wanted = sample_poses(&work, scene).vertices;
    unscale_joints(arena, &work, scene);
    Mesh *mesh = &scene->mesh;
    mesh->morph_count = 0;
    mesh->positions = COPY(arena, mesh->positions, mesh->vertex_count);
    PoseSamples rigid = sample_poses(&work, scene);
    float worst = 0;
    for (int v = 0; v < mesh->vertex_count; v++)
        worst = fmaxf(worst, fit_vertex(scene, rigid, wanted, v));
    arena_free(&work);
    return worst;
}

// Turns every clip into a vertex clip.
static void bake_vertex_clips(Arena *arena, Scene *scene) {
    Arena work = {0};
    Poser poser = poser_new(&work, scene);
    scene->mesh.positions = COPY(arena, scene->mesh.positions, scene->mesh.vertex_count);
    scene->clips = COPY(arena, scene->clips, scene->clip_count);
    for (Clip *clip = scene->clips; clip < scene->clips + scene->clip_count; clip++) {
        clip->positions = poser_bake(arena, &poser, clip);
        clip->poses = NULL;
        clip->morph_weights = NULL;
    }
    arena_free(&work);
}

float make_rigid(Context *ctx, Scene *scene) {
    bool scales = scene_has_scale(scene), morphs = false;
    int vertex_clips = 0;
    double points = 0;
    for (const Clip *clip = scene->clips; clip < scene->clips + scene->clip_count; clip++) {
        morphs |= has_morphs(scene, clip);
        vertex_clips += clip->positions != NULL;
        points += (double)clip->frame_count * scene->mesh.vertex_count;
    }
    bool mixed = vertex_clips && vertex_clips < scene->clip_count;
    if (!scales && !morphs && !mixed)
        return 0;
    const char *what = !morphs  ? "joint scales"
                       : scales ? "joint scales and blend shapes"
                                : "blend shapes";
    bool can_bake = !scene->gait && points <= MAX_SAMPLES;
    if (scene->joint_count && !vertex_clips) {
        Scene folded = *scene;
        float moved = fold_into_bind_pose(ctx->arena, &folded);
        if (moved <= VISIBLE_ERROR * scene->height || !can_bake) {
            note(ctx, "Scratch: %s are held at their mean, which moves a vertex by up to %.0f mm",
                 what, 1000 * moved);
            *scene = folded;
            return moved;
        }
    }
    if (!can_bake)
        return 0;
    if (scene->joint_count)
        note(ctx, "Scratch: to keep the %s, every clip moves vertices, and has no joints to find",
             scales || morphs ? what : "vertex clips");
    bake_vertex_clips(ctx->arena, scene);
    return 0;
}
