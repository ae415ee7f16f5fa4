// Greedy growth and stochastic hill climbing, one shape at a time against all the others. Later
// rounds refit every shape, and offer the moves of the weakest to a fresh start.
#include "figure/likeness/search.h"

#include "figure/likeness/painting.h"
#include "figure/likeness/proposals.h"
#include "figure/likeness/seams.h"

#include <string.h>

// Prices, as fractions of the targets' area. They keep out shapes that would only add lumps.
#define MOVE_PRICE 0.0005f
#define VERTEX_PRICE 0.0001f
#define GAP_PRICE 0.08f // for a gap as wide as the size

#define MAX_ISOLATION 0.04f

// Steps of a climb, as fractions of the size.
#define MIN_STEP 0.006f
#define MAX_STEP 0.09f

enum {
    ROUNDS = 8,
    CANDIDATES = 200,     // proposed for each new shape
    CANDIDATE_VIEWS = 16, // that they are ranked by
    SPARE_VERTICES = 8,
    TRIALS = 120, // in a full climb
    BATCH = 12,   // views between two looks at whether a trial is losing
    MIN_MOVES_FOR_HINGES = 16,
    VERTICES_PER_MOVE = 2, // on the whole: each costs bytes, and blocks in Scratch
};

// A shape, and what it is worth beside the others.
typedef struct ScoredShape {
    PenShape shape;
    float gains[TARGET_COUNT];
    float price; // with that of the seams that it leaves open, less those open without it
    float worth; // the gains, less the price
} ScoredShape;

typedef struct ShapeSearch {
    const Reference *reference;
    Painting *painting;
    Proposer proposer;
    int capacity;
    float gap_price;
    ScoredShape *candidates;
    PenShape *shapes; // max_moves slots
    bool *in_use;
    float *worths; // per move, when each was last fitted
    int moves, vertices;
    SeamCover *covers, *trial_covers; // of the shapes in use, and with a trial
    float gap;                        // of the shapes in use
} ShapeSearch;

static void update_seams(ShapeSearch *search) {
    seams_clear(search->reference, search->covers);
    for (int slot = 0; slot < search->capacity; slot++)
        if (search->in_use[slot])
            seams_add_shape(search->reference, &search->shapes[slot], search->covers);
    search->gap = seams_gap(search->reference, search->covers);
}

static void put_in_slot(ShapeSearch *search, int slot, const PenShape *shape, float worth) {
    int moves = shape_moves(search->reference, shape);
    search->in_use[slot] = true;
    search->shapes[slot] = *shape;
    search->worths[slot] = worth / (float)moves;
    search->moves += moves;
    search->vertices += shape_vertices(shape);
    painting_add(search->painting, slot, shape);
    update_seams(search);
}

static void put_in(ShapeSearch *search, const PenShape *shape, float worth) {
    int slot = 0;
    while (search->in_use[slot])
        slot++;
    put_in_slot(search, slot, shape, worth);
}

static PenShape take_out(ShapeSearch *search, int slot) {
    const PenShape *shape = &search->shapes[slot];
    search->in_use[slot] = false;
    search->moves -= shape_moves(search->reference, shape);
    search->vertices -= shape_vertices(shape);
    painting_remove(search->painting, slot);
    update_seams(search);
    return *shape;
}

// How far a line floats from all other shapes, as a fraction of the size, up to MAX_ISOLATION. A
// small one that touches nothing looks like a mistake, even where the mesh has something there.
static float isolation(const ShapeSearch *search, const PenShape *line) {
    float size = search->reference->size, least = MAX_ISOLATION * size;
    for (int slot = 0; slot < search->capacity && least > 0; slot++) {
        if (!search->in_use[slot] || search->shapes[slot].kind == PEN_DECAL)
            continue;
        PenShape others[2];
        int count = shape_copies(search->reference, &search->shapes[slot], others);
        for (int i = 0; i < count; i++)
            least = glm_min(least, shapes_gap(line, &others[i]));
    }
    return glm_max(least / size, 0);
}

static float price_of_shape(ShapeSearch *search, const PenShape *shape) {
    const Reference *reference = search->reference;
    int moves = shape_moves(reference, shape), vertices = shape_vertices(shape);
    memcpy(search->trial_covers, search->covers, reference->segment_count * sizeof(SeamCover));
    seams_add_shape(reference, shape, search->trial_covers);
    float gap = seams_gap(reference, search->trial_covers) - search->gap;
    gap += shape_is_ellipse(shape) ? 0 : isolation(search, shape);
    return MOVE_PRICE * moves + VERTEX_PRICE * vertices + search->gap_price * gap;
}

// From the first few views, scaled up to all.
static void score(ShapeSearch *search, ScoredShape *scored, int views) {
    PenShape copies[2];
    int count = shape_copies(search->reference, &scored->shape, copies);
    float sum = 0;
    scored->price = price_of_shape(search, &scored->shape);
    for (int v = 0; v < views; v++)
        sum += scored->gains[v] = painting_gain(search->painting, v, copies, count);
    scored->worth = sum * TARGET_COUNT / (float)views - scored->price;
}

