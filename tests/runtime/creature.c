// Makes the random characters, and compares the SIMD loops with their scalar twins on them.
#include "creature.h"

#include "core/algebra.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_CREATURE_INFLUENCES = 10, TRIANGLES = 80, FIRST_RIGID = 35, SPAN = 10 };

// From -1 to 1.
static float random_signed(uint32_t *seed) {
    *seed = *seed * 1664525 + 1013904223;
    return (float)(*seed >> 8) / (1 << 23) - 1;
}

static int random_index(uint32_t *seed, int count) {
    return (int)((random_signed(seed) + 1.0) / 2 * count);
}

static lope_vec3 random_vec3(uint32_t *seed, float size) {
    float x = random_signed(seed), y = random_signed(seed), z = random_signed(seed);
    return lopei_scale(lopei_v3(x, y, z), size);
}

static lope_transform random_transform(uint32_t *seed, float stretch) {
    lope_vec3 axis = random_vec3(seed, 1), translation = random_vec3(seed, 0.2f);
    lope_vec3 scale = lopei_add(lopei_v3(1, 1, 1), random_vec3(seed, stretch));
    lope_quat rotation =
        lopei_quat_normalise((lope_quat){axis.x, axis.y, axis.z, random_signed(seed)});
    return (lope_transform){rotation, translation, scale};
}

static lope_character *allocate_creature(lopei_arena *arena, lope_character *header) {
    lope_character *creature = lopei_allocate_character(arena, header);
    for (int i = 0; i < CREATURE_CLIPS; i++) {
        static const char *const names[] = {"Rig|Walk", "walk", "jump", "flag", "splash"};
        static const lopei_looping loopings[] = {LOPEI_LOOP_OPEN, LOPEI_LOOP_CLOSED,
                                                 LOPEI_LOOP_NONE, LOPEI_LOOP_OPEN, LOPEI_LOOP_NONE};
        lopei_clip clip = {.frame_count = CREATURE_FRAMES,
                           .has_poses = i < VERTEX_LOOP && header->joint_count,
                           .has_positions = i >= VERTEX_LOOP,
                           .first_rigid_joint = i == ONE_SHOT ? header->joint_count : 3,
                           .name = names[i],
                           .fps = CREATURE_FPS,
                           .looping = loopings[i],
                           .travel = CREATURE_TRAVEL};
        lopei_allocate_clip(arena, creature, i, &clip);
    }
    return creature;
}

static void randomise_mesh(lope_character *creature, uint32_t *seed) {
    uint32_t next = 0;
    for (int v = 0; v < CREATURE_VERTICES; v++) {
        creature->positions[v] = random_vec3(seed, 1);
        int count = v < FIRST_RIGID ? v % (MAX_CREATURE_INFLUENCES + 1) : 1;
        for (int i = 0; i < count && creature->joint_count; i++) {
            int joint = v < FIRST_RIGID ? random_index(seed, creature->joint_count)
                                        : v / SPAN % creature->joint_count;
            float weight = 2.0f * (float)(count - i) / (float)(count * (count + 1));
            creature->influences[next++] = (lope_influence){(uint32_t)joint, weight};
        }
        creature->first_influence[v + 1] = next;
    }
    creature->influence_count = (int)next;
    for (int i = 0; i < TRIANGLES; i++) // the last vertex is in none
        for (int c = 0; c < 3; c++)
            creature->triangles[i].corners[c] = (uint32_t)(i + c * 5) % (CREATURE_VERTICES - 1);
}

static void randomise_frame(lope_character *creature, lopei_clip *clip, int frame, uint32_t *seed) {
    // The one that does not loop gathers speed.
    float progress = (float)frame / (float)lopei_interval_count(clip);
    lope_vec3 along = lopei_scale(clip->travel, clip->looping ? progress : progress * progress);
    for (int j = 0; clip->has_poses && j < creature->joint_count; j++) {
        lope_transform local = random_transform(seed, 0.1f);
        if (j >= clip->first_rigid_joint && frame) {
            lope_transform first = lopei_get_key(creature, clip, 0, j);
            local = (lope_transform){local.rotation, first.translation, first.scale};
        }
        if (creature->parents[j] == LOPE_NONE)
            local.translation = lopei_add(lopei_v3((float)j, 1, 0), along);
        lopei_set_key(creature, clip, frame, j, local);
    }
    for (int v = 0; clip->has_positions && v < CREATURE_VERTICES; v++)
        clip->positions[frame * CREATURE_VERTICES + v] =
            lopei_add(lopei_add(creature->positions[v], along), random_vec3(seed, 0.1f));
}

