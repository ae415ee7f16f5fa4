// The pictures that a likeness is fitted to: the mesh, unlit, in many poses and from all round.
//
// A picture is kept as the running sum, along each of a few scanlines, of what each colour of the
// palette would cost there. Any span's cost is then a difference of two sums, whatever its length.
#ifndef LOPE_FIGURE_LIKENESS_TARGETS_H
#define LOPE_FIGURE_LIKENESS_TARGETS_H

#include "figure/likeness/shape.h"

enum { TARGET_COUNT = 96 };
#define SCANLINE_STEP 2.5f // pixels between scanlines, which are what a trial pays for
#define SPILL_COST 1.05f   // of a pixel drawn outside the mesh, where one left bare costs about 1

typedef struct TargetView {
    mat4s *to_view; // a segment each: from the bind pose to pixels, with z toward the eye
    vec2s level;    // the direction of the horizon
    int width, scanline_count;
    float *sums; // scanlines x the palette's colours and then bare x (width + 2)
} TargetView;

typedef struct Targets {
    TargetView views[TARGET_COUNT];
    float pixels_per_metre;
    int bare; // the index that stands for no colour: the palette's size
    float contrasts[MAX_PALETTE + 1][MAX_PALETTE + 1]; // between colours, bare among them
    float bare_cost;                                   // of drawing nothing, over all views
} Targets;

// `posed` is the character with its motion. The eyes are painted on, and weigh more than the rest.
Targets *render_targets(Arena *arena, const Reference *reference, const Scene *posed,
                        const PenShape *eyes, int eye_count);

static inline float scanline_y(int scanline) {
    return (scanline + 0.5f) * SCANLINE_STEP;
}

// The first scanline at or above y, from 0 to the view's count.
static inline int scanline_from(const TargetView *view, float y) {
    return (int)glm_clamp(y / SCANLINE_STEP + 0.5f, 0, (float)view->scanline_count);
}

static inline float *scanline_sums(const Targets *targets, const TargetView *view, int scanline,
                                   int colour) {
    return view->sums + (scanline * (targets->bare + 1) + colour) * (view->width + 2);
}

#endif
