// Records the runtime's walker, as loops for an engine's own blend space and clips for its jump.
#include "write/glb/loops.h"

#include "base/text.h"
#include "scene/gait.h"

#include <stdlib.h>
#include <string.h>

enum { STEPS = 32 }; // in every loop, so that frame n is the same phase in each

// The walker's springs have come to rest by then.
static const float SETTLING_SECONDS = 6, LANDING_SECONDS = 0.8f;
static const float JUMP_RISE = 0.5f; // heights
// Of the way down, in time. An engine holds the last pose until it lands, so that is in the air.
static const float FALL_SHARE = 0.98f;

// Of the forward speed. A made-up move takes shorter steps, and this keeps them from hurrying.
static const float MOVE_PACE = 0.8f;
enum { SAME_WAY = 45 }; // degrees, within which a clip goes a loop's way

typedef struct LoopingMove {
    const char *name;
    int x, z; // the way that it goes as it faces +Z, when its left is +X
    bool jogs, crouches;
} LoopingMove;

static const LoopingMove LOOPING_MOVES[] = {
    {"strafe_left", .x = 1},
    {"strafe_right", .x = -1},
    {"backward", .z = -1},
    {"jog_left", .x = 1, .jogs = true},
    {"jog_right", .x = -1, .jogs = true},
    {"jog_backward", .z = -1, .jogs = true},
    {"crouch_idle", .crouches = true},
    {"crouch_walk", .z = 1, .crouches = true},
    {"crouch_left", .x = 1, .crouches = true},
    {"crouch_right", .x = -1, .crouches = true},
    {"crouch_backward", .z = -1, .crouches = true},
};

typedef struct GaitSampler {
    Arena *arena;
    const Scene *scene;
    const lope_character *character;
    lope_walker walker;
    lope_pose *pose;
} GaitSampler;

static Transform from_runtime(lope_transform local) {
    return (Transform){
        .rotation = {{local.rotation.x, local.rotation.y, local.rotation.z, local.rotation.w}},
        .translation = v3(local.translation.x, local.translation.y, local.translation.z),
        .scale = v3(local.scale.x, local.scale.y, local.scale.z),
    };
}

static Transform *new_frames(const GaitSampler *sampler, int count) {
    return NEW(sampler->arena, Transform, count * sampler->scene->joint_count);
}

static void record_frame(GaitSampler *sampler, Transform *poses, int frame) {
    int joints = sampler->scene->joint_count;
    lope_walker_pose(&sampler->walker, sampler->pose, NULL);
    for (int j = 0; j < joints; j++)
        poses[frame * joints + j] = from_runtime(lope_get_joint(sampler->pose, j));
}

// A loop lasts as long as the stride takes. One that stands has none, and lasts a second.
static Clip loop_clip(const char *name, Transform *poses, float speed, float stride) {
    return (Clip){.name = name,
                  .frame_count = STEPS + 1,
                  .fps = stride > 0 ? STEPS * speed / stride : STEPS,
                  .poses = poses,
                  .looping = LOOP_CLOSED};
}

static GlbAnimation sample_loop(GaitSampler *sampler, const char *name, float speed) {
    Transform *poses = new_frames(sampler, STEPS + 1);
    for (int frame = 0; frame <= STEPS; frame++) {
        lope_walker_place(&sampler->walker, (lope_vec3){0, 0, 0}, 0, speed,
                          (float)(frame % STEPS) / STEPS);
        record_frame(sampler, poses, frame);
    }
    float stride = speed > 0 ? sampler->walker.stride : 0;
    return (GlbAnimation){
        .clip = loop_clip(name, poses, speed, stride),
        .extras = arena_printf(sampler->arena, ",\"speed\":%.7g,\"stride\":%.7g", speed, stride)};
}

// Walks on until the phase comes round to this one. A standing walker's phase means nothing.
static void move_to_phase(lope_walker *walker, const lope_controls *controls, float phase) {
    float cycles = phase - walker->phase;
    if (walker->speed > 0)
        lope_walker_move(walker, controls,
                         (cycles - floorf(cycles)) * walker->stride / walker->speed);
}

// A move that came from a clip goes at that clip's speed, to look as it was drawn.
static float speed_of_move(const Gait *gait, const LoopingMove *move, float forward_speed) {
    if (!move->x && !move->z)
        return 0;
    int direction = move->z < 0 ? 180 : 90 * move->x;
    for (int i = 0; gait->moves && i < gait->moves->plan.gait_count; i++) {
        const lopei_move_gait *keyed = &gait->moves->plan.gaits[i];
        const lopei_cycle *cycle =
            &keyed->gait.cycles[move->jogs ? keyed->gait.cycle_count - 1 : 0];
        int apart = abs(move_gait_direction(keyed) - direction);
        if (keyed->crouched == move->crouches && min_int(apart, 360 - apart) < SAME_WAY &&
            lopei_cycle_is_walk(cycle) != move->jogs)
            return cycle->speed;
    }
    return MOVE_PACE * forward_speed;
}

