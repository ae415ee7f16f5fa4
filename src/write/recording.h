// An animation's rendered frames in memory, a palette for it, and its encoding as a GIF.
#ifndef LOPE_WRITE_RECORDING_H
#define LOPE_WRITE_RECORDING_H

#include "base/buffer.h"
#include "base/context.h"
#include "raster/canvas.h"

enum {
    // A GIF counts in hundredths of a second. 25 frames a second is smooth, and no larger than need
    // be.
    GIF_FRAME_HUNDREDTHS = 4,
    // With one value for "unchanged", an index takes 7 bits. Shading shows no bands at this many.
    MAX_GIF_COLOURS = 127,
};

// Start one as `Recording recording = {.arena = arena}`.
typedef struct Recording {
    Arena *arena;
    int width, height, frame_count;
    // All pixels of all frames, as runs: a colour, with the run's length less one in the top byte.
    // Most of a frame is backdrop, so this is a small part of their size.
    LIST(uint32_t) runs;
} Recording;

typedef struct GifPalette {
    int count;
    uint32_t colours[MAX_GIF_COLOURS];
    uint16_t *index; // for each 24-bit colour that the frames have, the nearest of `colours`
} GifPalette;

// The square of the distance between two colours.
static inline int colour_distance_squared(uint32_t a, uint32_t b) {
    int sum = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        int off = (int)(a >> shift & 0xFF) - (int)(b >> shift & 0xFF);
        sum += off * off;
    }
    return sum;
}

// Every frame has the size of the first.
void recording_add(Recording *recording, const Canvas *frame);
// A recording with few colours keeps them exactly.
GifPalette recording_palette(const Recording *recording);

// Whether this build can encode a GIF. If not, the error says what to install.
bool gif_available(Context *ctx);
// The recording, looping for ever.
bool gif_encode(Context *ctx, const Recording *recording, Buffer *out);

#endif
