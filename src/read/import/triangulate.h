// Triangulates the polygons of FBX and OBJ.
#ifndef LOPE_READ_IMPORT_TRIANGULATE_H
#define LOPE_READ_IMPORT_TRIANGULATE_H

#include "base/maths.h"

// Writes count - 2 triangles, as indices into `points`, with the polygon's winding. A convex one
// becomes a fan from its first corner. A concave one keeps its outline, up to 256 corners.
void polygon_triangulate(const vec3s *points, int count, int *triangles);

#endif
