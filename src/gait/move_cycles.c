// Seen along its travel, a strafe is a walk with a twisted body, so it is extracted, given stances
// and fitted just as a forward cycle is. That also puts it on the shared phase.
#include "gait/move_cycles.h"

#include "gait/contact.h"
#include "gait/extract.h"
#include "gait/keys.h"
#include "gait/mirror.h"

// Radians.
#define SAME_DIRECTION 0.3f // cycles that differ less go the same way
#define MAX_OVERLAP 0.3f    // past square to the facing, that the legs go forward or backward
// Leg lengths. If the left foot keeps no further than this to the left, it is a side-step.
#define MIN_TRACK 0.03f
#define MIN_SPEED_RATIO 1.1f // of a run to the walk that goes the same way

// What a clip must show where its name does not vouch for it.
#define MAX_UNNAMED_SECONDS 4.0f
#define MIN_UNNAMED_STRIDE 0.8f // leg lengths
#define MAX_LAG_ERROR 0.2f      // cycles by which the feet may be off half a cycle apart

typedef struct MoveCycle {
    MoveClip *source;
    const char *name;
    SampledLoop loop; // it travels along +Z
    float direction;  // radians from the way that it faces
    bool crouched, backward;
    float cost;
} MoveCycle;

typedef LIST(MoveCycle *) MoveCycles;

// ---- Finding them ----

// Tries the hips at each angle to the travel, the commonest first.
static bool extract_any_way(GaitRig rig, const Clip *clip, SampledLoop *loop) {
    static const int EIGHTHS[] = {0, 4, 2, -2, 1, -1, 3, -3};
    Context quiet = {.arena = rig.arena};
    for (int i = 0; i < COUNT_OF(EIGHTHS); i++) {
        rig.drift = (float)(EIGHTHS[i] * PI / 4);
        if (loop_extract(&quiet, &rig, clip, loop))
            return true;
    }
    return false;
}

// Metres from the lowest that the ankles get up to the hips' mean.
static float hips_above_feet(const SampledLoop *loop) {
    float height = 0;
    for (const FootPath *foot = loop->feet; foot < loop->feet + 2; foot++) {
        height -= path_min_height(foot->ankle) / 2;
        for (int sample = 0; sample < SAMPLES; sample++)
            height += foot->hip[sample].y / (2 * SAMPLES);
    }
    return height;
}

// Radians from the way that a loop faces to the way that it goes. `usual` is the heading of the
// gait's clips. A body that looks where it goes is going forward, wherever that is.
static float direction_of(const GaitRig *rig, const SampledLoop *loop, float usual) {
    Poser poser = poser_new(rig->arena, rig->scene);
    vec3s chest = {{0}}, head = {{0}};
    for (int sample = 0; sample < SAMPLES; sample++) {
        poser_set(&poser, loop->poses + sample * rig->scene->joint_count);
        chest = glms_vec3_add(chest, chest_facing(rig, &poser));
        head = glms_vec3_add(head, head_facing(rig, &poser));
    }
    float chest_yaw = atan2f(chest.x, chest.z), head_yaw = atan2f(head.x, head.z);
    if (fabsf(chest_yaw) < SAME_DIRECTION && fabsf(head_yaw) < SAME_DIRECTION)
        return 0;
    float body = loop->heading + chest_yaw, eyes = loop->heading + head_yaw;
    if (fabsf(wrap_angle(eyes - usual)) < SAME_DIRECTION)
        body = eyes;
    return wrap_angle(loop->heading - intended_heading(body, usual));
}

// Going sideways, legs cross as a forward walk's do or as a backward one's, by which is in front.
static bool legs_go_backward(const GaitRig *rig, const MoveCycle *cycle) {
    const FootPath *feet = cycle->loop.feet;
    float beyond_square = fabsf(cycle->direction) - (float)(PI / 2), track = 0;
    if (fabsf(beyond_square) > MAX_OVERLAP)
        return beyond_square > 0;
    for (int sample = 0; sample < SAMPLES; sample++)
        track += (feet[LEFT].ankle[sample].x - feet[RIGHT].ankle[sample].x) / SAMPLES;
    return track < -MIN_TRACK * rig->leg_length;
}

static bool is_plainly_a_cycle(const GaitRig *rig, const SampledLoop *loop) {
    float lag = mid_stance(&loop->feet[RIGHT]) - mid_stance(&loop->feet[LEFT]);
    return fabsf(lag - floorf(lag) - 0.5f) < MAX_LAG_ERROR &&
           loop->speed * loop->period > MIN_UNNAMED_STRIDE * rig->leg_length;
}

