// Carries a mesh's UVs and hard edges over to a simplified one.
//
// A wedge is the corners that share a place, a UV and their images. Triangles that are joined by
// wedges are a chart: one unbroken piece of the image. A seam is where two wedges share a place.
#ifndef LOPE_FIGURE_SIMPLIFY_CHARTS_H
#define LOPE_FIGURE_SIMPLIFY_CHARTS_H

#include "figure/simplify/steps.h"

typedef struct Charts {
    Mesh mesh;
    const int *places; // for each vertex, the first in its place
    const int *looks;  // for each triangle, a number for its images; 0 if it has none
    const int *wedges; // for each corner, the first of its wedge
    // The corners in each place form a linked list, which -1 ends.
    const int *first_corner, *next_corner;
} Charts;

Charts find_charts(Arena *arena, const Mesh *mesh, const int *places);

// The mesh with a vertex for each wedge. The simplifier collapses both sides of a seam together.
ProxyMesh split_at_seams(Arena *arena, const Charts *charts);

// The UV of the point of a triangle's chart that is nearest to `point`, walking from that triangle.
// A face whose corners all come from one chart shows nothing else of the image.
vec2s chart_uv_near(const Charts *charts, int triangle, vec3s point);

// For a mesh on the source's vertices. Each corner joins the smoothing group in its place that
// faces most nearly its way.
vec3s *normals_with_hard_edges(Arena *arena, const Charts *charts, const Mesh *simplified);

#endif
