// Second-order linear prediction of channels, estimates of their bit rate, and writing them.
#include "pack/track.h"

#include "base/maths.h"

#include <stdlib.h>
#include <string.h>

enum { SCALE_WINDOW = 4 };      // frames to each side
#define MIN_RESIDUAL_SCALE 0.4f // rounding alone leaves about this much

// What a residual twice as large costs: one more bit, and some for coding its length.
#define BITS_PER_DOUBLING 1.3f

// log2 to within 0.01, from the float's own bits: fast, and the same on every machine.
static float fast_log2(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    float fraction = (float)(bits & 0x7FFFFF) / 0x800000;
    return (float)((int)(bits >> 23) - 127) + fraction * (1.3466f - 0.3466f * fraction);
}

Track track_new(Arena *arena, int item_count, int width, int frame_count, int restart_interval) {
    Track track = {.frame_count = frame_count,
                   .restart_interval = restart_interval,
                   .width = width,
                   .count = item_count * width};
    track.channels = NEW(arena, Channel, track.count);
    int32_t *values = arena_new(arena, (size_t)track.count, (size_t)frame_count * sizeof *values);
    for (int c = 0; c < track.count; c++)
        track.channels[c].values = values + (size_t)c * (size_t)frame_count;
    return track;
}

// A value minus its prediction. `value` points into a channel's values, `age` frames after a
// restart.
static int64_t residual_of(const int32_t *value, int age, const int coefficients[2]) {
    if (age == 0)
        return value[0];
    int64_t change = age > 1 ? (int64_t)value[-1] - value[-2] : 0;
    int64_t earlier = age > 2 ? (int64_t)value[-2] - value[-3] : 0;
    int64_t quarters = coefficients[0] * change + coefficients[1] * earlier + 2;
    return (int64_t)value[0] - value[-1] - (quarters - (quarters & 3)) / 4;
}

static float residual_size(const Track *track, const Channel *channel, int frame) {
    return (float)llabs(residual_of(channel->values + frame, frame % track->restart_interval,
                                    channel->coefficients));
}

float channel_bits(const Track *track, const Channel *channel) {
    float bits = 0;
    for (int start = 0; start < track->frame_count; start += track->restart_interval) {
        int frames = min_int(track->restart_interval, track->frame_count - start);
        for (int age = 1; age < frames; age++) {
            int64_t residual =
                residual_of(channel->values + start + age, age, channel->coefficients);
            bits += BITS_PER_DOUBLING * fast_log2(1 + (float)llabs(residual));
        }
    }
    int from_default = abs(channel->coefficients[0] - LOPEI_DEFAULT_SLOPE) + 1;
    return bits + fast_log2((float)(from_default * (abs(channel->coefficients[1]) + 1)));
}

// Hill climbing, from the best of a few predictors that suit common kinds of motion.
static void fit_coefficients(const Track *track, Channel *channel) {
    static const int starts[][2] = {{0, 0}, {2, 1}, {4, 0}, {6, -2}, {-2, -2}};
    static const int moves[][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, -1}, {-1, 1}};
    float least = channel_bits(track, channel);
    for (bool first = true, again = true; again; first = false) {
        again = first;
        for (int i = 0; i < (first ? COUNT_OF(starts) : COUNT_OF(moves)); i++) {
            Channel trial = *channel;
            for (int k = 0; k < 2; k++)
                trial.coefficients[k] =
                    clamp_int(first ? starts[i][k] : channel->coefficients[k] + moves[i][k],
                              -LOPEI_MAX_SLOPE, LOPEI_MAX_SLOPE);
            float bits = channel_bits(track, &trial);
            if (bits < least) {
                least = bits;
                *channel = trial;
                again = true;
            }
        }
    }
}

void channel_fit_predictor(const Track *track, Channel *channel) {
    fit_coefficients(track, channel);
    for (int frame = 0; frame < track->frame_count; frame++) {
        int age = frame % track->restart_interval, count = 0;
        int end = min_int(frame + SCALE_WINDOW + 1, track->frame_count);
        float sum = 0;
        for (int near = max_int(0, frame - SCALE_WINDOW); near < end; near++)
            if (near % track->restart_interval > 1) {
                sum += residual_size(track, channel, near);
                count++;
            }
        // The first two values after a restart are coded in contexts of their own.
        channel->residual_scales[frame] = age > 1    ? sum / (float)count + MIN_RESIDUAL_SCALE
                                          : age == 1 ? residual_size(track, channel, frame) + 1
                                                     : residual_size(track, channel, frame) + 8;
    }
}

