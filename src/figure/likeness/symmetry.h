// Finds a character's plane of symmetry, and which of its pieces keep to it.
#ifndef LOPE_FIGURE_LIKENESS_SYMMETRY_H
#define LOPE_FIGURE_LIKENESS_SYMMETRY_H

#include "figure/likeness/reference.h"

// Fills in the plane, each segment's `mirror` and each point's `is_symmetric`.
void find_symmetry(Arena *arena, Reference *reference);

#endif