// Scores a trial against the best so far by a sequential paired test: most trials lose, and that
// shows after a few views.
static bool beats(ShapeSearch *search, ScoredShape *trial, const ScoredShape *best) {
    PenShape copies[2];
    int count = shape_copies(search->reference, &trial->shape, copies);
    trial->price = price_of_shape(search, &trial->shape);
    float dearer = (trial->price - best->price) / TARGET_COUNT, sum = 0, squares = 0;
    for (int v = 0; v < TARGET_COUNT; v++) {
        trial->gains[v] = painting_gain(search->painting, v, copies, count);
        float lead = trial->gains[v] - best->gains[v] - dearer;
        sum += lead;
        squares += lead * lead;
        if ((v + 1) % BATCH == 0 && sum <= -0.5f * sqrtf(squares))
            return false;
    }
    trial->worth = best->worth + sum;
    return sum > 0;
}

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
        gained = beats(search, &trial, best);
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
        score(search, &candidates[i], CANDIDATE_VIEWS);
    }
    for (int heat = 0; heat < COUNT_OF(HEATS); heat++) {
        rank(search, candidates, count, HEATS[heat].count);
        count = HEATS[heat].count;
        for (int i = 0; i < count; i++) {
            score(search, &candidates[i], TARGET_COUNT);
            climb(search, &candidates[i], HEATS[heat].trials, MAX_STEP);
        }
    }
    return candidates[0];
}

static bool is_free(const ShapeSearch *search, int slot) {
    return search->in_use[slot] && !search->shapes[slot].is_eye;
}

static ScoredShape take_out_scored(ShapeSearch *search, int slot) {
    ScoredShape scored = {.shape = take_out(search, slot)};
    score(search, &scored, TARGET_COUNT);
    return scored;
}

// Refits every shape, and drops those that are no longer worth their price.
static void refit_all(ShapeSearch *search, int trials, float max_step) {
    for (int slot = 0; slot < search->capacity; slot++) {
        if (!is_free(search, slot))
            continue;
        ScoredShape scored = take_out_scored(search, slot);
        climb(search, &scored, trials, max_step);
        if (scored.worth > 0)
            put_in_slot(search, slot, &scored.shape, scored.worth);
    }
}

// Adds shapes until they take `moves`, or until a few searches have found none worth its price.
static void grow(ShapeSearch *search, int moves) {
    enum { PATIENCE = 3 };
    for (int failures = 0; search->moves < moves && failures < PATIENCE;) {
        ScoredShape found = find_new_shape(search, NO_SEGMENT);
        if (found.worth > 0)
            put_in(search, &found.shape, found.worth);
        else
            failures++;
    }
}

// A shape for each segment that needs one, parents first, so that every limb has its own before
// any detail is added.
static void block_in(ShapeSearch *search, int moves) {
    const Reference *reference = search->reference;
    float min_area = 0.2f / (float)moves;
    for (int s = 0; s < reference->segment_count && search->moves < moves; s++) {
        const Segment *segment = &reference->segments[s];
        if (segment->area < min_area || (segment->mirror != NO_SEGMENT && segment->mirror < s))
            continue;
        ScoredShape found = find_new_shape(search, s);
        if (found.worth > 0)
            put_in(search, &found.shape, found.worth);
    }
}

// Of those that it is known of. A worth goes out of date as other shapes change.
static int weakest_slot(const ShapeSearch *search) {
    int weakest = -1;
    for (int slot = 0; slot < search->capacity; slot++)
        if (is_free(search, slot) &&
            (weakest < 0 || search->worths[slot] < search->worths[weakest]))
            weakest = slot;
    return weakest;
}

// Lazy greedy removal: the weakest shape is scored again, and goes if it is still the weakest.
static void prune(ShapeSearch *search, int moves) {
    while (search->moves > moves || search->vertices > VERTICES_PER_MOVE * moves + SPARE_VERTICES) {
        int slot = weakest_slot(search);
        if (slot < 0)
            return;
        ScoredShape scored = take_out_scored(search, slot);
        int next = weakest_slot(search);
        if (next >= 0 && scored.worth / (float)shape_moves(search->reference, &scored.shape) >
                             search->worths[next])
            put_in_slot(search, slot, &scored.shape, scored.worth);
    }
}

void search_shapes(const Context *ctx, Arena *arena, const Reference *reference,
                   const Targets *targets, int moves, PenShapes *shapes) {
    enum { MOST_MOVES_OF_A_SHAPE = 4 };
    int surplus = moves / 5 + 1, capacity = moves + surplus + MOST_MOVES_OF_A_SHAPE;
    ShapeSearch search = {
        .reference = reference,
        .painting = painting_new(arena, reference, targets, capacity),
        .proposer = proposer_new(arena, reference, moves < MIN_MOVES_FOR_HINGES),
        .capacity = capacity,
        .shapes = NEW(arena, PenShape, capacity),
        .in_use = NEW(arena, bool, capacity),
        .worths = NEW(arena, float, capacity),
        .candidates = NEW(arena, ScoredShape, CANDIDATES),
        .covers = NEW(arena, SeamCover, reference->segment_count),
        .trial_covers = NEW(arena, SeamCover, reference->segment_count),
    };
    update_seams(&search);
    for (int i = 0; i < shapes->count; i++)
        put_in(&search, &shapes->items[i], INFINITY);

    block_in(&search, moves);
    search.gap_price = GAP_PRICE;
    refit_all(&search, TRIALS, MAX_STEP);
    for (int round = 1; round <= ROUNDS; round++) {
        progress(ctx, "fitting a likeness", round / (ROUNDS + 1.0));
        grow(&search, min_int(search.moves + moves / 3 + surplus, moves + surplus));
        refit_all(&search, TRIALS, MAX_STEP);
        prune(&search, moves);
        refit_all(&search, TRIALS / 2, MAX_STEP);
    }
    grow(&search, moves - 1);
    refit_all(&search, 2 * TRIALS, MAX_STEP / 2);
    prune(&search, moves);

    shapes->count = 0;
    for (int slot = 0; slot < capacity; slot++)
        if (search.in_use[slot])
            LIST_ADD(arena, *shapes, search.shapes[slot]);
}
