/* Lays a character out in the caller's memory, checks it, and derives what playing needs. */
#include "core/algebra.h"
#include "core/character.h"

#include <float.h>
#include <string.h>

/* The widest vector, so that no load straddles two cache lines. */
enum { ROOM_ALIGNMENT = LOPEI_BLOCK * sizeof(float) };

/* A shorter run saves less than the branch at its end costs. */
enum { SHORTEST_RUN = 8 };

lopei_room lopei_room_in(void *memory) {
    lopei_room room = {(unsigned char *)memory, 0, ROOM_ALIGNMENT - 1};
    if (memory)
        room.start += (0 - (uintptr_t)memory) % ROOM_ALIGNMENT;
    return room;
}

void *lopei_take(lopei_room *room, uint64_t count, size_t size) {
    const uint64_t far_too_much = UINT64_MAX / 4; /* and yet two of them do not overflow */
    if (room->used > far_too_much || count > far_too_much / size) {
        room->used = UINT64_MAX;
        return NULL;
    }
    uint64_t bytes = (count * size + ROOM_ALIGNMENT - 1) / ROOM_ALIGNMENT * ROOM_ALIGNMENT;
    void *items = room->start ? memset(room->start + room->taken, 0, (size_t)bytes) : NULL;
    room->taken += bytes;
    room->used += bytes;
    return items;
}

#define TAKE_ARRAY(Type, count) ((Type *)lopei_take(room, (uint64_t)(count), sizeof(Type)))

static int blocks_for(int joint_count) {
    return joint_count / LOPEI_BLOCK + (joint_count % LOPEI_BLOCK > 0);
}

lope_character *lopei_place_character(lopei_room *room, lope_character *plan) {
    lope_character *character = TAKE_ARRAY(lope_character, 1);
    /* The spare vertex lets a load of four floats read the last position or normal. */
    uint64_t padded_vertices = (uint64_t)plan->vertex_count + 1;
    plan->block_count = blocks_for(plan->joint_count);
    plan->joint_names = TAKE_ARRAY(const char *, plan->joint_count);
    plan->parents = TAKE_ARRAY(int, plan->joint_count);
    plan->rest = TAKE_ARRAY(float, lopei_channel_count(plan));
    plan->inverse_bind = TAKE_ARRAY(lope_mat4, plan->joint_count);
    plan->clips = TAKE_ARRAY(lopei_clip, plan->clip_count);
    plan->positions = TAKE_ARRAY(lope_vec3, padded_vertices);
    plan->normals = TAKE_ARRAY(lope_vec3, padded_vertices);
    plan->first_influence = TAKE_ARRAY(uint32_t, padded_vertices);
    plan->runs = TAKE_ARRAY(lopei_run, plan->vertex_count / SHORTEST_RUN);
    plan->grouped_vertices = TAKE_ARRAY(uint32_t, plan->vertex_count);
    plan->influences = TAKE_ARRAY(lope_influence, plan->influence_count);
    plan->grouped_shares = TAKE_ARRAY(lopei_share, plan->influence_count);
    plan->lines = TAKE_ARRAY(lope_line, plan->line_count);
    plan->quads = TAKE_ARRAY(lope_quad, plan->quad_count);
    plan->triangles = TAKE_ARRAY(lope_triangle, plan->triangle_count);
    if (!character)
        return plan;
    *character = *plan;
    return character;
}

lopei_clip *lopei_place_clip(lopei_room *room, lope_character *character, int index,
                             lopei_clip *plan) {
    uint64_t frames = (uint64_t)plan->frame_count;
    if (plan->has_poses) {
        int moving = lopei_within(plan->first_rigid_joint, character->joint_count)
                         ? blocks_for(plan->first_rigid_joint)
                         : character->block_count;
        plan->frame_size = (size_t)character->block_count * LOPEI_ROTATION_FLOATS +
                           (size_t)moving * LOPEI_PLACEMENT_FLOATS;
        size_t stored_once = lopei_channel_count(character) - plan->frame_size;
        plan->keys = TAKE_ARRAY(float, stored_once + frames * plan->frame_size);
    }
    if (plan->has_positions)
        plan->positions = TAKE_ARRAY(lope_vec3, frames * (uint64_t)character->vertex_count);
    plan->path = TAKE_ARRAY(lope_vec3, frames + 1);
    if (!room->start)
        return plan;
    character->clips[index] = *plan;
    return &character->clips[index];
}

/* The frame that stores a channel: its own, or the last for those that are stored once. */
static float *key_channel(const lopei_clip *clip, int frame, size_t channel) {
    size_t stored_in = (size_t)(channel < clip->frame_size ? frame : clip->frame_count - 1);
    return clip->keys + stored_in * clip->frame_size + channel;
}

