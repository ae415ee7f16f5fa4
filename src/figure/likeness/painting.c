// The painter's algorithm on scanlines. Each scanline is a list of runs that name the shape on top,
// and is painted again only when a trial crosses it after a change.
#include "figure/likeness/painting.h"

#include <string.h>

// Two shapes swap places when their middles pass in depth, and all of their overlap changes colour
// at once. So an overlap is penalised in the views that are near such a swap: within this turn in
// radians, or within a smaller tilt or a little movement.
#define SWAP_TURN 0.3f
#define SWAP_TILT 0.04f
#define SWAP_PIXELS 0.4f
#define FLICKER_COST 1.6f
#define EYE_FLICKER 6.0f // times as much, over an eye
// Pixels' worth for each edge that a scanline crosses: total variation, which closes pinholes and
// slivers and prefers one shape to a patchwork.
#define EDGE_COST 0.6f

enum { MAX_RUNS = 31, BARE = 0 };

typedef struct PaintRun {
    float end;     // pixels; it starts where the one before ends
    int footprint; // on top
} PaintRun;

typedef struct Scanline {
    int count; // 0 while it is out of date
    PaintRun runs[MAX_RUNS];
} Scanline;

typedef struct PaintedView {
    Footprint *footprints; // BARE, and then two for each shape's number
    int *order;            // of those in use, from back to front
    int count;
    Scanline *scanlines;
} PaintedView;

struct Painting {
    const Reference *reference;
    const Targets *targets;
    PaintedView views[TARGET_COUNT];
    float steps[MAX_PALETTE + 1][MAX_PALETTE + 1]; // how plain an edge between two colours is
};

Painting *painting_new(Arena *arena, const Reference *reference, const Targets *targets,
                       int capacity) {
    Painting *painting = NEW(arena, Painting, 1);
    painting->reference = reference;
    painting->targets = targets;
    for (int v = 0; v < TARGET_COUNT; v++) {
        PaintedView *view = &painting->views[v];
        view->footprints = NEW(arena, Footprint, 1 + 2 * capacity);
        view->footprints[BARE] = (Footprint){v3(0, 0, -FLT_MAX), .colour = targets->bare};
        view->order = NEW(arena, int, 2 * capacity);
        view->scanlines = NEW(arena, Scanline, targets->views[v].scanline_count);
    }
    for (int a = 0; a <= targets->bare; a++)
        for (int b = 0; b <= targets->bare; b++)
            painting->steps[a][b] = sqrtf(targets->contrasts[a][b]);
    return painting;
}

static void invalidate(const TargetView *target, PaintedView *view, const Footprint *footprint) {
    int end = scanline_from(target, footprint->top);
    for (int row = scanline_from(target, footprint->low); row < end; row++)
        view->scanlines[row].count = 0;
}

void painting_add(Painting *painting, int number, const PenShape *shape) {
    PenShape copies[2];
    int count = shape_copies(painting->reference, shape, copies);
    for (int i = 0; i < count * TARGET_COUNT; i++) {
        const TargetView *target = &painting->targets->views[i / count];
        PaintedView *view = &painting->views[i / count];
        int index = 1 + 2 * number + i % count, at = view->count++;
        Footprint *footprint = &view->footprints[index];
        *footprint =
            footprint_of(&copies[i % count], target->to_view, painting->targets->pixels_per_metre);
        for (; at > 0 && view->footprints[view->order[at - 1]].middle.z > footprint->middle.z; at--)
            view->order[at] = view->order[at - 1];
        view->order[at] = index;
        invalidate(target, view, footprint);
    }
}

void painting_remove(Painting *painting, int number) {
    for (int v = 0; v < TARGET_COUNT; v++) {
        PaintedView *view = &painting->views[v];
        int count = 0;
        for (int i = 0; i < view->count; i++) {
            if ((view->order[i] - 1) / 2 == number)
                invalidate(&painting->targets->views[v], view, &view->footprints[view->order[i]]);
            else
                view->order[count++] = view->order[i];
        }
        view->count = count;
    }
}

// A scanline that is full takes no more, which costs only accuracy.
static void paint_span(Scanline *line, Span span, int footprint) {
    PaintRun *runs = line->runs;
    int first = 0;
    while (runs[first].end <= span.left)
        first++;
    int last = first;
    while (runs[last].end <= span.right)
        last++;
    int count = line->count + first + 2 - last;
    if (count > MAX_RUNS)
        return;
    int under = runs[first].footprint;
    memmove(runs + first + 2, runs + last, (size_t)(line->count - last) * sizeof *runs);
    runs[first] = (PaintRun){span.left, under};
    runs[first + 1] = (PaintRun){span.right, footprint};
    line->count = count;
}

static const Scanline *painted_scanline(PaintedView *view, int row) {
    Scanline *line = &view->scanlines[row];
    if (line->count)
        return line;
    float y = scanline_y(row);
    line->runs[line->count++] = (PaintRun){INFINITY, BARE};
    for (int i = 0; i < view->count; i++) {
        const Footprint *footprint = &view->footprints[view->order[i]];
        if (y <= footprint->low || y >= footprint->top)
            continue;
        Span span = footprint_span(footprint, y);
        if (span.left < span.right && span.right < INFINITY)
            paint_span(line, span, view->order[i]);
    }
    return line;
}

