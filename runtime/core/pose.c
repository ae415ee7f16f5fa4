/* Poses: making them, reading and changing their joints, and blending one into another. */
#include "core/algebra.h"
#include "core/character.h"

static lope_pose *place_pose(lopei_room *room, const lope_character *character) {
    lope_pose *pose = (lope_pose *)lopei_take(room, 1, sizeof *pose);
    float *channels = (float *)lopei_take(room, lopei_channel_count(character), sizeof *channels);
    if (pose) {
        pose->character = character;
        pose->channels = channels;
    }
    return pose;
}

size_t lope_pose_size(const lope_character *character) {
    lopei_room room = lopei_room_in(NULL);
    place_pose(&room, character);
    return (size_t)room.used;
}

lope_pose *lope_pose_init(const lope_character *character, void *memory, size_t memory_size) {
    if (!memory || memory_size < lope_pose_size(character))
        return NULL;
    lopei_room room = lopei_room_in(memory);
    lope_pose *pose = place_pose(&room, character);
    lope_sample(pose, LOPE_NONE, 0, LOPE_HOLD);
    return pose;
}

lope_transform lopei_read_transform(const float *rotation, const float *placement) {
    lope_transform local = {lopei_read_quat(rotation), lopei_read_vec3(placement),
                            lopei_read_vec3(placement + 3 * LOPEI_BLOCK)};
    return local;
}

void lopei_write_transform(float *rotation, float *placement, lope_transform local) {
    lopei_write_quat(rotation, local.rotation);
    lopei_write_vec3(placement, local.translation);
    lopei_write_vec3(placement + 3 * LOPEI_BLOCK, local.scale);
}

lope_transform lopei_get_channels(const lope_character *character, const float *channels,
                                  int joint) {
    return lopei_read_transform(channels + lopei_rotation_at(joint),
                                channels + lopei_placement_at(character, joint));
}

void lopei_set_channels(const lope_character *character, float *channels, int joint,
                        lope_transform local) {
    lopei_write_transform(channels + lopei_rotation_at(joint),
                          channels + lopei_placement_at(character, joint), local);
}

lope_transform lope_get_joint(const lope_pose *pose, int joint) {
    if (!lopei_within(joint, pose->character->joint_count))
        return lopei_identity();
    return lopei_get_channels(pose->character, pose->channels, joint);
}

void lope_set_joint(lope_pose *pose, int joint, lope_transform local) {
    if (lopei_within(joint, pose->character->joint_count))
        lopei_set_channels(pose->character, pose->channels, joint, local);
}

void lopei_align_channels(const lope_character *character, float *channels,
                          const float *reference) {
    for (int j = 0; j < character->joint_count; j++) {
        size_t at = lopei_rotation_at(j);
        lope_quat rotation = lopei_read_quat(channels + at);
        if (lopei_quat_dot(rotation, lopei_read_quat(reference + at)) < 0)
            lopei_write_quat(channels + at, lopei_quat_scale(rotation, -1));
    }
}

void lopei_sum_keys(lope_pose *pose, const float *const *keys, const float *weights, int count) {
    pose->character->kernels.sum(pose->character, pose->channels, keys, weights, count);
    pose->layers[0].weight = pose->layers[1].weight = pose->jointless = 0;
}

void lopei_add_layer(lope_pose *pose, lopei_layer layer) {
    lopei_layer *heavy = &pose->layers[0], *light = &pose->layers[1];
    float total = heavy->weight + light->weight + layer.weight;
    if (layer.weight > heavy->weight) {
        *light = *heavy;
        *heavy = layer;
    } else if (layer.weight > light->weight) {
        *light = layer;
    }
    /* The two that stay share the weight of one that is dropped, or the skeleton would get it. */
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
    lopei_between_frames source = lopei_standing_at(pose->character, toward->channels);
    pose->character->kernels.fade(pose->character, pose->channels, &source,
                                  lopei_give_way(pose, weight, toward->jointless));
    for (int i = 0; i < 2 && toward->layers[i].weight > 0; i++) {
        lopei_layer layer = toward->layers[i];
        layer.weight *= weight;
        lopei_add_layer(pose, layer);
    }
}

void lope_blend_branch(lope_pose *pose, const lope_pose *toward, int joint, float weight) {
    const lope_character *character = pose->character;
    if (!(weight > 0) || !lopei_within(joint, character->joint_count))
        return;
    bool in_branch[LOPEI_MAX_JOINTS];
    for (int j = joint; j < character->joint_count; j++) {
        int parent = character->parents[j];
        in_branch[j] = j == joint || (parent >= joint && in_branch[parent]);
        if (!in_branch[j])
            continue;
        lope_transform local = lope_get_joint(toward, j);
        if (weight < 1)
            local = lopei_mix_transform(lope_get_joint(pose, j), local, weight);
        lope_set_joint(pose, j, local);
    }
}
