/* From a pose to joint matrices, and from those to skinned positions and normals. */
#include "core/skin.h"

#include "core/algebra.h"
#include "core/pose.h"

void lope_model_matrices(const lope_pose *pose, lope_mat4 *model) {
    pose->character->kernels.model(pose->character, pose->channels, model);
}

lope_mat4 lope_joint_matrix(const lope_pose *pose, int joint) {
    lope_mat4 model = lopei_matrix_of(lope_get_joint(pose, joint));
    while ((joint = lope_joint_parent(pose->character, joint)) != LOPE_NONE) {
        lope_mat4 parent = lopei_matrix_of(lope_get_joint(pose, joint));
        model = lopei_multiply(&parent, &model);
    }
    return model;
}

void lope_skinning_matrices(const lope_character *character, const lope_mat4 *model,
                            lope_mat4 *skinning) {
    character->kernels.skinning(character, model, skinning);
}

static void normalise_all(lope_vec3 *normals, int count) {
    for (int v = 0; v < count; v++)
        normals[v] = lopei_normalise(normals[v]);
}

static void skin_by_joints(const lope_character *character, const lope_mat4 *skinning,
                           lope_vec3 *positions, lope_vec3 *normals) {
    for (uint32_t i = 0; i < character->group_ends[0]; i++) {
        uint32_t unskinned = character->grouped_vertices[i];
        positions[unskinned] = character->positions[unskinned];
        if (normals)
            normals[unskinned] = character->normals[unskinned];
    }
    character->kernels.skin(character, skinning, positions, normals);
    if (normals)
        normalise_all(normals, character->vertex_count);
}

/* Blends the positions by `weight` toward the layer's; at 1 they are not read. */
static void apply_layer(const lopei_vertex_layer *layer, float weight, int count,
                        lope_vec3 *positions) {
    for (int v = 0; v < count; v++) {
        lope_vec3 point = lopei_lerp(layer->before[v], layer->after[v], layer->t);
        point = lopei_add(point, layer->shift);
        positions[v] = weight < 1 ? lopei_lerp(positions[v], point, weight) : point;
    }
}

void lope_skin(const lope_pose *pose, const lope_mat4 *skinning, lope_vec3 *positions,
               lope_vec3 *normals) {
    const lope_character *character = pose->character;
    const lopei_vertex_layer *layers = pose->layers;
    if (layers[0].weight == 0) {
        skin_by_joints(character, skinning, positions, normals);
        return;
    }
    float total_weight = 1 - layers[0].weight - layers[1].weight;
    if (total_weight > 0)
        skin_by_joints(character, skinning, positions, NULL);
    else
        total_weight = 0;
    for (int i = 0; i < 2 && layers[i].weight > 0; i++) {
        total_weight += layers[i].weight;
        apply_layer(&layers[i], layers[i].weight / total_weight, character->vertex_count,
                    positions);
    }
    if (normals) {
        lope_figure figure = lope_get_figure(character);
        lope_compute_normals(&figure, positions, normals);
    }
}

void lope_compute_normals(const lope_figure *figure, const lope_vec3 *positions,
                          lope_vec3 *normals) {
    for (int v = 0; v < figure->vertex_count; v++)
        normals[v] = lopei_v3(0, 0, 0);
    for (int i = 0; i < figure->triangle_count; i++) {
        const uint32_t *corners = figure->triangles[i].corners;
        lope_vec3 area = lopei_cross(lopei_sub(positions[corners[1]], positions[corners[0]]),
                                     lopei_sub(positions[corners[2]], positions[corners[0]]));
        for (int c = 0; c < 3; c++)
            normals[corners[c]] = lopei_add(normals[corners[c]], area);
    }
    normalise_all(normals, figure->vertex_count);
}

void lopei_heaviest_four(const lope_character *character, uint32_t vertex, uint16_t joints[4],
                         float weights[4]) {
    const uint32_t *first = character->first_influence + vertex, count = first[1] - first[0];
    const lope_influence *heaviest = character->influences + first[0];
    float total = 0;
    for (uint32_t i = 0; i < 4; i++) {
        joints[i] = (uint16_t)(i < count ? heaviest[i].joint : 0);
        weights[i] = i < count ? heaviest[i].weight : 0;
        total += weights[i];
    }
    for (int i = 0; i < 4 && total > 0; i++)
        weights[i] /= total;
}

void lope_gpu_weights(const lope_character *character, uint16_t *joints, float *weights) {
    for (uint32_t v = 0; v < (uint32_t)character->vertex_count; v++)
        lopei_heaviest_four(character, v, joints + 4 * v, weights + 4 * v);
}
