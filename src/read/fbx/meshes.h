// Reads FBX's geometry.
#ifndef LOPE_READ_FBX_MESHES_H
#define LOPE_READ_FBX_MESHES_H

#include "read/fbx/objects.h"

// Adds the mesh of a model that has one.
bool fbx_read_mesh(Fbx *fbx, const FbxObject *model);

#endif
