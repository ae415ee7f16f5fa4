// The steps of simplifying a mesh.
#ifndef LOPE_FIGURE_SIMPLIFY_STEPS_H
#define LOPE_FIGURE_SIMPLIFY_STEPS_H

#include "figure/samples.h"

// An index buffer: three corners per triangle.
typedef struct IndexedFaces {
    uint32_t *corners;
    int count;
} IndexedFaces;

// Quadric edge collapse, in place, until `max_faces` are left or no more will go. Vertices at one
// position are the sides of a seam, and go together.
void collapse_edges(const vec3s *positions, int vertex_count, IndexedFaces *faces, int max_faces);

// The part of a body that a joint is in.
typedef struct JointRegion {
    int limb;        // from 1 to LIMBS; 0 for the trunk and the head, or where there is no body
    int from, to;    // the joints at the ends of its bone
    float inflation; // how much thicker the simplifier is to see it, as a fraction
} JointRegion;

JointRegion *joint_regions(Arena *arena, const Scene *scene);

// What the simplifier works on instead of the mesh: a welded copy, or a hull. A zeroed one is
// empty.
typedef struct ProxyMesh {
    LIST(vec3s) positions;
    LIST(uint32_t) source_vertices; // for each, the vertex of the mesh that it moves with
    LIST(int) wedges;               // and a corner of the mesh with its UV, if it is split at seams
    LIST(uint32_t) corners;
} ProxyMesh;

// The proxy's vertices, bent and inflated so that the simplifier keeps what matters to motion.
vec3s *exaggerate(Arena *arena, const Scene *scene, const ProxyMesh *proxy);

// Adds a watertight hull round some faces, which bridges gaps narrower than `cell` metres.
void hull_add(Arena *arena, ProxyMesh *hull, const vec3s *positions, IndexedFaces faces,
              float cell);
// Laplacian smoothing, to take out the voxels' stair steps.
void hull_smooth(Arena *arena, const ProxyMesh *hull);

// The barycentric coordinates of the point of a triangle that is closest to `point`. `cross` is
// its face_cross().
vec3s closest_barycentric(const vec3s corners[3], vec3s cross, vec3s point);

// Moves the corners of `faces` so that they lie through the samples rather than inside them.
void fit_to_samples(Arena *arena, IndexedFaces faces, SurfaceSamples samples, BoundingCube bounds,
                    vec3s *positions, int vertex_count);

// How far the samples are from the faces: a sum of squares, to compare one attempt with another.
double fit_error(Arena *arena, IndexedFaces faces, SurfaceSamples samples, BoundingCube bounds,
                 const vec3s *positions);

// For each face, a source triangle of the commonest colour near it; -1 where nothing shows.
int *find_colour_sources(Arena *arena, const Mesh *source, IndexedFaces faces,
                         SurfaceSamples samples, const vec3s *positions);

#endif
