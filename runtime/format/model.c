/* The dictionary of joint names and the channel predictor, which the packer uses too. */
#include "format/model.h"

#include "core/algebra.h"

#include <string.h>

enum { LOPEI_RESIDUAL_FIELDS = LOPEI_FIELD_GAIT_COUNT - LOPEI_FIELD_RESIDUAL };

const char *lopei_joint_word(int word) {
    const char *name = "Hips\0Spine\0Spine1\0Spine2\0Neck\0Head\0HeadTop_End\0"
                       "LeftShoulder\0LeftArm\0LeftForeArm\0LeftHand\0"
                       "RightShoulder\0RightArm\0RightForeArm\0RightHand\0"
                       "LeftUpLeg\0LeftLeg\0LeftFoot\0LeftToeBase\0LeftToe_End\0"
                       "RightUpLeg\0RightLeg\0RightFoot\0RightToeBase\0RightToe_End\0"
                       "LeftHandMiddle1\0LeftHandMiddle4\0RightHandMiddle1\0RightHandMiddle4";
    while (--word)
        name += strlen(name) + 1;
    return name;
}

float lopei_channel_step(float unit, int exponent) {
    const float sqrt_two = 1.41421356f;
    int odd = exponent % 2 != 0;
    return ldexpf(odd ? unit * sqrt_two : unit, (exponent - odd) / 2);
}

/* Sums wrap around, so that a damaged file overflows nothing. */
int32_t lopei_predict_value(const lopei_channel *channel) {
    int64_t quarters = (int64_t)channel->slopes[0] * channel->change +
                       (int64_t)channel->slopes[1] * channel->earlier_change + 2;
    return (int32_t)(uint32_t)(channel->value + (quarters - (quarters & 3)) / 4);
}

int lopei_residual_field(const lopei_channel *channel, int age) {
    if (age < 2)
        return LOPEI_FIELD_FIRST_VALUE + age;
    int size = 0;
    while (size < LOPEI_RESIDUAL_FIELDS - 1 && (channel->spread + 1) >> (size + 1))
        size++;
    return LOPEI_FIELD_RESIDUAL + size;
}

void lopei_advance_channel(lopei_channel *channel, int32_t residual, int age) {
    uint32_t value = (uint32_t)lopei_predict_value(channel) + (uint32_t)residual;
    if (age) {
        uint32_t frames = (uint32_t)(age < LOPEI_SPREAD_MEMORY ? age : LOPEI_SPREAD_MEMORY);
        uint32_t size = (uint32_t)(residual < 0 ? -residual : residual);
        channel->spread = (channel->spread * (frames - 1) + 16 * size) / frames;
        channel->earlier_change = channel->change;
        channel->change = (int32_t)(value - (uint32_t)channel->value);
    }
    channel->value = (int32_t)value;
}

lope_quat lopei_rotation_from_mrp(lope_vec3 numbers) {
    float factor = 2 / (1 + lopei_dot(numbers, numbers) / 16);
    lope_vec3 axis = lopei_scale(numbers, factor / 4);
    lope_quat rotation = {axis.x, axis.y, axis.z, factor - 1};
    return rotation;
}
