// Collada as people save it.
#ifndef LOPE_READ_ASSIMP_COLLADA_H
#define LOPE_READ_ASSIMP_COLLADA_H

#include "read/source.h"

// As read_assimp, but in any encoding, and with decimal commas as good as points.
bool read_collada(Context *ctx, const Source *source, Scene *scene);

#endif
