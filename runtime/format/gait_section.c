/* Reads a gait's section. src/pack/gait.c writes it. */
#include "format/sections.h"
#include "format/tracks.h"
#include "walker/gait.h"
#include "rig/maths.h"

#include <string.h>

/* Limits that keep a damaged gait's arithmetic finite. */
#define LOPEI_MIN_PACE 1e-4f /* metres, and metres a second */
#define LOPEI_MAX_PACE 1e4f

static int read_gait_count(lopei_reader *reader, int limit) {
    return lopei_read_number(reader, LOPEI_FIELD_GAIT_COUNT, limit);
}

static float read_quantized(lopei_reader *reader, int field, float step) {
    return step * (float)lopei_read_signed(reader, field);
}

/* A right foot's numbers are relative to the left foot's mirror image, half a cycle later. */
static void read_stance(lopei_reader *reader, bool locks_feet, int foot, lopei_stance *stance) {
    int field = foot % 2 ? LOPEI_FIELD_GAIT_RIGHT : LOPEI_FIELD_GAIT_LEFT;
    float length_step = reader->character->height / LOPEI_LENGTH_STEPS;
    if (foot % 2) {
        *stance = stance[-1];
        stance->middle += 0.5f;
        stance->x = -stance->x;
    }
    stance->middle += read_quantized(reader, field, 1.0f / LOPEI_PHASE_STEPS);
    stance->duty += read_quantized(reader, field, 1.0f / LOPEI_PHASE_STEPS);
    lopei_require(reader, stance->duty > 0 && stance->duty < 1);
    if (locks_feet) {
        stance->x += read_quantized(reader, field, length_step);
        stance->z += read_quantized(reader, field, length_step);
        stance->landing_pitch += read_quantized(reader, field, 1.0f / LOPEI_PITCH_STEPS);
        stance->lift_off_pitch += read_quantized(reader, field, 1.0f / LOPEI_PITCH_STEPS);
    }
}

static void read_cycle(lopei_reader *reader, const lopei_gait *gait, lopei_cycle *cycle) {
    float slower = cycle > gait->cycles ? cycle[-1].speed : LOPEI_MIN_PACE;
    cycle->name = lopei_read_name(reader);
    cycle->speed = lopei_read_real(reader);
    cycle->stride = lopei_read_real(reader);
    cycle->first_key = read_quantized(reader, LOPEI_FIELD_GAIT_LEFT,
                                      1.0f / (LOPEI_PHASE_STEPS * (float)gait->key_count));
    lopei_require(reader, cycle->speed > slower && cycle->speed < LOPEI_MAX_PACE &&
                              cycle->stride > LOPEI_MIN_PACE && cycle->stride < LOPEI_MAX_PACE);
    for (int foot = 0; foot < gait->foot_count; foot++)
        read_stance(reader, gait->locks_feet, foot, &cycle->stances[foot]);
}

static void read_leg(lopei_reader *reader, lopei_leg *leg) {
    int field = LOPEI_FIELD_GAIT_JOINT;
    leg->hip = lopei_read_signed(reader, field);
    leg->knee = leg->hip + lopei_read_signed(reader, field);
    leg->ankle = leg->knee + lopei_read_signed(reader, field);
    int to_ball = lopei_read_signed(reader, field);
    leg->ball = to_ball ? leg->ankle + to_ball : LOPE_NONE;
    float *components[4] = {&leg->flat.x, &leg->flat.y, &leg->flat.z, &leg->flat.w};
    for (int i = 0; i < 4; i++)
        *components[i] = read_quantized(reader, LOPEI_FIELD_GAIT_FLAT, 1);
    leg->flat = lopei_quat_normalise(leg->flat);
    leg->ankle_height = read_quantized(reader, LOPEI_FIELD_GAIT_LEFT,
                                       reader->character->height / LOPEI_LENGTH_STEPS);
}

/* Reads `count` poses, the last thing in the section, into `keys`, which is NULL while measuring.
 */
static void read_key_poses(lopei_reader *reader, float *keys, int count) {
    const lope_character *character = reader->character;
    lopei_track track = lopei_joint_track(
        reader, lopei_read_number(reader, LOPEI_FIELD_GENERAL, LOPEI_HAS_POSES | LOPEI_HAS_SCALES));
    if (!lopei_require(reader, track.count > 0) || !keys)
        return;
    lopei_read_table(reader, track);
    for (int key = 0; key < count && reader->status == LOPE_OK; key++) {
        lopei_read_frame(reader, track, key);
        for (int j = 0; j < character->joint_count; j++)
            lopei_set_channels(character, keys, j, lopei_track_joint(character, track, j));
        keys += lopei_channel_count(character);
    }
}

lopei_gait *lopei_read_gait(lopei_reader *reader) {
    lopei_gait scratch,
        *allocated = (lopei_gait *)lopei_allocate(&reader->arena, 1, sizeof scratch);
    lopei_gait *gait = allocated ? allocated : (lopei_gait *)memset(&scratch, 0, sizeof scratch);
    int method = read_gait_count(reader, LOPEI_METHOD_PLAIN);
    gait->locks_feet = method == LOPEI_METHOD_LOCKED;
    gait->plain = method == LOPEI_METHOD_PLAIN;
    gait->foot_count = 2 + 2 * read_gait_count(reader, 1);
    gait->cycle_count = 1 + read_gait_count(reader, LOPEI_MAX_CYCLES - 1);
    gait->key_count = LOPEI_MIN_KEYS + read_gait_count(reader, LOPEI_MAX_KEYS - LOPEI_MIN_KEYS);
    gait->clip_heading =
        read_quantized(reader, LOPEI_FIELD_GAIT_COUNT, LOPEI_TURN / LOPEI_PHASE_STEPS);
    for (int i = 0; i < gait->cycle_count; i++)
        read_cycle(reader, gait, &gait->cycles[i]);
    for (int i = 0; gait->locks_feet && i < gait->foot_count; i++)
        read_leg(reader, &gait->legs[i]);
    uint64_t floats =
        (uint64_t)lopei_gait_pose_count(gait) * lopei_channel_count(reader->character);
    gait->keys = (float *)lopei_allocate(&reader->arena, floats, sizeof *gait->keys);
    read_key_poses(reader, gait->keys, lopei_gait_pose_count(gait));
    return allocated;
}
