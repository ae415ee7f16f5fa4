// Reads Wavefront OBJ: one file as a still figure, or a folder of frames as a vertex clip.
#ifndef LOPE_READ_OBJ_OBJ_H
#define LOPE_READ_OBJ_OBJ_H

#include "read/source.h"
#include "scene/scene.h"

// The figure, with a vertex clip of one frame. Materials are looked for beside the file.
bool read_obj(Context *ctx, const Source *source, Scene *scene);
// A folder's .obj files, in numeric order, as one clip at 30 frames a second, whose name is "".
// Several numbered series (walk1.obj..., run1.obj...) are a clip each, named after their files.
// The first frame gives the figure. Errors name the file inside the folder.
bool read_obj_folder(Context *ctx, const char *path, Scene *scene);

#endif
