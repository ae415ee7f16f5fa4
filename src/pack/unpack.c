// From a packed file to the runtime's character, and from that to a scene.
#include "pack/pack.h"

#include "base/text.h"
#include "pack/unpack_mesh.h"
#include "scene/gait.h"

#include "format/sections.h"

#include <string.h>

enum { SNIFF_SIZE = 64 }; // bytes

static bool is_binary(Bytes file) {
    return file.size >= LOPEI_TAG_SIZE && !memcmp(file.data, LOPEI_BINARY_TAG, LOPEI_TAG_SIZE);
}

bool is_packed_string(Bytes file) {
    Arena arena = {0};
    const char *start =
        text_decode(&arena, (Bytes){file.data, file.size < SNIFF_SIZE ? file.size : SNIFF_SIZE});
    bool is_text = !strncmp(start + strspn(start, " \t\n"), LOPEI_TEXT_TAG, LOPEI_TAG_SIZE);
    arena_free(&arena);
    return is_text;
}

bool is_packed(Bytes file) {
    return is_binary(file) || is_packed_string(file);
}

bool has_coded_mesh(Bytes file) {
    return is_binary(file) && file.size > LOPEI_TAG_SIZE &&
           file.data[LOPEI_TAG_SIZE] == LOPEI_MESH_VERSION;
}

// Only such a string gives its joints axes of their own, which is to say a rotation step.
bool string_has_joint_scales(Bytes string) {
    lopei_reader reader = {0};
    lopei_open_file(&reader, string.data, string.size);
    lopei_open_section(&reader, LOPEI_SECTION_CHARACTER);
    lope_character header = {0};
    return lopei_read_character_header(&reader, &header).rotation_step > 0;
}

// The format's limits are wider than a scene's.
static bool check_limits(Context *ctx, const lope_character *character) {
    int frames = 0;
    for (int i = 0; i < character->clip_count; i++)
        frames = max_int(frames, character->clips[i].frame_count);
    int faces = character->line_count + character->quad_count + character->triangle_count;
    const struct {
        int count, limit;
        const char *what;
    } counts[] = {{character->vertex_count, MAX_VERTICES, "vertices"},
                  {faces, MAX_FACES, "faces"},
                  {character->clip_count, MAX_CLIPS, "clips"},
                  {frames, MAX_FRAMES, "frames in a clip"}};
    for (int i = 0; i < COUNT_OF(counts); i++)
        if (counts[i].count > counts[i].limit)
            return fail(ctx, ERROR_LIMIT, "has %d %s; the limit is %d", counts[i].count,
                        counts[i].what, counts[i].limit);
    return true;
}

static ErrorKind error_kind_of(lope_status status) {
    if (status == LOPE_ERROR_MEMORY)
        return ERROR_LIMIT;
    if (status == LOPE_ERROR_CUT || status == LOPE_ERROR_DAMAGED)
        return ERROR_DAMAGED;
    return ERROR_UNSUPPORTED;
}

bool packed_load(Context *ctx, Bytes file, lope_character **character) {
    if (!is_binary(file))
        file = string_bytes(text_decode(ctx->arena, file)); // Notepad may have made it UTF-16
    size_t size;
    lope_status status = lope_memory_needed(file.data, file.size, &size);
    if (size > MAX_UNPACKED)
        return fail(ctx, ERROR_LIMIT, "would unpack to %zu MB; the limit is %d MB", size >> 20,
                    MAX_UNPACKED >> 20);
    if (status == LOPE_OK)
        status = lope_load(file.data, file.size, arena_new(ctx->arena, size, 1), size, character);
    if (status != LOPE_OK)
        return fail(ctx, error_kind_of(status), "%s", lope_message(status));
    lope_use_simd(*character, false);
    return check_limits(ctx, *character);
}

static vec3s vector_of(lope_vec3 v) {
    return v3(v.x, v.y, v.z);
}

static Transform transform_of(lope_transform local) {
    lope_quat q = local.rotation;
    return (Transform){
        {{q.x, q.y, q.z, q.w}}, vector_of(local.translation), vector_of(local.scale)};
}

