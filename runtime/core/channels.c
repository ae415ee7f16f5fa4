/* Reads and writes one joint's transform in a pose's channels or a clip's keys. */
#include "core/channels.h"

static lope_transform read_transform(const float *rotation, const float *placement) {
    lope_transform local = {lopei_read_quat(rotation), lopei_read_vec3(placement),
                            lopei_read_vec3(placement + 3 * LOPEI_BLOCK)};
    return local;
}

static void write_transform(float *rotation, float *placement, lope_transform local) {
    lopei_write_quat(rotation, local.rotation);
    lopei_write_vec3(placement, local.translation);
    lopei_write_vec3(placement + 3 * LOPEI_BLOCK, local.scale);
}

lope_transform lopei_get_channels(const lope_character *character, const float *channels,
                                  int joint) {
    return read_transform(channels + lopei_rotation_offset(joint),
                          channels + lopei_placement_offset(character, joint));
}

void lopei_set_channels(const lope_character *character, float *channels, int joint,
                        lope_transform local) {
    write_transform(channels + lopei_rotation_offset(joint),
                    channels + lopei_placement_offset(character, joint), local);
}

/* The address of a channel in a frame. Constant channels are stored once, after the last. */
static float *key_channel(const lopei_clip *clip, int frame, size_t channel) {
    size_t stored_in = (size_t)(channel < clip->frame_size ? frame : clip->frame_count - 1);
    return clip->keys + stored_in * clip->frame_size + channel;
}

void lopei_set_key(const lope_character *character, lopei_clip *clip, int frame, int joint,
                   lope_transform local) {
    write_transform(key_channel(clip, frame, lopei_rotation_offset(joint)),
                    key_channel(clip, frame, lopei_placement_offset(character, joint)), local);
}

lope_transform lopei_get_key(const lope_character *character, const lopei_clip *clip, int frame,
                             int joint) {
    return read_transform(key_channel(clip, frame, lopei_rotation_offset(joint)),
                          key_channel(clip, frame, lopei_placement_offset(character, joint)));
}
