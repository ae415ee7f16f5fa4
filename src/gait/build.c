// The steps from clips to a gait, in order, and the report on them.
#include "gait/build.h"

#include "gait/facing.h"
#include "gait/idle.h"
#include "gait/keys.h"
#include "gait/title.h"

// Cycles closer in speed than this ratio leave no room to blend between them.
#define LEAST_SPEED_RATIO 1.02f
// A run made by eye, in place, may have feet that go no faster than the walk's. It is given these
// times the walk's speed and, at the least, its cadence.
#define RUN_SPEED_RATIO 1.8f
#define RUN_CADENCE_RATIO 1.2f

// Puts a loop in its place by speed, unless another has that place.
static void add_loop(Context *ctx, const Loop *loop, Loop *loops, int *count) {
    for (const Loop *other = loops; other < loops + *count; other++)
        if (fmaxf(loop->speed, other->speed) <
            LEAST_SPEED_RATIO * fminf(loop->speed, other->speed)) {
            note(ctx, "gait: \"%s\" is left out, as \"%s\" goes at %.2f m/s too", loop->clip->name,
                 other->clip->name, other->speed);
            return;
        }
    int at = (*count)++;
    for (; at > 0 && loops[at - 1].speed > loop->speed; at--)
        loops[at] = loops[at - 1];
    loops[at] = *loop;
}

// Speeds up the fastest of `count` runs if it would not outrun the walk. Slower ones are jogs.
static void outrun(Context *ctx, const Loop *walk, Loop *runs, int count) {
    Loop *run = runs;
    for (int i = 1; i < count; i++)
        run = runs[i].speed > run->speed ? &runs[i] : run;
    if (!walk->walks || run->walks || run->travels || run->speed >= LEAST_SPEED_RATIO * walk->speed)
        return;
    note(ctx, "gait: the feet of \"%s\" go at only %.2f m/s, so it is made to outrun \"%s\"",
         run->clip->name, run->speed, walk->clip->name);
    run->speed = RUN_SPEED_RATIO * walk->speed;
    run->period = fminf(run->period, walk->period / RUN_CADENCE_RATIO);
}

// As loop_cut, with an error that names the clip.
static bool cut_loop(Context *ctx, const Rig *rig, const Clip *clip, Loop *loop) {
    return loop_cut(ctx, rig, clip, loop) ||
           fail(ctx, ctx->error.kind, "\"%s\" holds no cycle of a walk or a run: %s", clip->name,
                error_line(ctx));
}

// Why a clip holds no cycle, or NULL if it does.
static const char *fault_of(Context *ctx, const Rig *rig, const Clip *clip) {
    Context quiet = {.arena = rig->arena};
    if (cut_loop(&quiet, rig, clip, NEW(rig->arena, Loop, 1)))
        return NULL;
    return arena_printf(ctx->arena, "%s", quiet.error.cause);
}

// Why there is no walk, or no run, although a clip is named as one. NULL if none is at fault.
static const char *explain_missing(Context *ctx, const Rig *rig, bool walk) {
    for (int i = 0; i < rig->scene->clip_count; i++) {
        Role role = read_title(rig->scene->clips[i].name).role;
        if (role_takes_steps(role) && (role == WALK) == walk)
            return fault_of(ctx, rig, &rig->scene->clips[i]);
    }
    return NULL;
}

// Fails if there is neither a walk nor a run.
static bool report_missing(Context *ctx, const Rig *rig, const GaitClips *clips) {
    const char *walk = clips->walk == NO_CLIP ? explain_missing(ctx, rig, true) : NULL;
    const char *run = clips->run_count ? NULL : explain_missing(ctx, rig, false);
    if (clips->walk == NO_CLIP && !clips->run_count)
        return fail(ctx, ERROR_MISMATCH,
                    "a gait needs a walk or a run, and %s; name one with --walk",
                    walk  ? walk
                    : run ? run
                          : "no clip was recognised as either");
    if (walk || run)
        note(ctx, "gait: %s", walk ? walk : run);
    return true;
}

// Cuts a loop from each of the moving clips, slowest first.
static bool cut_loops(Context *ctx, const Rig *rig, const GaitClips *clips, Loop *loops,
                      int *count) {
    Loop *cut = NEW(rig->arena, Loop, LOPEI_MAX_CYCLES), *end = cut;
    for (int i = -1; i < clips->run_count; i++) {
        int index = i < 0 ? clips->walk : clips->runs[i];
        if (index != NO_CLIP && !cut_loop(ctx, rig, &rig->scene->clips[index], end++))
            return false;
    }
    if (clips->walk != NO_CLIP && clips->run_count)
        outrun(ctx, cut, cut + 1, clips->run_count);
    *count = 0;
    for (const Loop *loop = cut; loop < end; loop++)
        add_loop(ctx, loop, loops, count);
    return true;
}

