// A film in memory, a palette for it, and its encoding as a GIF.
#ifndef LOPE_WRITE_FILM_H
#define LOPE_WRITE_FILM_H

#include "base/buffer.h"
#include "base/context.h"
#include "raster/canvas.h"

enum {
    // A GIF counts in hundredths of a second, and many viewers slow down anything under 3.
    FILM_FRAME_HUNDREDTHS = 3,
    // With the mark for "unchanged", an index takes 7 bits. Shading shows no bands at this many.
    MAX_FILM_COLOURS = 127,
};

// Start one as `Film film = {.arena = arena}`.
typedef struct Film {
    Arena *arena;
    int width, height, frame_count;
    // All pixels of all frames, as runs: a colour, with the run's length less one in the top byte.
    // Most of a frame is backdrop, so this is a small part of their size.
    LIST(uint32_t) runs;
} Film;

typedef struct FilmPalette {
    int count;
    uint32_t colours[MAX_FILM_COLOURS];
    uint16_t *index; // for each 24-bit colour that the film has, the nearest of `colours`
} FilmPalette;

// Every frame has the size of the first.
void film_add(Film *film, const Canvas *frame);
// A film with few colours keeps them exactly.
FilmPalette film_palette(const Film *film);

// Whether this build can encode a GIF. If not, the error says what to install.
bool gif_available(Context *ctx);
// The film, looping for ever.
bool gif_encode(Context *ctx, const Film *film, Buffer *out);

#endif
