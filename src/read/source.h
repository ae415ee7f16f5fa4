// What every reader starts from.
#ifndef LOPE_READ_SOURCE_H
#define LOPE_READ_SOURCE_H

#include "base/buffer.h"
#include "scene/scene.h"

// A file, read whole. Its path leads to the files beside it: buffers, textures and materials.
typedef struct Source {
    const char *path;
    Bytes bytes;      // not kept: a reader copies what the scene needs
    bool keep_hidden; // read also what its author does not see
} Source;

// The reader of one format.
typedef bool SourceReader(Context *ctx, const Source *source, Scene *scene);

#endif
