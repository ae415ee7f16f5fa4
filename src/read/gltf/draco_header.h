// Reads the counts at the start of a Draco stream, so that limits can hold before it is decoded.
#ifndef LOPE_READ_GLTF_DRACO_HEADER_H
#define LOPE_READ_GLTF_DRACO_HEADER_H

#include "base/buffer.h"
#include "base/context.h"
#include "read/gltf/draco_decoder.h"

// Decoding may give more vertices than this counts, as it splits them along seams.
bool draco_read_header(Context *ctx, Bytes stream, DracoCounts *counts);

#endif
