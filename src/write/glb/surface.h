// A figure as glTF has it: triangles alone, on vertices that have one of each attribute.
#ifndef LOPE_WRITE_GLB_SURFACE_H
#define LOPE_WRITE_GLB_SURFACE_H

#include "scene/scene.h"

typedef struct GlbVertex {
    vec3s position, normal;
    vec2s uv;
    uint32_t colour;   // shown where the material has none
    bool is_mirrored;  // its faces show their normal image reversed
    int weight_source; // the mesh's vertex whose weights it takes
} GlbVertex;

// The mesh's vertices come first, in order. One on a seam, a hard edge or a border of colours is
// repeated after them. Lines become capsules, and quads discs.
typedef struct GlbSurface {
    LIST(GlbVertex) vertices;
    LIST(uint32_t) corners; // three a triangle; the mesh's own come first, in order
} GlbSurface;

// The surface with the mesh's vertices at `positions`. Only positions and normals depend on those.
GlbSurface surface_new(Arena *arena, const Scene *scene, const vec3s *positions);

// For each vertex, the direction in which u grows, and in w the sign of the bitangent.
vec4s *surface_tangents(Arena *arena, const GlbSurface *surface);

#endif
