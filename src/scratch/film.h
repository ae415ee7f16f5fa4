// A GIF as a Scratch project that draws it with the pen, row by row.
#ifndef LOPE_SCRATCH_FILM_H
#define LOPE_SCRATCH_FILM_H

#include "read/gif/film.h"

// Writes an .sb3, and notes its budget. A film with more detail than Scratch can draw or save is
// scanned at every second or third pixel, with a note.
bool scratch_film(Context *ctx, const Film *film, Buffer *out);

#endif
