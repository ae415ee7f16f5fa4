// A glTF file that is being read, and access to its binary data.
#ifndef LOPE_READ_GLTF_DATA_H
#define LOPE_READ_GLTF_DATA_H

#include "read/gltf/json.h"
#include "read/import/import.h"

typedef struct GltfImage {
    bool read;
    Texture *texture;
} GltfImage;

// The range of morph channels that drive a node's morph targets.
typedef struct GltfMorphRange {
    int first, count;
} GltfMorphRange;

// The elements of an accessor that has no view, as they came out of a compressed mesh.
typedef struct GltfUnpacked {
    const uint8_t *source; // the compressed data; NULL for any other accessor
    uint8_t *data;
    size_t count;
    int component, width;
} GltfUnpacked;

typedef struct Gltf {
    Import *import;
    const Source *source;
    const Json *root;
    Bytes chunk; // a GLB's binary part
    // One for each in the file, filled in when it is first needed.
    Bytes *buffers, *views;
    const ImportMaterial **materials, *default_material;
    GltfImage *images;
    GltfMorphRange *morph_channels; // per node
    GltfUnpacked *unpacked;         // per accessor; NULL if no mesh is compressed
} Gltf;

// An accessor's elements as floats, which hold every index below the limits exactly.
typedef struct GltfElements {
    const float *numbers;
    int count, width;
} GltfElements;

// The item of a top-level list, such as "meshes", that an index names.
const Json *gltf_item(const Gltf *gltf, const char *list, const Json *index);
// An object's extension.
const Json *gltf_extension(const Json *object, const char *name);
// Says that the file is damaged, and how.
#define gltf_damaged(gltf, how)                                                                    \
    fail((gltf)->import->ctx, ERROR_DAMAGED, "is damaged: %s; export it again", how)

// The path that a URI spells with escapes.
const char *gltf_uri_path(Arena *arena, const char *uri);
// The bytes behind a URI or a buffer view.
bool gltf_read_uri(Gltf *gltf, const char *uri, Bytes *bytes);
bool gltf_read_view(Gltf *gltf, const Json *index, Bytes *bytes);
// The numbers in each of an accessor's elements; 0 for a type that is never read.
int gltf_width(const Json *accessor);
// The count that an accessor claims, to check against a limit before reading it.
size_t gltf_count(const Gltf *gltf, const Json *index);
// Reads an accessor whose elements have at least `width` numbers. No index gives no elements.
bool gltf_read_accessor(Gltf *gltf, const Json *index, int width, GltfElements *elements);

#endif
