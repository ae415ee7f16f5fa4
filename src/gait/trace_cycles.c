// A cycle ends as it starts, has no jump in it, and swings each foot once, half a cycle apart.
// Attacks and falls may start and end in one pose too, but their feet do not take turns.
#include "gait/trace_cycles.h"

#include <stdlib.h>

enum {
    MIN_CYCLE_FRAMES = 6,
    // A cycle lasts up to MAX_CYCLE_SECONDS, but for these bounds: old formats' rates mean little.
    SHORTEST_MAX_FRAMES = 100,
    LONGEST_MAX_FRAMES = 480,
    MAX_ENDS_TRIED = 4, // for each first frame
    MAX_TRACED_CYCLES = 256,
};
#define MAX_CYCLE_SECONDS 3.0f

// In leg lengths.
#define MAX_CYCLE_GAP 0.2f  // between its ends
#define MIN_FOOT_SWING 0.2f // fore and aft
#define MIN_STEP 1e-4f      // a frame that differs less from the one before is a copy of it
// The flaw for each leg length of the worst jump from one frame to the next, and for each radian
// turned.
#define JUMP_FLAW 0.5f
#define TURN_FLAW 0.15f
// Shares of a foot's swing.
#define MAX_ASYMMETRY 0.25f // by which one foot strays from the other's path of half a cycle before
#define MAX_SWING_PATH 2.8f // a foot that goes to and fro once covers 2

typedef struct CycleSearch {
    const Trace *trace;
    bool may_gallop; // it has four legs, whose pairs need not take turns
    float *jumps;    // for each frame, its distance from where the two before were heading
    bool *is_held;   // for each frame, whether it repeats the one before
} CycleSearch;

static vec3s foot_at(const Trace *trace, int frame, int side) {
    return trace->poses[frame].points[TRACE_FEET + side];
}

// How far a foot swings fore and aft; or 0 if it does so more than once.
static float single_swing(const Trace *trace, FrameRange frames, int side) {
    float low = INFINITY, high = -INFINITY, path = 0;
    for (int frame = frames.first; frame <= frames.last; frame++) {
        float z = foot_at(trace, frame, side).z;
        low = fminf(low, z);
        high = fmaxf(high, z);
        path += fabsf(z - foot_at(trace, frame == frames.last ? frames.first : frame + 1, side).z);
    }
    return path < MAX_SWING_PATH * (high - low) ? high - low : 0;
}

// The RMS distance, seen from the side, between the left foot and the right one half a cycle later.
// A lasting offset is left out, as a body that walks with its hips turned has one.
static float asymmetry(const Trace *trace, int first, int steps) {
    vec3s sum = {{0}};
    float squares = 0;
    for (int step = 0; step < steps; step++) {
        vec3s later =
            glms_vec3_center(foot_at(trace, first + (step + steps / 2) % steps, RIGHT),
                             foot_at(trace, first + (step + (steps + 1) / 2) % steps, RIGHT));
        vec3s difference = glms_vec3_sub(foot_at(trace, first + step, LEFT), later);
        difference.x = 0;
        sum = glms_vec3_add(sum, difference);
        squares += glms_vec3_norm2(difference);
    }
    return sqrtf(fmaxf(0, squares - glms_vec3_norm2(sum) / (float)steps) / (float)steps);
}

// INFINITY if the frames are no cycle. In an open one, the first frame follows the last.
static float cycle_flaw(const CycleSearch *search, FrameRange frames, bool open) {
    const Trace *trace = search->trace;
    float swing = fminf(single_swing(trace, frames, LEFT), single_swing(trace, frames, RIGHT));
    if (swing < MIN_FOOT_SWING)
        return INFINITY;
    float uneven = asymmetry(trace, frames.first, frames.last - frames.first + open), jump = 0;
    if (uneven > MAX_ASYMMETRY * swing && !search->may_gallop)
        return INFINITY;
    for (int frame = frames.first + 2; frame <= frames.last; frame++)
        jump = fmaxf(jump, search->jumps[frame]);
    float turn = wrap_angle(trace->headings[frames.last] - trace->headings[frames.first]);
    return uneven + JUMP_FLAW * jump + TURN_FLAW * fabsf(turn);
}

