// The lines and ellipses of a likeness, as the search changes them.
#ifndef LOPE_FIGURE_LIKENESS_SHAPE_H
#define LOPE_FIGURE_LIKENESS_SHAPE_H

#include "figure/likeness/reference.h"

typedef enum PenKind {
    PEN_LINE,
    PEN_BALL,
    PEN_DECAL, // an ellipse on a surface. It narrows to nothing as it turns away, so it never pops
    PEN_SHEET, // an ellipse that shows from both sides: a wing, a cape, a shield
} PenKind;

// How a shape keeps to the plane of symmetry.
typedef enum Mirroring {
    MIRROR_NONE,
    MIRROR_PAIR,     // it stands for itself and its mirror image
    MIRROR_IN_PLANE, // its ends, or its centre and its second axis, lie in the plane
    MIRROR_ACROSS,   // a line's ends are each other's image
} Mirroring;

// In the bind pose.
typedef struct PenShape {
    PenKind kind;
    Mirroring mirroring;
    int colour;      // in the palette
    int segments[2]; // that its ends follow. An ellipse follows the first
    vec3s ends[2];   // both are the centre of a ball or an ellipse
    float radius;    // metres: of a line or a ball
    vec3s axes[2];   // of an ellipse, from its centre. Their cross product points to its front
    bool is_eye;     // it is placed before the search, which leaves it alone
} PenShape;

typedef LIST(PenShape) PenShapes;

static inline bool shape_is_ellipse(const PenShape *shape) {
    return shape->kind == PEN_DECAL || shape->kind == PEN_SHEET;
}

// Restores what its kind and its mirroring demand, after a change to its first end or its axes.
void shape_constrain(const Reference *reference, PenShape *shape);
// On the same segments.
PenShape shape_mirrored(MirrorPlane plane, const PenShape *shape);
// Writes the shape, and its image if it is a pair. Returns how many.
int shape_copies(const Reference *reference, const PenShape *shape, PenShape copies[2]);

// What it costs to draw, with its image.
int shape_moves(const Reference *reference, const PenShape *shape);
int shape_vertices(const PenShape *shape);

// Metres from a point to its surface; negative inside.
float shape_distance(const PenShape *shape, vec3s point);
// About the metres between two shapes, judged from the ends and the middle of each.
float shapes_gap(const PenShape *a, const PenShape *b);

#endif
