// Writes a gait's cycles, stances and legs, as runtime/format/gait_section.c reads them.
#include "pack/gait.h"

// Enough that a speed or a stride is within 0.1%.
enum { SPEED_BITS = 11 };

static void write_count(Writer *writer, int count) {
    write_number(writer, LOPEI_FIELD_GAIT_COUNT, count);
}

// Delta coding: writes how many steps `value` is from `*decoded`, and updates that as the reader
// will.
static void write_delta(Writer *writer, int field, float step, float value, float *decoded) {
    float steps = roundf((value - *decoded) / step);
    write_signed(writer, field, (int64_t)steps);
    *decoded += step * steps;
}

static void write_quantized(Writer *writer, int field, float step, float value) {
    write_delta(writer, field, step, value, &(float){0});
}

// A right foot is predicted from the left one: mirrored, and half a cycle later.
static void write_stances(Writer *writer, const lopei_gait *plan, const lopei_cycle *cycle,
                          float length_step) {
    lopei_stance decoded = {0};
    for (int foot = 0; foot < plan->foot_count; foot++) {
        const lopei_stance *stance = &cycle->stances[foot];
        int field = foot % 2 ? LOPEI_FIELD_GAIT_RIGHT : LOPEI_FIELD_GAIT_LEFT;
        decoded.middle += 0.5f;
        decoded.x = -decoded.x;
        if (foot % 2 == 0)
            decoded = (lopei_stance){0};
        write_delta(writer, field, 1.0f / LOPEI_PHASE_STEPS, stance->middle, &decoded.middle);
        write_delta(writer, field, 1.0f / LOPEI_PHASE_STEPS, stance->duty, &decoded.duty);
        if (plan->locks_feet) {
            write_delta(writer, field, length_step, stance->x, &decoded.x);
            write_delta(writer, field, length_step, stance->z, &decoded.z);
            write_delta(writer, field, 1.0f / LOPEI_PITCH_STEPS, stance->landing_pitch,
                        &decoded.landing_pitch);
            write_delta(writer, field, 1.0f / LOPEI_PITCH_STEPS, stance->lift_off_pitch,
                        &decoded.lift_off_pitch);
        }
    }
}

void write_cycle(Writer *writer, const lopei_gait *plan, const lopei_cycle *cycle, float height) {
    write_name(writer, cycle->name);
    write_real(writer, cycle->speed, SPEED_BITS);
    write_real(writer, cycle->stride, SPEED_BITS);
    write_quantized(writer, LOPEI_FIELD_GAIT_LEFT,
                    1.0f / (LOPEI_PHASE_STEPS * (float)plan->key_count), cycle->first_key);
    write_stances(writer, plan, cycle, height / LOPEI_LENGTH_STEPS);
}

static void write_leg(Writer *writer, const lopei_leg *leg, float length_step) {
    int field = LOPEI_FIELD_GAIT_JOINT;
    write_signed(writer, field, leg->hip);
    write_signed(writer, field, leg->knee - leg->hip);
    write_signed(writer, field, leg->ankle - leg->knee);
    write_signed(writer, field, leg->ball == LOPE_NONE ? 0 : leg->ball - leg->ankle);
    float parts[] = {leg->flat.x, leg->flat.y, leg->flat.z, leg->flat.w};
    for (int i = 0; i < COUNT_OF(parts); i++)
        write_quantized(writer, LOPEI_FIELD_GAIT_FLAT, 1.0f / LOPEI_ROTATION_STEPS, parts[i]);
    write_quantized(writer, LOPEI_FIELD_GAIT_LEFT, length_step, leg->ankle_height);
}

void write_gait_plan(Writer *writer, const lopei_gait *plan, float height) {
    float length_step = height / LOPEI_LENGTH_STEPS;
    write_count(writer, plan->plain        ? LOPEI_METHOD_PLAIN
                        : plan->locks_feet ? LOPEI_METHOD_LOCKED
                                           : LOPEI_METHOD_UNLOCKED);
    write_count(writer, plan->foot_count / 2 - 1);
    write_count(writer, plan->cycle_count - 1);
    write_count(writer, plan->key_count - LOPEI_MIN_KEYS);
    write_quantized(writer, LOPEI_FIELD_GAIT_COUNT, (float)(2 * PI / LOPEI_PHASE_STEPS),
                    plan->clip_heading);
    for (const lopei_cycle *cycle = plan->cycles; cycle < plan->cycles + plan->cycle_count; cycle++)
        write_cycle(writer, plan, cycle, height);
    for (int foot = 0; plan->locks_feet && foot < plan->foot_count; foot++)
        write_leg(writer, &plan->legs[foot], length_step);
}
