/* Clips and key poses: a table of channels, and then their values frame by frame. */
#include "unpack.h"

#include "algebra.h"

#include <math.h>
#include <string.h>

enum {
    LOPE_SPREAD_MEMORY = 8, /* frames */
    LOPE_RESIDUAL_FIELDS = LOPE_FIELD_GAIT_COUNT - LOPE_FIELD_RESIDUAL
};

/* ---- The model, which the writer shares ----------------------------------------------------- */

float lope_channel_step(float unit, int exponent) {
    int odd = exponent % 2 != 0;
    return ldexpf(odd ? unit * 1.41421356f : unit, (exponent - odd) / 2);
}

/* Sums wrap around, so that a damaged file overflows nothing. */
int32_t lope_expected_value(const lope_channel *channel) {
    int64_t quarters = (int64_t)channel->slopes[0] * channel->change +
                       (int64_t)channel->slopes[1] * channel->earlier_change + 2;
    return (int32_t)(uint32_t)(channel->value + (quarters - (quarters & 3)) / 4);
}

int lope_residual_field(const lope_channel *channel, int age) {
    if (age < 2)
        return LOPE_FIELD_FIRST_VALUE + age;
    int size = 0;
    while (size < LOPE_RESIDUAL_FIELDS - 1 && (channel->spread + 1) >> (size + 1))
        size++;
    return LOPE_FIELD_RESIDUAL + size;
}

void lope_advance_channel(lope_channel *channel, int32_t residual, int age) {
    uint32_t value = (uint32_t)lope_expected_value(channel) + (uint32_t)residual;
    if (age) {
        uint32_t frames = (uint32_t)(age < LOPE_SPREAD_MEMORY ? age : LOPE_SPREAD_MEMORY);
        uint32_t size = (uint32_t)(residual < 0 ? -residual : residual);
        channel->spread = (channel->spread * (frames - 1) + 16 * size) / frames;
        channel->earlier_change = channel->change;
        channel->change = (int32_t)(value - (uint32_t)channel->value);
    }
    channel->value = (int32_t)value;
}

lope_quat lope_rotation_of(lope_vec3 numbers) {
    float share = 2 / (1 + lope_dot(numbers, numbers) / 16);
    lope_vec3 axis = lope_scale(numbers, share / 4);
    lope_quat rotation = {axis.x, axis.y, axis.z, share - 1};
    return rotation;
}

/* ---- Tables and frames ---------------------------------------------------------------------- */

/* The channels of all joints or of all vertices. */
typedef struct lope_track {
    lope_channel *channels; /* NULL while measuring */
    int count;
    int width; /* channels of one joint or vertex */
} lope_track;

static lope_track track_of(lope_channel *channels, int owners, int width) {
    lope_track track = {channels, owners * width, width};
    return track;
}

/* Returns how many joints there are up to the last whose translation or scale moves. */
static int read_table(lope_reader *reader, lope_track track) {
    int mode = LOPE_CHANNEL_ZERO, exponent = 0, first_rigid = 0;
    for (int c = 0; c < track.count && reader->status == LOPE_OK; c++) {
        int slot = c % track.width;
        lope_channel channel = {0, 0, 0, 0, 0, {0, 0}, 0};
        mode = lope_read_number(reader, lope_mode_field(slot, mode), LOPE_CHANNEL_MOVING);
        channel.mode = (uint8_t)mode;
        if (mode != LOPE_CHANNEL_ZERO) {
            exponent += lope_read_signed(reader, LOPE_FIELD_STEP);
            lope_require(reader, exponent >= -LOPE_MAX_EXPONENT && exponent <= LOPE_MAX_EXPONENT);
            channel.step = lope_channel_step(reader->unit, exponent);
        }
        if (mode == LOPE_CHANNEL_CONSTANT)
            channel.value = lope_read_signed(reader, LOPE_FIELD_FIRST_VALUE);
        for (int i = 0; i < 2 && mode == LOPE_CHANNEL_MOVING; i++) {
            int slope = (i ? 0 : LOPE_USUAL_SLOPE) + lope_read_signed(reader, LOPE_FIELD_SLOPE + i);
            lope_require(reader, slope >= -LOPE_MAX_SLOPE && slope <= LOPE_MAX_SLOPE);
            channel.slopes[i] = (int8_t)slope;
            first_rigid = slot / 3 == 1 ? first_rigid : c / track.width + 1;
        }
        if (track.channels)
            track.channels[c] = channel;
    }
    return first_rigid;
}

static void read_frame(lope_reader *reader, lope_track track, int age) {
    for (int c = 0; c < track.count; c++) {
        lope_channel *channel = &track.channels[c];
        if (channel->mode != LOPE_CHANNEL_MOVING)
            continue;
        if (!age) {
            channel->value = channel->change = channel->earlier_change = 0;
            channel->spread = 0;
        }
        int residual = lope_read_signed(reader, lope_residual_field(channel, age));
        lope_advance_channel(channel, residual, age);
    }
}

static lope_vec3 three_channels(const lope_channel *c) {
    return lope_v3((float)c[0].value * c[0].step, (float)c[1].value * c[1].step,
                   (float)c[2].value * c[2].step);
}

static lope_transform posed_joint(const lope_character *character, lope_track track, int joint) {
    const lope_channel *channels = track.channels + joint * track.width;
    lope_transform local = lope_get_channels(character, character->rest, joint);
    local.translation = lope_add(local.translation, three_channels(channels));
    local.rotation = lope_quat_mul(local.rotation, lope_rotation_of(three_channels(channels + 3)));
    if (track.width > 6)
        local.scale = lope_add(local.scale, three_channels(channels + 6));
    return local;
}