// NULL unless the clip holds a cycle that the forward gait lacks. `clip` may be the source's mirror
// image.
static MoveCycle *find_cycle(const MoveSearch *search, MoveClip *source, const Clip *clip,
                             float usual) {
    const GaitRig *rig = search->rig;
    MoveName name = source->name;
    bool is_named = move_name_steps(name) || name.crouches;
    if (!is_named && (clip->looping == LOOP_NONE || clip_duration(clip) > MAX_UNNAMED_SECONDS))
        return NULL;
    Clip *renamed = COPY(rig->arena, clip, 1); // of its name, only the pace concerns a loop
    renamed->name = name.runs ? "run" : name.walks || name.crouches ? "walk" : "";
    MoveCycle *cycle = NEW(rig->arena, MoveCycle, 1);
    *cycle = (MoveCycle){source, clip->name, .cost = move_name_cost(name)};
    if (!extract_any_way(*rig, renamed, &cycle->loop) ||
        (!move_name_steps(name) && !is_plainly_a_cycle(rig, &cycle->loop)))
        return NULL;
    float depth =
        (hips_above_feet(search->slowest) - hips_above_feet(&cycle->loop)) / rig->leg_length;
    cycle->crouched = name.crouches ? depth > MIN_CROUCH_DEPTH
                                    : cycle->loop.is_walk && depth > MIN_UNNAMED_CROUCH_DEPTH;
    cycle->direction = direction_of(rig, &cycle->loop, usual);
    cycle->backward = legs_go_backward(rig, cycle);
    return cycle->crouched || (!name.crouches && fabsf(cycle->direction) > SAME_DIRECTION) ? cycle
                                                                                           : NULL;
}

// ---- Choosing among them ----

static bool goes_toward(const MoveCycle *cycle, bool crouched, float direction) {
    return cycle->crouched == crouched &&
           fabsf(wrap_angle(cycle->direction - direction)) < SAME_DIRECTION;
}

// The place in the list of the cycle like this one that goes in this direction, or NULL.
static MoveCycle **find_rival(MoveCycles *cycles, const MoveCycle *like, float direction) {
    for (int i = 0; i < cycles->count; i++)
        if (goes_toward(cycles->items[i], like->crouched, direction) &&
            cycles->items[i]->loop.is_walk == like->loop.is_walk)
            return &cycles->items[i];
    return NULL;
}

static void keep_if_best(Arena *arena, MoveCycles *cycles, MoveCycle *cycle) {
    MoveCycle **rival = cycle ? find_rival(cycles, cycle, cycle->direction) : NULL;
    if (cycle && !rival)
        LIST_ADD(arena, *cycles, cycle);
    else if (cycle && cycle->cost < (*rival)->cost)
        *rival = cycle;
}

static void mirror_lone_sides(Context *ctx, const MoveSearch *search, MoveCycles *cycles) {
    const GaitRig *rig = search->rig;
    float usual = heading_mirrored(rig, search->forward->plan.clip_heading);
    for (int i = 0, count = cycles->count; i < count; i++) {
        const MoveCycle *cycle = cycles->items[i];
        Clip mirrored;
        if (find_rival(cycles, cycle, -cycle->direction) ||
            !clip_mirror(rig, cycle->source->clip, &mirrored))
            continue;
        mirrored.name = arena_printf(ctx->arena, "%s, mirrored", cycle->name);
        keep_if_best(rig->arena, cycles, find_cycle(search, cycle->source, &mirrored, usual));
    }
}

// ---- Fitting them ----

// Radians that a planted foot is turned from the forward gait's, by its axis that pitching spares.
static float planted_yaw(const Sole *sole, const FootPath *path) {
    vec3s left = {{0}};
    for (int i = 0; i < path->stance_samples; i++) {
        versors turn = glms_quat_mul(path->rotation[wrap_sample(path->landing + i)],
                                     glms_quat_conjugate(sole->flat));
        left = glms_vec3_add(left, glms_quat_rotatev(turn, v3(1, 0, 0)));
    }
    return atan2f(-left.z, left.x);
}

// Fits a gait of this one cycle. Returns the keys' mean distance from it, in metres.
static float fit_cycle(const MoveSearch *search, MoveCycle *found, Gait *gait) {
    const GaitRig *rig = search->rig;
    SampledLoop *loop = &found->loop;
    int joints = rig->scene->joint_count;
    *gait =
        (Gait){.plan = {.cycle_count = 1, .key_count = search->plan.key_count, .foot_count = 2}};
    gait->keys.poses = NEW(rig->arena, Transform, lopei_gait_pose_count(&gait->plan) * joints);
    loop_sample(rig, loop, 0, gait->keys.poses); // in the idle's place, to align the others with

    Sole soles[] = {search->soles[LEFT], search->soles[RIGHT]};
    for (int foot = LEFT; foot <= RIGHT; foot++)
        soles[foot].yaw = planted_yaw(&soles[foot], &loop->feet[foot]);
    lopei_cycle *cycle = gait->plan.cycles;
    stances_find(rig, soles, loop, cycle->stances);
    for (int foot = LEFT; foot <= RIGHT; foot++)
        cycle->stances[foot].middle -= roundf(cycle->stances[foot].middle - 0.5f * (float)foot);
    cycle->name = found->name;
    cycle->speed = loop->speed;
    cycle->stride = loop->speed * loop->period;
    float distance = keys_fit(rig, loop, gait, 0);
    keys_lower_hips(rig, soles, gait, 0);
    return distance;
}

