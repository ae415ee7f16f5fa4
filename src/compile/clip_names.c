// Naming and finding clips.
#include "compile/clip_names.h"

#include "base/file.h"
#include "base/text.h"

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

void name_clips_after_file(Context *ctx, Scene *scene, const char *path) {
    const char *stem = path_stem(ctx->arena, path);
    for (int c = 0; c < scene->clip_count; c++)
        if (is_placeholder(scene->clips[c].name))
            scene->clips[c].name = stem[strspn(stem, ".")] ? stem : "clip";
}

static int count_named(const Scene *scene, int before, const char *name) {
    int count = 0;
    for (int c = 0; c < before; c++)
        count += text_equal_any_case(scene->clips[c].name, name);
    return count;
}

void number_equal_clips(Context *ctx, Scene *scene) {
    for (int c = scene->clip_count - 1; c > 0; c--) {
        const char *name = scene->clips[c].name, *numbered;
        int number = 1 + count_named(scene, c, name);
        if (number == 1)
            continue;
        do
            numbered = arena_printf(ctx->arena, "%s %d", name, number++);
        while (count_named(scene, scene->clip_count, numbered));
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
    if (parts == 1)
        return true;
    if (parts > 1)
        return fail(ctx, ERROR_MISMATCH, "\"%s\" could be any of %s", name,
                    clip_names(ctx, scene, name));
    if (!scene->clip_count)
        return fail(ctx, ERROR_MISMATCH, "no clip is called \"%s\"; there are no clips", name);
    return fail(ctx, ERROR_MISMATCH, "no clip is called \"%s\"; choose from %s", name,
                clip_names(ctx, scene, ""));
}
