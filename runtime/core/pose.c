/* Poses: making them, reading and changing their joints, and blending one into another. */
#include "core/pose.h"

#include "core/algebra.h"

#include <string.h>

static lope_pose *allocate_pose(lopei_arena *arena, const lope_character *character) {
    lope_pose *pose = (lope_pose *)lopei_allocate(arena, 1, sizeof *pose);
    float *channels =
        (float *)lopei_allocate(arena, lopei_channel_count(character), sizeof *channels);
    if (pose) {
        pose->character = character;
        pose->channels = channels;
    }
    return pose;
}

size_t lope_pose_size(const lope_character *character) {
    lopei_arena arena = lopei_arena_in(NULL);
    allocate_pose(&arena, character);
    return (size_t)arena.used;
}

lope_pose *lope_pose_init(const lope_character *character, void *memory, size_t memory_size) {
    if (!memory || memory_size < lope_pose_size(character))
        return NULL;
    lopei_arena arena = lopei_arena_in(memory);
    lope_pose *pose = allocate_pose(&arena, character);
    memcpy(pose->channels, character->rest, lopei_channel_count(character) * sizeof(float));
    return pose;
}

lope_transform lope_get_joint(const lope_pose *pose, int joint) {
    if (!lopei_in_range(joint, pose->character->joint_count))
        return lopei_identity();
    return lopei_get_channels(pose->character, pose->channels, joint);
}

void lope_set_joint(lope_pose *pose, int joint, lope_transform local) {
    if (lopei_in_range(joint, pose->character->joint_count))
        lopei_set_channels(pose->character, pose->channels, joint, local);
}

void lopei_move_roots(lope_pose *pose, lope_quat rotation, lope_vec3 shift) {
    for (int j = 0; j < pose->character->root_end; j++) {
        if (pose->character->parents[j] != LOPE_NONE)
            continue;
        float *turn = pose->channels + lopei_rotation_offset(j);
        float *origin = pose->channels + lopei_placement_offset(pose->character, j);
        lopei_write_quat(turn, lopei_quat_mul(rotation, lopei_read_quat(turn)));
        lopei_write_vec3(origin, lopei_add(lopei_rotate(rotation, lopei_read_vec3(origin)), shift));
    }
}

void lopei_add_vertex_layer(lope_pose *pose, lopei_vertex_layer layer) {
    lopei_vertex_layer *heavy = &pose->layers[0], *light = &pose->layers[1];
    float total = heavy->weight + light->weight + layer.weight;
    if (layer.weight > heavy->weight) {
        *light = *heavy;
        *heavy = layer;
    } else if (layer.weight > light->weight) {
        *light = layer;
    }
    /* Renormalise the two that stay, or a dropped layer's weight would go to the skeleton. */
    float kept = heavy->weight + light->weight;
    if (kept < total && kept > 0) {
        heavy->weight *= total / kept;
        light->weight *= total / kept;
    }
}

void lope_blend(lope_pose *pose, const lope_pose *toward, float weight) {
    if (!(weight > 0) || pose == toward)
        return;
    weight = weight < 1 ? weight : 1;
    lopei_frame_pair source = lopei_single_frame(pose->character, toward->channels);
    pose->character->kernels.fade(pose->character, pose->channels, &source,
                                  lopei_begin_blend(pose, weight, toward->jointless));
    for (int i = 0; i < 2 && toward->layers[i].weight > 0; i++) {
        lopei_vertex_layer layer = toward->layers[i];
        layer.weight *= weight;
        lopei_add_vertex_layer(pose, layer);
    }
}

void lope_blend_branch(lope_pose *pose, const lope_pose *toward, int joint, float weight) {
    const lope_character *character = pose->character;
    if (!(weight > 0) || !lopei_in_range(joint, character->joint_count))
        return;
    bool in_branch[LOPEI_MAX_JOINTS];
    for (int j = joint; j < character->joint_count; j++) {
        int parent = character->parents[j];
        in_branch[j] = j == joint || (parent >= joint && in_branch[parent]);
        if (!in_branch[j])
            continue;
        lope_transform local = lope_get_joint(toward, j);
        if (weight < 1)
            local = lopei_blend_transforms(lope_get_joint(pose, j), local, weight);
        lope_set_joint(pose, j, local);
    }
}
