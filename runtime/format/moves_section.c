/* Reads the section of a gait's moves. src/pack/moves.c writes it. */
#include "format/moves_section.h"

#include "format/cycles.h"
#include "rig/maths.h"

#include <string.h>

/* Radians, at most `limit` steps either way. */
static float read_angle(lopei_reader *reader, int limit) {
    int steps = lopei_read_signed(reader, LOPEI_FIELD_GAIT_FLAT);
    lopei_require(reader, steps >= -limit && steps <= limit);
    return (float)steps * (LOPEI_TURN / LOPEI_ANGLE_STEPS);
}

static void read_move_gait(lopei_reader *reader, lopei_moves *moves, lopei_move_gait *move) {
    lopei_gait *gait = &move->gait;
    memset(move, 0, sizeof *move);
    move->crouched = lopei_read_gait_count(reader, 1);
    move->backward = lopei_read_gait_count(reader, 1);
    move->line = read_angle(reader, LOPEI_ANGLE_STEPS / 3);
    move->first_key = moves->pose_count;
    gait->cycle_count = 1 + lopei_read_gait_count(reader, LOPEI_MAX_MOVE_CYCLES - 1);
    gait->key_count = moves->key_count;
    gait->foot_count = 2;
    gait->locks_feet = true;
    for (lopei_cycle *cycle = gait->cycles; cycle < gait->cycles + gait->cycle_count; cycle++) {
        lopei_read_cycle(reader, gait, cycle);
        for (int foot = 0; foot < gait->foot_count; foot++)
            cycle->stances[foot].yaw = read_angle(reader, LOPEI_ANGLE_STEPS / 2);
        moves->pose_count += moves->key_count;
    }
}

/* The last section was checked as it was opened, so its end lies within the file. */
static bool moves_come_next(const lopei_reader *reader) {
    const unsigned char *next = reader->section_end + LOPEI_CHECK_DIGITS;
    int kind = reader->radix == LOPEI_TEXT_RADIX ? LOPEI_ALPHABET[LOPEI_SECTION_MOVES]
                                                 : (int)LOPEI_SECTION_MOVES;
    return reader->status == LOPE_OK && next < reader->file_end && *next == kind;
}

lopei_moves *lopei_read_moves(lopei_reader *reader) {
    if (!moves_come_next(reader) || !lopei_open_section(reader, LOPEI_SECTION_MOVES))
        return NULL;
    lopei_moves moves;
    lopei_move_gait scratch;
    memset(&moves, 0, sizeof moves);
    moves.gait_count = lopei_read_gait_count(reader, LOPEI_MAX_MOVE_GAITS);
    moves.key_count =
        LOPEI_MIN_KEYS + lopei_read_gait_count(reader, LOPEI_MAX_MOVE_KEYS - (int)LOPEI_MIN_KEYS);
    moves.gaits = (lopei_move_gait *)lopei_allocate(&reader->arena, (uint64_t)moves.gait_count,
                                                    sizeof scratch);
    for (int i = 0; i < moves.gait_count; i++)
        read_move_gait(reader, &moves, moves.gaits ? &moves.gaits[i] : &scratch);
    for (lopei_move_pose *pose = moves.poses; pose < moves.poses + LOPEI_POSE_KINDS; pose++) {
        pose->present = lopei_read_gait_count(reader, 1);
        if (pose->present) {
            pose->name = lopei_read_name(reader);
            pose->key = moves.pose_count++;
        }
    }
    lopei_require(reader, moves.pose_count > 0);
    moves.keys = lopei_read_key_poses(reader, moves.pose_count);
    lopei_moves *allocated = (lopei_moves *)lopei_allocate(&reader->arena, 1, sizeof moves);
    if (allocated)
        *allocated = moves;
    return allocated;
}
