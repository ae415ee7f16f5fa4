// Reads a source of any format: a file, or a folder of frames.
#ifndef LOPE_READ_READ_H
#define LOPE_READ_READ_H

#include "read/source.h"

// Picks the reader by what the file holds, and by its extension where that does not tell.
bool read_source(Context *ctx, const Source *source, Scene *scene);
// Reads a folder of OBJ frames or of fbx-extract text.
bool read_folder(Context *ctx, const char *path, Scene *scene);

#endif
