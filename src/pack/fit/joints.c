// Quantizes a skeletal clip in three stages: a step size for each channel from its sensitivity,
// values for every frame, and sweeps of rate optimisation that make those take fewer bits.
#include "pack/fit/fit.h"

#include "pack/fit/sensitivity.h"
#include "pack/fit/solver.h"
#include "scene/motion.h"

#include <string.h>

enum {
    SENSITIVITY_FRAMES = 12, // spread through the clip
    SENSITIVITY_ROUNDS = 2,  // steps and sensitivities depend on each other
    SHORT_PATH = 24,         // joints: longer than any limb
    LAPS_PER_DOUBLING = 3,   // of the failures that a lap of the clip gathers
    LOCAL_FAILURES = 8,      // after these, a joint's whole path to the root is tightened
    MAX_FAILURES = 40, // by then a joint's tolerance is a thousandth, and something else is wrong
};
// These three are in tolerances, at the marker that a channel moves most.
#define MIN_AMPLITUDE 0.9f // a channel of smaller amplitude becomes a constant,
#define CONSTANT_STEP 0.6f // quantized with this step
#define MOVING_STEP 1.15f
// A step is at most this many times longer because the channels below it compensate for its error.
#define MAX_COMPENSATION 3.3f
#define TIGHTENING 0.84f        // two of these make half an octave
#define MAX_ROTATION_STEP 0.25f // radians a step: beyond it the linear model fails
// The fallback: a joint held to less of the tolerance than this may translate, even if its source
// does not. It can then cancel any error in its position, which rotations cannot along a bone.
#define TRANSLATING_SCALE 0.25f

// What is known of a channel before it is quantized.
typedef struct ChannelStats {
    float low, high;
    float jump;          // the most that it changes from a frame to the next
    float sensitivity;   // metres that it moves some marker, for each unit of its own
    float uncompensated; // the fraction of that which the channels below cannot cancel
} ChannelStats;

typedef struct StepPlanner {
    const ClipFit *fit;
    ErrorPoints points;
    PointBlocks blocks;
    ExactChannels exact;
    Track *track;
    ChannelStats *all_stats;
    float *tolerance_scales; // per joint: the fraction of the tolerance that it may use
    float *constant_scales;  // per joint: the fraction of that which a constant may use
    int *failures;           // per joint: how often its points could not be kept within tolerance
    int frames_reached;      // in the longest lap so far
} StepPlanner;

// Of a frame's progress: solving it is one pass, and each sweep another.
static double pass_share(const ClipFit *fit) {
    return 1.0 / (1 + sweep_count(fit));
}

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
                if (frame)
                    stats->jump =
                        fmaxf(stats->jump, fabsf(now[slot] - (channels - joints * width)[slot]));
                stats->low = frame ? fminf(stats->low, now[slot]) : now[slot];
                stats->high = frame ? fmaxf(stats->high, now[slot]) : now[slot];
            }
        }
    }
}

// Nothing cancels the errors of constants, so the joints of a long path share one allowance.
static void share_constant_errors(Arena *arena, StepPlanner *planner) {
    const Scene *skeleton = &planner->fit->rig->quantized;
    int *above = NEW(arena, int, skeleton->joint_count),
        *below = NEW(arena, int, skeleton->joint_count);
    for (int j = skeleton->joint_count - 1; j >= 0; j--) {
        int parent = skeleton->joints[j].parent;
        if (parent != NO_JOINT)
            below[parent] = max_int(below[parent], below[j] + 1);
    }
    for (int j = 0; j < skeleton->joint_count; j++) {
        int parent = skeleton->joints[j].parent;
        above[j] = parent == NO_JOINT ? 0 : above[parent] + 1;
        planner->constant_scales[j] = fminf(1, SHORT_PATH / (float)(above[j] + 1 + below[j]));
    }
}

