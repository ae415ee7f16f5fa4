// Quantizes a skeletal clip in three stages: a step size for each channel from its sensitivity,
// values for every frame, and sweeps of rate optimisation that make those take fewer bits.
#include "pack/fit/fit.h"

#include "pack/fit/solver.h"
#include "scene/motion.h"

#include <string.h>

enum {
    SENSITIVITY_FRAMES = 12, // spread through the clip
    SENSITIVITY_ROUNDS = 2,  // steps and sensitivities depend on each other
    MAX_FAILURES = 40, // by then a joint's tolerance is a thousandth, and something else is wrong
};
// These three are in tolerances, at the marker that a channel moves most.
#define MIN_AMPLITUDE 0.9f // a channel of smaller amplitude becomes a constant,
#define CONSTANT_STEP 0.6f // quantized with this step
#define MOVING_STEP 1.1f
// A step is at most this many times longer because the channels below it compensate for its error.
#define MAX_COMPENSATION 3.3f
#define TIGHTENING 0.84f        // two of these make half an octave
#define MAX_ROTATION_STEP 0.25f // radians a step: beyond it the linear model fails

// What is known of a channel before it is quantized.
typedef struct ChannelStats {
    float low, high;
    float sensitivity;   // metres that it moves some marker, for each unit of its own
    float uncompensated; // the fraction of that which the channels below cannot cancel
} ChannelStats;

// Whether the channels below one may move to cancel its error while its sensitivity is measured.
typedef enum Compensation { UNCOMPENSATED, COMPENSATED } Compensation;

typedef struct StepPlanner {
    const ClipFit *fit;
    ErrorPoints points;
    ExactChannels exact;
    Track *track;
    ChannelStats *all_stats;
    float *tolerance_scales; // per joint: the fraction of the tolerance that it may use
    int *failures;           // per joint: how often its points could not be kept within tolerance
} StepPlanner;

static void sample_exact_channels(Arena *arena, StepPlanner *planner) {
    const QuantizedRig *rig = planner->fit->rig;
    const Track *track = planner->track;
    size_t joints = (size_t)rig->quantized.joint_count, width = (size_t)track->width;
    ExactChannels *exact = &planner->exact;
    exact->channels = arena_new(arena, (size_t)track->frame_count, joints * width * sizeof(float));
    exact->still = arena_new(arena, (size_t)track->frame_count, joints);
    for (size_t j = 0; j < joints; j++) {
        float now[MAX_JOINT_CHANNELS] = {0};
        int parent = rig->quantized.joints[j].parent;
        for (size_t frame = 0; frame < (size_t)track->frame_count; frame++) {
            const Transform *pose =
                planner->fit->clip->poses + frame * (size_t)rig->source->joint_count;
            float *channels = exact->channels + (frame * joints + j) * width;
            bool *still = exact->still + frame * joints;
            still[j] = frame && (parent == NO_JOINT || still[parent]);
            rig_channels(rig, (int)j, pose, now);
            for (size_t slot = 0; slot < width; slot++) {
                ChannelStats *stats = &planner->all_stats[j * width + slot];
                still[j] = still[j] && now[slot] == (channels - joints * width)[slot];
                channels[slot] = now[slot];
                stats->low = frame ? fminf(stats->low, now[slot]) : now[slot];
                stats->high = frame ? fmaxf(stats->high, now[slot]) : now[slot];
            }
        }
    }
}

static float largest_square(const vec3s *displacements, int count) {
    float largest = 0;
    for (int p = 0; p < count; p++)
        largest = glm_max(largest, glms_vec3_norm2(displacements[p]));
    return largest;
}

// Adds to `sums` the square of the furthest that a step of each unknown moves a marker.
static void add_sensitivities(FrameSolver *solver, Compensation compensation, float *sums) {
    LinearModel *model = &solver->model;
    int markers = model->points->marker_count;
    bool compensated = compensation == COMPENSATED;
    if (compensated) {
        memset(model->errors, 0, (size_t)markers * sizeof(vec3s));
        for (int p = 0; p < markers; p++)
            solver->weights[p] = 1;
        for (int u = 0; u < model->count; u++)
            model->unknowns[u].prior_weight = 1;
        model_eliminate(model, solver->weights);
    }
    for (int u = 0; u < model->count; u++) {
        memset(solver->errors, 0, (size_t)markers * sizeof(vec3s));
        memset(solver->moves, 0, (size_t)model->count * sizeof(float));
        solver->moves[u] = 1;
        model_move(model, u, 1, solver->errors);
        for (int below = u + 1; compensated && below < model->count; below++)
            if (model_is_on_path(model, u, below)) {
                solver->moves[below] = model_best_move(model, below, solver->moves);
                model_move(model, below, solver->moves[below], solver->errors);
            }
        sums[model->unknowns[u].channel] += largest_square(solver->errors, markers);
    }
}

