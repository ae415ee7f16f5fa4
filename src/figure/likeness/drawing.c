// Keeps the painting and the seams in step with the shapes, and adds up gains and prices.
#include "figure/likeness/drawing.h"

#include <string.h>

// For a whole budget of moves. They keep out shapes that would only add lumps.
#define MOVE_PRICE 0.024f
#define VERTEX_PRICE 0.005f
#define GAP_PRICE 4.0f      // for a gap as wide as the size
#define MAX_ISOLATION 0.04f // of the size

enum { BATCH = 12 }; // views between two looks at whether a trial is losing

static void update_seams(PenDrawing *drawing) {
    seams_clear(drawing->reference, drawing->covers);
    for (int slot = 0; slot < drawing->slot_count; slot++)
        if (drawing->slots[slot].in_use)
            seams_add_shape(drawing->reference, &drawing->slots[slot].shape, drawing->covers);
    drawing->gap = seams_gap(drawing->reference, drawing->covers);
}

PenDrawing drawing_new(Arena *arena, const Reference *reference, const Targets *targets, int budget,
                       int slot_count) {
    PenDrawing drawing = {
        .reference = reference,
        .painting = painting_new(arena, reference, targets, slot_count),
        .budget = budget,
        .slots = NEW(arena, ShapeSlot, slot_count),
        .slot_count = slot_count,
        .covers = NEW(arena, SeamCover, reference->segment_count),
        .trial_covers = NEW(arena, SeamCover, reference->segment_count),
    };
    update_seams(&drawing);
    return drawing;
}

void drawing_put(PenDrawing *drawing, int slot, const PenShape *shape, float worth) {
    int moves = shape_moves(drawing->reference, shape);
    drawing->slots[slot] = (ShapeSlot){*shape, .in_use = true, .worth = worth / (float)moves};
    drawing->moves += moves;
    drawing->vertices += shape_vertices(shape);
    painting_add(drawing->painting, slot, shape);
    seams_add_shape(drawing->reference, shape, drawing->covers);
    drawing->gap = seams_gap(drawing->reference, drawing->covers);
}

void drawing_add(PenDrawing *drawing, const ScoredShape *scored) {
    int slot = 0;
    while (drawing->slots[slot].in_use)
        slot++;
    drawing_put(drawing, slot, &scored->shape, scored->worth);
}

ScoredShape drawing_take(PenDrawing *drawing, int slot) {
    ScoredShape scored = {.shape = drawing->slots[slot].shape};
    drawing->slots[slot].in_use = false;
    drawing->moves -= shape_moves(drawing->reference, &scored.shape);
    drawing->vertices -= shape_vertices(&scored.shape);
    painting_remove(drawing->painting, slot);
    update_seams(drawing);
    drawing_score(drawing, &scored, TARGET_COUNT);
    return scored;
}

static float price_of_moves(const PenDrawing *drawing, const PenShape *shape) {
    int moves = shape_moves(drawing->reference, shape);
    return (MOVE_PRICE * moves + VERTEX_PRICE * shape_vertices(shape)) / (float)drawing->budget;
}

// How far a line floats from all other shapes, as a fraction of the size, up to MAX_ISOLATION. A
// small one that touches nothing looks like a mistake, even where the mesh has something there.
static float isolation(const PenDrawing *drawing, const PenShape *line) {
    float size = drawing->reference->size, least = MAX_ISOLATION * size;
    for (int slot = 0; slot < drawing->slot_count && least > 0; slot++) {
        if (!drawing->slots[slot].in_use || drawing->slots[slot].shape.kind == PEN_DECAL)
            continue;
        PenShape others[2];
        int count = shape_copies(drawing->reference, &drawing->slots[slot].shape, others);
        for (int i = 0; i < count; i++)
            least = glm_min(least, shapes_gap(line, &others[i]));
    }
    return glm_max(least / size, 0);
}

static float price_of_shape(PenDrawing *drawing, const PenShape *shape) {
    const Reference *reference = drawing->reference;
    if (drawing->strictness == 0)
        return price_of_moves(drawing, shape);
    memcpy(drawing->trial_covers, drawing->covers, reference->segment_count * sizeof(SeamCover));
    seams_add_shape(reference, shape, drawing->trial_covers);
    float gap = seams_gap(reference, drawing->trial_covers) - drawing->gap;
    gap += shape_is_ellipse(shape) ? 0 : isolation(drawing, shape);
    return price_of_moves(drawing, shape) +
           drawing->strictness * GAP_PRICE * gap / (float)drawing->budget;
}

void drawing_score(PenDrawing *drawing, ScoredShape *scored, int views) {
    PenShape copies[2];
    int count = shape_copies(drawing->reference, &scored->shape, copies);
    float sum = 0;
    scored->price = price_of_shape(drawing, &scored->shape);
    for (int v = 0; v < views; v++)
        sum += scored->gains[v] = painting_gain(drawing->painting, v, copies, count);
    scored->worth = sum * TARGET_COUNT / (float)views - scored->price;
}

// A sequential paired test: most trials lose, and that
// shows after a few views.
bool drawing_prefers(PenDrawing *drawing, ScoredShape *trial, const ScoredShape *best) {
    PenShape copies[2];
    int count = shape_copies(drawing->reference, &trial->shape, copies);
    trial->price = price_of_shape(drawing, &trial->shape);
    float dearer = (trial->price - best->price) / TARGET_COUNT, sum = 0, squares = 0;
    for (int v = 0; v < TARGET_COUNT; v++) {
        trial->gains[v] = painting_gain(drawing->painting, v, copies, count);
        float lead = trial->gains[v] - best->gains[v] - dearer;
        sum += lead;
        squares += lead * lead;
        if ((v + 1) % BATCH == 0 && sum <= -0.5f * sqrtf(squares))
            return false;
    }
    trial->worth = best->worth + sum;
    return sum > 0;
}
