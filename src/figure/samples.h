// Samples the visible surface of a mesh in its bind pose, for a figure to be fitted to.
#ifndef LOPE_FIGURE_SAMPLES_H
#define LOPE_FIGURE_SAMPLES_H

#include "scene/scene.h"

typedef struct SurfaceSample {
    vec3s position, normal;
    int triangle; // that it lies on
    bool on_back; // of a double-sided one; its normal is then the reverse of the triangle's
} SurfaceSample;

// All stand for the same area.
typedef struct SurfaceSamples {
    SurfaceSample *items;
    int count;
    int spread_count; // that were spread over the whole surface, hidden or not
} SurfaceSamples;

typedef struct BoundingCube {
    vec3s low;
    float size; // metres: the longest side of the bounding box; never 0
} BoundingCube;

// The mesh has at least one vertex.
BoundingCube bounding_cube(const Mesh *mesh);

// Twice a triangle's area, along its normal.
static inline vec3s face_cross(const vec3s *positions, const uint32_t corners[3]) {
    return glms_vec3_cross(glms_vec3_sub(positions[corners[1]], positions[corners[0]]),
                           glms_vec3_sub(positions[corners[2]], positions[corners[0]]));
}

// Spreads `count` points evenly over a mesh, and keeps those that can be seen from outside.
SurfaceSamples sample_surface(Arena *arena, const Mesh *mesh, int count);

// The shares of a face's two sides that can be seen from outside, from 0 to 1.
typedef struct FaceExposure {
    float front, back; // only a double-sided face has a back
} FaceExposure;

// One per triangle.
FaceExposure *face_exposures(Arena *arena, const Mesh *mesh);

#endif
