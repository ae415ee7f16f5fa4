// Least squares cannot promise a largest error, so each frame is tried several times: round along
// the skeleton, repair by single steps, and weigh the probes that missed more for the next try.
#include "pack/fit/solver.h"

#include <string.h>

enum {
    TRIES_TO_SOLVE = 40,
    TRIES_TO_IMPROVE = 6,
    ROUNDS_TO_SOLVE = 8, // each after the whole mesh has shown that the probes were too few
    ROUNDS_TO_IMPROVE = 2,
    REPAIR_PASSES = 6,
};
// The squared miss, in allowed errors, that repairs aim under: the model is only linear.
#define AIM 0.985f
#define JITTER 0.15f // steps; it makes tries differ
// While improving, how much a probe's miss and a channel's distance from its source count, beside
// residuals of their usual size.
#define MISS_WEIGHT 2
#define SOURCE_WEIGHT 0.02f

Solver solver_new(Arena *arena, Points *points, Track *track, Exact exact, float error) {
    Solver solver = {.track = track, .exact = exact, .random = 1};
    solver.model = model_new(arena, points, track, error);
    solver.prices = NEW(arena, Price, solver.model.count);
    solver.moves = NEW(arena, float, solver.model.count);
    solver.best_moves = NEW(arena, float, solver.model.count);
    solver.weights = NEW(arena, float, points->probe_capacity);
    solver.misses = NEW(arena, vec3s, points->probe_capacity);
    return solver;
}

static Channel *channel_of(const Solver *solver, int unknown) {
    return &solver->track->channels[solver->model.unknowns[unknown].channel];
}

static bool is_held(const Solver *solver, int unknown, int frame) {
    size_t joints = (size_t)(solver->track->count / solver->track->width);
    return frame < solver->track->frame_count &&
           solver->exact
               .held[(size_t)frame * joints + (size_t)solver->model.unknowns[unknown].joint];
}

static float exact_steps(const Solver *solver, int unknown) {
    size_t at = (size_t)solver->frame * (size_t)solver->track->count;
    return solver->exact.channels[at + (size_t)solver->model.unknowns[unknown].channel] /
           channel_of(solver, unknown)->step;
}

