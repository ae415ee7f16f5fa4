// The shapes chosen so far as the pen would paint them in each target, and what one more would
// gain.
#ifndef LOPE_FIGURE_LIKENESS_PAINTING_H
#define LOPE_FIGURE_LIKENESS_PAINTING_H

#include "figure/likeness/footprint.h"
#include "figure/likeness/targets.h"

typedef struct Painting Painting;

// It holds up to `capacity` shapes, each under a number below that.
Painting *painting_new(Arena *arena, const Reference *reference, const Targets *targets,
                       int capacity);
void painting_add(Painting *painting, int number, const PenShape *shape);
void painting_remove(Painting *painting, int number);

// How much closer to one target a shape's one or two copies would bring the painting, as a fraction
// of all the targets' area, less a penalty where they would flicker.
float painting_gain(Painting *painting, int view, const PenShape *copies, int count);

#endif
