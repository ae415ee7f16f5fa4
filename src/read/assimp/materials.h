// Reads the materials that Assimp found.
#ifndef LOPE_READ_ASSIMP_MATERIALS_H
#define LOPE_READ_ASSIMP_MATERIALS_H

#include "read/assimp/library.h"
#include "read/import/import.h"

#ifdef LOPE_WITH_ASSIMP

// One for each of the scene's, and after them the default one.
ImportMaterial *assimp_read_materials(const AssimpLibrary *assimp, Import *import,
                                      const Source *source, const struct aiScene *scene);

#endif
#endif
