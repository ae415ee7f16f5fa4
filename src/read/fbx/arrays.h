// Unpacks FBX's arrays on demand.
#ifndef LOPE_READ_FBX_ARRAYS_H
#define LOPE_READ_FBX_ARRAYS_H

#include "read/fbx/records.h"

typedef struct FbxNumbers {
    double *items;
    int count;
} FbxNumbers;

// The length of the array in a record's child, and its items.
size_t fbx_array_length(const FbxRecord *record, const char *name);
bool fbx_array(Import *import, const FbxRecord *record, const char *name, FbxNumbers *numbers);

static inline vec3s fbx_vector(FbxNumbers numbers, int index) {
    const double *xyz = numbers.items + 3 * index;
    return v3((float)xyz[0], (float)xyz[1], (float)xyz[2]);
}

#endif
