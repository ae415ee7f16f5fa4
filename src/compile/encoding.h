// The three encodings of a packed character, and reading any of them back.
#ifndef LOPE_COMPILE_ENCODING_H
#define LOPE_COMPILE_ENCODING_H

#include "base/buffer.h"
#include "scene/scene.h"

typedef enum Encoding { ENCODING_BINARY, ENCODING_TIGHT, ENCODING_DELTA, ENCODING_COUNT } Encoding;

typedef struct Encoded {
    Encoding encoding;
    Bytes bytes;  // empty if there are none. A string has no BOM or space, and a NUL follows it
    double error; // metres: the largest that packing made; 0 for an input that was passed on
} Encoded;

// Copies what a file holds, if lope packed it. Otherwise the bytes are empty.
Encoded encoded_from_file(Arena *arena, Bytes file);
// The reverse. A delta string gets its BOM.
Bytes encoded_to_file(Arena *arena, Encoded encoded);

bool decode_scene(Context *ctx, Encoded encoded, Scene *scene);

#endif