void lopei_set_key(const lope_character *character, lopei_clip *clip, int frame, int joint,
                   lope_transform local) {
    lopei_write_transform(key_channel(clip, frame, lopei_rotation_at(joint)),
                          key_channel(clip, frame, lopei_placement_at(character, joint)), local);
}

lope_transform lopei_get_key(const lope_character *character, const lopei_clip *clip, int frame,
                             int joint) {
    return lopei_read_transform(key_channel(clip, frame, lopei_rotation_at(joint)),
                                key_channel(clip, frame, lopei_placement_at(character, joint)));
}

static bool are_vertices(const lope_character *character, const uint32_t *indices, int count) {
    for (int i = 0; i < count; i++)
        if (indices[i] >= (uint32_t)character->vertex_count)
            return false;
    return true;
}

static bool figure_is_sound(const lope_character *character) {
    bool sound = true;
    for (int i = 0; i < character->line_count; i++)
        sound &= are_vertices(character, character->lines[i].ends, 2);
    for (int i = 0; i < character->quad_count; i++)
        sound &= are_vertices(character, character->quads[i].corners, 4);
    for (int i = 0; i < character->triangle_count; i++)
        sound &= are_vertices(character, character->triangles[i].corners, 3);
    return sound;
}

static bool skeleton_is_sound(const lope_character *character) {
    const uint32_t *first = character->first_influence;
    bool sound = character->joint_count <= LOPEI_MAX_JOINTS &&
                 first[character->vertex_count] <= (uint32_t)character->influence_count;
    for (int j = 0; j < character->joint_count; j++)
        sound &= character->parents[j] >= LOPE_NONE && character->parents[j] < j;
    for (int v = 0; v < character->vertex_count; v++)
        sound &= first[v] <= first[v + 1];
    for (int i = 0; i < character->influence_count; i++)
        sound &= character->influences[i].joint < (uint32_t)character->joint_count;
    return sound;
}

static void find_runs(lope_character *character) {
    const uint32_t *first = character->first_influence, count = (uint32_t)character->vertex_count;
    const lope_influence *influences = character->influences;
    character->run_count = 0;
    for (lopei_run run = {0, 0}; run.first < count; run.first = run.end) {
        while (run.end < count && first[run.end + 1] - first[run.end] == 1 &&
               influences[first[run.end]].joint == influences[first[run.first]].joint)
            run.end++;
        if (run.end - run.first >= SHORTEST_RUN)
            character->runs[character->run_count++] = run;
        run.end += run.end == run.first;
    }
}

static void group_vertices(lope_character *character) {
    const uint32_t *first = character->first_influence, last_group = LOPEI_GROUP_COUNT - 1;
    uint32_t placed = 0;
    for (uint32_t group = 0; group <= last_group; group++) {
        for (uint32_t v = 0, run = 0; v < (uint32_t)character->vertex_count; v++) {
            uint32_t count = first[v + 1] - first[v];
            if (run < character->run_count && v == character->runs[run].first)
                v = character->runs[run++].end - 1;
            else if ((count < last_group ? count : last_group) == group)
                character->grouped_vertices[placed++] = v;
        }
        character->group_ends[group] = placed;
    }
}

static void group_shares(lope_character *character) {
    const uint32_t *first = character->first_influence;
    lopei_share *share = character->grouped_shares;
    for (uint32_t placed = 0; placed < character->group_ends[LOPEI_GROUP_COUNT - 1]; placed++) {
        uint32_t v = character->grouped_vertices[placed];
        for (uint32_t i = first[v]; i < first[v + 1]; i++, share++) {
            share->matrix = 16 * character->influences[i].joint;
            share->weight = character->influences[i].weight;
        }
    }
}

bool lopei_finish(lope_character *character) {
    if (!skeleton_is_sound(character) || !figure_is_sound(character))
        return false;
    for (int i = 0; i < character->clip_count; i++) {
        lopei_clip *clip = &character->clips[i];
        if (clip->frame_count < 1 || !(clip->fps > 0 && clip->fps <= FLT_MAX))
            return false;
        lopei_trace_path(character, clip);
    }
    /* By the plain path, so that a character has the same bits wherever it is loaded. */
    lopei_plain_kernels().model(character, character->rest, character->inverse_bind);
    for (int j = 0; j < character->joint_count; j++)
        character->inverse_bind[j] = lopei_invert(&character->inverse_bind[j]);

    lope_figure figure = lope_get_figure(character);
    lope_compute_normals(&figure, character->positions, character->normals);
    find_runs(character);
    group_vertices(character);
    group_shares(character);
    lope_use_simd(character, true);
    return true;
}
