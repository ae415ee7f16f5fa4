// Least squares cannot bound the largest error, so each frame is solved by iteratively reweighted
// least squares. Each try rounds along the hierarchy, repairs by single steps, and gives the
// markers with large errors more weight in the next.
#include "pack/fit/solver.h"

#include "pack/fit/least_squares.h"

#include <string.h>

enum {
    TRIES_TO_SOLVE = 40,
    TRIES_TO_IMPROVE = 6,
    ROUNDS_TO_SOLVE = 8, // each after the whole mesh has shown that more markers are needed
    ROUNDS_TO_IMPROVE = 2,
    REPAIR_PASSES = 6,
    LIMB_LINKS = 32,     // at most, in a subtree that is tried again on its own
    TRIES_PER_TRUNK = 5, // then what lies above the limbs is rounded afresh too
};
// The squared error, in tolerances, that repairs aim under. It is below 1 as the model is only
// linear.
#define REPAIR_TARGET 0.985f
// Steps of dither, so that tries round differently.
#define SOLVING_JITTER 0.15f
#define IMPROVING_JITTER 0.08f
// While improving: the weights of a marker's error and of a channel's distance from its source,
// where a prediction residual of the usual size weighs 1.
#define ERROR_WEIGHT 4
#define SOURCE_WEIGHT 0.02f

