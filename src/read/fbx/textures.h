// Reads FBX's textures: their images, their placement and their layers.
#ifndef LOPE_READ_FBX_TEXTURES_H
#define LOPE_READ_FBX_TEXTURES_H

#include "read/fbx/objects.h"

// Fills in up to `capacity` maps from a texture or a layered one, the lowest layer first. Those
// whose images cannot be read are passed over.
void fbx_read_texture(Fbx *fbx, FbxObject *texture, TextureMap *maps, int capacity);

#endif