static float closed_gap(const Trace *trace, int first, int last) {
    return traced_distance(&trace->poses[first], &trace->poses[last]);
}

// The gap between the ends as a closed loop or as an open one, whichever is less.
static float least_gap(const Trace *trace, int first, int last) {
    return last < trace->frame_count
               ? fminf(closed_gap(trace, first, last), trace_gap(trace, last, first))
               : INFINITY;
}

// The best cycle from a frame, among those whose ends come nearer than their neighbours' do.
static TracedCycle best_cycle_from(const CycleSearch *search, int first, int max_frames) {
    const Trace *trace = search->trace;
    TracedCycle best = {.flaw = INFINITY};
    int last = first + MIN_CYCLE_FRAMES - 1, tried = 0;
    float before = INFINITY, gap = least_gap(trace, first, last);
    for (; last < min_int(trace->frame_count, first + max_frames) && tried < MAX_ENDS_TRIED;
         last++) {
        float after = least_gap(trace, first, last + 1);
        bool open = gap < closed_gap(trace, first, last);
        // An open loop whose first frame does come next is better cut with it.
        bool closes_next =
            open && after < INFINITY && closed_gap(trace, first, last + 1) <= gap + MIN_STEP;
        if (gap < MAX_CYCLE_GAP && gap <= before + MIN_STEP && gap <= after && !closes_next &&
            !search->is_held[last]) {
            FrameRange frames = {first, last};
            float flaw = gap + cycle_flaw(search, frames, open);
            tried += flaw < INFINITY;
            if (flaw < best.flaw)
                best = (TracedCycle){frames, flaw};
        }
        before = gap;
        gap = after;
    }
    return best;
}

static int compare_flaws(const void *a, const void *b) {
    const TracedCycle *x = a, *y = b;
    return x->flaw != y->flaw ? (x->flaw < y->flaw ? -1 : 1) : x->frames.first - y->frames.first;
}

// A much shorter one does not count: it may be only a twitch of the feet in a gallop's flight.
static bool overlaps_any(TracedCycles cycles, FrameRange frames) {
    for (int i = 0; i < cycles.count; i++) {
        FrameRange other = cycles.items[i].frames;
        if (frames.first < other.last && other.first < frames.last &&
            2 * (other.last - other.first) > frames.last - frames.first)
            return true;
    }
    return false;
}

TracedCycles trace_cycles(Arena *arena, const GaitRig *rig, const Trace *trace) {
    int count = trace->frame_count;
    CycleSearch search = {trace, .may_gallop = rig->foot_count > 2,
                          .jumps = NEW(arena, float, count), .is_held = NEW(arena, bool, count)};
    for (int frame = 1; frame < count; frame++) {
        search.is_held[frame] = closed_gap(trace, frame - 1, frame) < MIN_STEP;
        search.jumps[frame] = frame > 1 ? trace_gap(trace, frame - 1, frame) : 0;
    }
    int max_frames =
        (int)glm_clamp(MAX_CYCLE_SECONDS * trace->fps, SHORTEST_MAX_FRAMES, LONGEST_MAX_FRAMES);
    TracedCycles all = {0}, chosen = {0};
    for (int first = 0; first + MIN_CYCLE_FRAMES <= count; first++) {
        if (search.is_held[first + 1])
            continue;
        TracedCycle cycle = best_cycle_from(&search, first, max_frames);
        if (cycle.flaw < INFINITY)
            LIST_ADD(arena, all, cycle);
    }
    if (all.count)
        qsort(all.items, (size_t)all.count, sizeof *all.items, compare_flaws);
    for (int i = 0; i < all.count && chosen.count < MAX_TRACED_CYCLES; i++)
        if (!overlaps_any(chosen, all.items[i].frames))
            LIST_ADD(arena, chosen, all.items[i]);
    return chosen;
}