FrameSolver solver_new(Arena *arena, PointBlocks *blocks, Track *track, ExactChannels exact,
                       float tolerance) {
    ErrorPoints *points = blocks->points;
    FrameSolver solver = {.blocks = blocks, .track = track, .exact = exact, .random = 1};
    solver.model = model_new(arena, points, track, tolerance);
    solver.costs = NEW(arena, ValueCost, solver.model.count);
    solver.moves = NEW(arena, float, solver.model.count);
    solver.best_moves = NEW(arena, float, solver.model.count);
    solver.weights = NEW(arena, float, points->marker_capacity);
    solver.errors = NEW(arena, vec3s, points->marker_capacity);
    solver.at_fault = NEW(arena, bool, track->count / track->width);
    solver.strained = NEW(arena, bool, solver.model.link_count);
    solver.strained_levers = NEW(arena, int, points->marker_capacity);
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

static double exact_steps(const FrameSolver *solver, int unknown) {
    size_t at = (size_t)solver->frame * (size_t)solver->track->count;
    return (double)solver->exact.channels[at + (size_t)solver->model.unknowns[unknown].channel] /
           channel_of(solver, unknown)->step;
}

// The move that would give an unknown its exact value.
static float exact_move(const FrameSolver *solver, int unknown) {
    return (float)(exact_steps(solver, unknown) -
                   channel_of(solver, unknown)->values[solver->frame]);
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
    LinearModel *model = &solver->model;
    set_pose(solver, NULL);
    for (int u = 0; u < model->count; u++)
        model->channels[model->unknowns[u].channel] +=
            model->unknowns[u].start * channel_of(solver, u)->step;
    model_linearise(model);
    for (int p = 0; p < model->points->marker_count; p++)
        solver->weights[p] = error_weight;
}

static float excess(vec3s error) {
    float over = glms_vec3_norm2(error) - REPAIR_TARGET;
    return over > 0 ? over : 0;
}

// Lists the link's levers whose markers are in excess, and returns how many there are.
static int find_strained_levers(FrameSolver *solver, const Link *link) {
    int count = 0;
    for (int i = 0; i < link->lever_count; i++) {
        solver->strained_levers[count] = i;
        count += glms_vec3_norm2(solver->errors[link->levers[i].marker]) > REPAIR_TARGET;
    }
    return count;
}

// The single step of an unknown that most lowers the markers' excess error, or 0.
static float repairing_step(const FrameSolver *solver, const Link *link, const Unknown *unknown,
                            int strained_count) {
    float before = 0, gradient = 0, after = 0;
    for (int i = 0; i < strained_count; i++) {
        const Lever *lever = &link->levers[solver->strained_levers[i]];
        before += excess(solver->errors[lever->marker]);
        gradient +=
            glms_vec3_dot(solver->errors[lever->marker], lever_displacement(lever, unknown));
    }
    float step = gradient > 0 ? -1 : 1;
    const Lever *end = link->levers + link->lever_count;
    for (const Lever *lever = link->levers; lever < end && after < before; lever++)
        after += excess(glms_vec3_muladds(lever_displacement(lever, unknown), step,
                                          solver->errors[lever->marker]));
    return after < before ? step : 0;
}

static bool markers_within_tolerance(const FrameSolver *solver) {
    for (int p = 0; p < solver->model.points->marker_count; p++)
        if (!(glms_vec3_norm2(solver->errors[p]) <= 1))
            return false;
    return true;
}

static void find_strained_links(FrameSolver *solver) {
    const LinearModel *model = &solver->model;
    memset(solver->strained, 0, (size_t)model->link_count * sizeof(bool));
    for (int p = 0; p < model->points->marker_count; p++) {
        if (excess(solver->errors[p]) == 0)
            continue;
        for (int a = model->first_attachment[p]; a < model->first_attachment[p + 1]; a++)
            for (int i = model->attachments.items[a].link; i >= 0 && !solver->strained[i];
                 i = model->links[i].parent)
                solver->strained[i] = true;
    }
}

// Says whether it moved any unknown.
static bool repair_link(FrameSolver *solver, const Link *link) {
    bool moved = false;
    int strained = find_strained_levers(solver, link);
    for (int u = link->end_unknown - 1; u >= link->first_unknown; u--) {
        const Unknown *unknown = &solver->model.unknowns[u];
        float step = unknown->locked ? 0 : repairing_step(solver, link, unknown, strained);
        if (step != 0) {
            model_move(link, unknown, step, solver->errors);
            solver->moves[u] += step;
            moved = true;
            strained = find_strained_levers(solver, link);
        }
    }
    return moved;
}

// Coordinate descent from the leaves, by single steps, until the markers are within tolerance.
static bool repair(FrameSolver *solver) {
    bool moved = true;
    for (int pass = 0; pass < REPAIR_PASSES && moved; pass++) {
        if (markers_within_tolerance(solver))
            return true;
        moved = false;
        find_strained_links(solver);
        for (int i = solver->model.link_count - 1; i >= 0; i--)
            moved |= solver->strained[i] && repair_link(solver, &solver->model.links[i]);
    }
    return markers_within_tolerance(solver);
}

// Holds the last try's moves, but for the limbs with a marker in excess. Rounding everything afresh
// would need all limbs to be lucky at once, which a rig of many never is. Nothing is held if the
// fault lies above the limbs, or without `limbs_only`.
static void hold_sound_limbs(FrameSolver *solver, bool limbs_only) {
    LinearModel *model = &solver->model;
    bool any_free = false;
    if (limbs_only)
        find_strained_links(solver);
    for (int i = 0, free_until = 0; limbs_only && i < model->link_count; i++) {
        const Link *link = &model->links[i];
        if (solver->strained[i] && link->end - i <= LIMB_LINKS) {
            free_until = max_int(free_until, link->end);
            any_free = true;
        }
        for (int u = link->first_unknown; u < link->end_unknown; u++) {
            model->unknowns[u].held = i >= free_until;
            model->unknowns[u].held_move = solver->moves[u];
        }
    }
    for (int u = 0; u < model->count; u++)
        model->unknowns[u].held &= any_free;
}

// Markers whose error is most of the tolerance gain weight and the others lose it, within bounds
// that keep the equations well conditioned.
static void reweight(FrameSolver *solver) {
    const float neutral_squared = 0.6f, max_squared = 3; // squared errors, in tolerances
    const float gain = 0.45f, min_weight = 0.02f, max_weight = 500;
    for (int p = 0; p < solver->model.points->marker_count; p++) {
        float squared = glm_min(glms_vec3_norm2(solver->errors[p]), max_squared);
        float root = 1 + gain * (squared - neutral_squared);
        solver->weights[p] = glm_clamp(solver->weights[p] * root * root, min_weight, max_weight);
    }
}

// One try. It leaves `moves`, and says whether the linear model expects them to be within
// tolerance.
static bool try_moves(FrameSolver *solver, float jitter) {
    LinearModel *model = &solver->model;
    model_eliminate(model, solver->weights);
    model_round(model, jitter, &solver->random, solver->moves, solver->errors);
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

// Starts from the exact pose. Rounding every channel on its own would throw the end of a chain too
// far for a linear model to bring it back.
static bool solve_markers(FrameSolver *solver) {
    for (int u = 0; u < solver->model.count; u++) {
        Unknown *unknown = &solver->model.unknowns[u];
        unknown->prior = unknown->start = unknown->locked ? 0 : exact_move(solver, u);
        unknown->prior_weight = 1;
    }
    start_tries(solver, 1);
    for (int attempt = 0; attempt < TRIES_TO_SOLVE; attempt++) {
        hold_sound_limbs(solver, attempt % TRIES_PER_TRUNK != 0);
        if (try_moves(solver, attempt ? SOLVING_JITTER : 0) &&
            (verify_moves(solver) || (repair(solver) && verify_moves(solver))))
            return true;
    }
    return false;
}

static void blame_marker(FrameSolver *solver, int marker) {
    const PointSkin *skin = &solver->model.points->quantized;
    int point = solver->model.points->markers[marker];
    for (int i = skin->first_influence[point]; i < skin->first_influence[point + 1]; i++) {
        solver->fault_count += !solver->at_fault[skin->influences[i].joint];
        solver->at_fault[skin->influences[i].joint] = true;
    }
}

// A marker that has exceeded the tolerance often has gained weight.
static float marker_guilt(const FrameSolver *solver, int marker) {
    return solver->weights[marker] * glms_vec3_norm2(solver->errors[marker]);
}

// The worst marker, and any others that are still outside: a wide rig fails in many
// limbs at once.
static void blame_worst_markers(FrameSolver *solver) {
    int worst = 0, count = solver->model.points->marker_count;
    verify_moves(solver);
    for (int p = 1; p < count; p++)
        if (marker_guilt(solver, p) > marker_guilt(solver, worst))
            worst = p;
    for (int p = 0; p < count; p++)
        if (p == worst || glms_vec3_norm2(solver->errors[p]) > 1)
            blame_marker(solver, p);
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
            blame_worst_markers(solver);
            return false;
        }
        keep_moves(solver, solver->moves);
        if (point_blocks_within(solver->blocks, model->tolerance))
            return true;
    }
    blame_marker(solver, model->points->next_slot - 1);
    return false;
}

