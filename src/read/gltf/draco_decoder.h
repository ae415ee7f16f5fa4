// Draco's decoder, which is C++, as C functions. In the browser, the host supplies them from
// Draco's npm package (web/command/draco.js), and otherwise draco_decoder.cpp does.
#ifndef LOPE_READ_GLTF_DRACO_DECODER_H
#define LOPE_READ_GLTF_DRACO_DECODER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__wasm__)
#define DRACO_FUNCTION(name) __attribute__((import_module("draco"), import_name(#name))) name
#else
#define DRACO_FUNCTION(name) name
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct DracoMesh DracoMesh;

typedef struct DracoCounts {
    uint32_t vertices, faces;
} DracoCounts;

// NULL if the data are damaged.
DracoMesh *DRACO_FUNCTION(draco_decode)(const uint8_t *data, size_t size, DracoCounts *counts);
void DRACO_FUNCTION(draco_free)(DracoMesh *mesh);

// Writes three vertex numbers for each face.
void DRACO_FUNCTION(draco_copy_faces)(const DracoMesh *mesh, uint32_t *out);
// Writes `width` numbers for each vertex, of the type that glTF calls `component`. False if the
// mesh has no such attribute of that width.
bool DRACO_FUNCTION(draco_copy_attribute)(const DracoMesh *mesh, int id, int component, int width,
                                          void *out);

#ifdef __cplusplus
}
#endif

#endif
