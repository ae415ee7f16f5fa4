// A glTF file being written: its JSON, and the arrays that the JSON points into.
#ifndef LOPE_WRITE_GLB_DOCUMENT_H
#define LOPE_WRITE_GLB_DOCUMENT_H

#include "base/buffer.h"
#include "base/context.h"

typedef struct GlbDocument {
    Arena *arena;
    Buffer json; // the top object, still open
    Buffer accessors, views, binary;
    int accessor_count, view_count;
} GlbDocument;

typedef enum { GLTF_U16 = 5123, GLTF_U32 = 5125, GLTF_FLOAT = 5126 } GltfComponentType;
typedef enum { GLTF_OTHER = 0, GLTF_VERTICES = 34962, GLTF_INDICES = 34963 } GltfBufferTarget;

// The data of one accessor.
typedef struct AccessorData {
    const void *items;
    int count, width; // items, and components in each: 1 to 4, or 16
    GltfComponentType component;
    GltfBufferTarget usage;
    bool normalised; // integers that stand for 0 to 1
    bool bounded;    // floats whose minimum and maximum the file must state
    bool sparse;     // floats that may be mostly zero, and are then stored as a list of the others
} AccessorData;

GlbDocument document_new(Arena *arena);
// Stores an array, and returns its accessor.
int document_add(GlbDocument *document, AccessorData array);
// Stores bytes as they are, and returns their view.
int document_add_bytes(GlbDocument *document, Bytes bytes);
// Fails for a file past the format's 4 GiB.
bool document_finish(Context *ctx, GlbDocument *document, Buffer *out);

// Starts the next item of a JSON list or object: adds a comma, unless it is the first.
void json_next(Buffer *json);
void json_floats(Buffer *json, const char *key, const float *values, int count);

#endif
