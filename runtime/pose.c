/* Poses: making them, reading and changing their joints, and blending one into another. */
#include "algebra.h"
#include "character.h"

static lope_pose *place_pose(lope_room *room, const lope_character *character) {
    lope_pose *pose = (lope_pose *)lope_take(room, 1, sizeof *pose);
    float *channels = (float *)lope_take(room, lope_channel_count(character), sizeof *channels);
    if (pose) {
        pose->character = character;
        pose->channels = channels;
    }
    return pose;
}

size_t lope_pose_size(const lope_character *character) {
    lope_room room = lope_room_in(NULL);
    place_pose(&room, character);
    return (size_t)room.used;
}

lope_pose *lope_pose_init(const lope_character *character, void *memory, size_t memory_size) {
    if (!memory || memory_size < lope_pose_size(character))
        return NULL;
    lope_room room = lope_room_in(memory);
    lope_pose *pose = place_pose(&room, character);
    lope_sample(pose, LOPE_NONE, 0, LOPE_HOLD);
    return pose;
}

lope_transform lope_read_transform(const float *rotation, const float *placement) {
    lope_transform local = {lope_read_quat(rotation), lope_read_vec3(placement),
                            lope_read_vec3(placement + 3 * LOPE_BLOCK)};
    return local;
}

void lope_write_transform(float *rotation, float *placement, lope_transform local) {
    lope_write_quat(rotation, local.rotation);
    lope_write_vec3(placement, local.translation);
    lope_write_vec3(placement + 3 * LOPE_BLOCK, local.scale);
}

lope_transform lope_get_channels(const lope_character *character, const float *channels,
                                 int joint) {
    return lope_read_transform(channels + lope_rotation_at(joint),
                               channels + lope_placement_at(character, joint));
}

void lope_set_channels(const lope_character *character, float *channels, int joint,
                       lope_transform local) {
    lope_write_transform(channels + lope_rotation_at(joint),
                         channels + lope_placement_at(character, joint), local);
}

lope_transform lope_get_joint(const lope_pose *pose, int joint) {
    if (!lope_within(joint, pose->character->joint_count))
        return lope_identity();
    return lope_get_channels(pose->character, pose->channels, joint);
}

void lope_set_joint(lope_pose *pose, int joint, lope_transform local) {
    if (lope_within(joint, pose->character->joint_count))
        lope_set_channels(pose->character, pose->channels, joint, local);
}

void lope_align_channels(const lope_character *character, float *channels, const float *reference) {
    for (int j = 0; j < character->joint_count; j++) {
        size_t at = lope_rotation_at(j);
        lope_quat rotation = lope_read_quat(channels + at);
        if (lope_quat_dot(rotation, lope_read_quat(reference + at)) < 0)
            lope_write_quat(channels + at, lope_quat_scale(rotation, -1));
    }
}

void lope_sum_keys(lope_pose *pose, const float *const *keys, const float *weights, int count) {
    pose->character->kernels.sum(pose->character, pose->channels, keys, weights, count);
    pose->layers[0].weight = pose->layers[1].weight = pose->jointless = 0;
}

void lope_add_layer(lope_pose *pose, lope_layer layer) {
    lope_layer *heavy = &pose->layers[0], *light = &pose->layers[1];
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
    lope_between_frames source = lope_standing_at(pose->character, toward->channels);
    pose->character->kernels.fade(pose->character, pose->channels, &source,
                                  lope_give_way(pose, weight, toward->jointless));
    for (int i = 0; i < 2 && toward->layers[i].weight > 0; i++) {
        lope_layer layer = toward->layers[i];
        layer.weight *= weight;
        lope_add_layer(pose, layer);
    }
}

void lope_blend_branch(lope_pose *pose, const lope_pose *toward, int joint, float weight) {
    const lope_character *character = pose->character;
    if (!(weight > 0) || !lope_within(joint, character->joint_count))
        return;
    bool in_branch[LOPE_MAX_JOINTS];
    for (int j = joint; j < character->joint_count; j++) {
        int parent = character->parents[j];
        in_branch[j] = j == joint || (parent >= joint && in_branch[parent]);
        if (!in_branch[j])
            continue;
        lope_transform local = lope_get_joint(toward, j);
        if (weight < 1)
            local = lope_mix_transform(lope_get_joint(pose, j), local, weight);
        lope_set_joint(pose, j, local);
    }
}
