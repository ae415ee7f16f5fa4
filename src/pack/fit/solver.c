// Least squares cannot bound the largest error, so each frame is solved by iteratively reweighted
// least squares. Each try rounds along the hierarchy, repairs by single steps, and gives the
// markers with large errors more weight in the next.
#include "pack/fit/solver.h"

#include <string.h>

enum {
    TRIES_TO_SOLVE = 40,
    TRIES_TO_IMPROVE = 6,
    ROUNDS_TO_SOLVE = 8, // each after the whole mesh has shown that more markers are needed
    ROUNDS_TO_IMPROVE = 2,
    REPAIR_PASSES = 6,
};
// The squared error, in tolerances, that repairs aim under. It is below 1 as the model is only
// linear.
#define REPAIR_TARGET 0.985f
#define JITTER 0.15f // steps of dither, so that tries round differently
// While improving: the weights of a marker's error and of a channel's distance from its source,
// where a prediction residual of the usual size weighs 1.
#define ERROR_WEIGHT 2
#define SOURCE_WEIGHT 0.02f

FrameSolver solver_new(Arena *arena, ErrorPoints *points, Track *track, ExactChannels exact,
                       float tolerance) {
    FrameSolver solver = {.track = track, .exact = exact, .random = 1};
    solver.model = model_new(arena, points, track, tolerance);
    solver.costs = NEW(arena, ValueCost, solver.model.count);
    solver.moves = NEW(arena, float, solver.model.count);
    solver.best_moves = NEW(arena, float, solver.model.count);
    solver.weights = NEW(arena, float, points->marker_capacity);
    solver.errors = NEW(arena, vec3s, points->marker_capacity);
    return solver;
}

static Channel *channel_of(const FrameSolver *solver, int unknown) {
    return &solver->track->channels[solver->model.unknowns[unknown].channel];
}

static bool is_still(const FrameSolver *solver, int unknown, int frame) {
    size_t joints = (size_t)(solver->track->count / solver->track->width);
    return frame < solver->track->frame_count &&
           solver->exact
               .still[(size_t)frame * joints + (size_t)solver->model.unknowns[unknown].joint];
}

static float exact_steps(const FrameSolver *solver, int unknown) {
    size_t at = (size_t)solver->frame * (size_t)solver->track->count;
    return solver->exact.channels[at + (size_t)solver->model.unknowns[unknown].channel] /
           channel_of(solver, unknown)->step;
}

// Sets the model's pose to the frame's values, plus `moves` unless that is NULL.
static void set_pose(FrameSolver *solver, const float *moves) {
    LinearModel *model = &solver->model;
    for (int c = 0; c < solver->track->count; c++) {
        const Channel *channel = &solver->track->channels[c];
        model->channels[c] = (float)channel->values[solver->frame] * channel->step;
    }
    for (int u = 0; moves && u < model->count; u++) {
        const Channel *channel = channel_of(solver, u);
        model->channels[model->unknowns[u].channel] =
            (float)(channel->values[solver->frame] + (int32_t)moves[u]) * channel->step;
    }
}

static void keep_moves(FrameSolver *solver, const float *moves) {
    for (int u = 0; u < solver->model.count; u++) {
        int32_t *value = &channel_of(solver, u)->values[solver->frame];
        *value = round_steps((double)*value + moves[u]);
    }
}

static void start_tries(FrameSolver *solver, float error_weight) {
    set_pose(solver, NULL);
    model_linearise(&solver->model);
    for (int p = 0; p < solver->model.points->marker_count; p++)
        solver->weights[p] = error_weight;
}

static float excess(vec3s error) {
    float over = glms_vec3_norm2(error) - REPAIR_TARGET;
    return over > 0 ? over : 0;
}

// The single step of an unknown that most lowers the markers' excess error, or 0.
static float repairing_step(const FrameSolver *solver, const Unknown *unknown) {
    const JacobianEntry *entries = solver->model.entries.items + unknown->first_entry;
    float before = 0, gradient = 0, after = 0;
    for (int i = 0; i < unknown->entry_count; i++) {
        vec3s error = solver->errors[entries[i].marker];
        float over = excess(error);
        before += over;
        gradient += over > 0 ? glms_vec3_dot(error, entries[i].displacement) : 0;
    }
    float step = gradient > 0 ? -1 : 1;
    for (int i = 0; i < unknown->entry_count && after < before; i++)
        after += excess(
            glms_vec3_muladds(entries[i].displacement, step, solver->errors[entries[i].marker]));
    return after < before ? step : 0;
}

