// Chooses the shapes of a likeness.
#ifndef LOPE_FIGURE_LIKENESS_SEARCH_H
#define LOPE_FIGURE_LIKENESS_SEARCH_H

#include "figure/likeness/targets.h"

// Adds shapes to the eyes that `shapes` comes with, until they take `moves` in all or no more is
// worth its price. The amount of work is fixed, so the result is the same on any machine.
void search_shapes(const Context *ctx, Arena *arena, const Reference *reference,
                   const Targets *targets, int moves, PenShapes *shapes);

#endif
