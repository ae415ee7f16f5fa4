// Reads FBX's materials.
#ifndef LOPE_READ_FBX_MATERIALS_H
#define LOPE_READ_FBX_MATERIALS_H

#include "read/fbx/objects.h"

// Reads each material once, however many meshes use it. NULL gives the default one.
const ImportMaterial *fbx_read_material(Fbx *fbx, FbxObject *object);

#endif
