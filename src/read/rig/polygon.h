// Cuts a polygon into triangles that stay inside it, even where it is concave.
#ifndef LOPE_READ_RIG_POLYGON_H
#define LOPE_READ_RIG_POLYGON_H

#include "base/maths.h"

#include <stdbool.h>

enum { MAX_CLIPPED_CORNERS = 64 }; // a polygon with more is cut as a fan

typedef struct Polygon {
    int count, done; // corners, and triangles given so far
    bool fan;
    int corners[MAX_CLIPPED_CORNERS];  // those that are left
    vec2s points[MAX_CLIPPED_CORNERS]; // by corner, flattened so that it runs counter-clockwise
} Polygon;

void polygon_start(Polygon *polygon, const vec3s *positions, const uint32_t *vertices, int count);
// Gives the next of the count - 2 triangles, as three of the polygon's corners.
bool polygon_next(Polygon *polygon, int corners[3]);

#endif
