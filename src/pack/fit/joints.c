// A skeletal clip: which channels move and by what steps, then values for every frame, then sweeps
// that make them cheaper.
#include "pack/fit/fit.h"

#include "pack/fit/solver.h"
#include "scene/motion.h"

#include <string.h>

enum {
    LEVER_FRAMES = 12, // spread through the clip
    LEVER_ROUNDS = 2,  // steps and levers depend on each other
    MAX_STRIKES = 40,  // by then a joint's tolerance is a thousandth, and something else is wrong
};
// These three are in allowed errors at the probe that a channel moves most.
#define LEAST_MOTION 0.9f  // a channel that strays less from its middle is held there
#define CONSTANT_STEP 0.6f // and rounded by this
#define MOVING_STEP 1.1f
// A step is at most this many times longer for what the channels below it can take back.
#define MOST_RELIEF 3.3f
#define TIGHTENING 0.84f   // two of these make half an octave
#define LONGEST_TURN 0.25f // radians a step: beyond it the linear model fails

// What is known of a channel before it is rounded.
typedef struct Survey {
    float low, high;
    float lever; // metres that it moves some probe, for each unit of its own
    float rigid; // the share of that which the channels below it cannot take back
} Survey;

typedef struct Planner {
    const Fit *fit;
    Points points;
    Exact exact;
    Track *track;
    Survey *surveys;
    float *tolerances; // a joint each: its share of the error
    int *strikes;      // likewise: how often its points could not be held
} Planner;

static void take_exact(Arena *arena, Planner *planner) {
    const Rig *rig = planner->fit->rig;
    const Track *track = planner->track;
    size_t joints = (size_t)rig->rounded.joint_count, width = (size_t)track->width;
    Exact *exact = &planner->exact;
    exact->channels = arena_new(arena, (size_t)track->frame_count, joints * width * sizeof(float));
    exact->held = arena_new(arena, (size_t)track->frame_count, joints);
    for (size_t j = 0; j < joints; j++) {
        float now[9] = {0};
        int parent = rig->rounded.joints[j].parent;
        for (size_t frame = 0; frame < (size_t)track->frame_count; frame++) {
            const Transform *pose =
                planner->fit->clip->poses + frame * (size_t)rig->source->joint_count;
            float *channels = exact->channels + (frame * joints + j) * width;
            bool *held = exact->held + frame * joints;
            held[j] = frame && (parent == NO_JOINT || held[parent]);
            rig_channels(rig, (int)j, pose, now);
            for (size_t slot = 0; slot < width; slot++) {
                Survey *survey = &planner->surveys[j * width + slot];
                held[j] = held[j] && now[slot] == (channels - joints * width)[slot];
                channels[slot] = now[slot];
                survey->low = frame ? fminf(survey->low, now[slot]) : now[slot];
                survey->high = frame ? fmaxf(survey->high, now[slot]) : now[slot];
            }
        }
    }
}

static float largest_square(const vec3s *shifts, int count) {
    float largest = 0;
    for (int p = 0; p < count; p++)
        largest = glm_max(largest, glms_vec3_norm2(shifts[p]));
    return largest;
}

// Adds to `sums` the square of the furthest that a step of each unknown moves a probe. With
// `answered`, the unknowns below it first take back what they can.
static void add_levers(Solver *solver, bool answered, float *sums) {
    Model *model = &solver->model;
    int probes = model->points->probe_count;
    if (answered) {
        memset(model->misses, 0, (size_t)probes * sizeof(vec3s));
        for (int p = 0; p < probes; p++)
            solver->weights[p] = 1;
        for (int u = 0; u < model->count; u++)
            model->unknowns[u].will = 1;
        model_eliminate(model, solver->weights);
    }
    for (int u = 0; u < model->count; u++) {
        memset(solver->misses, 0, (size_t)probes * sizeof(vec3s));
        memset(solver->moves, 0, (size_t)model->count * sizeof(float));
        solver->moves[u] = 1;
        model_move(model, u, 1, solver->misses);
        for (int below = u + 1; answered && below < model->count; below++)
            if (model_is_on_path(model, u, below)) {
                solver->moves[below] = model_best_move(model, below, solver->moves);
                model_move(model, below, solver->moves[below], solver->misses);
            }
        sums[model->unknowns[u].channel] += largest_square(solver->misses, probes);
    }
}

