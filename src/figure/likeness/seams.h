// Keeps a likeness from coming apart: where the mesh has a seam, shapes from both sides overlap.
#ifndef LOPE_FIGURE_LIKENESS_SEAMS_H
#define LOPE_FIGURE_LIKENESS_SEAMS_H

#include "figure/likeness/shape.h"

// Metres from a seam's centre to the nearest shape on each side: negative inside it, and INFINITY
// where that side has none.
typedef struct SeamCover {
    float below, above;
} SeamCover;

// `covers` has an item for each segment.
void seams_clear(const Reference *reference, SeamCover *covers);
void seams_add_shape(const Reference *reference, const PenShape *shape, SeamCover *covers);
// The sum of all the gaps that a bend could open, as a fraction of the size.
float seams_gap(const Reference *reference, const SeamCover *covers);

#endif
