// Builds a figure of pen strokes: lines and ellipses whose vertices each follow one joint.
#ifndef LOPE_FIGURE_PEN_MESH_H
#define LOPE_FIGURE_PEN_MESH_H

#include "scene/poser.h"

// A vertex that moves rigidly with one joint.
typedef struct RigidVertex {
    int joint;
    vec3s position; // in the bind pose
} RigidVertex;

typedef struct LineStyle {
    float width; // metres
    uint32_t colour;
} LineStyle;

typedef struct StrokeSet {
    Arena *arena;
    const Scene *scene;
    Poser bind; // stays in the bind pose
    LIST(RigidVertex) vertices;
    LIST(lope_line) lines;
    LIST(lope_quad) quads;
} StrokeSet;

// False for a scene that is strokes already, has no joints, or has clips that move its vertices
// themselves, of which strokes would show nothing.
bool strokes_can_draw(const Scene *scene);

// An empty set, on the scene's skeleton.
StrokeSet strokes_new(Arena *arena, const Scene *scene);

// These return the new vertex. One on a joint's own origin costs least to pack.
int strokes_add_vertex(StrokeSet *strokes, int joint, vec3s position);
int strokes_add_joint_vertex(StrokeSet *strokes, int joint);
// A line has round ends, so one from a vertex to itself is a ball.
void strokes_add_line(StrokeSet *strokes, int from, int to, LineStyle style);
// `corners` are the ends of its axes: from the top, counter-clockwise as seen from the front.
void strokes_add_ellipse(StrokeSet *strokes, int joint, const vec3s corners[4], uint32_t colour);

// Makes them the mesh's lines and quads. Its triangles and their vertices stay.
void strokes_to_mesh(Arena *arena, const StrokeSet *strokes, Mesh *mesh);

static inline vec3s bind_position(const StrokeSet *strokes, int joint) {
    return poser_joint(&strokes->bind, joint);
}

#endif
