// A picture of a character's head from the front, and the blobs of one colour in it.
#ifndef LOPE_FIGURE_LIKENESS_PORTRAIT_H
#define LOPE_FIGURE_LIKENESS_PORTRAIT_H

#include "figure/face.h"
#include "figure/likeness/id_buffer.h"
#include "figure/likeness/reference.h"

enum { PORTRAIT_SIDE = 128, PORTRAIT_PIXELS = PORTRAIT_SIDE * PORTRAIT_SIDE };

// The picture's x runs to the head's left, and its middle column is the middle of the face.
typedef struct Portrait {
    const Reference *reference;
    HeadFrame head; // its centre is the picture's, and its radius half the picture's side
    IdBuffer ids;
    int covered; // pixels that show the mesh
} Portrait;

// Without a head among its roles, it is of the whole character.
Portrait take_portrait(Arena *arena, const Reference *reference);

// NO_TRIANGLE outside the picture too.
int portrait_triangle(const Portrait *portrait, int x, int y);
// Where a point of the bind pose falls. z is in pixels ahead of the head's centre.
vec3s portrait_pixel(const Portrait *portrait, vec3s point);
// The point of the mesh at a pixel that shows it, in the bind pose.
vec3s portrait_point(const Portrait *portrait, vec2s at);

// Connected pixels of nearly one colour.
typedef struct Blob {
    int area;           // pixels
    vec2s centre, half; // of the upright ellipse with the same moments, in pixels
    vec3s colour;       // from 0 to 255
    float contrast;     // its mean distance in colour from the pixels round it
    float enclosed;     // the fraction of those that show the mesh
} Blob;

// Flood fills from a pixel that shows the mesh and is not `taken`, and takes the blob's pixels.
// `queue` is working space for PORTRAIT_PIXELS.
Blob grow_blob(const Portrait *portrait, int seed, bool *taken, int *queue);

#endif
