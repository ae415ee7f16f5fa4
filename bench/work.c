// The work that a game does each frame, through the public API, and the table of what it costs.
#include "bench.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const double FRAME = 1.0 / 61; // seconds; off the clips' frames, which are cheaper to hit

CharacterInstance instance_new(Arena *arena, const lope_character *character) {
    size_t size = lope_pose_size(character);
    lope_pose *pose = lope_pose_init(character, NEW(arena, char, size), size);
    return (CharacterInstance){pose, NEW(arena, lope_mat4, lope_joint_count(character))};
}

WorkState work_state_new(Arena *arena, const lope_character *character) {
    int vertex_count = lope_get_figure(character).vertex_count;
    WorkState state = {.character = character, .second_clip = lope_clip_count(character) > 1};
    state.instance = instance_new(arena, character);
    state.spare = instance_new(arena, character).pose;
    state.positions = NEW(arena, lope_vec3, vertex_count);
    state.normals = NEW(arena, lope_vec3, vertex_count);
    lope_walker_init(&state.walker, character);
    update_instance(&state, &state.instance, FRAME);
    return state;
}

void update_instance(const WorkState *state, const CharacterInstance *instance, double seconds) {
    lope_sample(instance->pose, 0, seconds, LOPE_LOOP);
    lope_fade(instance->pose, state->second_clip, seconds, LOPE_LOOP, 0.4f);
    lope_model_matrices(instance->pose, instance->matrices);
}

static void update(void *data, int iteration) {
    WorkState *state = data;
    update_instance(state, &state->instance, iteration * FRAME);
}

static void sample_forward(void *data, int iteration) {
    lope_sample(((WorkState *)data)->instance.pose, 0, iteration * FRAME, LOPE_LOOP);
}

static void sample_anywhere(void *data, int iteration) {
    uint32_t scattered = (uint32_t)iteration * 2654435761u; // by the golden ratio
    lope_sample(((WorkState *)data)->instance.pose, 0, scattered * 1e-6, LOPE_LOOP);
}

static void skin_into(WorkState *state, lope_vec3 *normals) {
    const CharacterInstance *instance = &state->instance;
    lope_model_matrices(instance->pose, instance->matrices);
    lope_skinning_matrices(state->character, instance->matrices, instance->matrices);
    lope_skin(instance->pose, instance->matrices, state->positions, normals);
}

static void skin(void *data, int iteration) {
    (void)iteration;
    skin_into(data, NULL);
}

static void skin_with_normals(void *data, int iteration) {
    (void)iteration;
    skin_into(data, ((WorkState *)data)->normals);
}

// Round and round a square, a second a side, at the slowest cycle's speed and a bit more.
static void walk(void *data, int iteration) {
    static const float sides[] = {0, 1, 0, -1, 0};
    WorkState *state = data;
    float speed = 1.2f * lope_get_cycle(state->character, 0).speed;
    const float *side = &sides[iteration / 60 % 4];
    lope_walker_steer(&state->walker, (lope_vec3){side[0] * speed, 0, side[1] * speed}, 1.0f / 60);
    lope_walker_pose(&state->walker, state->instance.pose, NULL);
    lope_model_matrices(state->instance.pose, state->instance.matrices);
}

static float rolling_ground(void *user, float x, float z) {
    (void)user;
    return fabsf(x - 4 * floorf(x / 4) - 2) / 4 + fabsf(z - 4 * floorf(z / 4) - 2) / 8;
}

// The same square over hills, facing one way, half crouched, looking, reaching and jumping, with a
// clip on the upper body.
static void walk_with_everything(void *data, int iteration) {
    static const float sides[] = {0, 1, 0, -1, 0};
    WorkState *state = data;
    lope_walker *walker = &state->walker;
    float speed = 1.2f * lope_get_cycle(state->character, 0).speed;
    const float *side = &sides[iteration / 60 % 4];
    lope_vec3 target = {walker->position.x + 0.4f, walker->position.y + 1, walker->position.z + 1};
    if (!walker->ground) {
        walker->ground = rolling_ground;
        walker->idle_motion = 1;
        lope_walker_play(walker, 0,
                         &(lope_play_options){.branch = lope_find_body(state->character).spine,
                                              .repeat = LOPE_PLAY_LOOP});
    }
    if (iteration % 240 == 100)
        lope_walker_jump(walker, 0.5f);
    lope_controls controls = {.velocity = {side[0] * speed, 0, side[1] * speed},
                              .facing = {0, 0, 1},
                              .crouch = 0.5f,
                              .look = &target,
                              .reach = {&target}};
    lope_walker_move(walker, &controls, 1.0f / 60);
    lope_walker_pose(walker, state->instance.pose, state->spare);
    lope_model_matrices(state->instance.pose, state->instance.matrices);
}

static const Workload WORKS[] = {
    {"update", "sample two clips, blend, local to model", PER_JOINT, update},
    {"sample", "sample, playing forward", PER_JOINT, sample_forward},
    {"seek", "sample at a random time", PER_JOINT, sample_anywhere},
    {"skin", "skin a position", PER_VERTEX, skin},
    {"normals", "skin a position and a normal", PER_VERTEX, skin_with_normals},
    {"walk", "steer, pose, local to model", PER_WALKER, walk},
    {"everything", "the same with every move, and a clip", PER_WALKER, walk_with_everything},
};

const Workload *find_work(const char *name) {
    for (int i = 0; i < COUNT_OF(WORKS); i++)
        if (strcmp(WORKS[i].name, name) == 0)
            return &WORKS[i];
    return NULL;
}

int work_units(const Workload *work, const lope_character *character) {
    if (work->unit == PER_JOINT)
        return lope_clip_count(character) ? lope_joint_count(character) : 0;
    if (work->unit == PER_VERTEX)
        return lope_get_figure(character).vertex_count;
    return lope_get_gait(character).cycle_count > 0;
}

void print_work(Context *ctx, const BenchSubject *subject) {
    static const char *const units[] = {"a joint", "a vertex", "a walker"};
    lope_character *character = subject->character;
    printf("%-50s %22s %22s\n", "", lope_simd_name(character), "plain");
    printf("%-50s %9s %12s %9s %12s\n", "", "ns", "instructions", "ns", "instructions");
    for (const Workload *work = WORKS; work < WORKS + COUNT_OF(WORKS); work++) {
        int count = work_units(work, character);
        if (!count)
            continue;
        printf("%-50s", arena_printf(ctx->arena, "%s; %s", work->description, units[work->unit]));
        for (int simd = 1; simd >= 0; simd--) {
            lope_use_simd(character, simd);
            WorkState state = work_state_new(ctx->arena, character);
            printf(" %9.2f", time_job(work->job, &state) * 1e9 / count);
            double instructions = count_instructions(subject, work, simd) / count;
            printf(" %12s", instructions ? arena_printf(ctx->arena, "%.0f", instructions) : "-");
        }
        putchar('\n');
    }
    lope_use_simd(character, true);
}
