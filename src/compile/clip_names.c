// Naming and finding clips.
#include "compile/clip_names.h"

#include "base/file.h"
#include "base/text.h"
#include "scene/motion.h"

#include <string.h>

static bool is_placeholder(const char *name) {
    // What exporters call a clip that nobody named, less any number at the end.
    static const char *const defaults[] = {
        "",          "take",      "unreal take", "default",        "default take",
        "layer",     "baselayer", "scene",       "animation",      "anim",
        "animstack", "action",    "armature",    "armatureaction",
    };
    if (text_contains_any_case(name, "mixamo.com"))
        return true;
    const char *bar = strrchr(name, '|');
    name = bar ? bar + 1 : name;
    for (int i = 0; i < COUNT_OF(defaults); i++) {
        if (!text_starts_any_case(name, defaults[i]))
            continue;
        const char *rest = name + strlen(defaults[i]);
        if (!rest[strspn(rest, " ._0123456789")] && (i > 0 || !*name))
            return true;
    }
    return false;
}

// Of the takes of a file that has one motion, that one comes first.
static void put_first(Scene *scene, int index) {
    Clip clip = scene->clips[index];
    memmove(scene->clips + 1, scene->clips, (size_t)index * sizeof clip);
    scene->clips[0] = clip;
}

void name_clips_after_file(Context *ctx, Scene *scene, const char *path) {
    const char *stem = path_stem(ctx->arena, path);
    int moving_count = 0, moving = 0;
    bool motion_is_unnamed = false;
    for (int c = 0; c < scene->clip_count; c++) {
        if (!clip_moves(scene, &scene->clips[c]))
            continue;
        moving = c;
        moving_count++;
        motion_is_unnamed |= is_placeholder(scene->clips[c].name);
    }
    for (int c = 0; c < scene->clip_count; c++) {
        Clip *clip = &scene->clips[c];
        if (!is_placeholder(clip->name))
            continue;
        // The file's name tells of its motion, and an unnamed still take beside that is a pose.
        bool is_pose = moving_count && !clip_moves(scene, clip);
        clip->own_file |= is_pose;
        clip->name = is_pose && !motion_is_unnamed ? "pose"
                     : stem[strspn(stem, ".")]     ? stem
                                                   : "clip";
    }
    if (moving_count == 1)
        put_first(scene, moving);
}

// Whether clip `a` has a better claim to a name than clip `b`.
static bool outranks(const Scene *scene, const bool *moves, int a, int b) {
    bool a_is_cut = scene->clips[a].is_cut, b_is_cut = scene->clips[b].is_cut;
    return a_is_cut != b_is_cut ? a_is_cut : moves[a] != moves[b] ? moves[a] : a < b;
}

static bool is_taken(const Scene *scene, const char *name) {
    for (int c = 0; c < scene->clip_count; c++)
        if (text_equal_any_case(scene->clips[c].name, name))
            return true;
    return false;
}

void number_equal_clips(Context *ctx, Scene *scene) {
    int count = scene->clip_count, *betters = NEW(ctx->arena, int, count);
    bool *moves = NEW(ctx->arena, bool, count);
    for (int c = 0; c < count; c++)
        moves[c] = clip_moves(scene, &scene->clips[c]);
    for (int c = 0; c < count; c++)
        for (int other = 0; other < count; other++)
            betters[c] += outranks(scene, moves, other, c) &&
                          text_equal_any_case(scene->clips[other].name, scene->clips[c].name);
    for (int c = count - 1; c >= 0; c--) {
        if (!betters[c])
            continue;
        const char *numbered;
        do
            numbered = arena_printf(ctx->arena, "%s %d", scene->clips[c].name, ++betters[c]);
        while (is_taken(scene, numbered));
        scene->clips[c].name = numbered;
    }
}

const char *clip_names(Context *ctx, const Scene *scene, const char *part) {
    enum { MOST_LISTED = 12 };
    Buffer names = {.arena = ctx->arena};
    int count = 0;
    for (int c = 0; c < scene->clip_count; c++)
        if (text_contains_any_case(scene->clips[c].name, part) && count++ < MOST_LISTED)
            buffer_printf(&names, "%s\"%s\"", count > 1 ? ", " : "", scene->clips[c].name);
    if (count > MOST_LISTED)
        buffer_printf(&names, " and %d more that lope info lists", count - MOST_LISTED);
    return buffer_string(&names);
}

static bool find_only_moving(const Scene *scene, const char *part, int *index) {
    int count = 0;
    for (int c = 0; c < scene->clip_count; c++)
        if (text_contains_any_case(scene->clips[c].name, part) &&
            clip_moves(scene, &scene->clips[c])) {
            *index = c;
            count++;
        }
    return count == 1;
}

bool find_clip(Context *ctx, const Scene *scene, const char *name, int *index) {
    int parts = 0;
    for (int c = 0; c < scene->clip_count; c++) {
        if (!text_contains_any_case(scene->clips[c].name, name))
            continue;
        *index = c;
        parts++;
        if (text_equal_any_case(scene->clips[c].name, name))
            return true;
    }
    if (parts == 1 || (parts > 1 && find_only_moving(scene, name, index)))
        return true;
    if (parts > 1)
        return fail(ctx, ERROR_MISMATCH, "\"%s\" could be any of %s", name,
                    clip_names(ctx, scene, name));
    if (!scene->clip_count)
        return fail(ctx, ERROR_MISMATCH, "no clip is called \"%s\"; there are no clips", name);
    return fail(ctx, ERROR_MISMATCH, "no clip is called \"%s\"; choose from %s", name,
                clip_names(ctx, scene, ""));
}
