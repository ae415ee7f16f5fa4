// Prints two hashes of every bit that the runtime's scalar path makes of the files named: one of
// decoding them and playing their clips, and one of steering and posing their walkers as well.
#include "stored.h"

#include <string.h>

// 64-bit FNV-1a. All that it is given is free of padding, and each CPU tested is little-endian.
static uint64_t hash = 0xCBF29CE484222325;

static void add_bytes(const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001B3;
}

#define ADD(value) add_bytes(&(value), sizeof(value))
#define ADD_ARRAY(items, count) add_bytes(items, (size_t)(count) * sizeof *(items))

static void add_int(int32_t value) {
    ADD(value);
}

static void add_name(const char *name) {
    add_bytes(name, strlen(name) + 1);
}

static void add_pose(const lope_character *character, const lope_pose *pose) {
    static lope_mat4 matrices[MAX_JOINTS];
    static lope_vec3 positions[MAX_VERTICES], normals[MAX_VERTICES];
    lope_model_matrices(pose, matrices);
    ADD_ARRAY(matrices, lope_joint_count(character));
    lope_skinning_matrices(character, matrices, matrices);
    lope_skin(pose, matrices, positions, normals);
    ADD_ARRAY(positions, lope_get_mesh(character).vertex_count);
    ADD_ARRAY(normals, lope_get_mesh(character).vertex_count);
}

static void add_contents(const lope_character *character) {
    float height = lope_height(character);
    ADD(height);
    for (int joint = 0; joint < lope_joint_count(character); joint++) {
        add_name(lope_joint_name(character, joint));
        add_int(lope_joint_parent(character, joint));
    }
    lope_figure figure = lope_get_figure(character);
    ADD_ARRAY(figure.lines, figure.line_count);
    ADD_ARRAY(figure.quads, figure.quad_count);
    ADD_ARRAY(figure.triangles, figure.triangle_count);
    lope_mesh mesh = lope_get_mesh(character);
    ADD_ARRAY(mesh.positions, mesh.vertex_count);
    ADD_ARRAY(mesh.normals, mesh.vertex_count);
    ADD_ARRAY(mesh.first_influence, mesh.vertex_count + 1);
    ADD_ARRAY(mesh.influences, mesh.first_influence[mesh.vertex_count]);
    lope_gait_info gait = lope_get_gait(character);
    add_int(gait.key_count);
    add_int(gait.foot_count);
    add_int(gait.locks_feet);
    for (int i = 0; i < gait.cycle_count; i++) {
        lope_cycle_info cycle = lope_get_cycle(character, i);
        add_name(cycle.name);
        ADD(cycle.speed);
        ADD(cycle.stride);
    }
}

// Plays every frame, and between frames, from before the start to past the end.
static void add_clip(const lope_character *character, int clip, lope_pose *pose) {
    lope_clip_info info = lope_get_clip(character, clip);
    add_name(info.name);
    add_int(info.frame_count);
    add_int(info.loops);
    ADD(info.fps);
    ADD(info.duration);
    ADD(info.travel);
    for (int half_frame = -3; half_frame < 2 * info.frame_count + 3; half_frame++) {
        double seconds = half_frame / (2.0 * info.fps);
        lope_sample(pose, clip, seconds, LOPE_HOLD);
        add_pose(character, pose);
        lope_fade(pose, 0, seconds, LOPE_LOOP | LOPE_IN_PLACE, 0.25f);
        add_pose(character, pose);
        lope_vec3 travel = lope_root_motion(character, clip, 0, seconds, LOPE_LOOP);
        ADD(travel);
    }
}

static float ramp(void *user, float x, float z) {
    (void)user;
    return 0.1f * x + 0.2f * z;
}

// A second of each: a walk, a turn into a run, a jog with a clip over it, and a stop.
static void add_walk(const lope_character *character, lope_ground ground, int fps) {
    static const lope_vec3 route[] = {{0, 0, 1.2f}, {3.5f, 0, 1}, {-1, 0, -2}, {0, 0, 0}};
    enum { LEGS = sizeof route / sizeof *route, LEG_WITH_CLIP = 2 };
    lope_pose *pose = new_pose(character), *spare = new_pose(character);
    lope_walker walker;
    if (!lope_walker_init(&walker, character))
        return;
    walker.ground = ground;
    for (int frame = 0; frame < LEGS * fps; frame++) {
        if (frame == LEG_WITH_CLIP * fps)
            lope_walker_play_clip(&walker, 0, LOPE_HOLD, LOPE_NONE, 0.2f);
        if (ground)
            lope_walker_steer(&walker, route[frame / fps], 1 / (float)fps);
        else
            lope_walker_follow(&walker, route[frame / fps], 1 / (float)fps);
        lope_walker_pose(&walker, pose, spare);
        lope_walker_to_world(&walker, pose);
        add_pose(character, pose);
        lope_mat4 world = lope_walker_matrix(&walker);
        ADD(world);
        ADD(walker.phase);
        ADD(walker.footfalls);
    }
}

static float steps_and_a_drop(void *user, float x, float z) {
    (void)user;
    return z > 2.5f ? -1 : x > 1.5f ? 2 : 0.1f * (float)(int)(2 * z);
}

// A second of each: a strafe to a wall, a crouch, a jump, layers and a fall, and standing.
static void add_moves(const lope_character *character) {
    enum { FPS = 20 };
    static const lope_vec3 place = {1, 1.2f, 3};
    static const lope_controls routine[] = {
        {.velocity = {2, 0, 0}, .facing = {0, 0, 1}, .look = &place},
        {.velocity = {-0.5f, 0, -0.7f}, .facing = {1, 0, 2}, .crouch = 0.8f, .reach = {&place}},
        {.velocity = {0, 0, 3}},
        {.velocity = {0, 0, 3}},
        {.crouch = 0},
    };
    lope_pose *pose = new_pose(character), *spare = new_pose(character);
    lope_walker walker;
    if (!lope_walker_init(&walker, character))
        return;
    walker.ground = steps_and_a_drop;
    walker.idle_motion = 1;
    for (int frame = 0; frame < 5 * FPS; frame++) {
        if (frame == 2 * FPS)
            lope_walker_jump(&walker, 0.5f);
        if (frame == 3 * FPS) {
            lope_walker_play(&walker, 0, NULL);
            lope_walker_play(&walker, 0, &(lope_play_options){.layer = 1, .additive = true});
        }
        lope_walker_move(&walker, &routine[frame / FPS], 1.0f / FPS);
        lope_walker_pose(&walker, pose, spare);
        lope_walker_to_world(&walker, pose);
        lope_aim(pose, lope_find_body(character).head, place, 0.5f, NULL);
        add_pose(character, pose);
    }
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        lope_character *character = load_character(argv[i]);
        lope_pose *pose = new_pose(character);
        lope_use_simd(character, false);
        add_contents(character);
        add_pose(character, pose);
        for (int clip = 0; clip < lope_clip_count(character); clip++)
            add_clip(character, clip, pose);
    }
    printf("%016llx\n", (unsigned long long)hash);

    for (int i = 1; i < argc; i++) {
        lope_character *character = load_character(argv[i]);
        lope_use_simd(character, false);
        add_walk(character, ramp, 60);
        add_walk(character, NULL, 24);
        add_moves(character);
    }
    printf("%016llx\n", (unsigned long long)hash);
    return 0;
}
