// Adds the shapes of a stick figure to a set of strokes. `kept` is what --keep left of the mesh.
#ifndef LOPE_FIGURE_STICK_SHAPES_H
#define LOPE_FIGURE_STICK_SHAPES_H

#include "figure/stick/style.h"

// The whole figure, head included, of a scene whose body was found.
void stick_add_body(StrokeSet *strokes, const Mesh *kept);
// Returns the vertex in the middle of the head. `collar` is the top of the trunk.
int stick_add_head(StrokeSet *strokes, const StickStyle *style, RigidVertex collar,
                   const Mesh *kept);
// One ball for both trunk and head, with a face. `centre` is its middle.
void stick_add_block(StrokeSet *strokes, const StickStyle *style, RigidVertex centre,
                     const Mesh *kept);
// A line for each bone, for a rig in which no body was found.
void stick_add_bones(StrokeSet *strokes);

#endif
