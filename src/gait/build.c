// Builds a gait: extracts a loop from each clip, finds the stances, fits the keys, and reports.
#include "gait/build.h"

#include "gait/clip_name.h"
#include "gait/extract.h"
#include "gait/facing.h"
#include "gait/idle.h"
#include "gait/keys.h"

// Cycles closer in speed than this ratio are too close to blend between.
#define MIN_SPEED_RATIO 1.02f
// A hand-keyed run in place may have feet that go no faster than the walk's. Its speed is then set
// to this multiple of the walk's, and its cadence to at least that one.
#define RUN_SPEED_RATIO 1.8f
#define RUN_CADENCE_RATIO 1.2f

// Inserts a loop in order of speed, unless another has nearly the same speed.
static void insert_loop(Context *ctx, const SampledLoop *loop, SampledLoop *loops, int *count) {
    for (const SampledLoop *other = loops; other < loops + *count; other++)
        if (fmaxf(loop->speed, other->speed) < MIN_SPEED_RATIO * fminf(loop->speed, other->speed)) {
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
static void ensure_run_outpaces_walk(Context *ctx, const SampledLoop *walk, SampledLoop *runs,
                                     int count) {
    SampledLoop *run = runs;
    for (int i = 1; i < count; i++)
        run = runs[i].speed > run->speed ? &runs[i] : run;
    if (!walk->is_walk || run->is_walk || run->has_root_motion ||
        run->speed >= MIN_SPEED_RATIO * walk->speed)
        return;
    note(ctx, "gait: the feet of \"%s\" go at only %.2f m/s, so it is made to outrun \"%s\"",
         run->clip->name, run->speed, walk->clip->name);
    run->speed = RUN_SPEED_RATIO * walk->speed;
    run->period = fminf(run->period, walk->period / RUN_CADENCE_RATIO);
}

// As loop_extract, with an error that names the clip.
static bool extract_or_explain(Context *ctx, const GaitRig *rig, const Clip *clip,
                               SampledLoop *loop) {
    return loop_extract(ctx, rig, clip, loop) ||
           fail(ctx, ctx->error.kind, "\"%s\" holds no cycle of a walk or a run: %s", clip->name,
                error_line(ctx));
}

// Why a clip holds no cycle, or NULL if it does.
static const char *why_no_cycle(Context *ctx, const GaitRig *rig, const Clip *clip) {
    Context quiet = {.arena = rig->arena};
    if (extract_or_explain(&quiet, rig, clip, NEW(rig->arena, SampledLoop, 1)))
        return NULL;
    return arena_printf(ctx->arena, "%s", quiet.error.cause);
}

// Why there is no walk, or no run, although a clip is named as one. NULL if none is at fault.
static const char *explain_missing(Context *ctx, const GaitRig *rig, Locomotion missing) {
    for (int i = 0; i < rig->scene->clip_count; i++) {
        Locomotion kind = parse_clip_name(rig->scene->clips[i].name).kind;
        if (locomotion_takes_steps(kind) &&
            (kind == LOCOMOTION_WALK) == (missing == LOCOMOTION_WALK))
            return why_no_cycle(ctx, rig, &rig->scene->clips[i]);
    }
    return NULL;
}

// Fails if there is neither a walk nor a run.
static bool report_missing(Context *ctx, const GaitRig *rig, const GaitClips *clips) {
    const char *walk = clips->walk == NO_CLIP ? explain_missing(ctx, rig, LOCOMOTION_WALK) : NULL;
    const char *run = clips->run_count ? NULL : explain_missing(ctx, rig, LOCOMOTION_RUN);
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

// Extracts a loop from the walk and from each run, slowest first.
static bool extract_loops(Context *ctx, const GaitRig *rig, const GaitClips *clips,
                          SampledLoop *loops, int *count) {
    SampledLoop *extracted = NEW(rig->arena, SampledLoop, LOPEI_MAX_CYCLES), *end = extracted;
    for (int i = -1; i < clips->run_count; i++) {
        int index = i < 0 ? clips->walk : clips->runs[i];
        if (index != NO_CLIP && !extract_or_explain(ctx, rig, &rig->scene->clips[index], end++))
            return false;
    }
    if (clips->walk != NO_CLIP && clips->run_count)
        ensure_run_outpaces_walk(ctx, extracted, extracted + 1, clips->run_count);
    *count = 0;
    for (const SampledLoop *loop = extracted; loop < end; loop++)
        insert_loop(ctx, loop, loops, count);
    return true;
}

// The walker plants a foot by bending a knee, on up to four legs.
static bool can_lock_feet(Context *ctx, const GaitRig *rig, const SampledLoop *loops, int count) {
    bool has_knees = false;
    for (int i = 0; i < count; i++)
        has_knees |= !loops[i].is_stiff;
    for (int foot = 0; foot < rig->foot_count; foot++)
        has_knees &= !limb_is_one_bone(&rig->legs[foot]);
    if (!has_knees)
        note(ctx, "gait: its legs have no knees to bend, so they swing as in the clips");
    else if (rig->scene->body.extra_leg_count)
        note(ctx, "gait: its %d legs step as in the clips", body_leg_count(&rig->scene->body));
    return has_knees && !rig->scene->body.extra_leg_count;
}

static Gait *gait_new(Arena *arena, const GaitRig *rig, int cycle_count, GaitOptions options) {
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

static void add_idle(Context *ctx, const GaitRig *rig, const Sole *soles, int clip,
                     const SampledLoop *slowest, Gait *gait) {
    if (clip == NO_CLIP) {
        idle_from_loop(rig, soles, slowest, gait->keys.poses);
        gait->plan.clip_heading = slowest->heading;
        note(ctx, "gait: no idle, so a standing pose was made from \"%s\"", slowest->clip->name);
    } else {
        gait->plan.clip_heading =
            idle_from_clip(rig, soles, &rig->scene->clips[clip], gait->keys.poses);
        note(ctx, "gait: stands as in \"%s\"", rig->scene->clips[clip].name);
    }
}

// The number that the author's tool shows for a frame.
static int frame_number(const Clip *clip, int frame) {
    if (!(clip->numbered_fps > 0))
        return frame;
    return clip->numbers.first + (int)round(frame * (double)clip->numbered_fps / clip->fps);
}

static void add_cycle(Context *ctx, const GaitRig *rig, const Sole *soles, SampledLoop *loop,
                      Gait *gait, int index) {
    lopei_cycle *cycle = &gait->plan.cycles[index];
    cycle->name = loop->clip->name;
    float speed = loop->speed;
    stances_find(rig, soles, loop, cycle->stances);
    if (index) // slowed or not, it must stay faster than the cycle before
        loop->speed = fmaxf(loop->speed, fminf(speed, 2 * cycle[-1].speed));
    cycle->speed = loop->speed;
    cycle->stride = loop->speed * loop->period;
    // A foot's timing blends from one cycle to the next by the shorter way round.
    for (int foot = 0; foot < rig->foot_count; foot++) {
        float previous = index ? cycle[-1].stances[foot].middle : foot ? 0.5f : 0;
        cycle->stances[foot].middle -= roundf(cycle->stances[foot].middle - previous);
    }
    float distance =
        gait->plan.plain ? keys_pick(rig, loop, gait, index) : keys_fit(rig, loop, gait, index);
    note(ctx,
         "gait: \"%s\", frames %d to %d: %.2f m/s %s, a stride of %.2f m, each foot down %.0f%% of "
         "the time; %d keys stray a mean %.1f%% of the height",
         cycle->name, frame_number(loop->clip, loop->span.first),
         frame_number(loop->clip, loop->span.first + loop->span.steps - loop->span.open),
         cycle->speed, loop->has_root_motion ? "by its travel" : "by its feet", cycle->stride,
         100 * loop_duty(rig, loop), gait->plan.key_count, 100 * distance / rig->scene->height);
}

static bool build(Context *ctx, const GaitRig *rig, const GaitClips *clips, GaitOptions options,
                  const Gait **built) {
    if (clips->idle != NO_CLIP && !rig->scene->clips[clips->idle].poses)
        return fail(ctx, ERROR_MISMATCH, "\"%s\" cannot be the idle: it does not pose the skeleton",
                    rig->scene->clips[clips->idle].name);
    SampledLoop *loops = NEW(rig->arena, SampledLoop, LOPEI_MAX_CYCLES);
    int count;
    if (!report_missing(ctx, rig, clips) || !extract_loops(ctx, rig, clips, loops, &count))
        return false;
    if (!options.plain && !options.no_lock)
        options.no_lock = !can_lock_feet(ctx, rig, loops, count);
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
        keys_lower_hips(rig, soles, gait, i);
    *built = gait;
    return true;
}

// Recognising the clips has usually settled this already.
static bool faces_backward(const GaitRig *rig, const GaitClips *clips) {
    if (glms_vec3_norm2(clips->forward) > 0)
        return glms_dot(clips->forward, rig->scene->body.forward) < 0;
    return clips_go_backward(rig);
}

bool gait_build(Context *ctx, Scene *scene, const GaitClips *clips, GaitOptions options) {
    if (options.key_count &&
        (options.key_count < LOPEI_MIN_KEYS || options.key_count > LOPEI_MAX_KEYS))
        return fail(ctx, ERROR_USAGE, "a cycle takes from %d to %d keys", LOPEI_MIN_KEYS,
                    LOPEI_MAX_KEYS);
    Arena arena = {0};
    GaitRig rig;
    bool built = gait_rig_init(ctx, &arena, scene, &rig);
    if (built && faces_backward(&rig, clips)) {
        rig_swap_sides(&rig);
        body_reverse(&scene->body);
        note(ctx, "gait: its legs seem to face one way and its clips all go the other; it follows "
                  "the clips");
    }
    built = built && build(ctx, &rig, clips, options, &scene->gait);
    arena_free(&arena);
    return built;
}
