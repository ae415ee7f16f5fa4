// Unpacks the buffer views of EXT_meshopt_compression, with meshoptimizer.
#ifndef LOPE_READ_GLTF_MESHOPT_H
#define LOPE_READ_GLTF_MESHOPT_H

#include "base/buffer.h"
#include "base/context.h"

typedef struct MeshoptStream {
    Bytes packed;
    size_t count, stride;      // elements, and the bytes of each
    const char *mode, *filter; // as the file names them
} MeshoptStream;

// Fills count x stride bytes.
bool meshopt_unpack(Context *ctx, const MeshoptStream *stream, uint8_t *out);

#endif
