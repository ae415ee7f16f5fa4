// Draws a cartoon face on a head that is a ball.
#ifndef LOPE_FIGURE_FACE_H
#define LOPE_FIGURE_FACE_H

#include "figure/pen_mesh.h"

typedef struct HeadFrame {
    int joint;
    vec3s centre, left, up, forward; // in the bind pose
    float radius;                    // metres
} HeadFrame;

// A point on a head, in radii from its centre.
typedef struct HeadOffset {
    float left, up, forward;
} HeadOffset;

// The head on a joint of a body, with its axes found. The caller sets its centre.
HeadFrame head_frame(const StrokeSet *strokes, int joint, float radius);
vec3s head_point(const HeadFrame *head, HeadOffset offset);

// Whether triangles that were kept of the mesh make a face already. A hat or a sword does not.
bool has_own_face(const StrokeSet *strokes, const HeadFrame *head, const Mesh *kept);

// `skin` is the colour of the head.
void face_add_eyes(StrokeSet *strokes, const HeadFrame *head, uint32_t skin);
void face_add_smile(StrokeSet *strokes, const HeadFrame *head, uint32_t skin);
// An animal's ears, snout and nose. The snout's tip is `length` radii ahead of the centre.
void face_add_muzzle(StrokeSet *strokes, const HeadFrame *head, uint32_t skin, float length);

#endif
