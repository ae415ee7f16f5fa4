// Unpacks the buffer views of EXT_meshopt_compression.
//
// This is not left to the library, so that the browser's build has it too, and so that its filters
// round the same way on every CPU.
#ifndef LOPE_READ_GLTF_MESHOPT_H
#define LOPE_READ_GLTF_MESHOPT_H

#include "base/buffer.h"

#include <stdbool.h>

typedef struct MeshoptStream {
    Bytes packed;
    size_t count, stride;      // elements, and the bytes of each
    const char *mode, *filter; // as the file names them
} MeshoptStream;

// Fills count x stride bytes. False means that the stream is damaged.
bool meshopt_unpack(const MeshoptStream *stream, uint8_t *out);

#endif
