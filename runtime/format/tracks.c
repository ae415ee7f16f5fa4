/* Reads a track's table and frames, and turns its channels into transforms. */
#include "format/tracks.h"

#include "core/algebra.h"

static lopei_track track_of(lopei_channel *channels, int owners, int width) {
    lopei_track track = {channels, owners * width, width};
    return track;
}

int lopei_read_table(lopei_reader *reader, lopei_track track) {
    int mode = LOPEI_CHANNEL_ZERO, exponent = 0, first_rigid = 0;
    for (int c = 0; c < track.count && reader->status == LOPE_OK; c++) {
        int slot = c % track.width;
        lopei_channel channel = {0, 0, 0, 0, 0, {0, 0}, 0};
        mode = lopei_read_number(reader, lopei_mode_field(slot, mode), LOPEI_CHANNEL_MOVING);
        channel.mode = (uint8_t)mode;
        if (mode != LOPEI_CHANNEL_ZERO) {
            exponent += lopei_read_signed(reader, LOPEI_FIELD_STEP);
            lopei_require(reader,
                          exponent >= -LOPEI_MAX_EXPONENT && exponent <= LOPEI_MAX_EXPONENT);
            channel.step = lopei_channel_step(reader->unit, exponent);
        }
        if (mode == LOPEI_CHANNEL_CONSTANT)
            channel.value = lopei_read_signed(reader, LOPEI_FIELD_FIRST_VALUE);
        for (int i = 0; i < 2 && mode == LOPEI_CHANNEL_MOVING; i++) {
            int slope =
                (i ? 0 : LOPEI_DEFAULT_SLOPE) + lopei_read_signed(reader, LOPEI_FIELD_SLOPE + i);
            lopei_require(reader, slope >= -LOPEI_MAX_SLOPE && slope <= LOPEI_MAX_SLOPE);
            channel.slopes[i] = (int8_t)slope;
            first_rigid = slot / 3 == 1 ? first_rigid : c / track.width + 1;
        }
        if (track.channels)
            track.channels[c] = channel;
    }
    return first_rigid;
}

void lopei_read_frame(lopei_reader *reader, lopei_track track, int age) {
    for (int c = 0; c < track.count; c++) {
        lopei_channel *channel = &track.channels[c];
        if (channel->mode != LOPEI_CHANNEL_MOVING)
            continue;
        if (!age) {
            channel->value = channel->change = channel->earlier_change = 0;
            channel->spread = 0;
        }
        int residual = lopei_read_signed(reader, lopei_residual_field(channel, age));
        lopei_advance_channel(channel, residual, age);
    }
}

lope_vec3 lopei_dequantize(const lopei_channel *channels) {
    return lopei_v3((float)channels[0].value * channels[0].step,
                    (float)channels[1].value * channels[1].step,
                    (float)channels[2].value * channels[2].step);
}

lope_transform lopei_track_joint(const lope_character *character, lopei_track track, int joint) {
    const lopei_channel *channels = track.channels + joint * track.width;
    lope_transform local = lopei_get_channels(character, character->rest, joint);
    local.translation = lopei_add(local.translation, lopei_dequantize(channels));
    local.rotation =
        lopei_quat_mul(local.rotation, lopei_rotation_from_mrp(lopei_dequantize(channels + 3)));
    if (track.width > 6)
        local.scale = lopei_add(local.scale, lopei_dequantize(channels + 6));
    return local;
}

lopei_track lopei_joint_track(const lopei_reader *reader, int contents) {
    int joints = contents & LOPEI_HAS_POSES ? reader->character->joint_count : 0;
    return track_of(reader->joint_channels, joints, contents & LOPEI_HAS_SCALES ? 9 : 6);
}

lopei_track lopei_vertex_track(lopei_reader *reader, int contents) {
    int vertices = contents & LOPEI_HAS_POSITIONS ? reader->character->vertex_count : 0;
    if (vertices && !reader->has_vertex_memory) {
        uint64_t count = (uint64_t)vertices;
        reader->vertex_channels =
            (lopei_channel *)lopei_allocate(&reader->arena, 3 * count, sizeof(lopei_channel));
        reader->references = (uint32_t *)lopei_allocate(&reader->arena, count, sizeof(uint32_t));
        reader->has_vertex_memory = true;
    }
    return track_of(reader->vertex_channels, vertices, 3);
}
