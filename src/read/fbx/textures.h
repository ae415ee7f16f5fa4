// Reads FBX's textures: their images, their placement and their layers.
#ifndef LOPE_READ_FBX_TEXTURES_H
#define LOPE_READ_FBX_TEXTURES_H

#include "read/fbx/objects.h"

// A texture, or the lowest layer of a layered one. Layers that cannot be read are passed over.
TextureMap fbx_read_map(Fbx *fbx, FbxObject *texture, MapRole role);
// The same as a material's base, which gets the layers over it too.
void fbx_read_base(Fbx *fbx, FbxObject *texture, ImportMaterial *material);

#endif
