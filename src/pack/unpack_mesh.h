// From the runtime's mesh, with its materials and images, to a scene's.
#ifndef LOPE_PACK_UNPACK_MESH_H
#define LOPE_PACK_UNPACK_MESH_H

#include "scene/scene.h"

// Sets only the mesh's vertices and their influences.
void unpack_vertices(Arena *arena, const lope_character *character, Mesh *mesh);
// Its lines, faces and images' bytes stay in the character's memory.
Mesh unpack_mesh(Arena *arena, const lope_character *character);

#endif
