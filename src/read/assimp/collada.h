// Reads Collada, in whatever encoding and number format it was saved.
#ifndef LOPE_READ_ASSIMP_COLLADA_H
#define LOPE_READ_ASSIMP_COLLADA_H

#include "read/source.h"

// Turns decimal commas into points, in place. It changes only elements and attributes that hold
// nothing but numbers, so names are left alone.
void collada_commas_to_points(char *text);
// As read_assimp, but accepts any text encoding, and decimal commas.
bool read_collada(Context *ctx, const Source *source, Scene *scene);

#endif
