// Records the runtime's walker at four speeds, as loops for an engine's own blend space.
#include "write/glb/loops.h"

enum { STEPS = 32 }; // in every loop, so that frame n is the same phase in each

typedef struct GaitSampler {
    Arena *arena;
    const Scene *scene;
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

// A loop lasts as long as the stride takes. The idle has none, and lasts a second.
static GlbAnimation sample_loop(GaitSampler *sampler, const char *name, float speed) {
    int joints = sampler->scene->joint_count;
    Transform *poses = NEW(sampler->arena, Transform, (STEPS + 1) * joints);
    for (int frame = 0; frame <= STEPS; frame++) {
        lope_walker_place(&sampler->walker, (lope_vec3){0, 0, 0}, 0, speed,
                          (float)(frame % STEPS) / STEPS);
        lope_walker_pose(&sampler->walker, sampler->pose, NULL);
        for (int j = 0; j < joints; j++)
            poses[frame * joints + j] = from_runtime(lope_get_joint(sampler->pose, j));
    }
    float stride = speed > 0 ? sampler->walker.stride : 0;
    return (GlbAnimation){
        .clip = {.name = name,
                 .frame_count = STEPS + 1,
                 .fps = stride > 0 ? STEPS * speed / stride : STEPS,
                 .poses = poses,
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

bool glb_gait_loops(Context *ctx, Arena *arena, const Scene *scene, Bytes packed,
                    GlbAnimation *loops, int *count) {
    size_t size;
    lope_character *character = NULL;
    lope_status status = lope_memory_needed(packed.data, packed.size, &size);
    if (status == LOPE_OK)
        status = lope_load(packed.data, packed.size, arena_new(arena, size, 1), size, &character);
    if (status != LOPE_OK)
        return fail(ctx, ERROR_INTERNAL, "cannot play the packed gait: %s", lope_message(status));
    lope_use_simd(character, false);
    GaitSampler sampler = {.arena = arena, .scene = scene};
    if (!lope_walker_init(&sampler.walker, character) ||
        lope_joint_count(character) != scene->joint_count)
        return fail(ctx, ERROR_INTERNAL,
                    "the packed character lacks its gait or some of its joints");
    size = lope_pose_size(character);
    sampler.pose = lope_pose_init(character, arena_new(arena, size, 1), size);

    int cycles = lope_get_gait(character).cycle_count;
    float slow = lope_get_cycle(character, 0).speed,
          fast = lope_get_cycle(character, cycles - 1).speed;
    loops[0] = sample_loop(&sampler, "idle", 0);
    loops[1] = sample_loop(&sampler, cycles == 1 && is_running(scene, slow) ? "run" : "walk", slow);
    *count = cycles > 1 ? MAX_GAIT_LOOPS : 2;
    if (cycles > 1) {
        loops[2] = sample_loop(&sampler, "jog",
                               cycles > 2 ? lope_get_cycle(character, (cycles - 1) / 2).speed
                                          : (slow + fast) / 2);
        loops[3] = sample_loop(&sampler, "run", fast);
    }
    return true;
}
