// Gives each face one flat colour, from its material, its images and its vertices.
#ifndef LOPE_READ_IMPORT_PAINT_H
#define LOPE_READ_IMPORT_PAINT_H

#include "read/import/material.h"

// What a mesh has at the three corners of a face.
typedef struct FaceAttributes {
    bool mapped[MAP_ROLES]; // it has the UVs that the material's image wants
    vec2s uvs[MAP_ROLES][3];
    bool coloured;
    vec4s colour; // the mean of its vertices', with alpha
} FaceAttributes;

typedef struct FacePaint {
    uint32_t colour;
    bool clear; // so transparent that it would be wrong to draw it solid
} FacePaint;

FacePaint paint_face(const ImportMaterial *material, const FaceAttributes *face);

#endif