static Gait *gait_new(Arena *arena, const Rig *rig, int cycle_count, GaitOptions options) {
    Gait *gait = NEW(arena, Gait, 1);
    gait->plan = (lopei_gait){
        .cycle_count = cycle_count,
        .key_count = options.key_count ? options.key_count : DEFAULT_KEYS,
        .foot_count = rig->foot_count,
        .plain = options.plain,
        .locks_feet = !options.plain && !options.no_lock,
    };
    int frames = lopei_gait_pose_count(&gait->plan);
    gait->keys = (Clip){.name = "keys", .frame_count = frames, .fps = 1};
    gait->keys.poses = NEW(arena, Transform, frames * rig->scene->joint_count);
    return gait;
}

static void add_idle(Context *ctx, const Rig *rig, const Sole *soles, int clip, const Loop *slowest,
                     Gait *gait) {
    if (clip == NO_CLIP) {
        idle_derive(rig, soles, slowest, gait->keys.poses);
        gait->plan.clip_heading = slowest->heading;
        note(ctx, "gait: no idle, so a standing pose was made from \"%s\"", slowest->clip->name);
    } else {
        gait->plan.clip_heading = idle_take(rig, soles, &rig->scene->clips[clip], gait->keys.poses);
        note(ctx, "gait: stands as in \"%s\"", rig->scene->clips[clip].name);
    }
}

static void add_cycle(Context *ctx, const Rig *rig, const Sole *soles, Loop *loop, Gait *gait,
                      int index) {
    lopei_cycle *cycle = &gait->plan.cycles[index];
    cycle->name = loop->clip->name;
    float speed = loop->speed;
    stances_find(rig, soles, loop, cycle->stances);
    if (index) // it must stay the faster
        loop->speed = fmaxf(loop->speed, fminf(speed, 2 * cycle[-1].speed));
    cycle->speed = loop->speed;
    cycle->stride = loop->speed * loop->period;
    // A foot's timing blends from one cycle to the next by the shorter way round.
    for (int foot = 0; foot < rig->foot_count; foot++) {
        float near = index ? cycle[-1].stances[foot].middle : foot ? 0.5f : 0;
        cycle->stances[foot].middle -= roundf(cycle->stances[foot].middle - near);
    }
    float distance = (gait->plan.plain ? keys_pick : keys_fit)(rig, loop, gait, index);
    note(ctx,
         "gait: \"%s\", frames %d to %d: %.2f m/s %s, a stride of %.2f m, each foot down %.0f%% of "
         "the time; %d keys stray a mean %.1f%% of the height",
         cycle->name, loop->lap.first, loop->lap.first + loop->lap.steps - loop->lap.open,
         cycle->speed, loop->travels ? "by its travel" : "by its feet", cycle->stride,
         100 * loop_duty(rig, loop), gait->plan.key_count, 100 * distance / rig->scene->height);
}

static bool build(Context *ctx, const Rig *rig, const GaitClips *clips, GaitOptions options,
                  const Gait **built) {
    if (clips->idle != NO_CLIP && !rig->scene->clips[clips->idle].poses)
        return fail(ctx, ERROR_MISMATCH, "\"%s\" cannot be the idle: it does not pose the skeleton",
                    rig->scene->clips[clips->idle].name);
    Loop *loops = NEW(rig->arena, Loop, LOPEI_MAX_CYCLES);
    int count;
    if (!report_missing(ctx, rig, clips) || !cut_loops(ctx, rig, clips, loops, &count))
        return false;
    Gait *gait = gait_new(ctx->arena, rig, count, options);
    Sole soles[LOPE_MAX_FEET];
    soles_find(rig, loops, soles);
    for (int foot = 0; foot < rig->foot_count; foot++)
        gait->plan.legs[foot] = soles[foot].leg;
    add_idle(ctx, rig, soles, clips->idle, loops, gait);
    soles_measure_legs(rig, gait->keys.poses, soles);
    for (int i = 0; i < count; i++)
        add_cycle(ctx, rig, soles, &loops[i], gait, i);
    for (int i = 0; gait->plan.locks_feet && i < count; i++)
        keys_reach_ground(rig, soles, gait, i);
    *built = gait;
    return true;
}

bool gait_build(Context *ctx, Scene *scene, const GaitClips *clips, GaitOptions options) {
    if (options.key_count &&
        (options.key_count < LOPEI_MIN_KEYS || options.key_count > LOPEI_MAX_KEYS))
        return fail(ctx, ERROR_MISMATCH, "a cycle takes from %d to %d keys", LOPEI_MIN_KEYS,
                    LOPEI_MAX_KEYS);
    Arena arena = {0};
    Rig rig;
    bool built = rig_open(ctx, &arena, scene, &rig);
    if (built && face_as_clips_go(&rig)) {
        body_turn_about(&scene->body);
        note(ctx, "gait: its legs seem to face one way and its clips all go the other; it follows "
                  "the clips");
    }
    built = built && build(ctx, &rig, clips, options, &scene->gait);
    arena_free(&arena);
    return built;
}
