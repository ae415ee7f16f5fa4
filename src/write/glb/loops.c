// Records the runtime's walker at four speeds, as loops for an engine's own blend space.
#include "write/glb/parts.h"

enum { STEPS = 32 }; // in every loop, so that frame n is the same phase in each

typedef struct Recorder {
    Arena *arena;
    const Scene *scene;
    lope_walker walker;
    lope_pose *pose;
} Recorder;

static Transform from_runtime(lope_transform local) {
    return (Transform){
        .rotation = {{local.rotation.x, local.rotation.y, local.rotation.z, local.rotation.w}},
        .translation = v3(local.translation.x, local.translation.y, local.translation.z),
        .scale = v3(local.scale.x, local.scale.y, local.scale.z),
    };
}

// A lap lasts as long as the stride takes. The idle has none, and lasts a second.
static Animation record(Recorder *recorder, const char *name, float speed) {
    int joints = recorder->scene->joint_count;
    Transform *poses = NEW(recorder->arena, Transform, (STEPS + 1) * joints);
    for (int frame = 0; frame <= STEPS; frame++) {
        lope_walker_place(&recorder->walker, (lope_vec3){0, 0, 0}, 0, speed,
                          (float)(frame % STEPS) / STEPS);
        lope_walker_pose(&recorder->walker, recorder->pose, NULL);
        for (int j = 0; j < joints; j++)
            poses[frame * joints + j] = from_runtime(lope_get_joint(recorder->pose, j));
    }
    float stride = speed > 0 ? recorder->walker.stride : 0;
    return (Animation){
        .clip = {name, STEPS + 1, stride > 0 ? STEPS * speed / stride : STEPS, poses,
                 .looping = LOOP_CLOSED},
        .in_gait = true,
        .speed = speed,
        .stride = stride,
    };
}

// People break into a run at a Froude number of a half, and a leg is half of their height.
static bool is_running(const Scene *scene, float speed) {
    const float gravity = 9.81f;
    return speed * speed > 0.5f * gravity * scene->height / 2;
}

bool glb_gait_loops(Context *ctx, Arena *arena, const Scene *scene, Bytes packed, Animation *loops,
                    int *count) {
    size_t size;
    lope_character *character = NULL;
    lope_status status = lope_memory_needed(packed.data, packed.size, &size);
    if (status == LOPE_OK)
        status = lope_load(packed.data, packed.size, arena_new(arena, size, 1), size, &character);
    if (status != LOPE_OK)
        return fail(ctx, ERROR_MISMATCH, "cannot play the packed gait: %s", lope_message(status));
    lope_use_simd(character, false);
    Recorder recorder = {.arena = arena, .scene = scene};
    if (!lope_walker_init(&recorder.walker, character) ||
        lope_joint_count(character) != scene->joint_count)
        return fail(ctx, ERROR_MISMATCH,
                    "the packed character lacks its gait or some of its joints");
    size = lope_pose_size(character);
    recorder.pose = lope_pose_init(character, arena_new(arena, size, 1), size);

    int cycles = lope_get_gait(character).cycle_count;
    float slow = lope_get_cycle(character, 0).speed,
          fast = lope_get_cycle(character, cycles - 1).speed;
    loops[0] = record(&recorder, "idle", 0);
    loops[1] = record(&recorder, cycles == 1 && is_running(scene, slow) ? "run" : "walk", slow);
    *count = cycles > 1 ? MOST_GAIT_LOOPS : 2;
    if (cycles > 1) {
        loops[2] = record(&recorder, "jog",
                          cycles > 2 ? lope_get_cycle(character, (cycles - 1) / 2).speed
                                     : (slow + fast) / 2);
        loops[3] = record(&recorder, "run", fast);
    }
    return true;
}
