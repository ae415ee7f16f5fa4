// A figure as triangles alone, with a colour on each vertex, which is all that glTF can show.
#ifndef LOPE_WRITE_GLB_SURFACE_H
#define LOPE_WRITE_GLB_SURFACE_H

#include "scene/scene.h"

typedef struct GlbVertex {
    vec3s position, normal;
    uint32_t colour;
    int weight_source; // the mesh's vertex whose weights it takes
} GlbVertex;

// The mesh's vertices come first, in order. One that faces of several colours share is repeated
// after them. Lines become capsules, and quads discs.
typedef struct GlbSurface {
    LIST(GlbVertex) vertices;
    LIST(uint32_t) corners; // three a triangle; the mesh's own come first, in order
} GlbSurface;

// The surface with the mesh's vertices at `positions`. Only positions and normals depend on those.
GlbSurface surface_new(Arena *arena, const Scene *scene, const vec3s *positions);

#endif
