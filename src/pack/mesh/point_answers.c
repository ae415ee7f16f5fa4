// Rounds each new point to the cheapest place that is within the tolerance.
#include "pack/mesh/answers.h"
#include "pack/quantized_rig.h"

#define HABIT_MEMORY 64.0f // choices
#define RAREST_HABIT 0.004f
// Bits that it is worth to move a point from the edge of its tolerance to its true place. A truer
// point shades better, and predicts its neighbours better.
#define ACCURACY_BITS 2.0

// Within 0.09 of the logarithm, and the same on every machine.
static float rough_log2(double value) {
    int exponent;
    double mantissa = frexp(value, &exponent);
    return (float)(exponent + 2 * mantissa - 2);
}

float correction_bits(double steps) {
    return 1.4f * rough_log2(1 + fabs(steps));
}

int choose_guess(const lopei_guesses *guesses, const float *bits, GuessHabits *habits) {
    int best = 0;
    float least = INFINITY;
    for (int i = 0; i < LOPEI_MAX_GUESSES; i++) {
        if (!(guesses->valid >> i & 1))
            continue;
        float cost = bits[i] - rough_log2(habits->shares[i] + RAREST_HABIT);
        if (cost < least) {
            least = cost;
            best = i;
        }
    }
    for (int i = 0; i < LOPEI_MAX_GUESSES; i++)
        if (guesses->valid >> i & 1)
            habits->shares[i] += ((float)(i == best) - habits->shares[i]) / HABIT_MEMORY;
    return best;
}

// Notes which source point the decoder has just added.
static void adopt_point(MeshEncoder *encoder) {
    int edge = encoder->mesh.focus.edge, point = encoder->mesh.point_count - 1;
    while (edge == LOPE_NONE && encoder->points[encoder->next_loose_point] != LOPE_NONE)
        encoder->next_loose_point++;
    int source = edge == LOPE_NONE ? encoder->next_loose_point : source_point_at(encoder, edge);
    encoder->source_points[point] = source;
    encoder->points[source] = point;
}

static vec3s target_of(const MeshEncoder *encoder) {
    return point_position(&encoder->plan->welded,
                          encoder->source_points[encoder->mesh.point_count - 1]);
}

// As a fraction of the tolerance.
static float miss_of(const MeshEncoder *encoder, lopei_ivec at) {
    lope_vec3 placed = lopei_point_position(&encoder->mesh, at);
    return glms_vec3_distance(v3(placed.x, placed.y, placed.z), target_of(encoder)) /
           encoder->tolerance.position;
}

// The steps from a place to the point in hand, along one of the decoder's axes.
static double steps_from(const MeshEncoder *encoder, lopei_ivec at, int axis) {
    const lopei_mesh_decoder *mesh = &encoder->mesh;
    vec3s target = target_of(encoder);
    double sum = 0;
    for (int i = 0; i < 3; i++)
        sum += (target.raw[i] / (double)mesh->header.quantum - at.v[i]) *
               mesh->guesses.axes.axis[axis].v[i];
    return sum / LOPEI_UNIT / mesh->header.steps[axis];
}

static int choose_position_guess(MeshEncoder *encoder) {
    const lopei_guesses *guesses = &encoder->mesh.guesses;
    float bits[LOPEI_MAX_GUESSES] = {0};
    for (int i = 0; i < LOPEI_MAX_GUESSES; i++)
        for (int axis = 0; axis < 3 && guesses->valid >> i & 1; axis++)
            bits[i] += correction_bits(steps_from(encoder, guesses->at[i], axis) /
                                       (axis == LOPEI_ALONG ? 2 : 1));
    return choose_guess(guesses, bits, &encoder->position_habits[encoder->mesh.focus.item]);
}

static void choose_steps(MeshEncoder *encoder) {
    const lopei_mesh_decoder *mesh = &encoder->mesh;
    lopei_ivec guess = mesh->guesses.at[mesh->points[mesh->point_count - 1].guess];
    // The axes are square only to 14 bits, so a long way is measured again from near its end.
    int near[3] = {0, 0, 0};
    for (int round = 0; round < 3; round++) {
        lopei_ivec reached = lopei_corrected(mesh, guess, near);
        for (int axis = 0; axis < 3; axis++)
            near[axis] = round_steps(floor(near[axis] + steps_from(encoder, reached, axis)));
    }
    double least = INFINITY;
    for (int corner = 0; corner < 8; corner++) {
        int steps[3] = {near[0] + (corner & 1), near[1] + (corner >> 1 & 1), near[2]};
        steps[LOPEI_ALONG] += 2 * (corner >> 2) - ((steps[LOPEI_ALONG] ^ steps[LOPEI_ACROSS]) & 1);
        double miss = miss_of(encoder, lopei_corrected(mesh, guess, steps));
        double cost = miss > 1 ? 1000 * miss : ACCURACY_BITS * miss * miss;
        for (int axis = 0; axis < 3; axis++)
            cost += correction_bits(axis == LOPEI_ALONG ? steps[axis] / 2.0 : steps[axis]);
        for (int axis = 0; axis < 3 && cost < least; axis++)
            encoder->steps[axis] = steps[axis];
        least = fmin(least, cost);
    }
}

// The decoded point that the plan names as the original of the corner in focus, if it is free.
static int planned_original(const MeshEncoder *encoder) {
    int source =
        encoder->plan->symmetry.originals[source_point_at(encoder, encoder->mesh.focus.edge)];
    int point = source < 0 ? LOPE_NONE : encoder->points[source];
    return lopei_twin(&encoder->mesh, point) == LOPE_NONE ? point : LOPE_NONE;
}

int answer_about_point(MeshEncoder *encoder, lopei_question question) {
    const lopei_mesh_decoder *mesh = &encoder->mesh;
    const int *steps = encoder->steps;
    switch (question) {
    case LOPEI_ASK_IS_COPY:
        return planned_original(encoder) != LOPE_NONE;
    case LOPEI_ASK_COPIES:
        return is_image_of(encoder, source_point_at(encoder, mesh->focus.edge), mesh->focus.offer);
    case LOPEI_ASK_ORIGINAL:
        return mesh->point_count - 1 - planned_original(encoder);
    case LOPEI_ASK_IS_EXACT:
        adopt_point(encoder);
        return miss_of(encoder, mesh->guesses.at[0]) <= 1;
    case LOPEI_ASK_ON_MIRROR: {
        int source = source_point_at(encoder, mesh->focus.edge);
        return mesh->reverses && encoder->plan->symmetry.originals[source] == source;
    }
    case LOPEI_ASK_GUESS:
        if (mesh->focus.offer == 0) {
            adopt_point(encoder);
            encoder->guess = choose_position_guess(encoder);
        }
        return encoder->guess == mesh->focus.offer;
    case LOPEI_ASK_NORMAL:
        choose_steps(encoder);
        return steps[LOPEI_NORMAL];
    case LOPEI_ASK_ACROSS:
        return steps[LOPEI_ACROSS];
    case LOPEI_ASK_ALONG:
        return (steps[LOPEI_ACROSS] % 2 ? lopei_abs(steps[LOPEI_ALONG]) : steps[LOPEI_ALONG]) / 2;
    default: // backward
        return steps[LOPEI_ALONG] < 0;
    }
}
