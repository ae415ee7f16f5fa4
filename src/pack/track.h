// A clip's quantized channels, for all joints or all vertices: their linear prediction, an estimate
// of their size in bits, and writing them.
#ifndef LOPE_PACK_TRACK_H
#define LOPE_PACK_TRACK_H

#include "pack/writer.h"

// Where each part starts among a joint's channels. Scales are left out of a clip that has none.
enum { TRANSLATION_SLOT = 0, ROTATION_SLOT = 3, SCALE_SLOT = 6, MAX_JOINT_CHANNELS = 9 };

// A value takes part in its own residual and in those of the next three frames.
enum { RESIDUALS_PER_VALUE = 4 };

typedef struct Channel {
    int mode;     // LOPEI_CHANNEL_ZERO, _CONSTANT or _MOVING
    int exponent; // the step is the rig's unit times 2^(exponent / 2)
    float step;
    int coefficients[2];    // of the linear predictor: quarters of the last two differences
    int32_t *values;        // per frame, in steps
    float *residual_scales; // per frame: the mean size of the residuals near it
} Channel;

typedef struct Track {
    int frame_count;
    int restart_interval; // frames; prediction starts afresh this often
    int width;            // channels of one joint or vertex
    int count;            // channels in all
    Channel *channels;
    int *references; // per vertex: how far back its reference vertex is, or 0. NULL for joints
} Track;

// For `item_count` joints or vertices. Its channels are zero, and have no residual scales yet.
Track track_new(Arena *arena, int item_count, int width, int frame_count, int restart_interval);

// Fits a moving channel's predictor to its values, and then measures its residual scales.
void channel_fit_predictor(const Track *track, Channel *channel);
// An estimate of the bits that a fitted channel's values take.
float channel_bits(const Track *track, const Channel *channel);
// Makes a channel whose values are all the same a constant, or zero.
void channel_collapse_constant(const Track *track, Channel *channel);

// What one value of a fitted channel costs in bits, while the values around it stay as they are.
typedef struct ValueCost {
    int count;                              // of the residuals that it takes part in
    float residuals[RESIDUALS_PER_VALUE];   // each as it is now,
    float derivatives[RESIDUALS_PER_VALUE]; // its change for each step that the value rises,
    float weights[RESIDUALS_PER_VALUE];     // and 1 / (its scale)²
} ValueCost;

ValueCost value_cost(const Track *track, const Channel *channel, int frame);
// An estimate of those residuals' bits, plus a constant, if the value rose by `move` steps.
float cost_in_bits(const ValueCost *cost, int move);

void write_channel_table(Writer *writer, const Track *track);
// `states` follows the reader's model from frame to frame: a zeroed item for each channel.
void write_frame(Writer *writer, const Track *track, int frame, lopei_channel *states);

#endif