static vec3s *copy_points(Arena *arena, const lope_vec3 *points, size_t count) {
    vec3s *copy = NEW(arena, vec3s, count);
    for (size_t i = 0; i < count; i++)
        copy[i] = vector_of(points[i]);
    return copy;
}

static const char *copy_name(Arena *arena, const char *name) {
    return text_decode(arena, string_bytes(name ? name : ""));
}

static Clip clip_of(Arena *arena, const lope_character *character, const lopei_clip *packed) {
    Clip clip = {
        .name = copy_name(arena, packed->name),
        .frame_count = packed->frame_count,
        .fps = packed->fps,
        .looping = (Looping)packed->looping,
        .travel = vector_of(packed->travel),
    };
    size_t frames = (size_t)clip.frame_count;
    if (packed->has_positions)
        clip.positions =
            copy_points(arena, packed->positions, frames * (size_t)character->vertex_count);
    if (packed->has_poses || (character->joint_count && !packed->has_positions)) {
        Transform *pose = clip.poses =
            arena_new(arena, frames, (size_t)character->joint_count * sizeof *pose);
        for (int frame = 0; frame < clip.frame_count; frame++)
            for (int j = 0; j < character->joint_count; j++)
                *pose++ = transform_of(packed->has_poses
                                           ? lopei_get_key(character, packed, frame, j)
                                           : lopei_get_channels(character, character->rest, j));
    }
    return clip;
}

static Clip keys_of(Arena *arena, const lope_character *character, const float *channels,
                    int count) {
    Transform *pose = NEW(arena, Transform, count * character->joint_count);
    Clip keys = {.name = "keys", .frame_count = count, .fps = 1, .poses = pose};
    for (int key = 0; key < count; key++, channels += lopei_channel_count(character))
        for (int j = 0; j < character->joint_count; j++)
            *pose++ = transform_of(lopei_get_channels(character, channels, j));
    return keys;
}

static void copy_cycle_names(Arena *arena, lopei_gait *plan) {
    for (int i = 0; i < plan->cycle_count; i++)
        plan->cycles[i].name = copy_name(arena, plan->cycles[i].name);
}

static const GaitMoves *moves_of(Arena *arena, const lope_character *character) {
    GaitMoves *moves = NEW(arena, GaitMoves, 1);
    lopei_moves *plan = &moves->plan;
    *plan = *character->gait->moves;
    plan->gaits = COPY(arena, plan->gaits, plan->gait_count);
    for (int i = 0; i < plan->gait_count; i++)
        copy_cycle_names(arena, &plan->gaits[i].gait);
    for (int kind = 0; kind < LOPEI_POSE_KINDS; kind++)
        plan->poses[kind].name = copy_name(arena, plan->poses[kind].name);
    moves->keys = keys_of(arena, character, plan->keys, plan->pose_count);
    return moves;
}

static const Gait *gait_of(Arena *arena, const lope_character *character) {
    Gait *gait = NEW(arena, Gait, 1);
    gait->plan = *character->gait;
    copy_cycle_names(arena, &gait->plan);
    gait->keys = keys_of(arena, character, gait->plan.keys, lopei_gait_pose_count(&gait->plan));
    gait->moves = character->gait->moves ? moves_of(arena, character) : NULL;
    return gait;
}

void packed_to_scene(Context *ctx, const lope_character *character, Scene *scene) {
    Arena *arena = ctx->arena;
    *scene = (Scene){
        .joint_count = character->joint_count,
        .clip_count = character->clip_count,
        .has_bind_pose = character->vertex_count > 0,
        .height = character->height,
    };
    scene->mesh = unpack_mesh(arena, character);
    scene->joints = NEW(arena, Joint, scene->joint_count);
    for (int j = 0; j < scene->joint_count; j++) {
        const char *name = copy_name(arena, character->joint_names[j]);
        scene->joints[j] = (Joint){
            .name = *name ? name : arena_printf(arena, "joint%d", j),
            .parent = character->parents[j],
            .rest = transform_of(lopei_get_channels(character, character->rest, j)),
        };
    }
    scene->clips = NEW(arena, Clip, scene->clip_count);
    for (int i = 0; i < scene->clip_count; i++)
        scene->clips[i] = clip_of(arena, character, &character->clips[i]);
    if (character->gait)
        scene->gait = gait_of(arena, character);
}
