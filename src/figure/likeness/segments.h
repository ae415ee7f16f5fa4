// Cuts a mesh into the rigid segments that strokes are fixed to.
#ifndef LOPE_FIGURE_LIKENESS_SEGMENTS_H
#define LOPE_FIGURE_LIKENESS_SEGMENTS_H

#include "figure/likeness/reference.h"
#include "figure/samples.h"

// Fills in the reference's size, points and segments, but for their colours and symmetry. It keeps
// in `samples` those that became points, in the same order.
void find_segments(Arena *arena, Reference *reference, SurfaceSamples *samples);

#endif