// The sensitivity of each moving channel, as a root mean square over some frames of the source.
static float *measure_sensitivities(Arena *arena, StepPlanner *planner, Compensation compensation) {
    Track *track = planner->track;
    FrameSolver solver =
        solver_new(arena, &planner->points, track, planner->exact, planner->fit->tolerance);
    float *sensitivities = NEW(arena, float, track->count);
    int frames = min_int(SENSITIVITY_FRAMES, track->frame_count);
    for (int i = 0; i < frames; i++) {
        int frame = (2 * i + 1) * track->frame_count / (2 * frames);
        points_seek(&planner->points, frame);
        memcpy(solver.model.channels,
               planner->exact.channels + (size_t)frame * (size_t)track->count,
               (size_t)track->count * sizeof(float));
        model_linearise(&solver.model);
        add_sensitivities(&solver, compensation, sensitivities);
    }
    for (int c = 0; c < track->count; c++)
        if (track->channels[c].mode == LOPEI_CHANNEL_MOVING)
            sensitivities[c] = sqrtf(sensitivities[c] / (float)frames) * planner->fit->tolerance /
                               track->channels[c].step;
    return sensitivities;
}

// A scale of zero, which hides a prop, leaves nothing to measure its sensitivity by, so scales are
// also measured in the bind pose.
static void add_scale_sensitivities(Arena *arena, StepPlanner *planner) {
    Track *track = planner->track;
    FrameSolver solver =
        solver_new(arena, &planner->points, track, planner->exact, planner->fit->tolerance);
    float *squares = NEW(arena, float, track->count);
    model_linearise(&solver.model);
    add_sensitivities(&solver, UNCOMPENSATED, squares);
    for (int c = 0; c < track->count; c++)
        if (c % track->width >= SCALE_SLOT)
            planner->all_stats[c].sensitivity =
                fmaxf(planner->all_stats[c].sensitivity,
                      sqrtf(squares[c]) * planner->fit->tolerance / track->channels[c].step);
}

static void set_step(Channel *channel, float unit, double step) {
    double half_octaves = 2 * portable_log(step / unit) / portable_log(2);
    channel->exponent =
        clamp_int(round_steps(half_octaves), -LOPEI_MAX_EXPONENT, LOPEI_MAX_EXPONENT);
    channel->step = lopei_channel_step(unit, channel->exponent);
}

// Chooses a channel's mode and step, and says whether they changed.
static bool plan_channel(StepPlanner *planner, int c) {
    const Track *track = planner->track;
    const ChannelStats *stats = &planner->all_stats[c];
    Channel *channel = &track->channels[c], before = *channel;
    float scale = planner->tolerance_scales[c / track->width],
          unit = planner->fit->rig->quantization.unit;
    // The change in the channel that would use up its tolerance.
    float allowance = scale * planner->fit->tolerance /
                      fmaxf(stats->sensitivity, 1e-3f * planner->fit->tolerance);
    if ((stats->high - stats->low) / 2 > MIN_AMPLITUDE * allowance) {
        float step = MOVING_STEP * allowance / stats->uncompensated;
        channel->mode = LOPEI_CHANNEL_MOVING;
        set_step(channel, unit,
                 c % track->width < ROTATION_SLOT ? step : fminf(step, MAX_ROTATION_STEP * scale));
    } else {
        set_step(channel, unit, CONSTANT_STEP * allowance);
        int32_t value = round_steps((stats->high + stats->low) / 2 / channel->step);
        channel->mode = value ? LOPEI_CHANNEL_CONSTANT : LOPEI_CHANNEL_ZERO;
        if (!value && before.mode == LOPEI_CHANNEL_ZERO)
            return false;
        for (int frame = 0; frame < track->frame_count; frame++)
            channel->values[frame] = value;
    }
    return channel->mode != before.mode || channel->exponent != before.exponent;
}

static bool plan_channels(StepPlanner *planner) {
    bool changed = false;
    for (int c = 0; c < planner->track->count; c++)
        changed |= plan_channel(planner, c);
    return changed;
}

static void choose_steps(StepPlanner *planner) {
    Track *track = planner->track;
    Arena arena = {0};
    for (int c = 0; c < track->count; c++) {
        bool unused = planner->all_stats[c].low == 0 && planner->all_stats[c].high == 0;
        track->channels[c].mode = unused ? LOPEI_CHANNEL_ZERO : LOPEI_CHANNEL_MOVING;
        track->channels[c].step = planner->fit->tolerance;
    }
    const float *sensitivities = measure_sensitivities(&arena, planner, UNCOMPENSATED);
    for (int c = 0; c < track->count; c++) {
        planner->all_stats[c].sensitivity = sensitivities[c];
        planner->all_stats[c].uncompensated = 1;
    }
    if (track->width > SCALE_SLOT)
        add_scale_sensitivities(&arena, planner);
    plan_channels(planner);
    for (int round = 0; round < SENSITIVITY_ROUNDS; round++) {
        sensitivities = measure_sensitivities(&arena, planner, COMPENSATED);
        for (int c = 0; c < track->count; c++)
            if (sensitivities[c] > 0)
                planner->all_stats[c].uncompensated = glm_clamp(
                    sensitivities[c] / planner->all_stats[c].sensitivity, 1 / MAX_COMPENSATION, 1);
        plan_channels(planner);
    }
    arena_free(&arena);
}