// The running sum of one colour's cost less another's, at any x from 0 to the width.
static inline float sum_difference(const float *a, const float *b, float x) {
    int pixel = (int)x;
    float before = a[pixel] - b[pixel], after = a[pixel + 1] - b[pixel + 1];
    return before + (after - before) * (x - (float)pixel);
}

// 1 where two shapes are about to swap, falling to 0.
static inline float swap_nearness(vec2s level, vec3s a, vec3s b) {
    float dx = a.x - b.x, dy = a.y - b.y;
    float window = SWAP_TURN * fabsf(dx * level.x + dy * level.y) +
                   SWAP_TILT * fabsf(dy * level.x - dx * level.y) + SWAP_PIXELS;
    float gap = fabsf(a.z - b.z);
    return gap < window ? 1 - gap / window : 0;
}

// Where a span runs on from its twin's. That has been charged for an edge which is not there.
typedef enum TwinSide { TWIN_APART, TWIN_ON_LEFT, TWIN_ON_RIGHT } TwinSide;

static inline float span_gain(Painting *painting, int index, int row, const Footprint *footprint,
                              Span span, TwinSide twin) {
    const Targets *targets = painting->targets;
    const TargetView *target = &targets->views[index];
    PaintedView *view = &painting->views[index];
    if (!(span.left < span.right))
        return 0;
    float left = glm_clamp(span.left, 0, (float)target->width);
    float right = glm_clamp(span.right, 0, (float)target->width);
    float gain = -SPILL_COST * (span.right - span.left - (right - left));
    const float *own = scanline_sums(targets, target, row, footprint->colour);
    const PaintRun *run = painted_scanline(view, row)->runs;
    while (run->end <= left)
        run++;
    int was = view->footprints[run->footprint].colour, is = was; // to the left of `left`
    bool starts_shown = footprint->middle.z > view->footprints[run->footprint].middle.z;
    float edges =
        twin == TWIN_ON_LEFT && starts_shown ? -2 * painting->steps[footprint->colour][was] : 0;
    for (bool more = left < right; more; more = run++->end < right) {
        const Footprint *top = &view->footprints[run->footprint];
        bool shows = footprint->middle.z > top->middle.z;
        int colour = shows ? footprint->colour : top->colour;
        edges += painting->steps[is][colour] - painting->steps[was][top->colour];
        is = colour;
        was = top->colour;
        float start = left, end = glm_min(run->end, right);
        left = end;
        if (top->colour == footprint->colour)
            continue;
        if (footprint->is_decal && run->footprint == BARE) { // it would float in the air
            gain -= SPILL_COST * (end - start);
        } else if (shows) {
            const float *old = scanline_sums(targets, target, row, top->colour);
            gain += sum_difference(old, own, end) - sum_difference(old, own, start);
        }
        gain -= (end - start) * FLICKER_COST * painting->steps[footprint->colour][top->colour] *
                swap_nearness(target->level, footprint->middle, top->middle) *
                (top->is_eye ? EYE_FLICKER : 1);
    }
    edges += twin == TWIN_ON_RIGHT ? -painting->steps[is][was] : painting->steps[is][was];
    return gain - EDGE_COST * edges;
}

// Where `nearer`, of the same colour, covers the footprint, that has the gain.
static float footprint_gain(Painting *painting, int view, const Footprint *footprint,
                            const Footprint *nearer) {
    const TargetView *target = &painting->targets->views[view];
    float height = target->scanline_count * SCANLINE_STEP;
    // What lies above or below the picture is all spill. Its width is a guess.
    float beyond = glm_max(footprint->top - height, 0) + glm_max(-footprint->low, 0);
    float gain = -SPILL_COST * beyond * beyond;
    int end = scanline_from(target, footprint->top);
    for (int row = scanline_from(target, footprint->low); row < end; row++) {
        float y = scanline_y(row);
        Span span = footprint_span(footprint, y);
        Span cover = {INFINITY, INFINITY};
        if (nearer && y > nearer->low && y < nearer->top)
            cover = footprint_span(nearer, y);
        if (cover.left >= span.right || cover.right <= span.left) {
            gain += span_gain(painting, view, row, footprint, span, TWIN_APART);
        } else {
            gain += span_gain(painting, view, row, footprint, (Span){span.left, cover.left},
                              TWIN_ON_RIGHT);
            gain += span_gain(painting, view, row, footprint, (Span){cover.right, span.right},
                              TWIN_ON_LEFT);
        }
    }
    return gain;
}

float painting_gain(Painting *painting, int view, const PenShape *copies, int count) {
    const Targets *targets = painting->targets;
    const mat4s *to_view = targets->views[view].to_view;
    Footprint first = footprint_of(&copies[0], to_view, targets->pixels_per_metre);
    if (count == 1)
        return footprint_gain(painting, view, &first, NULL) / targets->bare_cost;
    Footprint second = footprint_of(&copies[1], to_view, targets->pixels_per_metre);
    const Footprint *nearer = second.middle.z > first.middle.z ? &second : &first;
    float gain = footprint_gain(painting, view, nearer, NULL) +
                 footprint_gain(painting, view, nearer == &first ? &second : &first, nearer);
    return gain / targets->bare_cost;
}