// Sets the model's pose to the frame's values, plus `moves` unless that is NULL.
static void set_pose(Solver *solver, const float *moves) {
    Model *model = &solver->model;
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

static void keep_moves(Solver *solver, const float *moves) {
    for (int u = 0; u < solver->model.count; u++) {
        int32_t *value = &channel_of(solver, u)->values[solver->frame];
        *value = round_steps((double)*value + moves[u]);
    }
}

static void start_tries(Solver *solver, float miss_weight) {
    set_pose(solver, NULL);
    model_linearise(&solver->model);
    for (int p = 0; p < solver->model.points->probe_count; p++)
        solver->weights[p] = miss_weight;
}

static float excess(vec3s miss) {
    float over = glms_vec3_norm2(miss) - AIM;
    return over > 0 ? over : 0;
}

// The single step of an unknown that most lowers the probes' excess, or 0.
static float repairing_step(const Solver *solver, const Unknown *unknown) {
    const Effect *effects = solver->model.effects.items + unknown->first_effect;
    float before = 0, slope = 0, after = 0;
    for (int i = 0; i < unknown->effect_count; i++) {
        vec3s miss = solver->misses[effects[i].probe];
        float over = excess(miss);
        before += over;
        slope += over > 0 ? glms_vec3_dot(miss, effects[i].shift) : 0;
    }
    float step = slope > 0 ? -1 : 1;
    for (int i = 0; i < unknown->effect_count && after < before; i++)
        after +=
            excess(glms_vec3_muladds(effects[i].shift, step, solver->misses[effects[i].probe]));
    return after < before ? step : 0;
}

static bool misses_hold(const Solver *solver) {
    for (int p = 0; p < solver->model.points->probe_count; p++)
        if (!(glms_vec3_norm2(solver->misses[p]) <= 1))
            return false;
    return true;
}

static bool repair(Solver *solver) {
    const Model *model = &solver->model;
    bool moved = true;
    for (int pass = 0; pass < REPAIR_PASSES && moved; pass++) {
        if (misses_hold(solver))
            return true;
        moved = false;
        for (int u = model->count - 1; u >= 0; u--) {
            float step =
                model->unknowns[u].pinned ? 0 : repairing_step(solver, &model->unknowns[u]);
            model_move(model, u, step, solver->misses);
            solver->moves[u] += step;
            moved |= step != 0;
        }
    }
    return misses_hold(solver);
}

// Probes that missed by most of the error gain weight and the others lose it, within bounds that
// keep the equations well conditioned.
static void reweigh(Solver *solver) {
    for (int p = 0; p < solver->model.points->probe_count; p++) {
        float root = 1 + 0.45f * (fminf(glms_vec3_norm2(solver->misses[p]), 3) - 0.6f);
        solver->weights[p] = glm_clamp(solver->weights[p] * root * root, 0.02f, 500);
    }
}

// One try. It leaves `moves`, and says whether the model expects them to hold.
static bool try_moves(Solver *solver, float jitter) {
    Model *model = &solver->model;
    model_eliminate(model, solver->weights);
    memcpy(solver->misses, model->misses, (size_t)model->points->probe_count * sizeof(vec3s));
    for (int u = 0; u < model->count; u++) {
        float move = model_best_move(model, u, solver->moves);
        solver->moves[u] =
            (float)round_steps(move + random_between(&solver->random, -jitter, jitter));
        model_move(model, u, solver->moves[u], solver->misses);
    }
    reweigh(solver);
    return repair(solver);
}

// Whether `moves` really hold for the probes. Their true misses replace the model's.
static bool moves_hold(Solver *solver) {
    set_pose(solver, solver->moves);
    model_misses(&solver->model, solver->misses);
    return misses_hold(solver);
}

static bool solve_probes(Solver *solver) {
    Model *model = &solver->model;
    start_tries(solver, 1);
    for (int u = 0; u < model->count; u++) {
        model->unknowns[u].wish =
            exact_steps(solver, u) - (float)channel_of(solver, u)->values[solver->frame];
        model->unknowns[u].will = 1;
    }
    for (int attempt = 0; attempt < TRIES_TO_SOLVE; attempt++)
        if (try_moves(solver, attempt ? JITTER : 0) &&
            (moves_hold(solver) || (repair(solver) && moves_hold(solver))))
            return true;
    return false;
}

// The probe that has missed most often has gained the most weight.
static void blame_probe(Solver *solver) {
    const Points *points = solver->model.points;
    int worst = 0;
    moves_hold(solver);
    for (int p = 1; p < points->probe_count; p++)
        if (solver->weights[p] * glms_vec3_norm2(solver->misses[p]) >
            solver->weights[worst] * glms_vec3_norm2(solver->misses[worst]))
            worst = p;
    solver->culprit = points->probes[worst];
}

bool solve_frame(Solver *solver, int frame) {
    Model *model = &solver->model;
    solver->frame = frame;
    points_seek(model->points, frame);
    for (int u = 0; u < model->count; u++) {
        int32_t *value = &channel_of(solver, u)->values[frame];
        model->unknowns[u].pinned = is_held(solver, u, frame);
        *value = model->unknowns[u].pinned ? value[-1] : round_steps(exact_steps(solver, u));
    }
    for (int round = 0; round < ROUNDS_TO_SOLVE; round++) {
        if (!solve_probes(solver)) {
            blame_probe(solver);
            return false;
        }
        keep_moves(solver, solver->moves);
        if (points_hold(model->points, model->error))
            return true;
    }
    solver->culprit = model->points->probes[model->points->next_slot - 1];
    return false;
}

static float price_of_moves(const Solver *solver, const float *moves) {
    float bits = 0;
    for (int u = 0; u < solver->model.count; u++)
        bits += price_at(&solver->prices[u], (int)moves[u]);
    return bits;
}

static bool step_holds(const Solver *solver, const Unknown *unknown, float step) {
    const Effect *effects = solver->model.effects.items + unknown->first_effect;
    for (int i = 0; i < unknown->effect_count; i++)
        if (excess(glms_vec3_muladds(effects[i].shift, step, solver->misses[effects[i].probe])) > 0)
            return false;
    return true;
}

// Spends what error is left on single steps that save bits.
static void polish(Solver *solver) {
    const Model *model = &solver->model;
    for (int u = model->count - 1; u >= 0; u--) {
        int move = (int)solver->moves[u];
        float now = price_at(&solver->prices[u], move);
        for (int step = -1; step <= 1 && !model->unknowns[u].pinned; step += 2)
            if (price_at(&solver->prices[u], move + step) < now &&
                step_holds(solver, &model->unknowns[u], (float)step)) {
                model_move(model, u, (float)step, solver->misses);
                solver->moves[u] += (float)step;
                break;
            }
    }
}

// Each unknown wishes for the value that would make its residuals least.
static void set_wishes(Solver *solver) {
    for (int u = 0; u < solver->model.count; u++) {
        Unknown *unknown = &solver->model.unknowns[u];
        const Channel *channel = channel_of(solver, u);
        const Price *price = &solver->prices[u];
        solver->prices[u] = price_of(solver->track, channel, solver->frame);
        float will = SOURCE_WEIGHT;
        float pull = will * (exact_steps(solver, u) - (float)channel->values[solver->frame]);
        for (int i = 0; i < price->count; i++) {
            will += price->weights[i] * price->rates[i] * price->rates[i];
            pull -= price->weights[i] * price->rates[i] * price->residuals[i];
        }
        unknown->will = will;
        unknown->wish = pull / will;
        unknown->pinned =
            is_held(solver, u, solver->frame) || is_held(solver, u, solver->frame + 1);
    }
}

// Leaves the cheapest moves that hold for the probes in `best_moves`, if any beat staying put.
static bool find_cheaper(Solver *solver) {
    Model *model = &solver->model;
    size_t size = (size_t)model->count * sizeof(float);
    start_tries(solver, MISS_WEIGHT);
    memset(solver->moves, 0, size);
    memcpy(solver->misses, model->misses, (size_t)model->points->probe_count * sizeof(vec3s));
    float staying = price_of_moves(solver, solver->moves), least = staying;
    for (int attempt = 0; attempt <= TRIES_TO_IMPROVE; attempt++) {
        if (attempt && !try_moves(solver, attempt > 1 ? JITTER : 0))
            continue;
        polish(solver);
        if (price_of_moves(solver, solver->moves) >= least ||
            !(moves_hold(solver) || (repair(solver) && moves_hold(solver))))
            continue;
        float bits = price_of_moves(solver, solver->moves);
        if (bits < least) {
            least = bits;
            memcpy(solver->best_moves, solver->moves, size);
        }
    }
    return least < staying;
}

void improve_frame(Solver *solver, int frame) {
    Model *model = &solver->model;
    solver->frame = frame;
    points_seek(model->points, frame);
    set_wishes(solver);
    for (int round = 0; round < ROUNDS_TO_IMPROVE && find_cheaper(solver); round++) {
        set_pose(solver, solver->best_moves);
        points_pose(model->points, model->channels, solver->track->width, model->world);
        if (points_hold(model->points, model->error)) {
            keep_moves(solver, solver->best_moves);
            return;
        }
    }
}