// The lever of each moving channel, as a root mean square over some frames of the source.
static float *measure_levers(Arena *arena, Planner *planner, bool answered) {
    Track *track = planner->track;
    Solver solver = solver_new(arena, &planner->points, track, planner->exact, planner->fit->error);
    float *levers = NEW(arena, float, track->count);
    int frames = min_int(LEVER_FRAMES, track->frame_count);
    for (int i = 0; i < frames; i++) {
        int frame = (2 * i + 1) * track->frame_count / (2 * frames);
        points_seek(&planner->points, frame);
        memcpy(solver.model.channels,
               planner->exact.channels + (size_t)frame * (size_t)track->count,
               (size_t)track->count * sizeof(float));
        model_linearise(&solver.model);
        add_levers(&solver, answered, levers);
    }
    for (int c = 0; c < track->count; c++)
        if (track->channels[c].mode == LOPEI_CHANNEL_MOVING)
            levers[c] =
                sqrtf(levers[c] / (float)frames) * planner->fit->error / track->channels[c].step;
    return levers;
}

// A scale of zero, which hides a prop, leaves nothing to measure its lever by. The bind pose does.
static void add_scale_levers(Arena *arena, Planner *planner) {
    Track *track = planner->track;
    Solver solver = solver_new(arena, &planner->points, track, planner->exact, planner->fit->error);
    float *squares = NEW(arena, float, track->count);
    model_linearise(&solver.model);
    add_levers(&solver, false, squares);
    for (int c = 0; c < track->count; c++)
        if (c % track->width >= 6)
            planner->surveys[c].lever =
                fmaxf(planner->surveys[c].lever,
                      sqrtf(squares[c]) * planner->fit->error / track->channels[c].step);
}

static void set_step(Channel *channel, float unit, double step) {
    double half_octaves = 2 * portable_log(step / unit) / portable_log(2);
    channel->exponent =
        clamp_int(round_steps(half_octaves), -LOPEI_MAX_EXPONENT, LOPEI_MAX_EXPONENT);
    channel->step = lopei_channel_step(unit, channel->exponent);
}

// Chooses a channel's mode and step, and says whether they changed.
static bool plan_channel(Planner *planner, int c) {
    const Track *track = planner->track;
    const Survey *survey = &planner->surveys[c];
    Channel *channel = &track->channels[c], before = *channel;
    float tolerance = planner->tolerances[c / track->width], unit = planner->fit->rig->grain.unit;
    // The change in the channel that would use up its error.
    float room =
        tolerance * planner->fit->error / fmaxf(survey->lever, 1e-3f * planner->fit->error);
    if ((survey->high - survey->low) / 2 > LEAST_MOTION * room) {
        float step = MOVING_STEP * room / survey->rigid;
        channel->mode = LOPEI_CHANNEL_MOVING;
        set_step(channel, unit,
                 c % track->width < 3 ? step : fminf(step, LONGEST_TURN * tolerance));
    } else {
        set_step(channel, unit, CONSTANT_STEP * room);
        int32_t value = round_steps((survey->high + survey->low) / 2 / channel->step);
        channel->mode = value ? LOPEI_CHANNEL_CONSTANT : LOPEI_CHANNEL_ZERO;
        if (!value && before.mode == LOPEI_CHANNEL_ZERO)
            return false;
        for (int frame = 0; frame < track->frame_count; frame++)
            channel->values[frame] = value;
    }
    return channel->mode != before.mode || channel->exponent != before.exponent;
}

static bool plan_channels(Planner *planner) {
    bool changed = false;
    for (int c = 0; c < planner->track->count; c++)
        changed |= plan_channel(planner, c);
    return changed;
}

static void survey_levers(Planner *planner) {
    Track *track = planner->track;
    Arena arena = {0};
    for (int c = 0; c < track->count; c++) {
        bool unused = planner->surveys[c].low == 0 && planner->surveys[c].high == 0;
        track->channels[c].mode = unused ? LOPEI_CHANNEL_ZERO : LOPEI_CHANNEL_MOVING;
        track->channels[c].step = planner->fit->error;
    }
    const float *levers = measure_levers(&arena, planner, false);
    for (int c = 0; c < track->count; c++) {
        planner->surveys[c].lever = levers[c];
        planner->surveys[c].rigid = 1;
    }
    if (track->width > 6)
        add_scale_levers(&arena, planner);
    plan_channels(planner);
    for (int round = 0; round < LEVER_ROUNDS; round++) {
        levers = measure_levers(&arena, planner, true);
        for (int c = 0; c < track->count; c++)
            if (levers[c] > 0)
                planner->surveys[c].rigid =
                    glm_clamp(levers[c] / planner->surveys[c].lever, 1 / MOST_RELIEF, 1);
        plan_channels(planner);
    }
    arena_free(&arena);
}

