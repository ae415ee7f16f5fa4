// Renders which triangle of a mesh shows at each pixel.
#ifndef LOPE_FIGURE_LIKENESS_ID_BUFFER_H
#define LOPE_FIGURE_LIKENESS_ID_BUFFER_H

#include "scene/scene.h"

enum { NO_TRIANGLE = -1 };

// Rows run from the bottom, and the first pixel's centre is at (0.5, 0.5).
typedef struct IdBuffer {
    int width, height;
    int *triangles;
    float *depths; // greater is nearer
} IdBuffer;

// `vertices` are in pixels, with z toward the eye. Only the triangles that `drawn` marks are drawn.
// The back of a one-sided face shows only where no front face does: the inside of a cape, but not
// an inverted hull.
IdBuffer render_ids(Arena *arena, int width, int height, const Mesh *mesh, const vec3s *vertices,
                    const bool *drawn);

#endif
