// The channels of all joints or of all vertices through a clip, as whole numbers of steps: what
// they cost, and writing them.
#ifndef LOPE_PACK_TRACK_H
#define LOPE_PACK_TRACK_H

#include "pack/writer.h"

// A value takes part in its own residual and in those of the next three frames.
enum { RESIDUAL_REACH = 4 };

typedef struct Channel {
    int mode;     // LOPEI_CHANNEL_ZERO, _CONSTANT or _MOVING
    int exponent; // of the step, in half octaves
    float step;
    int slopes[2];
    int32_t *values; // a frame each
    float *spreads;  // a frame each: the usual size of the residuals near it
} Channel;

typedef struct Track {
    int frame_count;
    int restart; // frames
    int width;   // channels of one joint or vertex
    int count;   // channels in all
    Channel *channels;
    int *leaders; // a vertex each: how far back its leader is, or 0. NULL for joints
} Track;

// Its channels are zero, and have no spreads yet.
Track track_new(Arena *arena, int owners, int width, int frame_count, int restart);

// Fits a moving channel's slopes to its values, and then its spreads to its residuals.
void channel_fit(const Track *track, Channel *channel);
// About the bits that a fitted channel's values take.
float channel_bits(const Track *track, const Channel *channel);
// Makes a channel whose values are all the same a constant, or zero.
void channel_settle(const Track *track, Channel *channel);

// What one value of a fitted channel costs, given the values around it.
typedef struct Price {
    int count;                       // of the residuals that it takes part in
    float residuals[RESIDUAL_REACH]; // each as it is now,
    float rates[RESIDUAL_REACH];     // its change for each step that the value rises,
    float weights[RESIDUAL_REACH];   // and 1 / spread²
} Price;

Price price_of(const Track *track, const Channel *channel, int frame);
// About the bits of those residuals, plus a constant, if the value rose by `move` steps.
float price_at(const Price *price, int move);

void write_table(Writer *writer, const Track *track);
// `states` follows the reader's model from frame to frame: a zeroed item for each channel.
void write_frame(Writer *writer, const Track *track, int frame, lopei_channel *states);

#endif
