// Predicting channels, pricing their values and writing them.
#include "pack/track.h"

#include "base/maths.h"

#include <stdlib.h>
#include <string.h>

enum { SPREAD_WINDOW = 4 }; // frames to each side
#define LEAST_SPREAD 0.4f   // rounding alone leaves about this much

// log2 to within 0.01, from the float's own bits: fast, and the same on every machine.
static float rough_log2(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    float fraction = (float)(bits & 0x7FFFFF) / 0x800000;
    return (float)((int)(bits >> 23) - 127) + fraction * (1.3466f - 0.3466f * fraction);
}

Track track_new(Arena *arena, int owners, int width, int frame_count, int restart) {
    Track track = {
        .frame_count = frame_count, .restart = restart, .width = width, .count = owners * width};
    track.channels = NEW(arena, Channel, track.count);
    int32_t *values = arena_new(arena, (size_t)track.count, (size_t)frame_count * sizeof *values);
    for (int c = 0; c < track.count; c++)
        track.channels[c].values = values + (size_t)c * (size_t)frame_count;
    return track;
}

// `value` points into a channel's values, `age` frames after a restart.
static int64_t residual_of(const int32_t *value, int age, const int slopes[2]) {
    if (age == 0)
        return value[0];
    int64_t change = age > 1 ? (int64_t)value[-1] - value[-2] : 0;
    int64_t earlier = age > 2 ? (int64_t)value[-2] - value[-3] : 0;
    int64_t quarters = slopes[0] * change + slopes[1] * earlier + 2;
    return (int64_t)value[0] - value[-1] - (quarters - (quarters & 3)) / 4;
}

static float residual_size(const Track *track, const Channel *channel, int frame) {
    return (float)llabs(
        residual_of(channel->values + frame, frame % track->restart, channel->slopes));
}

float channel_bits(const Track *track, const Channel *channel) {
    float bits = 0;
    for (int start = 0; start < track->frame_count; start += track->restart) {
        int frames = min_int(track->restart, track->frame_count - start);
        for (int age = 1; age < frames; age++) {
            int64_t residual = residual_of(channel->values + start + age, age, channel->slopes);
            bits += 1.3f * rough_log2(1 + (float)llabs(residual));
        }
    }
    int unusual = abs(channel->slopes[0] - LOPEI_USUAL_SLOPE) + 1;
    return bits + rough_log2((float)(unusual * (abs(channel->slopes[1]) + 1)));
}

// Starts from the best of a few kinds of motion, and goes downhill from there.
static void fit_slopes(const Track *track, Channel *channel) {
    static const int starts[][2] = {{0, 0}, {2, 1}, {4, 0}, {6, -2}, {-2, -2}};
    static const int moves[][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, -1}, {-1, 1}};
    float least = channel_bits(track, channel);
    for (bool first = true, again = true; again; first = false) {
        again = first;
        for (int i = 0; i < (first ? COUNT_OF(starts) : COUNT_OF(moves)); i++) {
            Channel trial = *channel;
            for (int k = 0; k < 2; k++)
                trial.slopes[k] = clamp_int(first ? starts[i][k] : channel->slopes[k] + moves[i][k],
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

void channel_fit(const Track *track, Channel *channel) {
    fit_slopes(track, channel);
    for (int frame = 0; frame < track->frame_count; frame++) {
        int age = frame % track->restart, count = 0;
        int end = min_int(frame + SPREAD_WINDOW + 1, track->frame_count);
        float sum = 0;
        for (int near = max_int(0, frame - SPREAD_WINDOW); near < end; near++)
            if (near % track->restart > 1) {
                sum += residual_size(track, channel, near);
                count++;
            }
        // The first two values of a section are coded without regard to the channel's habits.
        channel->spreads[frame] = age > 1    ? sum / (float)count + LEAST_SPREAD
                                  : age == 1 ? residual_size(track, channel, frame) + 1
                                             : residual_size(track, channel, frame) + 8;
    }
}

void channel_settle(const Track *track, Channel *channel) {
    for (int frame = 1; frame < track->frame_count; frame++)
        if (channel->values[frame] != channel->values[0])
            return;
    channel->mode = channel->values[0] ? LOPEI_CHANNEL_CONSTANT : LOPEI_CHANNEL_ZERO;
}

Price price_of(const Track *track, const Channel *channel, int frame) {
    int age = frame % track->restart;
    Price price = {.count = min_int(RESIDUAL_REACH,
                                    min_int(track->restart - age, track->frame_count - frame))};
    float a = (float)channel->slopes[0] / 4, b = (float)channel->slopes[1] / 4;
    // A section's first value follows no other, so it is in fewer differences.
    const float rates[2][RESIDUAL_REACH] = {{1, -1, a, b}, {1, -1 - a, a - b, b}};
    for (int i = 0; i < price.count; i++) {
        float spread = channel->spreads[frame + i];
        price.residuals[i] =
            (float)residual_of(channel->values + frame + i, age + i, channel->slopes);
        price.rates[i] = rates[age > 0][i];
        price.weights[i] = 1 / (spread * spread);
    }
    return price;
}

// Residuals follow Student's t with four degrees of freedom, near enough.
float price_at(const Price *price, int move) {
    float bits = 0;
    for (int i = 0; i < price->count; i++) {
        float residual = price->residuals[i] + price->rates[i] * (float)move;
        bits += 2.5f * rough_log2(1 + residual * residual * price->weights[i] / 4);
    }
    return bits;
}

void write_table(Writer *writer, const Track *track) {
    for (int v = 0; track->leaders && v < track->count / track->width; v++)
        write_number(writer, LOPEI_FIELD_LEADER, track->leaders[v]);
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
            write_signed(writer, LOPEI_FIELD_SLOPE, channel->slopes[0] - LOPEI_USUAL_SLOPE);
            write_signed(writer, LOPEI_FIELD_SLOPE + 1, channel->slopes[1]);
        }
    }
}

void write_frame(Writer *writer, const Track *track, int frame, lopei_channel *states) {
    int age = frame % track->restart;
    for (int c = 0; c < track->count && !writer->overflowed; c++) {
        const Channel *channel = &track->channels[c];
        if (channel->mode != LOPEI_CHANNEL_MOVING)
            continue;
        if (age == 0)
            states[c] =
                (lopei_channel){.slopes = {(int8_t)channel->slopes[0], (int8_t)channel->slopes[1]}};
        int64_t residual = (int64_t)channel->values[frame] - lopei_expected_value(&states[c]);
        write_signed(writer, lopei_residual_field(&states[c], age), residual);
        if (!writer->overflowed)
            lopei_advance_channel(&states[c], (int32_t)residual, age);
    }
}
