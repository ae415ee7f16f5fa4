// A stick figure in the making, and the steps that make one.
#ifndef LOPE_FIGURE_STICK_SKETCH_H
#define LOPE_FIGURE_STICK_SKETCH_H

#include "scene/poser.h"

// A vertex that moves rigidly with one joint.
typedef struct Pin {
    int joint;
    vec3s place; // in the bind pose
} Pin;

typedef struct Sketch {
    Arena *arena;
    const Scene *scene;
    Poser bind; // stays in the bind pose
    LIST(Pin) pins;
    LIST(lope_line) lines;
    LIST(lope_quad) quads;
} Sketch;

typedef struct Brush {
    float width; // metres
    uint32_t colour;
} Brush;

// These return the new vertex. One on a joint's own origin costs least to pack.
int sketch_pin(Sketch *sketch, int joint, vec3s place);
int sketch_joint(Sketch *sketch, int joint);
void sketch_line(Sketch *sketch, int from, int to, Brush brush);

static inline vec3s bind_place(const Sketch *sketch, int joint) {
    return poser_joint(&sketch->bind, joint);
}

static inline int first_child(const Scene *scene, int joint) {
    for (int j = joint + 1; j < scene->joint_count; j++)
        if (scene->joints[j].parent == joint)
            return j;
    return NO_JOINT;
}

// A shade that shows against a colour: darker, unless it is dark already.
uint32_t set_off(uint32_t colour);
// Strokes have no outlines, so white would vanish on a pale stage.
uint32_t dim_white(uint32_t colour);

// The pieces of a body that have a look of their own. Left and right are measured together. A
// limb's three pieces follow one another.
typedef enum Piece {
    TRUNK,
    HEAD,
    UPPER_ARM,
    FOREARM,
    HAND,
    THIGH,
    SHIN,
    FOOT,
    TAIL,
    PIECES,
    NO_PIECE = PIECES
} Piece;

// One triangle of the mesh, in the bind pose.
typedef struct Patch {
    vec3s centre, normal;
    float area;
    uint32_t colour;
    int joint; // the one that moves it most, or NO_JOINT
    Piece piece;
} Patch;

// What a stick figure takes from the mesh, or makes up without one.
typedef struct Look {
    Brush brushes[PIECES]; // the head's is as wide as its ball
    int tail;              // the first joint of one, or NO_JOINT
    Patch *patches;
    int patch_count;
} Look;

Patch *mesh_patches(Arena *arena, const Mesh *mesh);
Look body_look(const Sketch *sketch);
// The middle of a piece's skin. False if it has none.
bool look_centre(const Look *look, Piece piece, vec3s *centre);
// The point of a piece's skin that lies furthest in a direction, or `from` if none is further.
vec3s look_furthest(const Look *look, Piece piece, vec3s from, vec3s direction);

// Draws the head, and returns the vertex in its middle. `collar` is the top of the trunk.
int sketch_head(Sketch *sketch, const Look *look, Pin collar, const Mesh *kept);
void sketch_body(Sketch *sketch, const Mesh *kept);
// For a rig that is no body.
void sketch_bones(Sketch *sketch);
// For a rig whose joints are all roots: the same bind pose, with the parents that its motion
// suggests, and no clips.
Scene with_likely_parents(Arena *arena, const Scene *scene);

#endif
