// Loads Assimp when a file needs it: that takes longer than reading most characters.
#ifndef LOPE_READ_ASSIMP_LIBRARY_H
#define LOPE_READ_ASSIMP_LIBRARY_H

#include "base/context.h"

#ifdef LOPE_WITH_ASSIMP

#include <assimp/cimport.h>
#include <assimp/material.h>

// clang-format off
#define ASSIMP_FUNCTIONS(X) \
    X(aiCreatePropertyStore) \
    X(aiSetImportPropertyInteger) \
    X(aiReleasePropertyStore) \
    X(aiImportFileExWithProperties) \
    X(aiGetErrorString) \
    X(aiReleaseImport) \
    X(aiGetMaterialColor) \
    X(aiGetMaterialFloatArray) \
    X(aiGetMaterialIntegerArray) \
    X(aiGetMaterialString)
// clang-format on

typedef struct AssimpLibrary {
#define DECLARE(name) __typeof__(name) *(name);
    ASSIMP_FUNCTIONS(DECLARE)
#undef DECLARE
} AssimpLibrary;

// Refuses a library whose structs may differ from those that lope was built with.
bool assimp_load(Context *ctx, AssimpLibrary *assimp);

#endif
#endif
