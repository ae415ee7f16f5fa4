// A picture of a character's head from the front, and the blobs of one colour in it.
#ifndef LOPE_FIGURE_LIKENESS_PORTRAIT_H
#define LOPE_FIGURE_LIKENESS_PORTRAIT_H

#include "figure/face.h"
#include "figure/likeness/id_buffer.h"
#include "figure/likeness/reference.h"

enum { PORTRAIT_SIDE = 192, PORTRAIT_PIXELS = PORTRAIT_SIDE * PORTRAIT_SIDE };

#define PORTRAIT_MIDDLE (PORTRAIT_SIDE / 2.0f)

// The picture's x runs to the head's left, and its middle column is the middle of the face.
typedef struct Portrait {
    const Reference *reference;
    HeadFrame head; // its centre is the picture's, and its radius half the picture's side
    vec3s extent;   // metres across, up and from back to front
    IdBuffer ids;
    int covered; // pixels that show the mesh
} Portrait;

// Without a head among its roles, it is of the whole character.
Portrait take_portrait(Arena *arena, const Reference *reference);

// Whether the head is so long that its eyes are on its sides.
static inline bool portrait_has_snout(const Portrait *portrait) {
    vec3s extent = portrait->extent;
    const Reference *reference = portrait->reference;
    if (portrait->head.joint == NO_JOINT)
        return false;
    bool may_be_quiff = reference->is_dressed && !reference->scene->body.four_legged;
    return !may_be_quiff && extent.z > 1.4f * extent.x && extent.z > 1.2f * extent.y;
}

// NO_TRIANGLE outside the picture too.
int portrait_triangle(const Portrait *portrait, int x, int y);
// Where a point of the bind pose falls. z is in pixels ahead of the head's centre.
vec3s portrait_pixel(const Portrait *portrait, vec3s point);
// The point of the mesh at a pixel that shows it, in the bind pose.
vec3s portrait_point(const Portrait *portrait, vec2s at);

// The swatch at a pixel, or MAX_PALETTE where the mesh does not show.
int portrait_swatch(const Portrait *portrait, int x, int y);
// The commonest swatch in a box of pixels; and in the middle of the face.
int portrait_commonest(const Portrait *portrait, vec2s centre, vec2s half);
int portrait_skin(const Portrait *portrait);

// Connected pixels of nearly one colour.
typedef struct Blob {
    int area;           // pixels
    vec2s centre, half; // of the upright ellipse with the same moments, in pixels
    vec3s colour;       // from 0 to 255
    float contrast;     // its mean distance in colour from the pixels round it
    float mottling;     // how much those differ among themselves: their standard deviation
    float enclosed;     // the fraction of those that show the mesh
} Blob;

// Flood fills from a pixel that shows the mesh and is not `taken`, and takes those within
// `tolerance` of its colour.
// `queue` is working space for PORTRAIT_PIXELS.
Blob grow_blob(const Portrait *portrait, int seed, float tolerance, bool *taken, int *queue);

#endif
