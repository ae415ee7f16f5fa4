// Reads glTF's meshes.
#ifndef LOPE_READ_GLTF_MESHES_H
#define LOPE_READ_GLTF_MESHES_H

#include "read/gltf/data.h"

// Adds a node's mesh to the import. Its animations must have been read.
bool gltf_read_mesh(Gltf *gltf, int node);

#endif
