/* Clips and key poses: a table of channels, and then their values frame by frame. */
#include "format/reader.h"

#include "core/algebra.h"

#include <math.h>
#include <string.h>

enum {
    LOPEI_SPREAD_MEMORY = 8, /* frames */
    LOPEI_RESIDUAL_FIELDS = LOPEI_FIELD_GAIT_COUNT - LOPEI_FIELD_RESIDUAL
};

/* ---- The model, which the writer shares ----------------------------------------------------- */

float lopei_channel_step(float unit, int exponent) {
    int odd = exponent % 2 != 0;
    return ldexpf(odd ? unit * 1.41421356f : unit, (exponent - odd) / 2);
}

/* Sums wrap around, so that a damaged file overflows nothing. */
int32_t lopei_expected_value(const lopei_channel *channel) {
    int64_t quarters = (int64_t)channel->slopes[0] * channel->change +
                       (int64_t)channel->slopes[1] * channel->earlier_change + 2;
    return (int32_t)(uint32_t)(channel->value + (quarters - (quarters & 3)) / 4);
}

int lopei_residual_field(const lopei_channel *channel, int age) {
    if (age < 2)
        return LOPEI_FIELD_FIRST_VALUE + age;
    int size = 0;
    while (size < LOPEI_RESIDUAL_FIELDS - 1 && (channel->spread + 1) >> (size + 1))
        size++;
    return LOPEI_FIELD_RESIDUAL + size;
}

void lopei_advance_channel(lopei_channel *channel, int32_t residual, int age) {
    uint32_t value = (uint32_t)lopei_expected_value(channel) + (uint32_t)residual;
    if (age) {
        uint32_t frames = (uint32_t)(age < LOPEI_SPREAD_MEMORY ? age : LOPEI_SPREAD_MEMORY);
        uint32_t size = (uint32_t)(residual < 0 ? -residual : residual);
        channel->spread = (channel->spread * (frames - 1) + 16 * size) / frames;
        channel->earlier_change = channel->change;
        channel->change = (int32_t)(value - (uint32_t)channel->value);
    }
    channel->value = (int32_t)value;
}

lope_quat lopei_rotation_of(lope_vec3 numbers) {
    float share = 2 / (1 + lopei_dot(numbers, numbers) / 16);
    lope_vec3 axis = lopei_scale(numbers, share / 4);
    lope_quat rotation = {axis.x, axis.y, axis.z, share - 1};
    return rotation;
}

/* ---- Tables and frames ---------------------------------------------------------------------- */

/* The channels of all joints or of all vertices. */
typedef struct lopei_track {
    lopei_channel *channels; /* NULL while measuring */
    int count;
    int width; /* channels of one joint or vertex */
} lopei_track;

static lopei_track track_of(lopei_channel *channels, int owners, int width) {
    lopei_track track = {channels, owners * width, width};
    return track;
}

/* Returns how many joints there are up to the last whose translation or scale moves. */
static int read_table(lopei_reader *reader, lopei_track track) {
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
                (i ? 0 : LOPEI_USUAL_SLOPE) + lopei_read_signed(reader, LOPEI_FIELD_SLOPE + i);
            lopei_require(reader, slope >= -LOPEI_MAX_SLOPE && slope <= LOPEI_MAX_SLOPE);
            channel.slopes[i] = (int8_t)slope;
            first_rigid = slot / 3 == 1 ? first_rigid : c / track.width + 1;
        }
        if (track.channels)
            track.channels[c] = channel;
    }
    return first_rigid;
}