lope_character *creature_new(int joint_count, void **memory) {
    lope_character header = {.joint_count = joint_count,
                             .clip_count = CREATURE_CLIPS,
                             .vertex_count = CREATURE_VERTICES,
                             .influence_count = CREATURE_VERTICES * MAX_CREATURE_INFLUENCES,
                             .triangle_count = TRIANGLES,
                             .height = 2};
    lopei_arena arena = lopei_arena_in(NULL);
    allocate_creature(&arena, &header);
    *memory = malloc((size_t)arena.used);
    arena = lopei_arena_in(*memory);
    lope_character *creature = allocate_creature(&arena, &header);

    uint32_t seed = (uint32_t)joint_count;
    for (int j = 0; j < joint_count; j++) {
        creature->parents[j] = j == 0 || j == 2 ? LOPE_NONE : j - 1 - random_index(&seed, j / 2);
        if (creature->parents[j] == LOPE_NONE)
            creature->root_end = j + 1;
        lopei_set_channels(creature, creature->rest, j, random_transform(&seed, 0));
    }
    randomise_mesh(creature, &seed);
    for (int i = 0; i < CREATURE_CLIPS; i++)
        for (int frame = 0; frame < CREATURE_FRAMES; frame++)
            randomise_frame(creature, &creature->clips[i], frame, &seed);
    return lopei_finish_character(creature) ? creature : NULL;
}

void creature_play(const lope_pose *pose, PoseOutputs *played) {
    memset(played, 0, sizeof *played);
    lope_model_matrices(pose, played->model);
    lope_skinning_matrices(pose->character, played->model, played->skinning);
    lope_skin(pose, played->skinning, played->positions, played->normals);
}

static void exercise(const lope_character *creature, uint32_t seed, PoseOutputs *played) {
    size_t size = lope_pose_size(creature);
    char *memory = malloc(2 * size);
    lope_pose *pose = lope_pose_init(creature, memory, size);
    lope_pose *other = lope_pose_init(creature, memory + size, size);
    lope_sample(pose, OPEN_LOOP, random_signed(&seed), LOPE_LOOP);
    lope_fade(pose, ONE_SHOT, random_signed(&seed) / 4 + 0.25, LOPE_IN_PLACE, 0.3f);
    lope_sample(other, CLOSED_LOOP, random_signed(&seed), LOPE_LOOP);
    lopei_align_channels(creature, other->channels, pose->channels);
    const float *keys[] = {pose->channels, other->channels, creature->rest};
    lopei_sum_keys(other, keys, (const float[]){0.4f, 0.7f, -0.1f}, 3);
    lope_blend(pose, other, 0.6f);
    creature_play(pose, played);
    free(memory);
}

static uint32_t hash_float(uint32_t hash, float number) {
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    hash = (hash ^ bits) * 16777619;
    return hash ^ hash >> 15;
}

static void compare_outputs(Twins *twins, const PoseOutputs *scalar, const PoseOutputs *simd) {
    for (size_t at = 0; at < sizeof *scalar; at += sizeof(float)) {
        float want, got;
        memcpy(&want, (const char *)scalar + at, sizeof want);
        memcpy(&got, (const char *)simd + at, sizeof got);
        float difference = fabsf(got - want) / (1 + fabsf(want));
        twins->difference = isnan(difference) ? INFINITY : fmaxf(twins->difference, difference);
        twins->plain_hash = hash_float(twins->plain_hash, want);
        twins->simd_hash = hash_float(twins->simd_hash, got);
    }
}

Twins compare_twins(int lanes) {
    static const int joint_counts[] = {0, 1, 3, 4, 5, 7, 8, 9, 24, 67, 97, MAX_CREATURE_JOINTS};
    static PoseOutputs scalar, simd;
    Twins twins = {.name = lopei_simd_kernels(lanes).name};
    for (size_t i = 0; i < sizeof joint_counts / sizeof *joint_counts; i++) {
        void *memory;
        lope_character *creature = creature_new(joint_counts[i], &memory);
        for (uint32_t round = 0; round < 10; round++) {
            lope_use_simd(creature, false);
            exercise(creature, round * 2654435761U, &scalar);
            creature->kernels = lopei_simd_kernels(lanes);
            exercise(creature, round * 2654435761U, &simd);
            compare_outputs(&twins, &scalar, &simd);
        }
        free(memory);
    }
    return twins;
}
