// Reads FBX 7.x, binary or ASCII.
#ifndef LOPE_READ_FBX_FBX_H
#define LOPE_READ_FBX_FBX_H

#include "read/source.h"

bool read_fbx(Context *ctx, const Source *source, Scene *scene);

#endif
