// Reads FBX's animation stacks as takes.
#ifndef LOPE_READ_FBX_TAKES_H
#define LOPE_READ_FBX_TAKES_H

#include "read/fbx/models.h"

// `fps` is the file's frame rate. The meshes must have been read, for their blend channels.
bool fbx_read_takes(Fbx *fbx, FbxModels models, double fps);

#endif
