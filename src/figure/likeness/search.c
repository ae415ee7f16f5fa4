// Greedy growth and stochastic hill climbing, one shape at a time against all the others. Each
// round grows past the budget and prunes back, so that a late shape can oust an early one.
#include "figure/likeness/search.h"

#include "figure/likeness/drawing.h"
#include "figure/likeness/proposals.h"

// Steps of a climb, as fractions of the size.
#define MIN_STEP 0.006f
#define MAX_STEP 0.09f

enum {
    ROUNDS = 9,
    STRICT_ROUNDS = 3, // the last ones close every gap, at some cost to the likeness
    FINAL_STRICTNESS = 8,
    CANDIDATES = 200,     // proposed for each new shape
    CANDIDATE_VIEWS = 16, // that they are ranked by
    TRIALS = 100,         // in a full climb
    MIN_MOVES_FOR_HINGES = 16,
    // Each vertex costs bytes, and blocks in Scratch. The spare ones are for the eyes.
    VERTICES_PER_MOVE = 2,
    SPARE_VERTICES = 8,
};

typedef struct ShapeSearch {
    const Reference *reference;
    PenDrawing drawing;
    Proposer proposer;
    ScoredShape *candidates;
} ShapeSearch;

// A step that gains is tried again, which speeds up long slides.
static void climb(ShapeSearch *search, ScoredShape *best, int trials, float max_step) {
    ScoredShape trial;
    PenShape before;
    bool gained = false;
    for (int i = 0; i < trials; i++) {
        float step =
            MIN_STEP * powf(max_step / MIN_STEP, random_between(&search->proposer.random, 0, 1));
        trial.shape = gained ? propose_repeat(&search->proposer, &before, &best->shape)
                             : propose_change(&search->proposer, &best->shape,
                                              step * search->reference->size);
        gained = drawing_prefers(&search->drawing, &trial, best);
        if (gained) {
            before = best->shape;
            *best = trial;
        }
    }
}

// A pair must earn more than a single shape, though not twice as much: growth would then spend the
// middle of the body first, and leave nothing for the limbs.
static float merit(const ShapeSearch *search, const ScoredShape *scored) {
    return scored->worth / sqrtf((float)shape_moves(search->reference, &scored->shape));
}

// Moves the best `keep` of the candidates to the front, the best first.
static void rank(const ShapeSearch *search, ScoredShape *candidates, int count, int keep) {
    for (int place = 0; place < keep; place++) {
        int best = place;
        for (int i = place + 1; i < count; i++)
            best = merit(search, &candidates[i]) > merit(search, &candidates[best]) ? i : best;
        ScoredShape displaced = candidates[place];
        candidates[place] = candidates[best];
        candidates[best] = displaced;
    }
}

// Successive halving: many proposals get a glance, fewer a short climb, and the best a long one.
static ScoredShape find_new_shape(ShapeSearch *search, int segment) {
    static const struct { int count, trials; } HEATS[] = {{12, 24}, {3, 60}, {1, 100}};
    ScoredShape *candidates = search->candidates;
    int count = segment == NO_SEGMENT ? CANDIDATES : CANDIDATES / 4;
    for (int i = 0; i < count; i++) {
        candidates[i].shape = propose_shape(&search->proposer, segment);
        drawing_score(&search->drawing, &candidates[i], CANDIDATE_VIEWS);
    }
    for (int heat = 0; heat < COUNT_OF(HEATS); heat++) {
        rank(search, candidates, count, HEATS[heat].count);
        count = HEATS[heat].count;
        for (int i = 0; i < count; i++) {
            drawing_score(&search->drawing, &candidates[i], TARGET_COUNT);
            climb(search, &candidates[i], HEATS[heat].trials, MAX_STEP);
        }
    }
    return candidates[0];
}

// Whether the search may change what a slot holds.
static bool is_free(const PenDrawing *drawing, int slot) {
    return drawing->slots[slot].in_use && !drawing->slots[slot].shape.is_eye;
}

// Refits every shape, and drops those that are no longer worth their price.
static void refit_all(ShapeSearch *search, int trials, float max_step) {
    for (int slot = 0; slot < search->drawing.slot_count; slot++) {
        if (!is_free(&search->drawing, slot))
            continue;
        ScoredShape scored = drawing_take(&search->drawing, slot);
        climb(search, &scored, trials, max_step);
        if (scored.worth > 0)
            drawing_put(&search->drawing, slot, &scored.shape, scored.worth);
    }
}

