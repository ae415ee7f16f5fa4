// Shows the simplifier a caricature of the mesh, in which what matters to motion stands out.
//
// It judges by shape alone. To it a straight leg has no knee, and a thin arm is the first thing to
// go. So it is shown every joint at its most bent, and a head and limbs thicker than they are.
#include "figure/simplify/steps.h"

#include "scene/gait.h"
#include "scene/poser.h"

#define ARM_SWELL 1.0f // added to a limb's thickness, as a share of it
#define LEG_SWELL 0.3f
#define FOOT_SWELL 0.6f
#define HEAD_SWELL 0.4f

Region *joint_regions(Arena *arena, const Scene *scene) {
    const Body *body = &scene->body;
    Region *regions = NEW(arena, Region, scene->joint_count);
    for (int j = 0; body->found && j < scene->joint_count; j++) {
        int parent = scene->joints[j].parent;
        regions[j] = parent == NO_JOINT ? regions[j] : regions[parent];
        if (j == body->head)
            regions[j] = (Region){0, j, j, HEAD_SWELL};
        for (int i = 0; i < LIMBS; i++) {
            const Limb *limb = body_limb(body, i);
            float swell = i < 2 && !body->four_legged ? ARM_SWELL : LEG_SWELL;
            if (j == limb->upper)
                regions[j] = (Region){1 + i, limb->upper, limb->lower, swell};
            if (j == limb->lower)
                regions[j] = (Region){1 + i, limb->lower, limb->end, swell};
            if (j == limb->end) // a hand may hold a sword, which is big enough
                regions[j] = (Region){1 + i, j, j, i < 2 ? 0 : FOOT_SWELL};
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
    const float limit = 0.87f; // the cosine of half of 60 degrees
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
        if (cosine < limit)
            pose[j] = transform_mix(rest, pose[j], acosf(limit) / acosf(cosine));
    }
    return pose;
}

static vec3s swollen(const Poser *bind, const Region *region, vec3s point) {
    if (region->swell == 0)
        return point;
    vec3s from = poser_joint(bind, region->from), out = glms_vec3_sub(point, from);
    vec3s along = glms_vec3_normalize(glms_vec3_sub(poser_joint(bind, region->to), from));
    out = glms_vec3_muladds(along, -glms_vec3_dot(out, along), out);
    return glms_vec3_muladds(out, region->swell, point);
}

vec3s *caricature(Arena *arena, const Scene *scene, const Surface *surface) {
    const vec3s *points = surface->positions.items;
    const Mesh *mesh = &scene->mesh;
    vec3s *shown = COPY(arena, points, surface->positions.count);
    if (!mesh->first_influence)
        return shown;
    const Region *regions = joint_regions(arena, scene);
    Poser bind = poser_new(arena, scene), bent = poser_new(arena, scene);
    poser_set(&bent, bent_pose(arena, scene));
    for (int v = 0; v < surface->positions.count; v++) {
        const int *first = &mesh->first_influence[surface->owners.items[v]];
        for (const Influence *i = mesh->influences + first[0]; i < mesh->influences + first[1];
             i++) {
            vec3s local = matrix_point(bind.inverse_bind[i->joint],
                                       swollen(&bind, &regions[i->joint], points[v]));
            vec3s moved = glms_vec3_sub(matrix_point(bent.world[i->joint], local), points[v]);
            shown[v] = glms_vec3_muladds(moved, i->weight, shown[v]);
        }
    }
    return shown;
}
