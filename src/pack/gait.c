// The mirror of the runtime's gait_unpack.c.
#include "pack/gait.h"

// Enough that a speed or a stride is within 0.1%.
enum { PACE_BITS = 11 };

static void write_count(Writer *writer, int count) {
    write_number(writer, LOPEI_FIELD_GAIT_COUNT, count);
}

// Writes how many steps `value` is from `*known`, and moves that to where the reader will have it.
static void write_change(Writer *writer, int field, float step, float value, float *known) {
    float steps = roundf((value - *known) / step);
    write_signed(writer, field, (int64_t)steps);
    *known += step * steps;
}

static void write_in_steps(Writer *writer, int field, float step, float value) {
    write_change(writer, field, step, value, &(float){0});
}

static void write_stances(Writer *writer, const lopei_gait *plan, const lopei_cycle *cycle,
                          float metres) {
    lopei_stance known = {0};
    for (int foot = 0; foot < plan->foot_count; foot++) {
        const lopei_stance *stance = &cycle->stances[foot];
        int field = foot % 2 ? LOPEI_FIELD_GAIT_RIGHT : LOPEI_FIELD_GAIT_LEFT;
        known.middle += 0.5f;
        known.x = -known.x;
        if (foot % 2 == 0)
            known = (lopei_stance){0};
        write_change(writer, field, 1.0f / LOPEI_PHASE_STEPS, stance->middle, &known.middle);
        write_change(writer, field, 1.0f / LOPEI_PHASE_STEPS, stance->share, &known.share);
        if (plan->locks_feet) {
            write_change(writer, field, metres, stance->x, &known.x);
            write_change(writer, field, metres, stance->z, &known.z);
            write_change(writer, field, 1.0f / LOPEI_PITCH_STEPS, stance->landing, &known.landing);
            write_change(writer, field, 1.0f / LOPEI_PITCH_STEPS, stance->leaving, &known.leaving);
        }
    }
}

static void write_leg(Writer *writer, const lopei_leg *leg, float metres) {
    int field = LOPEI_FIELD_GAIT_JOINT;
    write_signed(writer, field, leg->hip);
    write_signed(writer, field, leg->knee - leg->hip);
    write_signed(writer, field, leg->ankle - leg->knee);
    write_signed(writer, field, leg->ball == LOPE_NONE ? 0 : leg->ball - leg->ankle);
    float parts[] = {leg->flat.x, leg->flat.y, leg->flat.z, leg->flat.w};
    for (int i = 0; i < COUNT_OF(parts); i++)
        write_in_steps(writer, LOPEI_FIELD_GAIT_FLAT, 1.0f / LOPEI_ROTATION_STEPS, parts[i]);
    write_in_steps(writer, LOPEI_FIELD_GAIT_LEFT, metres, leg->ankle_height);
}

void write_gait_plan(Writer *writer, const lopei_gait *plan, float height) {
    float metres = height / LOPEI_LENGTH_STEPS;
    write_count(writer, plan->plain        ? LOPEI_METHOD_PLAIN
                        : plan->locks_feet ? LOPEI_METHOD_LOCKED
                                           : LOPEI_METHOD_UNLOCKED);
    write_count(writer, plan->foot_count / 2 - 1);
    write_count(writer, plan->cycle_count - 1);
    write_count(writer, plan->key_count - LOPEI_MIN_KEYS);
    write_in_steps(writer, LOPEI_FIELD_GAIT_COUNT, (float)(2 * PI / LOPEI_PHASE_STEPS),
                   plan->clip_heading);
    for (const lopei_cycle *cycle = plan->cycles; cycle < plan->cycles + plan->cycle_count;
         cycle++) {
        write_name(writer, cycle->name);
        write_real(writer, cycle->speed, PACE_BITS);
        write_real(writer, cycle->stride, PACE_BITS);
        write_in_steps(writer, LOPEI_FIELD_GAIT_LEFT,
                       1.0f / (LOPEI_PHASE_STEPS * (float)plan->key_count), cycle->first_key);
        write_stances(writer, plan, cycle, metres);
    }
    for (int foot = 0; plan->locks_feet && foot < plan->foot_count; foot++)
        write_leg(writer, &plan->legs[foot], metres);
}
