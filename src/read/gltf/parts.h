// The parts of the glTF reader.
#ifndef LOPE_READ_GLTF_PARTS_H
#define LOPE_READ_GLTF_PARTS_H

#include "read/gltf/json.h"
#include "read/import/paint.h"

typedef struct GltfMaterial {
    bool read;
    Paint paint;
    int uv_set;
} GltfMaterial;

typedef struct GltfImage {
    bool read;
    const Texture *texture;
} GltfImage;

// The dials of a node's morph targets.
typedef struct Dials {
    int first, count;
} Dials;

typedef struct Gltf {
    Import *rig;
    const Source *source;
    const Json *root;
    Bytes chunk; // a GLB's binary part
    // One for each in the file, filled in when it is first needed.
    Bytes *buffers, *views;
    GltfMaterial *materials;
    GltfImage *images;
    Dials *dials; // a node each
} Gltf;

// An accessor's elements as floats, which hold every index below the limits exactly.
typedef struct Elements {
    const float *numbers;
    int count, width;
} Elements;

// The item of a top-level list, such as "meshes", that an index names.
const Json *gltf_item(const Gltf *gltf, const char *list, const Json *index);
// An object's extension.
const Json *gltf_extension(const Json *object, const char *name);
// Says that the file is damaged, and how.
#define gltf_damaged(gltf, how)                                                                    \
    fail((gltf)->rig->ctx, ERROR_DAMAGED, "is damaged: %s; export it again", how)

// The bytes behind a URI or a buffer view.
bool gltf_read_uri(Gltf *gltf, const char *uri, Bytes *bytes);
bool gltf_read_view(Gltf *gltf, const Json *index, Bytes *bytes);
// The count that an accessor claims, to check against a limit before reading it.
size_t gltf_count(const Gltf *gltf, const Json *index);
// Reads an accessor whose elements have at least `width` numbers. No index gives no elements.
bool gltf_read_accessor(Gltf *gltf, const Json *index, int width, Elements *elements);

// Adds a node's mesh to the rig. Its animations must have been read.
bool gltf_read_mesh(Gltf *gltf, int node);
// The material with an index, or the default one.
GltfMaterial gltf_read_material(Gltf *gltf, const Json *index);

#endif
