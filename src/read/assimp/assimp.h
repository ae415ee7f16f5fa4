// Reads Collada and rarer formats through Assimp.
#ifndef LOPE_READ_ASSIMP_ASSIMP_H
#define LOPE_READ_ASSIMP_ASSIMP_H

#include "read/source.h"

// Where lope was built without Assimp, this fails and says what to do instead.
bool read_assimp(Context *ctx, const Source *source, Scene *scene);

#endif
