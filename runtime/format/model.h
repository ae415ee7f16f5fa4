/* The arithmetic that the format's reader and writer must do alike: the checksum, the dictionary of
 * joint names, and the predictor of channels. */
#ifndef LOPE_FORMAT_MODEL_H
#define LOPE_FORMAT_MODEL_H

#include "core/private.h"
#include "format/constants.h"

/* The version is no section's digit, so this is what makes the checksum cover it. */
static inline uint32_t lopei_first_checksum(uint32_t version) {
    return version - LOPEI_FORMAT_VERSION;
}

/* Adds a digit to the running checksum, a polynomial hash. */
static inline uint32_t lopei_update_checksum(uint32_t check, uint32_t digit) {
    return (check * LOPEI_CHECK_MULTIPLIER + digit + 1) % LOPEI_CHECK_MODULUS;
}

/* For each field and level: how many numbers have stopped there, and how many have gone past. */
typedef uint32_t lopei_level_counts[LOPEI_FIELD_COUNT][LOPEI_LEVELS][2];

/* A standard (Mixamo) joint name, for `word` from 1 to LOPEI_JOINT_WORDS. */
LOPEI_PRIVATE const char *lopei_joint_word(int word);

/* The state of one channel's predictor. */
typedef struct lopei_channel {
    int32_t value, change, earlier_change; /* in steps: now, and its last two differences */
    uint32_t spread;                       /* 16 times the moving average of |residual| */
    float step;                            /* of the quantization */
    int8_t slopes[2]; /* the predictor's weights for those two differences, in quarters */
    uint8_t mode;
} lopei_channel;

/* The field of a channel's mode, where `slot` counts the channels of its joint or vertex. */
static inline int lopei_mode_field(int slot, int previous_mode) {
    return LOPEI_FIELD_MODE + (slot / 3 == 1 ? 3 : 0) + previous_mode;
}

/* The quantization step: unit * 2^(exponent / 2). */
LOPEI_PRIVATE float lopei_channel_step(float unit, int exponent);
/* The linear prediction of a moving channel's next value. */
LOPEI_PRIVATE int32_t lopei_predict_value(const lopei_channel *channel);
/* The field of its next residual, `age` frames into a section. */
LOPEI_PRIVATE int lopei_residual_field(const lopei_channel *channel, int age);
/* Advances it by a frame. A section starts with the channel's first four members at zero. */
LOPEI_PRIVATE void lopei_advance_channel(lopei_channel *channel, int32_t residual, int age);
/* From modified Rodrigues parameters, scaled by 4 so that small ones are angles in radians. */
LOPEI_PRIVATE lope_quat lopei_rotation_from_mrp(lope_vec3 numbers);

#endif
