// Exaggerates a mesh for the simplifier, so that what matters to motion stands out.
//
// The simplifier judges by shape alone: a straight leg has no knee, and a thin arm is the first
// thing to go. So it is given every joint at its most bent, and a head and limbs thicker than they
// are.
#include "figure/simplify/steps.h"

#include "scene/gait.h"
#include "scene/poser.h"

#define ARM_INFLATION 1.0f // added to a limb's thickness, as a fraction of it
#define LEG_INFLATION 0.3f
#define FOOT_INFLATION 0.6f
#define HEAD_INFLATION 0.4f
#define LEAST_LIMB_RADIUS 0.05f // of the height: a thinner limb is inflated more
#define MAX_INFLATION 4.0f

JointRegion *joint_regions(Arena *arena, const Scene *scene) {
    const Body *body = &scene->body;
    JointRegion *regions = NEW(arena, JointRegion, scene->joint_count);
    for (int j = 0; body->found && j < scene->joint_count; j++) {
        int parent = scene->joints[j].parent;
        regions[j] = parent == NO_JOINT ? regions[j] : regions[parent];
        if (j == body->head)
            regions[j] = (JointRegion){.limb = 0, .from = j, .to = j, .inflation = HEAD_INFLATION};
        for (int i = 0; i < LIMBS; i++) {
            const Limb *limb = body_limb(body, i);
            float inflation = i < 2 && !body->four_legged ? ARM_INFLATION : LEG_INFLATION;
            if (j == limb->upper)
                regions[j] = (JointRegion){
                    .limb = 1 + i, .from = limb->upper, .to = limb->lower, .inflation = inflation};
            if (j == limb->lower)
                regions[j] = (JointRegion){
                    .limb = 1 + i, .from = limb->lower, .to = limb->end, .inflation = inflation};
            if (j == limb->end) // a hand may hold a sword, which is big enough
                regions[j] = (JointRegion){
                    .limb = 1 + i, .from = j, .to = j, .inflation = i < 2 ? 0 : FOOT_INFLATION};
        }
    }
    return regions;
}

static void bend_further(const Scene *scene, const Clip *clip, Transform *pose) {
    for (int frame = 0; clip->poses && frame < clip->frame_count; frame++) {
        const Transform *local = clip->poses + (size_t)frame * (size_t)scene->joint_count;
        for (int j = 0; j < scene->joint_count; j++) {
            versors rest = scene->joints[j].rest.rotation;
            if (scene->joints[j].parent != NO_JOINT &&
                fabsf(glms_quat_dot(local[j].rotation, rest)) <
                    fabsf(glms_quat_dot(pose[j].rotation, rest)))
                pose[j].rotation = local[j].rotation;
        }
    }
}

// Each joint as far from rest as any clip turns it, within a limit: folded flat, skin collapses.
static Transform *bent_pose(Arena *arena, const Scene *scene) {
    const float min_cosine = 0.87f; // the cosine of half of 60 degrees
    Transform *pose = NEW(arena, Transform, scene->joint_count);
    for (int j = 0; j < scene->joint_count; j++)
        pose[j] = scene->joints[j].rest;
    for (int c = 0; c < scene->clip_count; c++)
        bend_further(scene, &scene->clips[c], pose);
    if (scene->gait)
        bend_further(scene, &scene->gait->keys, pose);
    for (int j = 0; j < scene->joint_count; j++) {
        Transform rest = scene->joints[j].rest;
        float cosine = fabsf(glms_quat_dot(pose[j].rotation, rest.rotation));
        if (cosine < min_cosine)
            pose[j] = transform_mix(rest, pose[j], acosf(min_cosine) / acosf(cosine));
    }
    return pose;
}

static vec3s inflate(const Poser *bind, const JointRegion *region, float least_radius,
                     vec3s point) {
    if (region->inflation == 0)
        return point;
    vec3s from = poser_joint(bind, region->from), out = glms_vec3_sub(point, from);
    vec3s along = glms_vec3_normalize(glms_vec3_sub(poser_joint(bind, region->to), from));
    out = glms_vec3_muladds(along, -glms_vec3_dot(out, along), out);
    float inflation = region->inflation;
    if (region->from != region->to)
        inflation = glm_clamp(least_radius / glms_vec3_norm(out) - 1, inflation, MAX_INFLATION);
    return glms_vec3_muladds(out, inflation, point);
}

vec3s *exaggerate(Arena *arena, const Scene *scene, const ProxyMesh *proxy) {
    const vec3s *points = proxy->positions.items;
    const Mesh *mesh = &scene->mesh;
    vec3s *exaggerated = COPY(arena, points, proxy->positions.count);
    if (!mesh->first_influence)
        return exaggerated;
    const JointRegion *regions = joint_regions(arena, scene);
    Poser bind = poser_new(arena, scene), bent = poser_new(arena, scene);
    poser_set(&bent, bent_pose(arena, scene));
    for (int v = 0; v < proxy->positions.count; v++) {
        const int *first = &mesh->first_influence[proxy->source_vertices.items[v]];
        for (const Influence *i = mesh->influences + first[0]; i < mesh->influences + first[1];
             i++) {
            vec3s local = matrix_point(
                bind.inverse_bind[i->joint],
                inflate(&bind, &regions[i->joint], LEAST_LIMB_RADIUS * scene->height, points[v]));
            vec3s moved = glms_vec3_sub(matrix_point(bent.world[i->joint], local), points[v]);
            exaggerated[v] = glms_vec3_muladds(moved, i->weight, exaggerated[v]);
        }
    }
    return exaggerated;
}
