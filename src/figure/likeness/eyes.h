// Finds a character's eyes, which are a few pixels of a picture and most of its look.
#ifndef LOPE_FIGURE_LIKENESS_EYES_H
#define LOPE_FIGURE_LIKENESS_EYES_H

#include "figure/likeness/shape.h"

enum { MAX_EYE_SHAPES = 4 };

// Writes the ellipses of its own eyes, or of lope's where a head shows none, and returns how many
// shapes those are. Their colours join the palette. They take at most `max_moves`, and there are
// none if the triangles that are `kept` make a face already.
int find_eyes(Arena *arena, Reference *reference, const Mesh *kept, int max_moves,
              PenShape eyes[MAX_EYE_SHAPES]);
// Strokes are rounder than a mesh, so an eye on its surface may float beside them in profile. This
// moves the eyes back onto the fitted head.
void seat_eyes(const Reference *reference, PenShapes shapes);

#endif
