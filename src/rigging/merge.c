// Gathers several inputs' clips on one character, and reports how each was bound.
#include "rigging/merge.h"

#include "base/buffer.h"
#include "base/text.h"
#include "rigging/names.h"
#include "rigging/retarget/retarget.h"

// Lists the joints that did not bind, leaving out those that only mark the end of a chain.
static void note_unbound(Context *ctx, const Scene *scene, const bool *bound, const char *heading) {
    enum { MAX_LISTED = 8 };
    Arena arena = {0};
    Buffer list = {.arena = &arena};
    int count = 0;
    for (int j = 0; j < scene->joint_count; j++)
        if (!bound[j] && !text_contains_any_case(scene->joints[j].name, "_end") &&
            count++ < MAX_LISTED)
            buffer_printf(&list, "%s%.60s", count > 1 ? ", " : "",
                          bare_name(scene->joints[j].name));
    if (count > MAX_LISTED)
        buffer_printf(&list, " and %d more", count - MAX_LISTED);
    if (count)
        note(ctx, "%s: %s", heading, buffer_string(&list));
    arena_free(&arena);
}

static void note_binding(Context *ctx, Arena *arena, const Retarget *retarget) {
    bool *target_bound = NEW(arena, bool, retarget->to->joint_count);
    bool *source_bound = NEW(arena, bool, retarget->from->joint_count);
    for (int j = 0; j < retarget->to->joint_count; j++)
        if (retarget->sources[j] != NO_JOINT)
            target_bound[j] = source_bound[retarget->sources[j]] = true;
    if (!retarget->same_body)
        note(ctx,
             "made for another body; bound by %s, kept the character's bone lengths and "
             "scaled the travel by %.2f",
             retarget->by_name ? "name" : "body role", retarget->scale);
    note_unbound(ctx, retarget->from, source_bound, "these joints of the clip did not bind");
    note_unbound(ctx, retarget->to, target_bound,
                 "these joints of the character did not bind, and stay still");
}

static bool has_poses(const Scene *scene) {
    for (int c = 0; c < scene->clip_count; c++)
        if (scene->clips[c].poses && scene->joint_count)
            return true;
    return false;
}

// Vertex positions and morph weights mean something only on the mesh that they were made for.
static bool check_mesh_motion(Context *ctx, const Mesh *from, const Mesh *to, Clip *clip) {
    bool same = from->vertex_count == to->vertex_count;
    if (clip->morph_weights && !(same && from->morph_count == to->morph_count)) {
        if (!clip->poses && !clip->positions)
            return fail(ctx, ERROR_MISMATCH,
                        "only moves blend shapes that the character lacks; convert it by itself");
        note(ctx, "skipped its blend shapes, which are not the character's");
        clip->morph_weights = NULL;
    }
    if (clip->positions && !same)
        return fail(ctx, ERROR_MISMATCH,
                    "moves %d vertices, but the character has %d; convert it by itself",
                    from->vertex_count, to->vertex_count);
    return true;
}

static bool add_clips(Context *ctx, Arena *arena, const Scene *input, Scene *out) {
    Retarget retarget = {.from = input, .to = out};
    if (!input->clip_count)
        note(ctx, "adds nothing, as it has no clip and is not the character");
    if (has_poses(input)) {
        if (!out->joint_count)
            return fail(ctx, ERROR_MISMATCH,
                        "moves joints, but the character has no skeleton; name a rigged one first");
        if (!retarget_bind(ctx, arena, &retarget))
            return false;
        retarget_find_axes(arena, &retarget);
        note_binding(ctx, arena, &retarget);
    }
    for (int c = 0; c < input->clip_count; c++) {
        Clip *clip = &out->clips[out->clip_count++];
        *clip = input->clips[c];
        clip->is_retargeted = clip->poses && !retarget.same_body;
        if (clip->poses && (int64_t)clip->frame_count * out->joint_count > MAX_SAMPLES)
            return fail(
                ctx, ERROR_LIMIT,
                "has %d frames for the character's %d joints; the limit is %d in all, so cut it shorter",
                clip->frame_count, out->joint_count, MAX_SAMPLES);
        if (!check_mesh_motion(ctx, &input->mesh, &out->mesh, clip))
            return false;
        clip->poses =
            clip->poses && retarget.axes ? retarget_poses(ctx->arena, &retarget, clip) : NULL;
    }
    return true;
}

// Without any mesh, a skeleton is the character.
static int find_character(const Scene *inputs, int count) {
    for (int i = 0; i < count; i++)
        if (inputs[i].mesh.vertex_count)
            return i;
    return 0;
}

bool scene_merge(Context *ctx, Scene *inputs, const char *const *paths, int count, Scene *out) {
    int character = find_character(inputs, count), clip_count = 0;
    for (int i = 0; i < count; i++) {
        clip_count += inputs[i].clip_count;
        if (clip_count > MAX_CLIPS) {
            set_error(ctx, ERROR_LIMIT, "brings the clips to %d; the limit is %d", clip_count,
                      MAX_CLIPS);
            return fail_in(ctx, paths[i]);
        }
    }
    Scene merged = inputs[character];
    merged.clips = NEW(ctx->arena, Clip, clip_count);
    merged.clip_count = 0;
    for (int i = 0; i < count; i++) {
        for (int c = 0; i == character && c < inputs[i].clip_count; c++)
            merged.clips[merged.clip_count++] = inputs[i].clips[c];
        Arena arena = {0};
        int first_note = ctx->notes.count;
        bool ok = i == character || add_clips(ctx, &arena, &inputs[i], &merged);
        notes_set_file(ctx, first_note, paths[i]);
        arena_free(&arena);
        if (!ok)
            return fail_in(ctx, paths[i]);
    }
    *out = merged;
    return true;
}
