// Writes the moves' gaits and poses, as runtime/format/moves_section.c reads them.
#include "pack/moves.h"

#include "pack/gait.h"

static void write_angle(Writer *writer, float radians) {
    write_signed(writer, LOPEI_FIELD_GAIT_FLAT,
                 (int64_t)round(radians * LOPEI_ANGLE_STEPS / (2 * PI)));
}

static void write_move_gait(Writer *writer, const lopei_move_gait *move, float height) {
    const lopei_gait *gait = &move->gait;
    write_number(writer, LOPEI_FIELD_GAIT_COUNT, move->crouched);
    write_number(writer, LOPEI_FIELD_GAIT_COUNT, move->backward);
    write_angle(writer, move->line);
    write_number(writer, LOPEI_FIELD_GAIT_COUNT, gait->cycle_count - 1);
    for (int i = 0; i < gait->cycle_count; i++) {
        write_cycle(writer, gait, &gait->cycles[i], height);
        for (int foot = 0; foot < gait->foot_count; foot++)
            write_angle(writer, gait->cycles[i].stances[foot].yaw);
    }
}

void write_moves_plan(Writer *writer, const lopei_moves *plan, float height) {
    write_number(writer, LOPEI_FIELD_GAIT_COUNT, plan->gait_count);
    write_number(writer, LOPEI_FIELD_GAIT_COUNT, plan->key_count - LOPEI_MIN_KEYS);
    for (int i = 0; i < plan->gait_count; i++)
        write_move_gait(writer, &plan->gaits[i], height);
    for (const lopei_move_pose *pose = plan->poses; pose < plan->poses + LOPEI_POSE_KINDS; pose++) {
        write_number(writer, LOPEI_FIELD_GAIT_COUNT, pose->present);
        if (pose->present)
            write_name(writer, pose->name);
    }
}
