// A film in memory, a palette for it, and its encoding as a GIF.
#ifndef LOPE_WRITE_REEL_H
#define LOPE_WRITE_REEL_H

#include "base/buffer.h"
#include "base/context.h"
#include "raster/canvas.h"

enum {
    // A GIF counts in hundredths of a second. 25 frames a second is smooth, and no larger than need
    // be.
    REEL_FRAME_HUNDREDTHS = 4,
    // With the mark for "unchanged", an index takes 7 bits. Shading shows no bands at this many.
    MAX_REEL_COLOURS = 127,
};

// Start one as `Reel reel = {.arena = arena}`.
typedef struct Reel {
    Arena *arena;
    int width, height, frame_count;
    // All pixels of all frames, as runs: a colour, with the run's length less one in the top byte.
    // Most of a frame is backdrop, so this is a small part of their size.
    LIST(uint32_t) runs;
} Reel;

typedef struct ReelPalette {
    int count;
    uint32_t colours[MAX_REEL_COLOURS];
    uint16_t *index; // for each 24-bit colour that the film has, the nearest of `colours`
} ReelPalette;

// The square of the distance between two colours.
static inline int colour_gap(uint32_t a, uint32_t b) {
    int gap = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        int off = (int)(a >> shift & 0xFF) - (int)(b >> shift & 0xFF);
        gap += off * off;
    }
    return gap;
}

// Every frame has the size of the first.
void reel_add(Reel *reel, const Canvas *frame);
// A film with few colours keeps them exactly.
ReelPalette reel_palette(const Reel *reel);

// Whether this build can encode a GIF. If not, the error says what to install.
bool gif_available(Context *ctx);
// The film, looping for ever.
bool gif_encode(Context *ctx, const Reel *reel, Buffer *out);

#endif
