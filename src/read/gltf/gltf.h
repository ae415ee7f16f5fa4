// Reads glTF 2.0, as JSON or as GLB.
#ifndef LOPE_READ_GLTF_GLTF_H
#define LOPE_READ_GLTF_GLTF_H

#include "read/source.h"

bool read_gltf(Context *ctx, const Source *source, Scene *scene);

#endif
