// Colours each triangle by the part of the body that moves it.
#include "figure/likeness/outfit.h"

#include "figure/patches.h"
#include "figure/shades.h"
#include "scene/poser.h"

#define HAND_LENGTH 0.9f // of the forearm: what lies further from the wrist is held, not worn
#define HEAD_REACH 0.15f // of the height
#define HAIRLINE 0.25f   // hair is where the head faces up and back by more than this
#define BROW 0.28f // of the skull's radius: all that is higher is hair too, such as a cap's peak

// The mean of the head's surface, and its mean distance from that.
typedef struct Skull {
    vec3s middle;
    float radius;
} Skull;

static bool is_under(const Scene *scene, int joint, int role) {
    return role != NO_JOINT && joint_is_under(scene, joint, role);
}

static uint32_t arm_colour(const Poser *bind, const Limb *arm, const MeshPatch *patch) {
    const Scene *scene = bind->scene;
    if (scene->body.four_legged)
        return is_under(scene, patch->joint, arm->end) ? OUTFIT_SHOES : OUTFIT_TROUSERS;
    if (!is_under(scene, patch->joint, arm->lower))
        return OUTFIT_SHIRT;
    if (!is_under(scene, patch->joint, arm->end))
        return OUTFIT_SKIN;
    vec3s wrist = poser_joint(bind, arm->end);
    float forearm = glms_vec3_distance(wrist, poser_joint(bind, arm->lower));
    return glms_vec3_distance(patch->centre, wrist) > HAND_LENGTH * forearm ? DEFAULT_COLOUR
                                                                            : OUTFIT_SKIN;
}

static uint32_t head_colour(const Body *body, Skull skull, const MeshPatch *patch) {
    vec3s crown = glms_vec3_normalize(glms_vec3_muladds(body->forward, -0.8f, v3(0, 1, 0)));
    vec3s out = glms_vec3_normalize(glms_vec3_sub(patch->centre, skull.middle));
    bool is_hair = glms_vec3_dot(out, crown) > HAIRLINE ||
                   patch->centre.y - skull.middle.y > BROW * skull.radius;
    return !body->four_legged && is_hair ? OUTFIT_HAIR : OUTFIT_SKIN;
}

static uint32_t outfit_colour(const Poser *bind, Skull skull, const MeshPatch *patch) {
    const Scene *scene = bind->scene;
    const Body *body = &scene->body;
    if (!body->found)
        return OUTFIT_SHIRT;
    if (is_under(scene, patch->joint, body->head) && patch->joint != body->head &&
        glms_vec3_distance(patch->centre, poser_joint(bind, body->head)) >
            HEAD_REACH * scene->height)
        return OUTFIT_HAIR; // long hair has joints of its own
    if (is_under(scene, patch->joint, body->head))
        return head_colour(body, skull, patch);
    for (int side = LEFT; side <= RIGHT; side++) {
        if (is_under(scene, patch->joint, body->legs[side].end))
            return OUTFIT_SHOES;
        if (is_under(scene, patch->joint, body->legs[side].upper))
            return OUTFIT_TROUSERS;
        if (is_under(scene, patch->joint, body->arms[side].upper))
            return arm_colour(bind, &body->arms[side], patch);
    }
    if (is_under(scene, patch->joint, body->neck))
        return OUTFIT_SKIN;
    bool is_seat = patch->joint == body->hips && body->spine != NO_JOINT && !body->four_legged;
    return is_seat ? OUTFIT_TROUSERS : OUTFIT_SHIRT;
}

static Skull find_skull(const Scene *scene, const MeshPatch *patches) {
    vec3s sum = v3(0, 0, 0);
    float area = FLT_MIN;
    for (int t = 0; scene->body.found && t < scene->mesh.triangle_count; t++) {
        if (patches[t].joint == scene->body.head) {
            sum = glms_vec3_muladds(patches[t].centre, patches[t].area, sum);
            area += patches[t].area;
        }
    }
    Skull skull = {glms_vec3_divs(sum, area), 0};
    for (int t = 0; scene->body.found && t < scene->mesh.triangle_count; t++)
        if (patches[t].joint == scene->body.head)
            skull.radius +=
                patches[t].area / area * glms_vec3_distance(patches[t].centre, skull.middle);
    return skull;
}

bool dress_if_blank(Arena *arena, Scene *scene) {
    Mesh *mesh = &scene->mesh;
    for (int t = 0; t < mesh->triangle_count; t++)
        if (mesh->triangles[t].colour != mesh->triangles->colour ||
            !is_blank(mesh->triangles[t].colour))
            return false;
    const MeshPatch *patches = mesh_patches(arena, mesh);
    Poser bind = poser_new(arena, scene);
    Skull skull = find_skull(scene, patches);
    mesh->triangles = COPY(arena, mesh->triangles, mesh->triangle_count);
    for (int t = 0; t < mesh->triangle_count; t++)
        mesh->triangles[t].colour = outfit_colour(&bind, skull, &patches[t]);
    return true;
}