static bool add_shape(ShapeSearch *search, int segment) {
    ScoredShape found = find_new_shape(search, segment);
    if (found.worth > 0)
        drawing_add(&search->drawing, &found);
    return found.worth > 0;
}

// Adds shapes until they take `moves`, or until a few searches have found none worth its price.
static void grow(ShapeSearch *search, int moves) {
    enum { PATIENCE = 3 };
    for (int failures = 0; search->drawing.moves < moves && failures < PATIENCE;)
        failures += !add_shape(search, NO_SEGMENT);
}

// A shape for each segment that needs one, parents first, so that every limb has its own before
// any detail is added.
static void block_in(ShapeSearch *search) {
    const Reference *reference = search->reference;
    int budget = search->drawing.budget;
    for (int s = 0; s < reference->segment_count && search->drawing.moves < budget; s++) {
        const Segment *segment = &reference->segments[s];
        bool has_twins_shape = segment->mirror != NO_SEGMENT && segment->mirror < s;
        if (segment->area * budget > 0.2f && !has_twins_shape)
            add_shape(search, s);
    }
    search->drawing.strictness = 1; // until now, most seams had only one side
    refit_all(search, TRIALS, MAX_STEP);
}

// By the worths that the slots remember; -1 if there is none.
static int weakest_slot(const PenDrawing *drawing) {
    int weakest = -1;
    for (int slot = 0; slot < drawing->slot_count; slot++)
        if (is_free(drawing, slot) &&
            (weakest < 0 || drawing->slots[slot].worth < drawing->slots[weakest].worth))
            weakest = slot;
    return weakest;
}

// Lazy greedy removal: the weakest shape is scored again, and goes if it is still the weakest.
static void prune(PenDrawing *drawing) {
    while (drawing->moves > drawing->budget ||
           drawing->vertices > VERTICES_PER_MOVE * drawing->budget + SPARE_VERTICES) {
        int slot = weakest_slot(drawing);
        ScoredShape scored = drawing_take(drawing, slot);
        int next = weakest_slot(drawing);
        float worth = scored.worth / (float)shape_moves(drawing->reference, &scored.shape);
        if (next >= 0 && worth > drawing->slots[next].worth)
            drawing_put(drawing, slot, &scored.shape, scored.worth);
    }
}

static void run_round(ShapeSearch *search, int moves) {
    grow(search, moves);
    refit_all(search, TRIALS, MAX_STEP);
    prune(&search->drawing);
    refit_all(search, TRIALS / 2, MAX_STEP);
}

void search_shapes(const Context *ctx, Arena *arena, const Reference *reference,
                   const Targets *targets, int moves, PenShapes *shapes) {
    enum { MOST_MOVES_OF_A_SHAPE = 4 };
    int most = moves + moves / 5 + 1, slot_count = most + MOST_MOVES_OF_A_SHAPE;
    ShapeSearch search = {
        .reference = reference,
        .drawing = drawing_new(arena, reference, targets, moves, slot_count),
        .proposer = proposer_new(arena, reference, moves < MIN_MOVES_FOR_HINGES),
        .candidates = NEW(arena, ScoredShape, CANDIDATES),
    };
    PenDrawing *drawing = &search.drawing;
    for (int i = 0; i < shapes->count; i++)
        drawing_put(drawing, i, &shapes->items[i], INFINITY);
    block_in(&search);

    for (int round = 0; round < ROUNDS; round++) {
        progress(ctx, "fitting a likeness", (round + 1) / (ROUNDS + 1.0));
        drawing->strictness = round < ROUNDS - STRICT_ROUNDS ? 1 : FINAL_STRICTNESS;
        run_round(&search, round ? most : min_int(drawing->moves + moves / 2, most));
    }
    grow(&search, moves - 1);
    refit_all(&search, 2 * TRIALS, MAX_STEP / 2);
    prune(drawing);
    progress(ctx, "fitting a likeness", 1);

    shapes->count = 0;
    for (int slot = 0; slot < slot_count; slot++)
        if (drawing->slots[slot].in_use)
            LIST_ADD(arena, *shapes, drawing->slots[slot].shape);
}
