// Splits a take at every quick movement, and ranks the quiet stretches that are left.
#include "gait/trace_idle.h"

// Shares of the cycle's own pace and length, since old formats' frame rates mean little.
#define MAX_QUIET_PACE 0.4f
#define MIN_IDLE_LENGTH 0.5f
// In leg lengths. A body that sits, lies or holds its arms out is further from the cycle's mean.
#define MAX_POSTURE_GAP 0.45f
#define MAX_HIP_SINK 0.3f
#define MAX_HAND_SPREAD 0.55f // beyond where the cycle has them, both together
#define MIN_BREATH 1e-3f      // a stretch that moves less is one pose, held
// A join is a step of more than these leg lengths, and this many times a step next to it.
#define MIN_JOIN 0.01f
#define JOIN_RATIO 4.0f
// Costs, in leg lengths: of a held pose, which may be only padding, and of lasting one cycle rather
// than for ever.
#define HELD_COST 0.15f
#define BREVITY_COST 0.08f
// Leg lengths of seam that are worth giving up the whole stretch's length to avoid.
#define TRIM_COST 0.02f
enum { MAX_IDLE_FRAMES = 1200 }; // it bounds the search for a loop

// How far the body moves from the frame before: its limbs, or else the whole of it.
static float pace_at(const Trace *trace, int frame) {
    return fmaxf(traced_distance(&trace->poses[frame - 1], &trace->poses[frame]),
                 glms_vec3_distance(trace->hips[frame - 1], trace->hips[frame]) / 2);
}

// Whether the pose jumps on its way to this frame, as it does where two motions were joined.
static bool is_join(const Trace *trace, int frame) {
    float before = frame > 1 ? pace_at(trace, frame - 1) : 0;
    float after = frame + 1 < trace->frame_count ? pace_at(trace, frame + 1) : 0;
    return pace_at(trace, frame) > fmaxf(MIN_JOIN, JOIN_RATIO * fminf(before, after));
}

static float hip_height_in(const TracedPose *pose) {
    return -fminf(pose->points[TRACE_FEET + LEFT].y, pose->points[TRACE_FEET + RIGHT].y);
}

static float hand_span(const TracedPose *pose) {
    return fabsf(pose->points[TRACE_HANDS + LEFT].x - pose->points[TRACE_HANDS + RIGHT].x);
}

static bool stands_like(const TracedPose *pose, const TracedPose *usual) {
    return traced_distance(pose, usual) < MAX_POSTURE_GAP &&
           hip_height_in(pose) > hip_height_in(usual) - MAX_HIP_SINK &&
           hand_span(pose) < hand_span(usual) + 2 * MAX_HAND_SPREAD;
}

// The part of a stretch, and at least half of it, that loops best.
static FrameRange best_loop(const Trace *trace, FrameRange stretch) {
    int length = min_int(stretch.last - stretch.first, MAX_IDLE_FRAMES);
    FrameRange best = stretch;
    float least = INFINITY;
    for (int first = stretch.first; first <= stretch.first + length / 2; first++)
        for (int last = first + (length + 1) / 2; last <= stretch.first + length; last++) {
            float cost = traced_distance(&trace->poses[first], &trace->poses[last]) +
                         TRIM_COST * (1 - (float)(last - first) / (float)length);
            if (cost < least) {
                least = cost;
                best = (FrameRange){first, last};
            }
        }
    return best;
}

static float idle_cost(const Trace *trace, FrameRange frames, const TracedPose *usual,
                       int cycle_steps) {
    TracedPose mean = trace_mean(trace, frames);
    float count = (float)(frames.last - frames.first + 1), sway = 0;
    for (int frame = frames.first; frame <= frames.last; frame++)
        sway += traced_distance(&trace->poses[frame], &mean) / count;
    return traced_distance(&mean, usual) + (sway < MIN_BREATH ? HELD_COST : sway) +
           BREVITY_COST * (float)cycle_steps / count;
}

bool trace_idle(const Trace *trace, FrameRange cycle, FrameRange *idle) {
    TracedPose usual = trace_mean(trace, cycle);
    int steps = cycle.last - cycle.first;
    float quiet_pace = 0, least = INFINITY;
    for (int frame = cycle.first + 1; frame <= cycle.last; frame++)
        quiet_pace += MAX_QUIET_PACE / (float)steps *
                      traced_distance(&trace->poses[frame - 1], &trace->poses[frame]);
    for (int first = 0, last; first < trace->frame_count; first = last + 1) {
        last = first;
        while (last + 1 < trace->frame_count && pace_at(trace, last + 1) < quiet_pace &&
               !is_join(trace, last + 1) && stands_like(&trace->poses[last], &usual))
            last++;
        if ((float)(last - first) < MIN_IDLE_LENGTH * (float)steps)
            continue;
        FrameRange loop = best_loop(trace, (FrameRange){first, last});
        float cost = idle_cost(trace, loop, &usual, steps);
        if (cost < least) {
            least = cost;
            *idle = loop;
        }
    }
    return least < INFINITY;
}
