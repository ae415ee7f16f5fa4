// Gives each face its UVs, and one flat colour from its material, its images and its vertices.
#ifndef LOPE_READ_IMPORT_PAINT_H
#define LOPE_READ_IMPORT_PAINT_H

#include "read/import/material.h"

// What a mesh has at the three corners of a face.
typedef struct FaceAttributes {
    bool mapped[MAP_ROLES]; // it has the UVs that each map wants; the base's, even with no image
    vec2s uvs[MAP_ROLES][3];
    vec3s normals[3]; // zero where there are none
    bool coloured;
    vec4s colour; // the mean of its vertices', with alpha
} FaceAttributes;

// What some faces make of their material.
typedef struct MaterialUse {
    bool has_uvs;
    bool tinted;          // vertex colours change its colour
    uint8_t maps, strays; // a bit for each role whose image lies by the faces' UVs, or by others
} MaterialUse;

typedef struct FacePaint {
    uint32_t colour;
    vec2s uvs[3]; // those of its first image, with that image's transform
    MaterialUse use;
    bool clear; // so transparent that it is left out
    bool sheer; // nearly so, but its image shows something there
} FacePaint;

FacePaint paint_face(const ImportMaterial *material, const FaceAttributes *face);

#endif
