// Tries each cycle of a take as the gait would use it, and picks the most ordinary walk and run.
#include "gait/timeline.h"

#include "gait/extract.h"
#include "gait/facing.h"
#include "gait/trace_cycles.h"
#include "gait/trace_idle.h"
#include "scene/motion.h"

// Leg lengths. A cycle with a shorter stride is a dance or a shuffle, and one with lower hips is a
// crawl, or is lying down.
#define MIN_CYCLE_STRIDE 0.9f
#define MIN_CYCLE_HIP_HEIGHT 0.55f
// What a cycle costs, beside its flaw: for each leg length that the hips sink, or that the hands
// are from mirroring each other, as they are when it walks and strikes.
#define SINK_COST 1.0f
#define LOPSIDED_COST 0.2f
// Of equals the earliest wins, since a timeline starts with the plain motions.
#define LATENESS_COST 0.005f
// A hand-keyed run may never leave the ground. It is still a run if it is this much faster than the
// walk.
#define MIN_RUN_SPEED_RATIO 1.6f
// A sneak is slower than the walk too, but it is crouched, and costs more than this beyond it.
#define MAX_WALK_HANDICAP 0.05f
// And a hand-keyed walk may barely touch it. It is still a walk if its feet are down for longer
// than any run's, or for a quarter of the time where another cycle is far faster, as a trot's are.
#define MAX_RUNNING_DUTY 0.42f
#define MIN_TROTTING_DUTY 0.25f
#define MIN_GALLOP_SPEED_RATIO 1.8f

typedef struct ForwardCycle {
    FrameRange frames; // of the trace
    bool is_walk;
    float duty;  // the share of the time that a foot is down
    float speed; // metres a second
    float cost;
} ForwardCycle;

typedef struct ForwardCycles {
    LIST(ForwardCycle) list;
    int backward_count; // of the cycles that were left out for going backward
} ForwardCycles;

static FrameRange numbered(const Clip *take, FrameRange frames) {
    return (FrameRange){take->numbers.first + frames.first, take->numbers.first + frames.last};
}

// INFINITY if the body is not up on its legs.
static float posture_cost(const Trace *trace, FrameRange frames) {
    TracedPose mean = trace_mean(trace, frames);
    float hip_height = 0;
    for (int frame = frames.first; frame <= frames.last; frame++) {
        const vec3s *feet = trace->poses[frame].points + TRACE_FEET;
        hip_height = fmaxf(hip_height, -fminf(feet[LEFT].y, feet[RIGHT].y));
    }
    if (hip_height < MIN_CYCLE_HIP_HEIGHT)
        return INFINITY;
    vec3s mirrored = glms_vec3_mul(mean.points[TRACE_HANDS + RIGHT], v3(-1, 1, 1));
    return SINK_COST * fmaxf(0, 1 - hip_height) +
           LOPSIDED_COST * glms_vec3_distance(mean.points[TRACE_HANDS + LEFT], mirrored);
}

static void try_cycle(GaitRig rig, const Clip *take, ForwardCycle cycle, ForwardCycles *found) {
    Arena work = {0}, *results = rig.arena;
    Context quiet = {.arena = &work};
    rig.arena = &work;
    Clip clip = clip_cut(&work, rig.scene, take, numbered(take, cycle.frames));
    clip.name = "";
    SampledLoop *loop = NEW(&work, SampledLoop, 1);
    if (loop_extract(&quiet, &rig, &clip, loop) &&
        loop->speed * loop->period > MIN_CYCLE_STRIDE * rig.leg_length) {
        cycle.is_walk = loop->is_walk;
        cycle.duty = loop_duty(&rig, loop);
        cycle.speed = loop->speed;
        LIST_ADD(results, found->list, cycle);
    }
    found->backward_count += loop->backward;
    arena_free(&work);
}

static ForwardCycles forward_cycles(const GaitRig *rig, const Clip *take, const Trace *trace,
                                    TracedCycles cycles) {
    ForwardCycles found = {0};
    for (int i = 0; i < cycles.count; i++) {
        const TracedCycle *cycle = &cycles.items[i];
        float cost = cycle->flaw + posture_cost(trace, cycle->frames) +
                     LATENESS_COST * (float)cycle->frames.first / (float)trace->frame_count;
        if (cost < INFINITY)
            try_cycle(*rig, take, (ForwardCycle){cycle->frames, .cost = cost}, &found);
    }
    return found;
}

