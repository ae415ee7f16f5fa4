// The width and colour of each segment of a stick figure, measured from the mesh.
#ifndef LOPE_FIGURE_STICK_STYLE_H
#define LOPE_FIGURE_STICK_STYLE_H

#include "figure/patches.h"
#include "figure/pen_mesh.h"

// Left and right are measured together. A limb's three segments follow one another.
typedef enum BodySegment {
    TRUNK,
    HEAD,
    UPPER_ARM,
    FOREARM,
    HAND,
    THIGH,
    SHIN,
    FOOT,
    TAIL,
    SEGMENT_COUNT,
    NO_SEGMENT = SEGMENT_COUNT
} BodySegment;

// What a stick figure takes from the mesh, or the defaults without one.
typedef struct StickStyle {
    LineStyle lines[SEGMENT_COUNT]; // the head's is as wide as its ball
    int tail;                       // the first joint of one, or NO_JOINT
    MeshPatch *patches;
    int patch_count;
    BodySegment *joint_segments; // per joint
} StickStyle;

// Whether it is one block on stubby legs, with its face on that.
static inline bool trunk_is_head(const Body *body) {
    return body->head == NO_JOINT && limb_is_one_bone(&body->legs[LEFT]);
}

StickStyle measure_stick_style(const StrokeSet *strokes);
// The centroid of a segment's skin. False if it has none.
bool segment_centroid(const StickStyle *style, BodySegment segment, vec3s *centre);
// The point of a segment's skin that lies furthest in a direction, or `from` if none is further.
vec3s segment_extreme_point(const StickStyle *style, BodySegment segment, vec3s from,
                            vec3s direction);

#endif
