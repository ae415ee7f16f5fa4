/* Reads a gait's section. src/pack/gait.c writes it. */
#include "format/cycles.h"
#include "format/moves_section.h"
#include "format/sections.h"
#include "rig/maths.h"

#include <string.h>

static void read_leg(lopei_reader *reader, lopei_leg *leg) {
    int field = LOPEI_FIELD_GAIT_JOINT;
    leg->hip = lopei_read_signed(reader, field);
    leg->knee = leg->hip + lopei_read_signed(reader, field);
    leg->ankle = leg->knee + lopei_read_signed(reader, field);
    int to_ball = lopei_read_signed(reader, field);
    leg->ball = to_ball ? leg->ankle + to_ball : LOPE_NONE;
    float *components[4] = {&leg->flat.x, &leg->flat.y, &leg->flat.z, &leg->flat.w};
    for (int i = 0; i < 4; i++)
        *components[i] = lopei_read_quantized(reader, LOPEI_FIELD_GAIT_FLAT, 1);
    leg->flat = lopei_quat_normalise(leg->flat);
    leg->ankle_height = lopei_read_quantized(reader, LOPEI_FIELD_GAIT_LEFT,
                                             reader->character->height / LOPEI_LENGTH_STEPS);
}

lopei_gait *lopei_read_gait(lopei_reader *reader) {
    lopei_moves *moves = lopei_read_moves(reader);
    if (!lopei_open_section(reader, LOPEI_SECTION_GAIT))
        return NULL;
    lopei_gait scratch,
        *allocated = (lopei_gait *)lopei_allocate(&reader->arena, 1, sizeof scratch);
    lopei_gait *gait = allocated ? allocated : (lopei_gait *)memset(&scratch, 0, sizeof scratch);
    gait->moves = moves;
    int method = lopei_read_gait_count(reader, LOPEI_METHOD_PLAIN);
    gait->locks_feet = method == LOPEI_METHOD_LOCKED;
    gait->plain = method == LOPEI_METHOD_PLAIN;
    gait->foot_count = 2 + 2 * lopei_read_gait_count(reader, 1);
    gait->cycle_count = 1 + lopei_read_gait_count(reader, LOPEI_MAX_CYCLES - 1);
    gait->key_count =
        LOPEI_MIN_KEYS + lopei_read_gait_count(reader, LOPEI_MAX_KEYS - LOPEI_MIN_KEYS);
    gait->clip_heading =
        lopei_read_quantized(reader, LOPEI_FIELD_GAIT_COUNT, LOPEI_TURN / LOPEI_PHASE_STEPS);
    for (int i = 0; i < gait->cycle_count; i++)
        lopei_read_cycle(reader, gait, &gait->cycles[i]);
    for (int i = 0; gait->locks_feet && i < gait->foot_count; i++)
        read_leg(reader, &gait->legs[i]);
    gait->keys = lopei_read_key_poses(reader, lopei_gait_pose_count(gait));
    return allocated;
}
