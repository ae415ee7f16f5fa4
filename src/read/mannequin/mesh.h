// Builds the mannequin's skinned mesh.
#ifndef LOPE_READ_MANNEQUIN_MESH_H
#define LOPE_READ_MANNEQUIN_MESH_H

#include "read/mannequin/skeleton.h"

Mesh mannequin_mesh(Arena *arena);

#endif
