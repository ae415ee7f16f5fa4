// Reads a folder of the text files that fbx-extract writes: a mesh, its weights and its clips.
#ifndef LOPE_READ_EXTRACT_EXTRACT_H
#define LOPE_READ_EXTRACT_EXTRACT_H

#include "scene/scene.h"

// Whether the folder holds a clip's `_skel.txt`, which tells it from a folder of OBJ frames.
bool is_extract_folder(Context *ctx, const char *folder);
// Errors name the file inside the folder.
bool read_extract(Context *ctx, const char *folder, Scene *scene);

#endif
