// The steps of simplifying a mesh.
#ifndef LOPE_FIGURE_SIMPLIFY_STEPS_H
#define LOPE_FIGURE_SIMPLIFY_STEPS_H

#include "scene/scene.h"

// Triangles as corners alone, three each, among a mesh's vertices.
typedef struct Faces {
    uint32_t *corners;
    int count;
} Faces;

// A point on the source's surface that can be seen from outside. All stand for the same area.
typedef struct Sample {
    vec3s place, normal;
    int triangle;
} Sample;

typedef struct Samples {
    Sample *items;
    int count;
} Samples;

typedef struct Box {
    vec3s low;
    float size; // of its longest side; never 0
} Box;

Box box_round(const Mesh *mesh);

// Twice a triangle's area, along its normal.
static inline vec3s face_cross(const vec3s *positions, const uint32_t corners[3]) {
    return glms_vec3_cross(glms_vec3_sub(positions[corners[1]], positions[corners[0]]),
                           glms_vec3_sub(positions[corners[2]], positions[corners[0]]));
}

// Collapses edges, in place, until `most` faces are left or no more will go.
bool collapse_edges(Context *ctx, const vec3s *positions, int vertex_count, Faces *faces, int most);

// The part of a body that a joint is in.
typedef struct Region {
    int limb;     // from 1 to LIMBS; 0 for the trunk and the head, or where there is no body
    int from, to; // the joints at the ends of its bone
    float swell;  // how much thicker the simplifier is to see it, as a share
} Region;

Region *joint_regions(Arena *arena, const Scene *scene);

// What the simplifier works on in place of the mesh. A zeroed one is empty.
typedef struct Surface {
    LIST(vec3s) positions;
    LIST(uint32_t) owners; // for each, the vertex of the mesh that it moves with
    LIST(uint32_t) corners;
} Surface;

// Where the simplifier is to see a surface's vertices.
vec3s *caricature(Arena *arena, const Scene *scene, const Surface *surface);

// Adds a closed skin round some faces, which bridges gaps narrower than `cell` metres.
void hull_add(Arena *arena, Surface *hull, const vec3s *positions, Faces faces, float cell);
// Takes out the voxels' steps.
void hull_smooth(Arena *arena, const Surface *hull);

// Spreads about `count` points evenly over a mesh, and keeps those that are not buried in it.
Samples sample_surface(Arena *arena, const Mesh *mesh, int count);

// Moves the corners of `faces` so that they lie through the samples rather than inside them.
void fit_to_samples(Arena *arena, Faces faces, Samples samples, Box box, vec3s *positions,
                    int vertex_count);

// How far the samples are from the faces: a sum of squares, to compare one attempt with another.
double misfit(Arena *arena, Faces faces, Samples samples, Box box, const vec3s *positions);

// For each face, a source triangle of the commonest colour near it; -1 where nothing shows.
int *find_donors(Arena *arena, const Mesh *source, Faces faces, Samples samples,
                 const vec3s *positions);

#endif