static lope_track joint_track(const lope_reader *reader, int contents) {
    int joints = contents & LOPE_HAS_POSES ? reader->character->joint_count : 0;
    return track_of(reader->joint_channels, joints, contents & LOPE_HAS_SCALES ? 9 : 6);
}

void lope_read_poses(lope_reader *reader, float *keys, int count) {
    const lope_character *character = reader->character;
    lope_track track = joint_track(reader, lope_read_number(reader, LOPE_FIELD_GENERAL, 3));
    if (!lope_require(reader, track.count > 0) || !keys)
        return;
    read_table(reader, track);
    for (int key = 0; key < count && reader->status == LOPE_OK; key++) {
        read_frame(reader, track, key);
        for (int j = 0; j < character->joint_count; j++)
            lope_set_channels(character, keys, j, posed_joint(character, track, j));
        keys += lope_channel_count(character);
    }
}

/* ---- Clips ---------------------------------------------------------------------------------- */

/* Working space for vertex clips is taken once, and only if there is one. */
static lope_track vertex_track(lope_reader *reader, int contents) {
    int vertices = contents & LOPE_HAS_POSITIONS ? reader->character->vertex_count : 0;
    if (vertices && !reader->has_vertex_room) {
        uint64_t count = (uint64_t)vertices;
        reader->vertex_channels =
            (lope_channel *)lope_take(&reader->room, 3 * count, sizeof(lope_channel));
        reader->leaders = (uint32_t *)lope_take(&reader->room, count, sizeof(uint32_t));
        reader->has_vertex_room = true;
    }
    return track_of(reader->vertex_channels, vertices, 3);
}

static void keep_frame(const lope_reader *reader, lope_clip *clip, int frame, lope_track joints,
                       lope_track vertices) {
    const lope_character *character = reader->character;
    for (int j = 0; j < joints.count / joints.width; j++)
        lope_set_key(character, clip, frame, j, posed_joint(character, joints, j));
    if (!vertices.count)
        return;
    /* A vertex moves as its leader does, and by its own channels on top. */
    lope_vec3 *positions = clip->positions + (size_t)frame * (size_t)character->vertex_count;
    for (int v = 0; v < character->vertex_count; v++) {
        positions[v] = three_channels(vertices.channels + 3 * v);
        if (reader->leaders[v])
            positions[v] = lope_add(positions[v], positions[(uint32_t)v - reader->leaders[v]]);
    }
    for (int v = 0; v < character->vertex_count; v++)
        positions[v] = lope_add(positions[v], character->positions[v]);
}

/* Makes the last frame the first again, a lap further on. */
static void close_loop(const lope_character *character, lope_clip *clip) {
    int last = clip->frame_count - 1;
    for (int j = 0; clip->has_poses && j < character->joint_count; j++) {
        lope_transform local = lope_get_key(character, clip, 0, j);
        if (character->parents[j] == LOPE_NONE)
            local.translation = lope_add(local.translation, clip->travel);
        lope_set_key(character, clip, last, j, local);
    }
    size_t count = clip->has_positions ? (size_t)character->vertex_count : 0;
    for (size_t v = 0; v < count; v++)
        clip->positions[(size_t)last * count + v] = lope_add(clip->positions[v], clip->travel);
}

void lope_read_clip(lope_reader *reader, int index) {
    lope_clip plan;
    memset(&plan, 0, sizeof plan);
    plan.name = lope_read_name(reader);
    int stored = 1 + lope_read_number(reader, LOPE_FIELD_GENERAL, LOPE_MAX_NUMBER);
    int restart = LOPE_RESTART_UNIT << lope_read_number(reader, LOPE_FIELD_GENERAL, 16);
    int looping = lope_read_number(reader, LOPE_FIELD_GENERAL, LOPE_LOOP_EXACT);
    int contents = lope_read_number(reader, LOPE_FIELD_GENERAL, 7);
    bool exact = looping == LOPE_LOOP_EXACT;
    plan.frame_count = stored + exact;
    plan.looping = exact ? LOPE_LOOP_CLOSED : (lope_looping)looping;
    plan.fps = lope_read_real(reader);
    plan.travel.x = lope_read_real(reader);
    plan.travel.y = lope_read_real(reader);
    plan.travel.z = lope_read_real(reader);

    lope_track joints = joint_track(reader, contents), vertices = vertex_track(reader, contents);
    plan.has_poses = joints.count > 0;
    plan.has_positions = vertices.count > 0;
    plan.first_rigid_joint = read_table(reader, joints);
    if (exact && lope_dot(plan.travel, plan.travel) > 0 &&
        plan.first_rigid_joint < reader->root_reach)
        plan.first_rigid_joint = reader->root_reach;
    lope_clip *clip = lope_place_clip(&reader->room, reader->character, index, &plan);

    if (!reader->room.start || !(plan.has_poses || plan.has_positions)) {
        for (int frame = restart; frame < stored; frame += restart)
            lope_open_section(reader, LOPE_SECTION_FRAMES);
        return;
    }
    for (int v = 0; v < vertices.count / 3; v++)
        reader->leaders[v] = (uint32_t)lope_read_number(reader, LOPE_FIELD_LEADER, v);
    read_table(reader, vertices);
    for (int frame = 0; frame < stored && reader->status == LOPE_OK; frame++) {
        if (frame && frame % restart == 0)
            lope_open_section(reader, LOPE_SECTION_FRAMES);
        read_frame(reader, joints, frame % restart);
        read_frame(reader, vertices, frame % restart);
        keep_frame(reader, clip, frame, joints, vertices);
    }
    if (exact)
        close_loop(reader->character, clip);
}
