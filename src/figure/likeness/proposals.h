// The search's random moves: new shapes from patches of the surface, and changes to a shape.
#ifndef LOPE_FIGURE_LIKENESS_PROPOSALS_H
#define LOPE_FIGURE_LIKENESS_PROPOSALS_H

#include "figure/likeness/shape.h"

typedef struct Proposer {
    const Reference *reference;
    uint64_t random;
    bool bridges_hinges; // there are too few moves for a line on each side of a knee
    int *seeds;          // points, with those of small regions repeated
    int seed_count;
    int *region_points; // segments x MAX_PALETTE: how many points have each segment and colour
} Proposer;

Proposer proposer_new(Arena *arena, const Reference *reference, bool bridges_hinges);

// A shape through a random patch of one colour: on that segment, or for NO_SEGMENT on any.
PenShape propose_shape(Proposer *proposer, int segment);
// A shape that differs by a step of about this many metres, or in its colour, kind or segments.
PenShape propose_change(Proposer *proposer, const PenShape *shape, float step);
// The step from `before` to `after`, taken again.
PenShape propose_repeat(const Proposer *proposer, const PenShape *before, const PenShape *after);

#endif