static float bits_after(const FrameSolver *solver, const float *moves) {
    float bits = 0;
    for (int u = 0; u < solver->model.count; u++)
        bits += cost_in_bits(&solver->costs[u], (int)moves[u]);
    return bits;
}

static bool step_within_tolerance(const FrameSolver *solver, const Link *link,
                                  const Unknown *unknown, float step) {
    for (const Lever *lever = link->levers; lever < link->levers + link->lever_count; lever++)
        if (excess(glms_vec3_muladds(lever_displacement(lever, unknown), step,
                                     solver->errors[lever->marker])) > 0)
            return false;
    return true;
}

static void take_cheaper_step(FrameSolver *solver, const Link *link, int u) {
    const Unknown *unknown = &solver->model.unknowns[u];
    int move = (int)solver->moves[u];
    float now = cost_in_bits(&solver->costs[u], move);
    for (int step = -1; step <= 1; step += 2)
        if (cost_in_bits(&solver->costs[u], move + step) < now &&
            step_within_tolerance(solver, link, unknown, (float)step)) {
            model_move(link, unknown, (float)step, solver->errors);
            solver->moves[u] += (float)step;
            return;
        }
}

// Spends what error is left on single steps that save bits.
static void descend_rate(FrameSolver *solver) {
    for (int i = solver->model.link_count - 1; i >= 0; i--) {
        const Link *link = &solver->model.links[i];
        for (int u = link->end_unknown - 1; u >= link->first_unknown; u--)
            if (link->height <= MAX_LEVER_HEIGHT && !solver->model.unknowns[u].locked)
                take_cheaper_step(solver, link, u);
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
        float rhs = prior_weight * exact_move(solver, u);
        for (int i = 0; i < cost->count; i++) {
            prior_weight += cost->weights[i] * cost->derivatives[i] * cost->derivatives[i];
            rhs -= cost->weights[i] * cost->derivatives[i] * cost->residuals[i];
        }
        unknown->start = 0;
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
    bool within = true; // the last try
    for (int attempt = 0; attempt <= TRIES_TO_IMPROVE; attempt++) {
        hold_sound_limbs(solver, !within);
        within = !attempt || try_moves(solver, attempt > 1 ? IMPROVING_JITTER : 0);
        if (!within)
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
        if (point_blocks_within(solver->blocks, model->tolerance)) {
            keep_moves(solver, solver->best_moves);
            return;
        }
    }
}
