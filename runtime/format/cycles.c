/* Reads cycles and key poses. src/pack/gait.c writes the first, and src/pack/clips.c the second. */
#include "format/cycles.h"

#include "format/tracks.h"

/* Limits that keep a damaged gait's arithmetic finite. */
#define LOPEI_MIN_PACE 1e-4f /* metres, and metres a second */
#define LOPEI_MAX_PACE 1e4f

/* A right foot's numbers are relative to the left foot's mirror image, half a cycle later. */
static void read_stance(lopei_reader *reader, bool locks_feet, int foot, lopei_stance *stance) {
    int field = foot % 2 ? LOPEI_FIELD_GAIT_RIGHT : LOPEI_FIELD_GAIT_LEFT;
    float length_step = reader->character->height / LOPEI_LENGTH_STEPS;
    if (foot % 2) {
        *stance = stance[-1];
        stance->middle += 0.5f;
        stance->x = -stance->x;
    }
    stance->middle += lopei_read_quantized(reader, field, 1.0f / LOPEI_PHASE_STEPS);
    stance->duty += lopei_read_quantized(reader, field, 1.0f / LOPEI_PHASE_STEPS);
    lopei_require(reader, stance->duty > 0 && stance->duty < 1);
    if (locks_feet) {
        stance->x += lopei_read_quantized(reader, field, length_step);
        stance->z += lopei_read_quantized(reader, field, length_step);
        stance->landing_pitch += lopei_read_quantized(reader, field, 1.0f / LOPEI_PITCH_STEPS);
        stance->lift_off_pitch += lopei_read_quantized(reader, field, 1.0f / LOPEI_PITCH_STEPS);
    }
}

void lopei_read_cycle(lopei_reader *reader, const lopei_gait *gait, lopei_cycle *cycle) {
    float slower = cycle > gait->cycles ? cycle[-1].speed : LOPEI_MIN_PACE;
    cycle->name = lopei_read_name(reader);
    cycle->speed = lopei_read_real(reader);
    cycle->stride = lopei_read_real(reader);
    cycle->first_key = lopei_read_quantized(reader, LOPEI_FIELD_GAIT_LEFT,
                                            1.0f / (LOPEI_PHASE_STEPS * (float)gait->key_count));
    lopei_require(reader, cycle->speed > slower && cycle->speed < LOPEI_MAX_PACE &&
                              cycle->stride > LOPEI_MIN_PACE && cycle->stride < LOPEI_MAX_PACE);
    for (int foot = 0; foot < gait->foot_count; foot++)
        read_stance(reader, gait->locks_feet, foot, &cycle->stances[foot]);
}

float *lopei_read_key_poses(lopei_reader *reader, int count) {
    const lope_character *character = reader->character;
    size_t channels = lopei_channel_count(character);
    float *keys = (float *)lopei_allocate(&reader->arena, (uint64_t)count * channels, sizeof *keys);
    lopei_track track = lopei_joint_track(
        reader, lopei_read_number(reader, LOPEI_FIELD_GENERAL, LOPEI_HAS_POSES | LOPEI_HAS_SCALES));
    if (!lopei_require(reader, track.count > 0) || !keys)
        return keys;
    lopei_read_table(reader, track);
    for (int key = 0; key < count && reader->status == LOPE_OK; key++) {
        lopei_read_frame(reader, track, key);
        for (int j = 0; j < character->joint_count; j++)
            lopei_set_channels(character, keys + (size_t)key * channels, j,
                               lopei_track_joint(character, track, j));
    }
    return keys;
}
