// Reads the body roles that a VRM avatar or animation gives its nodes.
#ifndef LOPE_READ_GLTF_VRM_H
#define LOPE_READ_GLTF_VRM_H

#include "read/gltf/json.h"
#include "read/import/import.h"

// Sets the role of each such node, and makes it a bone. Other files are left as they are.
void vrm_read_roles(Import *import, const Json *root);

#endif
