// Parses binary FBX into records.
#ifndef LOPE_READ_FBX_BINARY_H
#define LOPE_READ_FBX_BINARY_H

#include "read/fbx/records.h"

bool fbx_is_binary(Bytes bytes);
// The tree points into the bytes.
bool fbx_parse_binary(Import *import, Bytes bytes, FbxTree *tree);

#endif
