// The shapes chosen so far, and what any shape is worth beside them.
#ifndef LOPE_FIGURE_LIKENESS_DRAWING_H
#define LOPE_FIGURE_LIKENESS_DRAWING_H

#include "figure/likeness/painting.h"
#include "figure/likeness/seams.h"

// Gains and prices are fractions of the targets' area.
typedef struct ScoredShape {
    PenShape shape;
    float gains[TARGET_COUNT];
    float price; // of its moves and vertices, and of the gaps that it opens, less those it closes
    float worth; // the gains, less the price
} ScoredShape;

typedef struct ShapeSlot {
    PenShape shape;
    bool in_use;
    float worth; // per move, when it was last scored
} ShapeSlot;

typedef struct PenDrawing {
    const Reference *reference;
    Painting *painting;
    int budget;       // moves that it may end with
    float strictness; // about gaps: 0 ignores them, and 1 weighs them against the likeness

    ShapeSlot *slots;
    int slot_count;
    int moves, vertices;              // of the shapes in use
    SeamCover *covers, *trial_covers; // by those, and with a trial
    float gap;                        // of all the seams
} PenDrawing;

PenDrawing drawing_new(Arena *arena, const Reference *reference, const Targets *targets, int budget,
                       int slot_count);

// In the first slot that is free.
void drawing_add(PenDrawing *drawing, const ScoredShape *scored);
void drawing_put(PenDrawing *drawing, int slot, const PenShape *shape, float worth);
// Gives the shape, scored against those that are left.
ScoredShape drawing_take(PenDrawing *drawing, int slot);

// From the first few views, scaled up to all.
void drawing_score(PenDrawing *drawing, ScoredShape *scored, int views);
// Whether a trial is worth more than `best`, which has all its gains. If so, it is scored too.
bool drawing_prefers(PenDrawing *drawing, ScoredShape *trial, const ScoredShape *best);

#endif
