// Seams that the motion pulls open, as where a foot on an IK handle leaves its shin. The mesh
// stretches across them, and so must a line.
#ifndef LOPE_FIGURE_LIKENESS_STRETCH_H
#define LOPE_FIGURE_LIKENESS_STRETCH_H

#include "figure/likeness/search.h"

typedef LIST(int) SegmentList;

// At most `most` segments, whose seams open in the scene's clips or its gait.
SegmentList find_stretched_seams(Arena *arena, const Reference *reference, const Scene *posed,
                                 int most);
// Adds a line across each such seam, like the thinner of the lines on its two sides.
void bridge_stretched_seams(Arena *arena, const Reference *reference, SegmentList stretched,
                            PenShapes *shapes);

#endif
