// Opening a source of any format: a file, a folder of frames, or a built-in character.
#ifndef LOPE_READ_SOURCE_H
#define LOPE_READ_SOURCE_H

#include "base/buffer.h"
#include "scene/scene.h"

// A file, read whole. Its path leads to the files beside it: buffers, textures and materials.
typedef struct Source {
    const char *path;
    Bytes bytes; // not kept: a reader copies what the scene needs
} Source;

// Picks the reader by what the file holds, and by its extension where that does not tell.
bool read_source(Context *ctx, const Source *source, Scene *scene);
// Reads a folder of OBJ frames or of fbx-extract text.
bool read_folder(Context *ctx, const char *path, Scene *scene);

#endif
