// The mesh encoder. It runs the runtime's decoder and answers its questions (see runtime/mesh/),
// so all that is here is the choosing: which face comes next, and how each number is rounded.
#ifndef LOPE_PACK_MESH_ENCODER_H
#define LOPE_PACK_MESH_ENCODER_H

#include "pack/mesh/plan.h"

#include "mesh/decoder.h"

typedef struct EncodedMesh {
    lopei_mesh_header header;
    Bytes bytes;                   // of the mesh's section
    const lope_character *decoded; // only its vertices and triangles
} EncodedMesh;

// False if some number is too large for the format.
bool encode_mesh(Arena *arena, const MeshPlan *plan, MeshTolerance tolerance, EncodedMesh *encoded);
// The plan's scene, welded and in the order that the decoder will give it at any tolerance.
const Scene *reordered_scene(Arena *arena, const MeshPlan *plan);

#endif
