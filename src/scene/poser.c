// Sampling, forward kinematics and linear blend skinning, written for clarity.
#include "scene/poser.h"

#include <string.h>

// The two frames on either side of a time, and the fraction between them.
typedef struct FramePair {
    size_t before, after;
    float t;
} FramePair;

static FramePair frames_around(const Clip *clip, double frame) {
    int last = clip->frame_count - 1;
    frame = fmin(fmax(frame, 0), last);
    int before = (int)frame;
    return (FramePair){(size_t)before, (size_t)min_int(before + 1, last), (float)(frame - before)};
}

static void update_world_matrices(Poser *poser) {
    for (int j = 0; j < poser->scene->joint_count; j++) {
        int parent = poser->scene->joints[j].parent;
        mat4s local = transform_matrix(poser->local[j]);
        poser->world[j] = parent == NO_JOINT ? local : glms_mat4_mul(poser->world[parent], local);
    }
}

Poser poser_new(Arena *arena, const Scene *scene) {
    int joints = scene->joint_count;
    Poser poser = {
        .scene = scene,
        .local = NEW(arena, Transform, joints),
        .world = NEW(arena, mat4s, joints),
        .inverse_bind = NEW(arena, mat4s, joints),
        .skinning = NEW(arena, mat4s, joints),
        .vertices = NEW(arena, vec3s, max_int(scene->mesh.vertex_count, joints)),
    };
    poser_set(&poser, NULL);
    for (int j = 0; j < joints; j++)
        poser.inverse_bind[j] = glms_mat4_inv(poser.world[j]);
    return poser;
}

void poser_set(Poser *poser, const Transform *local) {
    for (int j = 0; j < poser->scene->joint_count; j++)
        poser->local[j] = local ? local[j] : poser->scene->joints[j].rest;
    poser->clip = NULL;
    update_world_matrices(poser);
}

void poser_seek(Poser *poser, const Clip *clip, double frame) {
    if (clip->poses) {
        size_t joints = (size_t)poser->scene->joint_count;
        FramePair at = frames_around(clip, frame);
        const Transform *a = clip->poses + at.before * joints, *b = clip->poses + at.after * joints;
        for (size_t j = 0; j < joints; j++)
            poser->local[j] = at.t ? transform_mix(a[j], b[j], at.t) : a[j];
        update_world_matrices(poser);
    } else {
        poser_set(poser, NULL);
    }
    poser->clip = clip;
    poser->frame = frame;
}

static void mix_positions(Poser *poser) {
    size_t count = (size_t)poser->scene->mesh.vertex_count;
    FramePair at = frames_around(poser->clip, poser->frame);
    const vec3s *a = poser->clip->positions + at.before * count;
    const vec3s *b = poser->clip->positions + at.after * count;
    for (size_t v = 0; v < count; v++)
        poser->vertices[v] = glms_vec3_lerp(a[v], b[v], at.t);
}

float poser_morph_weight(const Poser *poser, int morph) {
    if (!poser->clip || !poser->clip->morph_weights)
        return 0;
    size_t count = (size_t)poser->scene->mesh.morph_count;
    FramePair at = frames_around(poser->clip, poser->frame);
    const float *weights = poser->clip->morph_weights + morph;
    return glm_lerp(weights[at.before * count], weights[at.after * count], at.t);
}

static void apply_morphs(Poser *poser) {
    const Mesh *mesh = &poser->scene->mesh;
    for (int m = 0; m < mesh->morph_count; m++) {
        const Morph *morph = &mesh->morphs[m];
        float w = poser_morph_weight(poser, m);
        for (int i = 0; w != 0 && i < morph->count; i++) {
            vec3s *vertex = &poser->vertices[morph->vertices[i]];
            *vertex = glms_vec3_muladds(morph->offsets[i], w, *vertex);
        }
    }
}

vec3s skin_vertex(const mat4s *skinning, const Influence *influences, int count, vec3s position) {
    vec3s sum = count ? v3(0, 0, 0) : position;
    for (const Influence *i = influences; i < influences + count; i++)
        sum = glms_vec3_muladds(matrix_point(skinning[i->joint], position), i->weight, sum);
    return sum;
}

static void skin(Poser *poser) {
    const Mesh *mesh = &poser->scene->mesh;
    for (int j = 0; j < poser->scene->joint_count; j++)
        poser->skinning[j] = glms_mat4_mul(poser->world[j], poser->inverse_bind[j]);
    for (int v = 0; v < mesh->vertex_count; v++) {
        int first = mesh->first_influence[v], end = mesh->first_influence[v + 1];
        poser->vertices[v] =
            skin_vertex(poser->skinning, &mesh->influences[first], end - first, poser->vertices[v]);
    }
}

const vec3s *poser_vertices(Poser *poser) {
    const Mesh *mesh = &poser->scene->mesh;
    const Clip *clip = poser->clip;
    if (clip && clip->positions) {
        mix_positions(poser);
        return poser->vertices;
    }
    for (int v = 0; v < mesh->vertex_count; v++)
        poser->vertices[v] = mesh->positions[v];
    apply_morphs(poser);
    if (mesh->first_influence)
        skin(poser);
    return poser->vertices;
}

const vec3s *poser_points(Poser *poser, int *count) {
    *count = poser->scene->mesh.vertex_count;
    if (*count)
        return poser_vertices(poser);
    *count = poser->scene->joint_count;
    for (int j = 0; j < *count; j++)
        poser->vertices[j] = poser_joint(poser, j);
    return poser->vertices;
}

vec3s *poser_bake(Arena *arena, Poser *poser, const Clip *clip) {
    size_t count = (size_t)poser->scene->mesh.vertex_count;
    vec3s *positions = NEW(arena, vec3s, (size_t)clip->frame_count * count);
    for (int frame = 0; frame < clip->frame_count; frame++) {
        poser_seek(poser, clip, frame);
        memcpy(positions + (size_t)frame * count, poser_vertices(poser), count * sizeof(vec3s));
    }
    return positions;
}