// The best walk or run within these speeds, or NULL.
static const ForwardCycle *best_cycle(const ForwardCycles *cycles, bool is_walk, float slowest,
                                      float fastest) {
    const ForwardCycle *best = NULL;
    for (int i = 0; i < cycles->list.count; i++) {
        const ForwardCycle *cycle = &cycles->list.items[i];
        if (cycle->is_walk == is_walk && cycle->speed > slowest && cycle->speed < fastest &&
            (!best || cycle->cost < best->cost))
            best = cycle;
    }
    return best;
}

static int cycle_steps(const ForwardCycle *cycle) {
    return cycle->frames.last - cycle->frames.first;
}

// Where every cycle keeps a foot down, a run is a much faster one with quicker steps.
static void find_grounded_run(const ForwardCycles *cycles, const ForwardCycle **walk,
                              const ForwardCycle **run) {
    const ForwardCycle *fast =
        best_cycle(cycles, true, (*walk)->speed * MIN_RUN_SPEED_RATIO, INFINITY);
    const ForwardCycle *slow =
        fast ? *walk : best_cycle(cycles, true, 0, (*walk)->speed / MIN_RUN_SPEED_RATIO);
    fast = fast ? fast : *walk;
    if (slow && cycle_steps(fast) < cycle_steps(slow) &&
        slow->cost < fast->cost + MAX_WALK_HANDICAP) {
        *walk = slow;
        *run = fast;
    }
}

// Where no cycle is clearly a walk, those that nearly are will do.
static void admit_light_walks(ForwardCycles *cycles) {
    if (best_cycle(cycles, true, 0, INFINITY))
        return;
    float top_speed = 0;
    for (int i = 0; i < cycles->list.count; i++)
        top_speed = fmaxf(top_speed, cycles->list.items[i].speed);
    for (int i = 0; i < cycles->list.count; i++) {
        ForwardCycle *cycle = &cycles->list.items[i];
        bool is_outrun = top_speed > MIN_GALLOP_SPEED_RATIO * cycle->speed;
        cycle->is_walk = cycle->duty > (is_outrun ? MIN_TROTTING_DUTY : MAX_RUNNING_DUTY);
    }
}

static Timeline choose_motions(const Clip *take, const Trace *trace, const ForwardCycles *cycles) {
    Timeline timeline = {0};
    const ForwardCycle *walk = best_cycle(cycles, true, 0, INFINITY);
    const ForwardCycle *run = best_cycle(cycles, false, walk ? walk->speed : 0, INFINITY);
    run = run ? run : best_cycle(cycles, false, 0, INFINITY);
    if (walk && !run)
        find_grounded_run(cycles, &walk, &run);
    if (!walk && !run)
        return timeline;
    FrameRange idle = {0};
    timeline.found[LOCOMOTION_IDLE] = trace_idle(trace, (walk ? walk : run)->frames, &idle);
    timeline.found[LOCOMOTION_WALK] = walk;
    timeline.found[LOCOMOTION_RUN] = run;
    timeline.frames[LOCOMOTION_IDLE] = numbered(take, idle);
    if (walk)
        timeline.frames[LOCOMOTION_WALK] = numbered(take, walk->frames);
    if (run)
        timeline.frames[LOCOMOTION_RUN] = numbered(take, run->frames);
    // Up to a cycle is left over at each end of a stretch of them.
    int steps = cycle_steps(walk ? walk : run);
    for (int i = 0; i < cycles->list.count; i++)
        steps += cycle_steps(&cycles->list.items[i]);
    timeline.share_of_cycles = fminf(1, (float)steps / (float)trace->frame_count);
    return timeline;
}

Timeline timeline_search(const Scene *scene, const Clip *take) {
    Timeline timeline = {0};
    Arena arena = {0};
    Context quiet = {.arena = &arena};
    GaitRig rig;
    if (take->poses && gait_rig_init(&quiet, &arena, scene, &rig)) {
        Trace trace = trace_take(&arena, &rig, take);
        TracedCycles traced = trace_cycles(&arena, &rig, &trace);
        ForwardCycles cycles = forward_cycles(&rig, take, &trace, traced);
        // As for whole clips, several that all go backward show that the body was found reversed.
        if (!cycles.list.count && cycles.backward_count > 1) {
            rig_swap_sides(&rig);
            cycles = forward_cycles(&rig, take, &trace, traced);
        }
        admit_light_walks(&cycles);
        timeline = choose_motions(take, &trace, &cycles);
    }
    arena_free(&arena);
    return timeline;
}
