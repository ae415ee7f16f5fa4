// Writes what version 2 adds to a file: the mirror of runtime/format/mesh_section.c.
#ifndef LOPE_PACK_MESH_SECTIONS_H
#define LOPE_PACK_MESH_SECTIONS_H

#include "pack/mesh/encoder.h"
#include "pack/writer.h"

// Ends the character's section with the mesh's header and materials, and adds the mesh's section
// and the images'.
void write_mesh_sections(Writer *writer, const MeshPlan *plan, const EncodedMesh *encoded);

#endif
