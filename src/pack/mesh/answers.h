// The encoder's state, and its answers to each kind of question.
#ifndef LOPE_PACK_MESH_ANSWERS_H
#define LOPE_PACK_MESH_ANSWERS_H

#include "pack/mesh/plan.h"

#include "mesh/passes.h"

// How often each guess has been chosen lately, from which its cost is estimated.
typedef struct GuessHabits {
    float shares[LOPEI_MAX_GUESSES];
} GuessHabits;

// "Source" points, faces and corners are the plan's, and the others are the decoder's.
typedef struct MeshEncoder {
    lopei_encoder hooks; // first, so that a pointer to it is one to the whole
    lopei_mesh_decoder mesh;
    const MeshPlan *plan;
    MeshTolerance tolerance;

    Buffer bytes; // the low end of the range, but for its last four bytes
    uint64_t low;
    uint32_t range;

    int *source_corners; // for each edge
    int *source_points;  // for each point
    int *points;         // for each source point, or LOPE_NONE
    int *faces;          // for each source face, or LOPE_NONE
    int *map_numbers;    // for each of the plan's maps: its symmetry plus 1, or 0
    int *spent_edges;    // for the first of each run of equal source edges: how many are used up
    int next_seed, next_loose_point;
    int map; // of the piece in hand, or -1

    // Choices that answer several questions.
    int guess, steps[3];
    GuessHabits position_habits[LOPEI_ROLES], uv_habits[5];
    int *amounts;  // for each joint: its weight on the point in hand, in units of `precision`
    bool *offered; // likewise
    int precision;
    int weighed_points; // up to the one that those are for
} MeshEncoder;

int answer_about_face(MeshEncoder *encoder, lopei_question question);
int answer_about_point(MeshEncoder *encoder, lopei_question question);
int answer_about_weights(MeshEncoder *encoder, lopei_question question);
int answer_about_surface(MeshEncoder *encoder, lopei_question question);
int answer_about_order(MeshEncoder *encoder, lopei_question question);

// Whether a source point lies at the image of a decoded one.
bool is_image_of(const MeshEncoder *encoder, int source_point, int point);
// Of the decoder's valid guesses, the one whose `bits` and whose own cost add up to the least.
int choose_guess(const lopei_guesses *guesses, const float *bits, GuessHabits *habits);
// Roughly what a correction of so many steps costs.
float correction_bits(double steps);

static inline int source_point_at(const MeshEncoder *encoder, int edge) {
    return corner_point(&encoder->plan->welded, encoder->source_corners[edge]);
}

#endif
