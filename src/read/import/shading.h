// Turns a reader's material into a scene's, whose images all lie by one set of UVs.
#ifndef LOPE_READ_IMPORT_SHADING_H
#define LOPE_READ_IMPORT_SHADING_H

#include "read/import/import.h"

static inline void material_use_add(MaterialUse *all, MaterialUse more) {
    all->has_uvs |= more.has_uvs;
    all->tinted |= more.tinted;
    all->maps |= more.maps;
    all->strays |= more.strays;
}

// The material as some faces use it, in the context's arena. It has no name yet.
Material import_shading(Import *import, const ImportMaterial *from, MaterialUse use);

// Gives each corner whose normal is zero the smooth one of its vertex, or leaves the mesh without
// normals if all are.
void complete_normals(Mesh *mesh);

#endif
