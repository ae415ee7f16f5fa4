// The mesh as a likeness is fitted to it: cut into rigid segments, reduced to a few colours, and
// with its mirror symmetry found. Everything is in the bind pose.
#ifndef LOPE_FIGURE_LIKENESS_REFERENCE_H
#define LOPE_FIGURE_LIKENESS_REFERENCE_H

#include "scene/scene.h"

enum {
    NO_SEGMENT = -1,
    MAX_PALETTE = 28,
};

// The parts that someone drawing the character would keep apart. Without body roles, all is trunk.
typedef enum BodyGroup {
    GROUP_TRUNK,
    GROUP_HEAD,
    GROUP_ARMS,
    GROUP_LEGS,
    GROUP_HELD,
    GROUP_EYES, // no segment's
} BodyGroup;

// A colour as one group wears it. Another group may have a swatch of the same colour.
typedef struct Swatch {
    uint32_t colour;
    BodyGroup group;
    float area;   // as a fraction of the visible surface
    float weight; // of its pixels in the fit
} Swatch;

// A joint that moves a noticeable piece of the mesh, with the small joints that hang from it.
typedef struct Segment {
    int joint;
    int parent;    // the nearest segment above it, or NO_SEGMENT
    int mirror;    // its twin, itself if it lies on the plane of symmetry, or NO_SEGMENT
    float area;    // as a fraction of the visible surface
    bool is_hinge; // it is a hip, a knee, a shoulder or an elbow, which may bend far
    bool is_spine; // it lies between the hips and the chest, and bends little
    BodyGroup group;
    // Where the mesh joins it to the rest of the body, the strokes must join too.
    int neighbour; // on the other side of that seam, or NO_SEGMENT
    vec3s seam;    // the seam's centre
} Segment;

// A point of the visible surface. All stand for the same area.
typedef struct ReferencePoint {
    vec3s position, normal;
    int segment, colour;
    bool is_symmetric; // so are most points of its segment and colour
} ReferencePoint;

typedef struct MirrorPlane {
    vec3s normal; // of unit length
    float offset; // metres along the normal from the origin
} MirrorPlane;

typedef struct Reference {
    const Scene *scene; // with a hierarchy, if need be an inferred one
    bool is_dressed;    // its colours are the mannequin's, as it had none
    float size;         // metres: about the square root of a silhouette's area
    float spacing;      // metres between neighbouring points

    ReferencePoint *points;
    int point_count;
    Segment *segments;
    int segment_count;
    Swatch palette[MAX_PALETTE];
    int colour_count;
    int *triangle_segments;  // NO_SEGMENT where no joint moves it
    int *triangle_colours;   // in the palette
    uint32_t *exact_colours; // a triangle each: its own colour, with any shade for an arm
    MirrorPlane plane;
} Reference;

static inline float plane_distance(MirrorPlane plane, vec3s point) {
    return glms_vec3_dot(point, plane.normal) - plane.offset;
}

static inline vec3s mirror_point(MirrorPlane plane, vec3s point) {
    return glms_vec3_muladds(plane.normal, -2 * plane_distance(plane, point), point);
}

static inline vec3s mirror_vector(MirrorPlane plane, vec3s vector) {
    return mirror_point((MirrorPlane){plane.normal, 0}, vector);
}

// Whether a segment is `top` or lies below it.
static inline bool segment_is_under(const Reference *reference, int segment, int top) {
    while (segment > top)
        segment = reference->segments[segment].parent;
    return segment == top;
}

#endif
