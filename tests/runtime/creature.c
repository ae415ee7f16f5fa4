// Makes the random characters, and compares the SIMD loops with their plain twins on them.
#include "creature.h"

#include "core/algebra.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_INFLUENCES = 10, TRIANGLES = 80, FIRST_RIGID = 35, RUN = 10 };

// From -1 to 1.
static float roll(uint32_t *seed) {
    *seed = *seed * 1664525 + 1013904223;
    return (float)(*seed >> 8) / (1 << 23) - 1;
}

static int roll_below(uint32_t *seed, int count) {
    return (int)((roll(seed) + 1.0) / 2 * count);
}

static lope_vec3 roll_vec3(uint32_t *seed, float size) {
    float x = roll(seed), y = roll(seed), z = roll(seed);
    return lopei_scale(lopei_v3(x, y, z), size);
}

static lope_transform roll_transform(uint32_t *seed, float stretch) {
    lope_vec3 axis = roll_vec3(seed, 1), translation = roll_vec3(seed, 0.2f);
    lope_vec3 scale = lopei_add(lopei_v3(1, 1, 1), roll_vec3(seed, stretch));
    lope_quat rotation = lopei_quat_unit((lope_quat){axis.x, axis.y, axis.z, roll(seed)});
    return (lope_transform){rotation, translation, scale};
}

static lope_character *place(lopei_room *room, lope_character *plan) {
    lope_character *creature = lopei_place_character(room, plan);
    for (int i = 0; i < CREATURE_CLIPS; i++) {
        static const char *const names[] = {"Rig|Walk", "walk", "jump", "flag", "splash"};
        static const lopei_looping loopings[] = {LOPEI_LOOP_OPEN, LOPEI_LOOP_CLOSED,
                                                 LOPEI_LOOP_NONE, LOPEI_LOOP_OPEN, LOPEI_LOOP_NONE};
        lopei_clip clip = {.frame_count = CREATURE_FRAMES,
                           .has_poses = i < VERTEX_LOOP && plan->joint_count,
                           .has_positions = i >= VERTEX_LOOP,
                           .first_rigid_joint = i == ONE_SHOT ? plan->joint_count : 3,
                           .name = names[i],
                           .fps = CREATURE_FPS,
                           .looping = loopings[i],
                           .travel = CREATURE_TRAVEL};
        lopei_place_clip(room, creature, i, &clip);
    }
    return creature;
}

static void roll_mesh(lope_character *creature, uint32_t *seed) {
    uint32_t next = 0;
    for (int v = 0; v < CREATURE_VERTICES; v++) {
        creature->positions[v] = roll_vec3(seed, 1);
        int count = v < FIRST_RIGID ? v % (MOST_INFLUENCES + 1) : 1;
        for (int i = 0; i < count && creature->joint_count; i++) {
            int joint = v < FIRST_RIGID ? roll_below(seed, creature->joint_count)
                                        : v / RUN % creature->joint_count;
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

static void roll_frame(lope_character *creature, lopei_clip *clip, int frame, uint32_t *seed) {
    // The one that does not loop gathers speed.
    float progress = (float)frame / (float)lopei_step_count(clip);
    lope_vec3 along = lopei_scale(clip->travel, clip->looping ? progress : progress * progress);
    for (int j = 0; clip->has_poses && j < creature->joint_count; j++) {
        lope_transform local = roll_transform(seed, 0.1f);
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
            lopei_add(lopei_add(creature->positions[v], along), roll_vec3(seed, 0.1f));
}

lope_character *creature_new(int joint_count, void **memory) {
    lope_character plan = {.joint_count = joint_count,
                           .clip_count = CREATURE_CLIPS,
                           .vertex_count = CREATURE_VERTICES,
                           .influence_count = CREATURE_VERTICES * MOST_INFLUENCES,
                           .triangle_count = TRIANGLES,
                           .height = 2};
    lopei_room room = lopei_room_in(NULL);
    place(&room, &plan);
    *memory = malloc((size_t)room.used);
    room = lopei_room_in(*memory);
    lope_character *creature = place(&room, &plan);

    uint32_t seed = (uint32_t)joint_count;
    for (int j = 0; j < joint_count; j++) {
        creature->parents[j] = j == 0 || j == 2 ? LOPE_NONE : j - 1 - roll_below(&seed, j / 2);
        lopei_set_channels(creature, creature->rest, j, roll_transform(&seed, 0));
    }
    roll_mesh(creature, &seed);
    for (int i = 0; i < CREATURE_CLIPS; i++)
        for (int frame = 0; frame < CREATURE_FRAMES; frame++)
            roll_frame(creature, &creature->clips[i], frame, &seed);
    return lopei_finish(creature) ? creature : NULL;
}

void creature_play(const lope_pose *pose, Played *played) {
    memset(played, 0, sizeof *played);
    lope_model_matrices(pose, played->model);
    lope_skinning_matrices(pose->character, played->model, played->skinning);
    lope_skin(pose, played->skinning, played->positions, played->normals);
}

static void exercise(const lope_character *creature, uint32_t seed, Played *played) {
    size_t size = lope_pose_size(creature);
    char *memory = malloc(2 * size);
    lope_pose *pose = lope_pose_init(creature, memory, size);
    lope_pose *other = lope_pose_init(creature, memory + size, size);
    lope_sample(pose, OPEN_LOOP, roll(&seed), LOPE_LOOP);
    lope_fade(pose, ONE_SHOT, roll(&seed) / 4 + 0.25, LOPE_IN_PLACE, 0.3f);
    lope_sample(other, CLOSED_LOOP, roll(&seed), LOPE_LOOP);
    lopei_align_channels(creature, other->channels, pose->channels);
    const float *keys[] = {pose->channels, other->channels, creature->rest};
    lopei_sum_keys(other, keys, (const float[]){0.4f, 0.7f, -0.1f}, 3);
    lope_blend(pose, other, 0.6f);
    creature_play(pose, played);
    free(memory);
}

static void tally(Twins *twins, const Played *plain, const Played *simd) {
    for (size_t at = 0; at < sizeof *plain; at += sizeof(float)) {
        float want, got;
        uint32_t bits;
        memcpy(&want, (const char *)plain + at, sizeof want);
        memcpy(&bits, &want, sizeof bits);
        memcpy(&got, (const char *)simd + at, sizeof got);
        float difference = fabsf(got - want) / (1 + fabsf(want));
        twins->difference = isnan(difference) ? INFINITY : fmaxf(twins->difference, difference);
        twins->plain_hash = (twins->plain_hash ^ bits) * 16777619;
        twins->plain_hash ^= twins->plain_hash >> 15;
    }
}

Twins compare_twins(int lanes) {
    static const int joint_counts[] = {0, 1, 3, 4, 5, 7, 8, 9, 24, 67, 97, MAX_CREATURE_JOINTS};
    static Played plain, simd;
    Twins twins = {.name = lopei_simd_kernels(lanes).name};
    for (size_t i = 0; i < sizeof joint_counts / sizeof *joint_counts; i++) {
        void *memory;
        lope_character *creature = creature_new(joint_counts[i], &memory);
        for (uint32_t round = 0; round < 10; round++) {
            lope_use_simd(creature, false);
            exercise(creature, round * 2654435761U, &plain);
            creature->kernels = lopei_simd_kernels(lanes);
            exercise(creature, round * 2654435761U, &simd);
            tally(&twins, &plain, &simd);
        }
        free(memory);
    }
    return twins;
}
