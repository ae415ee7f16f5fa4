// Picks faces by name, and leaves out those that are not wanted.
#include "figure/select.h"

#include "base/text.h"
#include "figure/figure.h"
#include "scene/remap.h"

#include <string.h>

enum { NAMES_LISTED = 24 };

static bool matches(const char *pattern, const char *name) {
    if (!*name || !*pattern)
        return false;
    if (*pattern == '=' && strcmp(pattern + 1, name) == 0)
        return true;
    return strpbrk(pattern, "*?") ? text_matches_any_case(name, pattern)
                                  : text_contains_any_case(name, pattern);
}

static bool refuse_pattern(Context *ctx, const Mesh *mesh, const char *option,
                           const char *pattern) {
    const char *listed[NAMES_LISTED];
    int count = 0;
    Buffer names = {.arena = ctx->arena};
    for (int i = 0; i < 2 * mesh->part_count && count < NAMES_LISTED; i++) {
        const Part *part = &mesh->parts[i % mesh->part_count];
        const char *name = i < mesh->part_count ? part->mesh : part->material.name;
        bool is_new = *name;
        for (int k = 0; k < count; k++)
            is_new = is_new && strcmp(listed[k], name) != 0;
        if (is_new) {
            buffer_printf(&names, "%s%s", count ? ", " : "", name);
            listed[count++] = name;
        }
    }
    if (!count)
        return fail(ctx, ERROR_MISMATCH,
                    "%s \"%s\" picks nothing: there are no named meshes or materials", option,
                    pattern);
    return fail(ctx, ERROR_MISMATCH, "%s \"%s\" picks nothing; the meshes and materials are %s%s",
                option, pattern, buffer_string(&names), count == NAMES_LISTED ? ", ..." : "");
}

bool pick_triangles(Context *ctx, const Mesh *mesh, const char *option, const char *const *patterns,
                    int pattern_count, bool *picked) {
    bool *parts = NEW(ctx->arena, bool, mesh->part_count);
    for (int i = 0; i < pattern_count; i++) {
        bool any = false;
        for (int p = 0; p < mesh->part_count; p++)
            if (matches(patterns[i], mesh->parts[p].mesh) ||
                matches(patterns[i], mesh->parts[p].material.name)) {
                parts[p] = true;
                any = true;
            }
        if (!any)
            return refuse_pattern(ctx, mesh, option, patterns[i]);
    }
    for (int t = 0; t < mesh->triangle_count; t++)
        picked[t] = mesh->triangle_parts && parts[mesh->triangle_parts[t]];
    return true;
}

bool figure_drop(Context *ctx, Scene *scene, const char *const *patterns, int pattern_count) {
    if (!pattern_count)
        return true;
    Mesh *mesh = &scene->mesh;
    bool *kept = NEW(ctx->arena, bool, mesh->triangle_count);
    if (!pick_triangles(ctx, mesh, "--drop", patterns, pattern_count, kept))
        return false;
    int dropped = 0;
    for (int t = 0; t < mesh->triangle_count; t++) {
        dropped += kept[t];
        kept[t] = !kept[t];
    }
    if (dropped == mesh->triangle_count && !mesh->line_count && !mesh->quad_count)
        return fail(ctx, ERROR_MISMATCH, "--drop leaves nothing to draw; give a narrower pattern");
    note(ctx, "dropped %d of %d faces", dropped, mesh->triangle_count);
    keep_triangles(ctx->arena, scene, kept);
    return true;
}

void figure_none(Context *ctx, Scene *scene) {
    if (!scene->joint_count)
        return;
    scene->mesh.line_count = scene->mesh.quad_count = scene->mesh.triangle_count = 0;
    drop_unused_vertices(ctx->arena, scene);
}