// The sensitivity of each moving channel, as a root mean square over some frames of the source.
static float *measure_sensitivities(Arena *arena, StepPlanner *planner, Compensation compensation) {
    Track *track = planner->track;
    LinearModel model = model_new(arena, &planner->points, track, planner->fit->tolerance);
    float *sensitivities = NEW(arena, float, track->count);
    int frames = min_int(SENSITIVITY_FRAMES, track->frame_count);
    for (int i = 0; i < frames; i++) {
        int frame = (2 * i + 1) * track->frame_count / (2 * frames);
        points_seek(&planner->points, frame);
        memcpy(model.channels, planner->exact.channels + (size_t)frame * (size_t)track->count,
               (size_t)track->count * sizeof(float));
        add_squared_sensitivities(&model, compensation, sensitivities);
    }
    for (int c = 0; c < track->count; c++)
        sensitivities[c] = sqrtf(sensitivities[c] / (float)frames);
    return sensitivities;
}

// A scale of zero, which hides a prop, leaves nothing to measure its sensitivity by, so scales are
// also measured in the bind pose.
static void add_scale_sensitivities(Arena *arena, StepPlanner *planner) {
    Track *track = planner->track;
    LinearModel model = model_new(arena, &planner->points, track, planner->fit->tolerance);
    float *squares = NEW(arena, float, track->count);
    add_squared_sensitivities(&model, UNCOMPENSATED, squares);
    for (int c = 0; c < track->count; c++)
        if (c % track->width >= SCALE_SLOT)
            planner->all_stats[c].sensitivity =
                fmaxf(planner->all_stats[c].sensitivity, sqrtf(squares[c]));
}

// The format's step that is nearest to `step`, of those that keep the channel's numbers short
// enough to write: its first value, and residuals of a few jumps.
static void set_step(Channel *channel, const ChannelStats *stats, float unit, double step) {
    const float most_steps = 0.49f * LOPEI_MAX_NUMBER;
    float reach = fmaxf(fmaxf(-stats->low, stats->high), 4 * stats->jump);
    double half_octaves = 2 * portable_log(step / unit) / portable_log(2);
    int exponent = clamp_int(round_steps(half_octaves), -LOPEI_MAX_EXPONENT, LOPEI_MAX_EXPONENT);
    while (exponent < LOPEI_MAX_EXPONENT && lopei_channel_step(unit, exponent) * most_steps < reach)
        exponent++;
    channel->exponent = exponent;
    channel->step = lopei_channel_step(unit, exponent);
}