// Gives a point's joints, and more of those above them each time, less of the error, until that
// changes some channel.
static bool tighten(Planner *planner, int point) {
    const Skin *skin = &planner->points.rounded;
    const Joint *joints = planner->fit->rig->rounded.joints;
    int *strikes = &planner->strikes[point_joint(&planner->points, point)];
    do {
        if (++*strikes > MAX_STRIKES)
            return false;
        bool tightened[MAX_JOINTS] = {false};
        for (int i = skin->first_influence[point]; i < skin->first_influence[point + 1]; i++) {
            int levels = 1 + (1 << min_int(*strikes / 2, 10));
            for (int j = skin->influences[i].joint; j != NO_JOINT && levels--;
                 j = joints[j].parent) {
                planner->tolerances[j] *= tightened[j] ? 1 : TIGHTENING;
                tightened[j] = true;
            }
        }
    } while (!plan_channels(planner));
    return true;
}

// Whether any moving channel must keep its value from the frame before.
static bool frame_is_tied(const Planner *planner, int frame) {
    const Track *track = planner->track;
    const bool *held = planner->exact.held + (size_t)frame * (size_t)(track->count / track->width);
    for (int c = 0; c < track->count; c++)
        if (track->channels[c].mode == LOPEI_CHANNEL_MOVING && held[c / track->width])
            return true;
    return false;
}

// Goes round the clip until every frame has been solved with the same steps. After a failure it
// starts from the frame that failed, which is the likeliest to fail again.
static bool solve_frames(Planner *planner, double work) {
    int frames = planner->track->frame_count, start = 0, most = 0;
    for (;;) {
        Arena arena = {0};
        Solver solver = solver_new(&arena, &planner->points, planner->track, planner->exact,
                                   planner->fit->error);
        int solved = 0;
        while (solved < frames && solve_frame(&solver, (start + solved) % frames))
            if (++solved > most) {
                most = solved;
                advance(planner->fit->progress, work);
            }
        arena_free(&arena);
        if (solved == frames)
            return true;
        if (!tighten(planner, solver.culprit))
            return false;
        start = (start + solved) % frames;
        while (frame_is_tied(planner, start))
            start--;
    }
}

static void fit_channels(Track *track) {
    for (int c = 0; c < track->count; c++)
        if (track->channels[c].mode == LOPEI_CHANNEL_MOVING)
            channel_fit(track, &track->channels[c]);
}

static void sweep_frames(Arena *arena, Planner *planner, double work) {
    Track *track = planner->track;
    for (int c = 0; c < track->count; c++)
        if (track->channels[c].mode == LOPEI_CHANNEL_MOVING)
            track->channels[c].spreads = NEW(arena, float, track->frame_count);
    Solver solver = solver_new(arena, &planner->points, track, planner->exact, planner->fit->error);
    fit_channels(track);
    for (int sweep = 0; sweep < planner->fit->sweeps; sweep++) {
        for (int frame = 0; frame < track->frame_count; frame++) {
            improve_frame(&solver, frame);
            advance(planner->fit->progress, work);
        }
        fit_channels(track);
    }
    for (int c = 0; c < track->count; c++) {
        channel_settle(track, &track->channels[c]);
        track->channels[c].spreads = NULL;
    }
}

bool fit_joints(Arena *arena, const Fit *fit, bool with_vertices, Track *track) {
    int joints = fit->rig->rounded.joint_count;
    int width = clip_scales(fit->rig->source, fit->clip) ? 9 : 6;
    *track = track_new(arena, joints, width, fit->frame_count, fit->restart);

    Arena work = {0};
    Planner planner = {.fit = fit, .track = track};
    planner.points = points_new(&work, fit->rig, fit->clip, with_vertices);
    planner.surveys = NEW(&work, Survey, track->count);
    planner.strikes = NEW(&work, int, joints);
    planner.tolerances = NEW(&work, float, joints);
    for (int j = 0; j < joints; j++)
        planner.tolerances[j] = 1;
    take_exact(&work, &planner);
    survey_levers(&planner);

    double pass = 1.0 / (1 + fit->sweeps);
    bool solved = solve_frames(&planner, pass);
    if (solved)
        sweep_frames(&work, &planner, pass);
    arena_free(&work);
    return solved;
}
