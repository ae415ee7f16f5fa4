/* Reads a gait's section. src/pack/gait.c is its mirror. */
#include "gait.h"
#include "gait_maths.h"
#include "unpack.h"

#include <string.h>

/* Limits that keep a damaged gait's arithmetic finite. */
#define LOPE_LEAST_PACE 1e-4f /* metres, and metres a second */
#define LOPE_MOST_PACE 1e4f

static int read_gait_count(lope_reader *reader, int most) {
    return lope_read_number(reader, LOPE_FIELD_GAIT_COUNT, most);
}

static float read_in_steps(lope_reader *reader, int field, float step) {
    return step * (float)lope_read_signed(reader, field);
}

/* A right foot's numbers are counted from the left foot's mirror image, half a cycle later. */
static void read_stance(lope_reader *reader, bool locks_feet, int foot, lope_stance *stance) {
    int field = foot % 2 ? LOPE_FIELD_GAIT_RIGHT : LOPE_FIELD_GAIT_LEFT;
    float metres = reader->character->height / LOPE_LENGTH_STEPS;
    if (foot % 2) {
        *stance = stance[-1];
        stance->middle += 0.5f;
        stance->x = -stance->x;
    }
    stance->middle += read_in_steps(reader, field, 1.0f / LOPE_PHASE_STEPS);
    stance->share += read_in_steps(reader, field, 1.0f / LOPE_PHASE_STEPS);
    lope_require(reader, stance->share > 0 && stance->share < 1);
    if (locks_feet) {
        stance->x += read_in_steps(reader, field, metres);
        stance->z += read_in_steps(reader, field, metres);
        stance->landing += read_in_steps(reader, field, 1.0f / LOPE_PITCH_STEPS);
        stance->leaving += read_in_steps(reader, field, 1.0f / LOPE_PITCH_STEPS);
    }
}

static void read_cycle(lope_reader *reader, const lope_gait *gait, lope_cycle *cycle) {
    float slower = cycle > gait->cycles ? cycle[-1].speed : LOPE_LEAST_PACE;
    cycle->name = lope_read_name(reader);
    cycle->speed = lope_read_real(reader);
    cycle->stride = lope_read_real(reader);
    cycle->first_key = read_in_steps(reader, LOPE_FIELD_GAIT_LEFT,
                                     1.0f / (LOPE_PHASE_STEPS * (float)gait->key_count));
    lope_require(reader, cycle->speed > slower && cycle->speed < LOPE_MOST_PACE &&
                             cycle->stride > LOPE_LEAST_PACE && cycle->stride < LOPE_MOST_PACE);
    for (int foot = 0; foot < gait->foot_count; foot++)
        read_stance(reader, gait->locks_feet, foot, &cycle->stances[foot]);
}

static void read_leg(lope_reader *reader, lope_leg *leg) {
    int field = LOPE_FIELD_GAIT_JOINT;
    leg->hip = lope_read_signed(reader, field);
    leg->knee = leg->hip + lope_read_signed(reader, field);
    leg->ankle = leg->knee + lope_read_signed(reader, field);
    int to_ball = lope_read_signed(reader, field);
    leg->ball = to_ball ? leg->ankle + to_ball : LOPE_NONE;
    float *parts[4] = {&leg->flat.x, &leg->flat.y, &leg->flat.z, &leg->flat.w};
    for (int i = 0; i < 4; i++)
        *parts[i] = read_in_steps(reader, LOPE_FIELD_GAIT_FLAT, 1);
    leg->flat = lope_quat_unit(leg->flat);
    leg->ankle_height =
        read_in_steps(reader, LOPE_FIELD_GAIT_LEFT, reader->character->height / LOPE_LENGTH_STEPS);
}

lope_gait *lope_read_gait(lope_reader *reader) {
    lope_gait plan, *placed = (lope_gait *)lope_take(&reader->room, 1, sizeof plan);
    lope_gait *gait = placed ? placed : (lope_gait *)memset(&plan, 0, sizeof plan);
    int method = read_gait_count(reader, LOPE_METHOD_PLAIN);
    gait->locks_feet = method == LOPE_METHOD_LOCKED;
    gait->plain = method == LOPE_METHOD_PLAIN;
    gait->foot_count = 2 + 2 * read_gait_count(reader, 1);
    gait->cycle_count = 1 + read_gait_count(reader, LOPE_MAX_CYCLES - 1);
    gait->key_count = LOPE_MIN_KEYS + read_gait_count(reader, LOPE_MAX_KEYS - LOPE_MIN_KEYS);
    gait->clip_heading = read_in_steps(reader, LOPE_FIELD_GAIT_COUNT, LOPE_TURN / LOPE_PHASE_STEPS);
    for (int i = 0; i < gait->cycle_count; i++)
        read_cycle(reader, gait, &gait->cycles[i]);
    for (int i = 0; gait->locks_feet && i < gait->foot_count; i++)
        read_leg(reader, &gait->legs[i]);
    uint64_t floats = (uint64_t)lope_gait_pose_count(gait) * lope_channel_count(reader->character);
    gait->keys = (float *)lope_take(&reader->room, floats, sizeof *gait->keys);
    lope_read_poses(reader, gait->keys, lope_gait_pose_count(gait));
    return placed;
}
