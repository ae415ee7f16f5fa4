// Finds, for each connected piece of a mesh, a map under which much of it is a copy: of its own
// other half in a mirror, or of an earlier piece that is mirrored, turned or scaled.
#ifndef LOPE_PACK_MESH_SYMMETRY_H
#define LOPE_PACK_MESH_SYMMETRY_H

#include "pack/mesh/welded.h"

typedef struct MeshSymmetry {
    LIST(mat4s) maps;
    float reach;    // metres that a copy may be from its original's image
    int *map_of;    // for each point: its piece's map, or -1
    int *originals; // for each point: the one whose image it is, perhaps itself; or -1
    int copy_count; // roughly how many points will cost next to nothing
} MeshSymmetry;

MeshSymmetry find_mesh_symmetry(Arena *arena, const WeldedMesh *welded, float height);

#endif
