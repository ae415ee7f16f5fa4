// Reads an animated GIF into fully composited frames, as a browser would show them.
#ifndef LOPE_READ_GIF_FILM_H
#define LOPE_READ_GIF_FILM_H

#include "base/buffer.h"
#include "base/context.h"

enum {
    FILM_WIDTH = 480, // Scratch's stage. A larger GIF is read at every second or third pixel
    FILM_HEIGHT = 360,
    MAX_FILM_FRAMES = 20000,
};

// A transparent pixel is 0. An opaque one is this flag plus its colour, 0xRRGGBB.
#define FILM_OPAQUE 0x1000000u

typedef struct FilmFrame {
    const uint32_t *pixels; // in rows from the top
    int hundredths;         // of a second, for which it shows
} FilmFrame;

typedef struct Film {
    int width, height, frame_count;
    int step; // the downsampling factor: GIF pixels per film pixel, along each axis
    const FilmFrame *frames;
} Film;

// In a build without giflib, it fails and says what to install.
bool read_film(Context *ctx, Bytes gif, Film *film);

#endif
