// Makes a GIF's frame smaller by choosing, where the eye cannot tell, pixels that compress well.
//
// LZW codes a frame as phrases that it has met before. This follows the encoder's dictionary, and
// at each step takes the longest phrase that is close enough to what the picture has there.
#ifndef LOPE_WRITE_PHRASING_H
#define LOPE_WRITE_PHRASING_H

#include "write/reel.h"

// What one pixel of a frame may be written as.
typedef struct Choice {
    uint8_t wanted; // the best index
    uint8_t shown;  // the index on screen, which UNCHANGED leaves there
    int slack;      // the colour_gap from `wanted` that will do; -1 if `shown` must stay
} Choice;

// Writes an index, or UNCHANGED, for each of `count` pixels in the order that they are encoded.
void choose_phrases(const ReelPalette *palette, const Choice *choices, int count, uint8_t *indices);

#endif
