// The steps from clips to a gait, in order, and the report on them.
#include "gait/build.h"

#include "gait/idle.h"
#include "gait/keys.h"

// Cycles closer in speed than this ratio leave no room to blend between them.
#define LEAST_SPEED_RATIO 1.02f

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

// Cuts a loop from each of the moving clips, slowest first.
static bool cut_loops(Context *ctx, const Rig *rig, const GaitClips *clips, Loop *loops,
                      int *count) {
    *count = 0;
    for (int i = -1; i < clips->run_count; i++) {
        int index = i < 0 ? clips->walk : clips->runs[i];
        if (index == NO_CLIP)
            continue;
        const Clip *clip = &rig->scene->clips[index];
        Loop *loop = NEW(rig->arena, Loop, 1);
        if (!loop_cut(ctx, rig, clip, loop))
            return fail(ctx, "\"%s\" holds no cycle of a walk or a run: %s", clip->name,
                        ctx->error);
        add_loop(ctx, loop, loops, count);
    }
    return *count || fail(ctx, "a gait needs a walk or a run, and no clip was recognised as "
                               "either; name one with --walk");
}

static Gait *gait_new(Arena *arena, const Rig *rig, int cycle_count, GaitOptions options) {
    Gait *gait = NEW(arena, Gait, 1);
    gait->plan = (lope_gait){
        .cycle_count = cycle_count,
        .key_count = options.key_count ? options.key_count : DEFAULT_KEYS,
        .foot_count = rig->foot_count,
        .plain = options.plain,
        .locks_feet = !options.plain && !options.no_lock,
    };
    int frames = lope_gait_pose_count(&gait->plan);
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
    lope_cycle *cycle = &gait->plan.cycles[index];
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
        return fail(ctx, "\"%s\" cannot be the idle: it does not pose the skeleton",
                    rig->scene->clips[clips->idle].name);
    Loop *loops = NEW(rig->arena, Loop, LOPE_MAX_CYCLES);
    int count;
    if (!cut_loops(ctx, rig, clips, loops, &count))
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
        (options.key_count < LOPE_MIN_KEYS || options.key_count > LOPE_MAX_KEYS))
        return fail(ctx, "a cycle takes from %d to %d keys", LOPE_MIN_KEYS, LOPE_MAX_KEYS);
    Arena arena = {0};
    Rig rig;
    bool built =
        rig_open(ctx, &arena, scene, &rig) && build(ctx, &rig, clips, options, &scene->gait);
    arena_free(&arena);
    return built;
}
