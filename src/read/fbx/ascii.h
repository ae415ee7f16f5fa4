// Parses ASCII FBX into records.
#ifndef LOPE_READ_FBX_ASCII_H
#define LOPE_READ_FBX_ASCII_H

#include "read/fbx/records.h"

bool fbx_parse_text(Import *import, Bytes bytes, FbxTree *tree);
// Parses the `count` numbers of an FBX_TEXT_ARRAY.
bool fbx_parse_text_array(Context *ctx, const FbxValue *array, double *items);

#endif
