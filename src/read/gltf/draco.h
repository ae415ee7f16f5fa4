// Unpacks the primitives of KHR_draco_mesh_compression into the accessors that stand for them.
#ifndef LOPE_READ_GLTF_DRACO_H
#define LOPE_READ_GLTF_DRACO_H

#include "read/gltf/data.h"

#define DRACO_EXTENSION "KHR_draco_mesh_compression"

// Fills in `gltf->unpacked`, after which the meshes read as if they were not compressed.
bool gltf_unpack_draco(Gltf *gltf);

#endif