static void read_frame(lopei_reader *reader, lopei_track track, int age) {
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

static lope_vec3 three_channels(const lopei_channel *c) {
    return lopei_v3((float)c[0].value * c[0].step, (float)c[1].value * c[1].step,
                    (float)c[2].value * c[2].step);
}

static lope_transform posed_joint(const lope_character *character, lopei_track track, int joint) {
    const lopei_channel *channels = track.channels + joint * track.width;
    lope_transform local = lopei_get_channels(character, character->rest, joint);
    local.translation = lopei_add(local.translation, three_channels(channels));
    local.rotation =
        lopei_quat_mul(local.rotation, lopei_rotation_of(three_channels(channels + 3)));
    if (track.width > 6)
        local.scale = lopei_add(local.scale, three_channels(channels + 6));
    return local;
}

static lopei_track joint_track(const lopei_reader *reader, int contents) {
    int joints = contents & LOPEI_HAS_POSES ? reader->character->joint_count : 0;
    return track_of(reader->joint_channels, joints, contents & LOPEI_HAS_SCALES ? 9 : 6);
}

void lopei_read_poses(lopei_reader *reader, float *keys, int count) {
    const lope_character *character = reader->character;
    lopei_track track = joint_track(reader, lopei_read_number(reader, LOPEI_FIELD_GENERAL, 3));
    if (!lopei_require(reader, track.count > 0) || !keys)
        return;
    read_table(reader, track);
    for (int key = 0; key < count && reader->status == LOPE_OK; key++) {
        read_frame(reader, track, key);
        for (int j = 0; j < character->joint_count; j++)
            lopei_set_channels(character, keys, j, posed_joint(character, track, j));
        keys += lopei_channel_count(character);
    }
}

/* ---- Clips ---------------------------------------------------------------------------------- */

/* Working space for vertex clips is taken once, and only if there is one. */
static lopei_track vertex_track(lopei_reader *reader, int contents) {
    int vertices = contents & LOPEI_HAS_POSITIONS ? reader->character->vertex_count : 0;
    if (vertices && !reader->has_vertex_room) {
        uint64_t count = (uint64_t)vertices;
        reader->vertex_channels =
            (lopei_channel *)lopei_take(&reader->room, 3 * count, sizeof(lopei_channel));
        reader->leaders = (uint32_t *)lopei_take(&reader->room, count, sizeof(uint32_t));
        reader->has_vertex_room = true;
    }
    return track_of(reader->vertex_channels, vertices, 3);
}

static void keep_frame(const lopei_reader *reader, lopei_clip *clip, int frame, lopei_track joints,
                       lopei_track vertices) {
    const lope_character *character = reader->character;
    for (int j = 0; j < joints.count / joints.width; j++)
        lopei_set_key(character, clip, frame, j, posed_joint(character, joints, j));
    if (!vertices.count)
        return;
    /* A vertex moves as its leader does, and by its own channels on top. */
    lope_vec3 *positions = clip->positions + (size_t)frame * (size_t)character->vertex_count;
    for (int v = 0; v < character->vertex_count; v++) {
        positions[v] = three_channels(vertices.channels + 3 * v);
        if (reader->leaders[v])
            positions[v] = lopei_add(positions[v], positions[(uint32_t)v - reader->leaders[v]]);
    }
    for (int v = 0; v < character->vertex_count; v++)
        positions[v] = lopei_add(positions[v], character->positions[v]);
}

/* Makes the last frame the first again, a lap further on. */
static void close_loop(const lope_character *character, lopei_clip *clip) {
    int last = clip->frame_count - 1;
    for (int j = 0; clip->has_poses && j < character->joint_count; j++) {
        lope_transform local = lopei_get_key(character, clip, 0, j);
        if (character->parents[j] == LOPE_NONE)
            local.translation = lopei_add(local.translation, clip->travel);
        lopei_set_key(character, clip, last, j, local);
    }
    size_t count = clip->has_positions ? (size_t)character->vertex_count : 0;
    for (size_t v = 0; v < count; v++)
        clip->positions[(size_t)last * count + v] = lopei_add(clip->positions[v], clip->travel);
}

void lopei_read_clip(lopei_reader *reader, int index) {
    lopei_clip plan;
    memset(&plan, 0, sizeof plan);
    plan.name = lopei_read_name(reader);
    int stored = 1 + lopei_read_number(reader, LOPEI_FIELD_GENERAL, LOPEI_MAX_NUMBER);
    int restart = LOPEI_RESTART_UNIT << lopei_read_number(reader, LOPEI_FIELD_GENERAL, 16);
    int looping = lopei_read_number(reader, LOPEI_FIELD_GENERAL, LOPEI_LOOP_EXACT);
    int contents = lopei_read_number(reader, LOPEI_FIELD_GENERAL, 7);
    bool exact = looping == LOPEI_LOOP_EXACT;
    plan.frame_count = stored + exact;
    plan.looping = exact ? LOPEI_LOOP_CLOSED : (lopei_looping)looping;
    plan.fps = lopei_read_real(reader);
    plan.travel.x = lopei_read_real(reader);
    plan.travel.y = lopei_read_real(reader);
    plan.travel.z = lopei_read_real(reader);

    lopei_track joints = joint_track(reader, contents), vertices = vertex_track(reader, contents);
    plan.has_poses = joints.count > 0;
    plan.has_positions = vertices.count > 0;
    plan.first_rigid_joint = read_table(reader, joints);
    if (exact && lopei_dot(plan.travel, plan.travel) > 0 &&
        plan.first_rigid_joint < reader->root_reach)
        plan.first_rigid_joint = reader->root_reach;
    lopei_clip *clip = lopei_place_clip(&reader->room, reader->character, index, &plan);

    if (!reader->room.start || !(plan.has_poses || plan.has_positions)) {
        for (int frame = restart; frame < stored; frame += restart)
            lopei_open_section(reader, LOPEI_SECTION_FRAMES);
        return;
    }
    for (int v = 0; v < vertices.count / 3; v++)
        reader->leaders[v] = (uint32_t)lopei_read_number(reader, LOPEI_FIELD_LEADER, v);
    read_table(reader, vertices);
    for (int frame = 0; frame < stored && reader->status == LOPE_OK; frame++) {
        if (frame && frame % restart == 0)
            lopei_open_section(reader, LOPEI_SECTION_FRAMES);
        read_frame(reader, joints, frame % restart);
        read_frame(reader, vertices, frame % restart);
        keep_frame(reader, clip, frame, joints, vertices);
    }
    if (exact)
        close_loop(reader->character, clip);
}