static void turn_about(const GaitRig *rig, Gait *gait) {
    Poser poser = poser_new(rig->arena, rig->scene);
    for (int key = 0; key < gait->plan.key_count; key++) {
        Transform *pose = gait->keys.poses + gait_frame(gait, 0, key) * rig->scene->joint_count;
        poser_set(&poser, pose);
        rig_recentre(rig, &poser, v3(0, 0, 0), (float)PI, pose);
    }
    for (int foot = LEFT; foot <= RIGHT; foot++) {
        lopei_stance *stance = &gait->plan.cycles->stances[foot];
        stance->x = -stance->x;
        stance->z = -stance->z;
        stance->yaw = wrap_angle(stance->yaw + (float)PI);
    }
}

// Leaves out a run that does not outpace the walk before it.
static void add_cycle(Context *ctx, MoveSearch *search, MoveCycle *found, lopei_move_gait *move) {
    const GaitRig *rig = search->rig;
    Gait fitted;
    float distance = fit_cycle(search, found, &fitted);
    const lopei_cycle *cycle = fitted.plan.cycles;
    if (move->gait.cycle_count && cycle->speed < MIN_SPEED_RATIO * move->gait.cycles->speed)
        return;
    if (move->backward)
        turn_about(rig, &fitted);
    move->gait.cycles[move->gait.cycle_count++] = *cycle;
    for (int key = 0; key < fitted.plan.key_count; key++)
        search_add_key(search,
                       fitted.keys.poses + gait_frame(&fitted, 0, key) * rig->scene->joint_count);
    found->source->is_used = true;
    note(ctx, "gait: \"%s\" %s at %.2f m/s; %d keys stray a mean %.1f%% of the height", cycle->name,
         move_gait_label(ctx->arena, move), cycle->speed, fitted.plan.key_count,
         100 * distance / rig->scene->height);
}

// Makes a gait of a cycle, with the run that goes the same way if it is a walk that has one.
static void add_gait(Context *ctx, MoveSearch *search, MoveCycle *first, MoveCycle *run) {
    float line = wrap_angle(first->direction + (first->backward ? (float)PI : 0));
    lopei_move_gait *move = &search->plan.gaits[search->plan.gait_count++];
    *move = (lopei_move_gait){
        .gait = {.key_count = search->plan.key_count, .foot_count = 2, .locks_feet = true},
        .line = fabsf(line) < SAME_DIRECTION ? 0 : line,
        .backward = first->backward,
        .crouched = first->crouched,
        .first_key = search->plan.pose_count,
    };
    add_cycle(ctx, search, first, move);
    if (run)
        add_cycle(ctx, search, run, move);
}

// Takes out of the list the run that goes as a walk does.
static MoveCycle *take_run(MoveCycles *cycles, const MoveCycle *walk) {
    for (int i = 0; i < cycles->count; i++) {
        MoveCycle *run = cycles->items[i];
        if (run && !run->loop.is_walk && run->backward == walk->backward &&
            goes_toward(run, walk->crouched, walk->direction)) {
            cycles->items[i] = NULL;
            return run;
        }
    }
    return NULL;
}

void find_move_cycles(Context *ctx, MoveSearch *search) {
    MoveCycles cycles = {0};
    for (int i = 0; i < search->clips.count; i++) {
        MoveClip *source = &search->clips.items[i];
        if (!move_name_flies(source->name) && !source->name.is_part)
            keep_if_best(
                search->rig->arena, &cycles,
                find_cycle(search, source, source->clip, search->forward->plan.clip_heading));
    }
    mirror_lone_sides(ctx, search, &cycles);
    search->plan.gaits = NEW(ctx->arena, lopei_move_gait, cycles.count);
    for (int walks = 1; walks >= 0; walks--)
        for (int i = 0; i < cycles.count && search->plan.gait_count < LOPEI_MAX_MOVE_GAITS; i++) {
            MoveCycle *cycle = cycles.items[i];
            if (cycle && cycle->loop.is_walk == walks)
                add_gait(ctx, search, cycle, walks ? take_run(&cycles, cycle) : NULL);
        }
}