// Tightens the tolerance of a point's joints, and of more of their ancestors each time, until that
// changes some channel.
static bool tighten(StepPlanner *planner, int point) {
    const PointSkin *skin = &planner->points.quantized;
    const Joint *joints = planner->fit->rig->quantized.joints;
    int *failures = &planner->failures[point_joint(&planner->points, point)];
    do {
        if (++*failures > MAX_FAILURES)
            return false;
        bool tightened[MAX_JOINTS] = {false};
        for (int i = skin->first_influence[point]; i < skin->first_influence[point + 1]; i++) {
            int levels = 1 + (1 << min_int(*failures / 2, 10));
            for (int j = skin->influences[i].joint; j != NO_JOINT && levels > 0;
                 j = joints[j].parent) {
                levels--;
                planner->tolerance_scales[j] *= tightened[j] ? 1 : TIGHTENING;
                tightened[j] = true;
            }
        }
    } while (!plan_channels(planner));
    return true;
}

// Whether any moving channel must keep its value from the frame before.
static bool depends_on_previous(const StepPlanner *planner, int frame) {
    const Track *track = planner->track;
    const bool *still =
        planner->exact.still + (size_t)frame * (size_t)(track->count / track->width);
    for (int c = 0; c < track->count; c++)
        if (track->channels[c].mode == LOPEI_CHANNEL_MOVING && still[c / track->width])
            return true;
    return false;
}

// Goes round the clip until every frame has been solved with the same steps. After a failure it
// starts from the frame that failed, which is the likeliest to fail again.
static bool solve_frames(StepPlanner *planner, double work) {
    int frames = planner->track->frame_count, start = 0, most = 0;
    for (;;) {
        Arena arena = {0};
        FrameSolver solver = solver_new(&arena, &planner->points, planner->track, planner->exact,
                                        planner->fit->tolerance);
        int solved = 0;
        while (solved < frames && solve_frame(&solver, (start + solved) % frames))
            if (++solved > most) {
                most = solved;
                advance_progress(planner->fit->progress, work);
            }
        arena_free(&arena);
        if (solved == frames)
            return true;
        if (!tighten(planner, solver.worst_point))
            return false;
        start = (start + solved) % frames;
        while (depends_on_previous(planner, start))
            start--;
    }
}

static void fit_channels(Track *track) {
    for (int c = 0; c < track->count; c++)
        if (track->channels[c].mode == LOPEI_CHANNEL_MOVING)
            channel_fit_predictor(track, &track->channels[c]);
}

static void sweep_frames(Arena *arena, StepPlanner *planner, double work) {
    Track *track = planner->track;
    for (int c = 0; c < track->count; c++)
        if (track->channels[c].mode == LOPEI_CHANNEL_MOVING)
            track->channels[c].residual_scales = NEW(arena, float, track->frame_count);
    FrameSolver solver =
        solver_new(arena, &planner->points, track, planner->exact, planner->fit->tolerance);
    fit_channels(track);
    for (int sweep = 0; sweep < planner->fit->sweeps; sweep++) {
        for (int frame = 0; frame < track->frame_count; frame++) {
            improve_frame(&solver, frame);
            advance_progress(planner->fit->progress, work);
        }
        fit_channels(track);
    }
    for (int c = 0; c < track->count; c++) {
        channel_collapse_constant(track, &track->channels[c]);
        track->channels[c].residual_scales = NULL;
    }
}

bool fit_joints(Arena *arena, const ClipFit *fit, ErrorScope scope, Track *track) {
    int joints = fit->rig->quantized.joint_count;
    int width = clip_has_scale(fit->rig->source, fit->clip) ? MAX_JOINT_CHANNELS : SCALE_SLOT;
    *track = track_new(arena, joints, width, fit->frame_count, fit->restart_interval);

    Arena work = {0};
    StepPlanner planner = {.fit = fit, .track = track};
    planner.points = points_new(&work, fit->rig, fit->clip, scope);
    planner.all_stats = NEW(&work, ChannelStats, track->count);
    planner.failures = NEW(&work, int, joints);
    planner.tolerance_scales = NEW(&work, float, joints);
    for (int j = 0; j < joints; j++)
        planner.tolerance_scales[j] = 1;
    sample_exact_channels(&work, &planner);
    choose_steps(&planner);

    double pass = 1.0 / (1 + fit->sweeps);
    bool solved = solve_frames(&planner, pass);
    if (solved)
        sweep_frames(&work, &planner, pass);
    arena_free(&work);
    return solved;
}
