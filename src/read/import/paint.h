// Gives each face one colour, from its material, its texture and its vertices.
#ifndef LOPE_READ_IMPORT_PAINT_H
#define LOPE_READ_IMPORT_PAINT_H

#include "base/buffer.h"
#include "base/colour.h"
#include "read/import/import.h"

typedef struct Texture {
    int width, height;
    const uint8_t *texels; // sRGB and alpha, the top row first
} Texture;

typedef struct Paint {
    const char *name;
    vec3s colour;             // linear
    uint32_t flat;            // the colour of a face with no texture or tint
    const Texture *texture;   // or NULL
    float uv_transform[2][3]; // from (u, v, 1) to fractions of the image, right and down
    bool clamped[2];          // the image does not repeat, across and down
} Paint;

// Counts one more texture to look for. Past the limit it is false, with a note.
bool texture_allow(Import *import);
// A PNG or JPEG. Any other, or a damaged one, gives NULL and a note that calls it `name`.
const Texture *texture_decode(Import *import, Bytes bytes, const char *name);

Paint paint_new(const char *name, vec3s linear);
// For faces without a material.
Paint paint_default(void);
// A triangle's colour. `uvs` are its corners', and `tint` the linear colour of its vertices;
// either may be NULL.
uint32_t paint_face(const Paint *paint, const vec2s uvs[3], const vec3s *tint);

#endif