// Chooses a channel's mode and step, and says whether they changed.
static bool plan_channel(StepPlanner *planner, int c) {
    const Track *track = planner->track;
    const ChannelStats *stats = &planner->all_stats[c];
    Channel *channel = &track->channels[c], before = *channel;
    float scale = planner->tolerance_scales[c / track->width],
          unit = planner->fit->rig->quantization.unit, tolerance = planner->fit->tolerance;
    bool translates = c % track->width < ROTATION_SLOT;
    bool must_move = translates && scale < TRANSLATING_SCALE;
    // The change in the channel that would use up its tolerance.
    float allowance =
        scale * tolerance / fmaxf(stats->sensitivity, must_move ? 1 : 1e-3f * tolerance);
    float constant_allowance = allowance * planner->constant_scales[c / track->width];
    if (must_move || (stats->high - stats->low) / 2 > MIN_AMPLITUDE * constant_allowance) {
        float step = MOVING_STEP * allowance / stats->uncompensated;
        channel->mode = LOPEI_CHANNEL_MOVING;
        set_step(channel, stats, unit, translates ? step : fminf(step, MAX_ROTATION_STEP * scale));
    } else {
        set_step(channel, stats, unit, CONSTANT_STEP * constant_allowance);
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

// Tightens the tolerance of the joints at fault, and of more of their ancestors each time, until
// that changes some channel.
static bool tighten(StepPlanner *planner, const bool *at_fault) {
    const Scene *skeleton = &planner->fit->rig->quantized;
    do {
        int levels[MAX_JOINTS] = {0}; // to be tightened from each joint up, itself included
        for (int j = skeleton->joint_count - 1; j >= 0; j--) {
            int failures = planner->failures[j] += at_fault[j], parent = skeleton->joints[j].parent;
            if (failures > MAX_FAILURES)
                return false;
            if (at_fault[j])
                levels[j] = max_int(levels[j], failures > LOCAL_FAILURES ? MAX_JOINTS
                                                                         : 1 + (1 << failures / 2));
            planner->tolerance_scales[j] *= levels[j] > 0 ? TIGHTENING : 1;
            if (parent != NO_JOINT)
                levels[parent] = max_int(levels[parent], levels[j] - 1);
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

// Solves frames from `start` round the clip, until `patience` of them have failed, or the first
// has, or one fails for no new reason. Returns the first that failed, or -1.
static int solve_lap(StepPlanner *planner, FrameSolver *solver, int start, int patience) {
    int frames = planner->track->frame_count, first_failed = -1;
    for (int i = 0; i < frames && patience > 0; i++) {
        int frame = (start + i) % frames, known_faults = solver->fault_count;
        if (!solve_frame(solver, frame)) {
            first_failed = first_failed < 0 ? frame : first_failed;
            patience = i > 0 && solver->fault_count > known_faults ? patience - 1 : 0;
        }
        if (i == planner->frames_reached) {
            planner->frames_reached++;
            advance_progress(planner->fit->progress, pass_share(planner->fit));
        }
    }
    return first_failed;
}

// Goes round the clip until every frame has been solved with the same steps. After a failure it
// starts from the frame that failed, which is the likeliest to fail again. Later laps gather more
// failures, or a rig of many limbs would take a lap for each.
static bool solve_frames(StepPlanner *planner) {
    for (int lap = 0, start = 0;; lap++) {
        Arena arena = {0};
        FrameSolver solver = solver_new(&arena, &planner->blocks, planner->track, planner->exact,
                                        planner->fit->tolerance);
        start = solve_lap(planner, &solver, start, 1 << min_int(lap / LAPS_PER_DOUBLING, 16));
        bool again = start >= 0 && tighten(planner, solver.at_fault);
        arena_free(&arena);
        if (!again)
            return start < 0;
        while (depends_on_previous(planner, start))
            start--;
    }
}

static void fit_channels(Track *track) {
    for (int c = 0; c < track->count; c++)
        if (track->channels[c].mode == LOPEI_CHANNEL_MOVING)
            channel_fit_predictor(track, &track->channels[c]);
}

static void sweep_frames(Arena *arena, StepPlanner *planner) {
    Track *track = planner->track;
    for (int c = 0; c < track->count; c++)
        if (track->channels[c].mode == LOPEI_CHANNEL_MOVING)
            track->channels[c].residual_scales = NEW(arena, float, track->frame_count);
    fit_channels(track);
    for (int sweep = 0; sweep < sweep_count(planner->fit); sweep++) {
        Arena work = {0};
        FrameSolver solver =
            solver_new(&work, &planner->blocks, track, planner->exact, planner->fit->tolerance);
        solver.random += (uint64_t)sweep;
        for (int frame = 0; frame < track->frame_count; frame++) {
            improve_frame(&solver, frame);
            advance_progress(planner->fit->progress, pass_share(planner->fit));
        }
        arena_free(&work);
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
        planner.tolerance_scales[j] = fit->rig->quantization.clip_share;
    planner.constant_scales = NEW(&work, float, joints);
    share_constant_errors(&work, &planner);
    sample_exact_channels(&work, &planner);
    choose_steps(&planner);

    planner.blocks = point_blocks_new(&work, &planner.points);
    bool solved = solve_frames(&planner);
    if (solved)
        sweep_frames(&work, &planner);
    arena_free(&work);
    return solved;
}