static bool markers_within_tolerance(const FrameSolver *solver) {
    for (int p = 0; p < solver->model.points->marker_count; p++)
        if (!(glms_vec3_norm2(solver->errors[p]) <= 1))
            return false;
    return true;
}

// Coordinate descent from the leaves, by single steps, until the markers are within tolerance.
static bool repair(FrameSolver *solver) {
    const LinearModel *model = &solver->model;
    bool moved = true;
    for (int pass = 0; pass < REPAIR_PASSES && moved; pass++) {
        if (markers_within_tolerance(solver))
            return true;
        moved = false;
        for (int u = model->count - 1; u >= 0; u--) {
            float step =
                model->unknowns[u].locked ? 0 : repairing_step(solver, &model->unknowns[u]);
            model_move(model, u, step, solver->errors);
            solver->moves[u] += step;
            moved |= step != 0;
        }
    }
    return markers_within_tolerance(solver);
}

// Markers whose error is most of the tolerance gain weight and the others lose it, within bounds
// that keep the equations well conditioned.
static void reweight(FrameSolver *solver) {
    const float neutral_squared = 0.6f, max_squared = 3; // squared errors, in tolerances
    const float gain = 0.45f, min_weight = 0.02f, max_weight = 500;
    for (int p = 0; p < solver->model.points->marker_count; p++) {
        float squared = fminf(glms_vec3_norm2(solver->errors[p]), max_squared);
        float root = 1 + gain * (squared - neutral_squared);
        solver->weights[p] = glm_clamp(solver->weights[p] * root * root, min_weight, max_weight);
    }
}

// One try. It leaves `moves`, and says whether the linear model expects them to be within
// tolerance.
static bool try_moves(FrameSolver *solver, float jitter) {
    LinearModel *model = &solver->model;
    model_eliminate(model, solver->weights);
    memcpy(solver->errors, model->errors, (size_t)model->points->marker_count * sizeof(vec3s));
    for (int u = 0; u < model->count; u++) {
        float move = model_best_move(model, u, solver->moves);
        solver->moves[u] =
            (float)round_steps(move + random_between(&solver->random, -jitter, jitter));
        model_move(model, u, solver->moves[u], solver->errors);
    }
    reweight(solver);
    return repair(solver);
}

// Whether `moves` keep the markers within tolerance when really posed. Their true errors replace
// the model's.
static bool verify_moves(FrameSolver *solver) {
    set_pose(solver, solver->moves);
    model_errors(&solver->model, solver->errors);
    return markers_within_tolerance(solver);
}

static bool solve_markers(FrameSolver *solver) {
    LinearModel *model = &solver->model;
    start_tries(solver, 1);
    for (int u = 0; u < model->count; u++) {
        model->unknowns[u].prior =
            exact_steps(solver, u) - (float)channel_of(solver, u)->values[solver->frame];
        model->unknowns[u].prior_weight = 1;
    }
    for (int attempt = 0; attempt < TRIES_TO_SOLVE; attempt++)
        if (try_moves(solver, attempt ? JITTER : 0) &&
            (verify_moves(solver) || (repair(solver) && verify_moves(solver))))
            return true;
    return false;
}

// The marker that has exceeded the tolerance most often has gained the most weight.
static void find_worst_marker(FrameSolver *solver) {
    const ErrorPoints *points = solver->model.points;
    int worst = 0;
    verify_moves(solver);
    for (int p = 1; p < points->marker_count; p++)
        if (solver->weights[p] * glms_vec3_norm2(solver->errors[p]) >
            solver->weights[worst] * glms_vec3_norm2(solver->errors[worst]))
            worst = p;
    solver->worst_point = points->markers[worst];
}

bool solve_frame(FrameSolver *solver, int frame) {
    LinearModel *model = &solver->model;
    solver->frame = frame;
    points_seek(model->points, frame);
    for (int u = 0; u < model->count; u++) {
        int32_t *value = &channel_of(solver, u)->values[frame];
        model->unknowns[u].locked = is_still(solver, u, frame);
        *value = model->unknowns[u].locked ? value[-1] : round_steps(exact_steps(solver, u));
    }
    for (int round = 0; round < ROUNDS_TO_SOLVE; round++) {
        if (!solve_markers(solver)) {
            find_worst_marker(solver);
            return false;
        }
        keep_moves(solver, solver->moves);
        if (points_within_tolerance(model->points, model->tolerance))
            return true;
    }
    solver->worst_point = model->points->markers[model->points->next_slot - 1];
    return false;
}