void channel_collapse_constant(const Track *track, Channel *channel) {
    for (int frame = 1; frame < track->frame_count; frame++)
        if (channel->values[frame] != channel->values[0])
            return;
    channel->mode = channel->values[0] ? LOPEI_CHANNEL_CONSTANT : LOPEI_CHANNEL_ZERO;
}

ValueCost value_cost(const Track *track, const Channel *channel, int frame) {
    int age = frame % track->restart_interval;
    ValueCost cost = {.count = min_int(RESIDUALS_PER_VALUE, min_int(track->restart_interval - age,
                                                                    track->frame_count - frame))};
    float a = (float)channel->coefficients[0] / 4, b = (float)channel->coefficients[1] / 4;
    // A section's first value follows no other, so it is in fewer differences.
    const float derivatives[2][RESIDUALS_PER_VALUE] = {{1, -1, a, b}, {1, -1 - a, a - b, b}};
    for (int i = 0; i < cost.count; i++) {
        float scale = channel->residual_scales[frame + i];
        cost.residuals[i] =
            (float)residual_of(channel->values + frame + i, age + i, channel->coefficients);
        cost.derivatives[i] = derivatives[age > 0][i];
        cost.weights[i] = 1 / (scale * scale);
    }
    return cost;
}

// The negative log likelihood under Student's t with four degrees of freedom, which residuals
// roughly follow. One logarithm serves them all, and those past `count` have no weight.
float cost_in_bits(const ValueCost *cost, int move) {
    float factors[RESIDUALS_PER_VALUE];
    for (int i = 0; i < RESIDUALS_PER_VALUE; i++) {
        float residual = cost->residuals[i] + cost->derivatives[i] * (float)move;
        factors[i] = 1 + residual * residual * cost->weights[i] / 4;
    }
    return 2.5f * fast_log2(factors[0] * factors[1] * (factors[2] * factors[3]));
}

void write_channel_table(Writer *writer, const Track *track) {
    for (int v = 0; track->references && v < track->count / track->width; v++)
        write_number(writer, LOPEI_FIELD_REFERENCE, track->references[v]);
    int mode = LOPEI_CHANNEL_ZERO, exponent = 0;
    for (int c = 0; c < track->count; c++) {
        const Channel *channel = &track->channels[c];
        write_number(writer, lopei_mode_field(c % track->width, mode), channel->mode);
        mode = channel->mode;
        if (mode == LOPEI_CHANNEL_ZERO)
            continue;
        write_signed(writer, LOPEI_FIELD_STEP, channel->exponent - exponent);
        exponent = channel->exponent;
        if (mode == LOPEI_CHANNEL_CONSTANT) {
            write_signed(writer, LOPEI_FIELD_FIRST_VALUE, channel->values[0]);
        } else {
            write_signed(writer, LOPEI_FIELD_SLOPE, channel->coefficients[0] - LOPEI_DEFAULT_SLOPE);
            write_signed(writer, LOPEI_FIELD_SLOPE + 1, channel->coefficients[1]);
        }
    }
}

void write_frame(Writer *writer, const Track *track, int frame, lopei_channel *states) {
    int age = frame % track->restart_interval;
    for (int c = 0; c < track->count && !writer->overflowed; c++) {
        const Channel *channel = &track->channels[c];
        if (channel->mode != LOPEI_CHANNEL_MOVING)
            continue;
        if (age == 0)
            states[c] = (lopei_channel){
                .slopes = {(int8_t)channel->coefficients[0], (int8_t)channel->coefficients[1]}};
        int64_t residual = (int64_t)channel->values[frame] - lopei_predict_value(&states[c]);
        write_signed(writer, lopei_residual_field(&states[c], age), residual);
        if (!writer->overflowed)
            lopei_advance_channel(&states[c], (int32_t)residual, age);
    }
}
