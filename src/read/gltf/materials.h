// Reads glTF's materials.
#ifndef LOPE_READ_GLTF_MATERIALS_H
#define LOPE_READ_GLTF_MATERIALS_H

#include "read/gltf/data.h"

// The material with an index, or the default one. Each is read once.
const ImportMaterial *gltf_read_material(Gltf *gltf, const Json *index);

#endif