static float bits_after(const FrameSolver *solver, const float *moves) {
    float bits = 0;
    for (int u = 0; u < solver->model.count; u++)
        bits += cost_in_bits(&solver->costs[u], (int)moves[u]);
    return bits;
}

static bool step_within_tolerance(const FrameSolver *solver, const Unknown *unknown, float step) {
    const JacobianEntry *entries = solver->model.entries.items + unknown->first_entry;
    for (int i = 0; i < unknown->entry_count; i++)
        if (excess(glms_vec3_muladds(entries[i].displacement, step,
                                     solver->errors[entries[i].marker])) > 0)
            return false;
    return true;
}

// Spends what error is left on single steps that save bits.
static void descend_rate(FrameSolver *solver) {
    const LinearModel *model = &solver->model;
    for (int u = model->count - 1; u >= 0; u--) {
        int move = (int)solver->moves[u];
        float now = cost_in_bits(&solver->costs[u], move);
        for (int step = -1; step <= 1 && !model->unknowns[u].locked; step += 2)
            if (cost_in_bits(&solver->costs[u], move + step) < now &&
                step_within_tolerance(solver, &model->unknowns[u], (float)step)) {
                model_move(model, u, (float)step, solver->errors);
                solver->moves[u] += (float)step;
                break;
            }
    }
}

// Each unknown's prior is the value that minimises its weighted prediction residuals.
static void set_rate_priors(FrameSolver *solver) {
    for (int u = 0; u < solver->model.count; u++) {
        Unknown *unknown = &solver->model.unknowns[u];
        const Channel *channel = channel_of(solver, u);
        const ValueCost *cost = &solver->costs[u];
        solver->costs[u] = value_cost(solver->track, channel, solver->frame);
        float prior_weight = SOURCE_WEIGHT;
        float rhs = prior_weight * (exact_steps(solver, u) - (float)channel->values[solver->frame]);
        for (int i = 0; i < cost->count; i++) {
            prior_weight += cost->weights[i] * cost->derivatives[i] * cost->derivatives[i];
            rhs -= cost->weights[i] * cost->derivatives[i] * cost->residuals[i];
        }
        unknown->prior_weight = prior_weight;
        unknown->prior = rhs / prior_weight;
        unknown->locked =
            is_still(solver, u, solver->frame) || is_still(solver, u, solver->frame + 1);
    }
}

// Leaves in `best_moves` the moves with the fewest bits that keep the markers within tolerance, if
// any beat staying put.
static bool find_cheaper(FrameSolver *solver) {
    LinearModel *model = &solver->model;
    size_t size = (size_t)model->count * sizeof(float);
    start_tries(solver, ERROR_WEIGHT);
    memset(solver->moves, 0, size);
    memcpy(solver->errors, model->errors, (size_t)model->points->marker_count * sizeof(vec3s));
    float staying = bits_after(solver, solver->moves), least = staying;
    for (int attempt = 0; attempt <= TRIES_TO_IMPROVE; attempt++) {
        if (attempt && !try_moves(solver, attempt > 1 ? JITTER : 0))
            continue;
        descend_rate(solver);
        if (bits_after(solver, solver->moves) >= least ||
            !(verify_moves(solver) || (repair(solver) && verify_moves(solver))))
            continue;
        float bits = bits_after(solver, solver->moves);
        if (bits < least) {
            least = bits;
            memcpy(solver->best_moves, solver->moves, size);
        }
    }
    return least < staying;
}

void improve_frame(FrameSolver *solver, int frame) {
    LinearModel *model = &solver->model;
    solver->frame = frame;
    points_seek(model->points, frame);
    set_rate_priors(solver);
    for (int round = 0; round < ROUNDS_TO_IMPROVE && find_cheaper(solver); round++) {
        set_pose(solver, solver->best_moves);
        points_pose(model->points, model->channels, solver->track->width, model->world);
        if (points_within_tolerance(model->points, model->tolerance)) {
            keep_moves(solver, solver->best_moves);
            return;
        }
    }
}
