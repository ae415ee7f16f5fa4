// A pen shape as one orthographic view has it, and where it crosses a scanline.
#ifndef LOPE_FIGURE_LIKENESS_FOOTPRINT_H
#define LOPE_FIGURE_LIKENESS_FOOTPRINT_H

#include "figure/likeness/shape.h"

// In pixels.
typedef struct Footprint {
    vec3s middle;   // z is toward the eye. The pen draws shapes in the order of their middles
    float low, top; // of y. It covers nothing unless low < top
    int colour;
    bool is_ellipse, is_decal, is_eye;
    union {
        struct {
            vec2s start, end; // by rising y
            vec2s normal;     // toward +x, as long as the radius
            float radius, slope;
        } line;
        struct {
            float shear, aspect, half_height;
        } ellipse;
    };
} Footprint;

typedef struct Span {
    float left, right;
} Span;

// `to_view` has a matrix for each segment, from the bind pose to pixels.
Footprint footprint_of(const PenShape *shape, const mat4s *to_view, float pixels_per_metre);

// One side of a capsule, which is the right for a `sign` of 1: an arc, a straight edge, an arc.
static inline float capsule_edge(const Footprint *footprint, float y, float sign) {
    const vec2s *start = &footprint->line.start, *end = &footprint->line.end;
    float along = y - sign * footprint->line.normal.y, radius = footprint->line.radius;
    if (along > start->y && along < end->y)
        return start->x + sign * footprint->line.normal.x +
               (along - start->y) * footprint->line.slope;
    const vec2s *centre = along <= start->y ? start : end;
    return centre->x + sign * sqrtf(fabsf(radius * radius - glm_pow2(y - centre->y)));
}

// For y from `low` to `top`.
static inline Span footprint_span(const Footprint *footprint, float y) {
    if (!footprint->is_ellipse)
        return (Span){capsule_edge(footprint, y, -1), capsule_edge(footprint, y, 1)};
    float rise = y - footprint->middle.y;
    float centre = footprint->middle.x + footprint->ellipse.shear * rise;
    float half = footprint->ellipse.aspect *
                 sqrtf(fabsf(glm_pow2(footprint->ellipse.half_height) - rise * rise));
    return (Span){centre - half, centre + half};
}

#endif