// A walker can be placed only in a forward gait, so it is driven until it has settled into a move.
static GlbAnimation drive_loop(GaitSampler *sampler, const LoopingMove *move, float speed) {
    lope_walker *walker = &sampler->walker;
    lope_controls controls = {.velocity = {(float)move->x * speed, 0, (float)move->z * speed},
                              .facing = {0, 0, 1},
                              .crouch = move->crouches};
    lope_walker_init(walker, sampler->character);
    lope_walker_move(walker, &controls, SETTLING_SECONDS);
    Transform *poses = new_frames(sampler, STEPS + 1);
    for (int frame = 0; frame < STEPS; frame++) {
        move_to_phase(walker, &controls, (float)frame / STEPS);
        record_frame(sampler, poses, frame);
    }
    int joints = sampler->scene->joint_count;
    memcpy(poses + STEPS * joints, poses, (size_t)joints * sizeof *poses);
    float stride = speed > 0 ? walker->stride : 0;
    return (GlbAnimation){.clip = loop_clip(move->name, poses, speed, stride),
                          .extras = arena_printf(sampler->arena,
                                                 ",\"velocity\":[%.7g,0,%.7g],\"stride\":%.7g",
                                                 controls.velocity.x, controls.velocity.z, stride)};
}

// Records from now on, so that each such clip starts in the pose that the one before ended in.
static GlbAnimation record_once(GaitSampler *sampler, const char *name, float seconds) {
    Transform *poses = new_frames(sampler, STEPS + 1);
    for (int frame = 0; frame <= STEPS; frame++) {
        if (frame > 0)
            lope_walker_steer(&sampler->walker, (lope_vec3){0, 0, 0}, seconds / STEPS);
        record_frame(sampler, poses, frame);
    }
    return (GlbAnimation){
        .clip = {.name = name, .frame_count = STEPS + 1, .fps = STEPS / seconds, .poses = poses}};
}

// `jog` is 0 for a gait that has only one cycle.
static void record_looping_moves(GaitSampler *sampler, float walk, float jog,
                                 GaitAnimations *gait) {
    for (int i = 0; i < COUNT_OF(LOOPING_MOVES); i++) {
        const LoopingMove *move = &LOOPING_MOVES[i];
        float speed = speed_of_move(sampler->scene->gait, move, move->jogs ? jog : walk);
        if (!move->jogs || speed > 0)
            gait->moves[gait->move_count++] = drive_loop(sampler, move, speed);
    }
}

static void record_jump(GaitSampler *sampler, GaitAnimations *gait) {
    lope_walker_init(&sampler->walker, sampler->character);
    float rise = JUMP_RISE * sampler->scene->height;
    float to_top = sqrtf(2 * rise / sampler->walker.gravity);
    lope_walker_jump(&sampler->walker, rise);
    GlbAnimation jump = record_once(sampler, "jump", to_top);
    jump.extras = arena_printf(sampler->arena, ",\"rise\":%.7g", rise);
    gait->moves[gait->move_count++] = jump;
    gait->moves[gait->move_count++] = record_once(sampler, "fall", FALL_SHARE * to_top);
    gait->moves[gait->move_count++] = record_once(sampler, "land", LANDING_SECONDS);
}

// People break into a run at a Froude number of a half, and a leg is half of their height.
static bool is_running(const Scene *scene, float speed) {
    const float gravity = 9.81f;
    return speed * speed > 0.5f * gravity * scene->height / 2;
}

bool glb_record_gait(Context *ctx, Arena *arena, const Scene *scene, Bytes packed,
                     GaitAnimations *gait) {
    size_t size;
    lope_character *character = NULL;
    lope_status status = lope_memory_needed(packed.data, packed.size, &size);
    if (status == LOPE_OK)
        status = lope_load(packed.data, packed.size, arena_new(arena, size, 1), size, &character);
    if (status != LOPE_OK)
        return fail(ctx, ERROR_INTERNAL, "cannot play the packed gait: %s", lope_message(status));
    lope_use_simd(character, false);
    GaitSampler sampler = {.arena = arena, .scene = scene, .character = character};
    if (!lope_walker_init(&sampler.walker, character) ||
        lope_joint_count(character) != scene->joint_count)
        return fail(ctx, ERROR_INTERNAL,
                    "the packed character lacks its gait or some of its joints");
    size = lope_pose_size(character);
    sampler.pose = lope_pose_init(character, arena_new(arena, size, 1), size);

    int cycles = lope_get_gait(character).cycle_count;
    float slow = lope_get_cycle(character, 0).speed,
          fast = lope_get_cycle(character, cycles - 1).speed;
    GlbAnimation *loops = gait->loops;
    loops[0] = sample_loop(&sampler, "idle", 0);
    loops[1] = sample_loop(&sampler, cycles == 1 && is_running(scene, slow) ? "run" : "walk", slow);
    gait->loop_count = cycles > 1 ? MAX_GAIT_LOOPS : 2;
    float jog = 0;
    if (cycles > 1) {
        jog = cycles > 2 ? lope_get_cycle(character, (cycles - 1) / 2).speed : (slow + fast) / 2;
        loops[2] = sample_loop(&sampler, "jog", jog);
        loops[3] = sample_loop(&sampler, "run", fast);
    }
    gait->move_count = 0;
    if (lope_get_gait(character).locks_feet) {
        record_looping_moves(&sampler, slow, jog, gait);
        record_jump(&sampler, gait);
    }
    return true;
}
