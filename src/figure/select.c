// Picks faces by name, and leaves out those that are not wanted.
#include "figure/select.h"

#include "base/text.h"
#include "figure/figure.h"

#include <string.h>

enum { NAMES_LISTED = 24, UNUSED = -1 };

// Whether all of `name` matches a pattern in which * is any run of characters and ? is any one.
static bool matches_wildcards(const char *pattern, const char *name) {
    const char *after_star = NULL, *retry = NULL;
    while (*name) {
        const char want[] = {*pattern, '\0'};
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = name;
        } else if (*pattern == '?') {
            pattern++;
            text_next(&name);
        } else if (*pattern && text_starts_any_case(name, want)) {
            pattern++;
            name++;
        } else if (after_star) {
            text_next(&retry);
            pattern = after_star;
            name = retry;
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

static bool matches(const char *pattern, const char *name) {
    if (!*name || !*pattern)
        return false;
    return strpbrk(pattern, "*?") ? matches_wildcards(pattern, name)
                                  : text_contains_any_case(name, pattern);
}

static bool refuse_pattern(Context *ctx, const Mesh *mesh, const char *option,
                           const char *pattern) {
    const char *listed[NAMES_LISTED];
    int count = 0;
    Buffer names = {.arena = ctx->arena};
    for (int i = 0; i < 2 * mesh->part_count && count < NAMES_LISTED; i++) {
        const Part *part = &mesh->parts[i % mesh->part_count];
        const char *name = i < mesh->part_count ? part->mesh : part->material;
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
                matches(patterns[i], mesh->parts[p].material)) {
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

void keep_triangles(Arena *arena, Mesh *mesh, const bool *kept) {
    const Mesh old = *mesh;
    int count = 0;
    for (int t = 0; t < old.triangle_count; t++)
        count += kept[t];
    mesh->triangles = NEW(arena, lope_triangle, count);
    mesh->triangle_parts = old.triangle_parts ? NEW(arena, int, count) : NULL;
    mesh->triangle_count = 0;
    for (int t = 0; t < old.triangle_count; t++) {
        if (!kept[t])
            continue;
        if (old.triangle_parts)
            mesh->triangle_parts[mesh->triangle_count] = old.triangle_parts[t];
        mesh->triangles[mesh->triangle_count++] = old.triangles[t];
    }
}

// Remapping takes two passes over the corners, with the new numbers chosen between them.
typedef enum RemapPass { MARK_USED, RENUMBER } RemapPass;

static void visit(uint32_t *corners, int count, int *remap, RemapPass pass) {
    for (int i = 0; i < count; i++) {
        if (pass == RENUMBER)
            corners[i] = (uint32_t)remap[corners[i]];
        else
            remap[corners[i]] = 0;
    }
}

static void visit_corners(Mesh *mesh, int *remap, RemapPass pass) {
    for (int i = 0; i < mesh->line_count; i++)
        visit(mesh->lines[i].ends, 2, remap, pass);
    for (int i = 0; i < mesh->quad_count; i++)
        visit(mesh->quads[i].corners, 4, remap, pass);
    for (int i = 0; i < mesh->triangle_count; i++)
        visit(mesh->triangles[i].corners, 3, remap, pass);
}

static vec3s *gather_positions(Arena *arena, const vec3s *positions, int frames, int old_count,
                               const int *sources, int count) {
    vec3s *gathered = NEW(arena, vec3s, (size_t)frames * (size_t)count), *next = gathered;
    for (size_t frame = 0; frame < (size_t)frames; frame++)
        for (int v = 0; v < count; v++)
            *next++ = positions[frame * (size_t)old_count + (size_t)sources[v]];
    return gathered;
}

static void gather_influences(Arena *arena, const Mesh *old, const int *sources, Mesh *mesh) {
    const int *old_first = old->first_influence;
    int *first = mesh->first_influence = NEW(arena, int, mesh->vertex_count + 1);
    for (int v = 0; v < mesh->vertex_count; v++)
        first[v + 1] = first[v] + old_first[sources[v] + 1] - old_first[sources[v]];
    mesh->influences = NEW(arena, Influence, first[mesh->vertex_count]);
    for (int v = 0; v < mesh->vertex_count; v++)
        for (int i = first[v]; i < first[v + 1]; i++)
            mesh->influences[i] = old->influences[old_first[sources[v]] + i - first[v]];
}

// Morphs keep their numbers, which the clips' weights go by, unless none is left with any effect.
static void gather_morphs(Arena *arena, const Mesh *old, const int *sources, Mesh *mesh) {
    // Each old vertex's copies form a linked list, numbered from 1.
    int *first = NEW(arena, int, old->vertex_count),
        *next = NEW(arena, int, mesh->vertex_count + 1);
    for (int copy = mesh->vertex_count; copy > 0; copy--) {
        next[copy] = first[sources[copy - 1]];
        first[sources[copy - 1]] = copy;
    }
    mesh->morphs = NEW(arena, Morph, old->morph_count);
    mesh->morph_count = 0;
    for (int m = 0; m < old->morph_count; m++) {
        const Morph *from = &old->morphs[m];
        int count = 0;
        for (int i = 0; i < from->count; i++)
            for (int copy = first[from->vertices[i]]; copy; copy = next[copy])
                count++;
        Morph *to = &mesh->morphs[m];
        *to = (Morph){.vertices = NEW(arena, int, count), .offsets = NEW(arena, vec3s, count)};
        for (int i = 0; i < from->count; i++)
            for (int copy = first[from->vertices[i]]; copy; copy = next[copy]) {
                to->vertices[to->count] = copy - 1;
                to->offsets[to->count++] = from->offsets[i];
                mesh->morph_count = old->morph_count;
            }
    }
}

// A clip whose morphs or vertices have all gone still has to be a clip: it holds the bind pose.
static void hold_still(Arena *arena, const Scene *scene, Clip *clip) {
    size_t frames = (size_t)clip->frame_count;
    size_t joints = (size_t)scene->joint_count, vertices = (size_t)scene->mesh.vertex_count;
    if (joints) {
        clip->poses = NEW(arena, Transform, frames * joints);
        for (size_t i = 0; i < frames * joints; i++)
            clip->poses[i] = scene->joints[i % joints].rest;
    } else {
        clip->positions = NEW(arena, vec3s, frames * vertices);
        for (size_t i = 0; i < frames * vertices; i++)
            clip->positions[i] = scene->mesh.positions[i % vertices];
    }
}

void gather_vertices(Arena *arena, Scene *scene, const int *sources, int count) {
    const Mesh old = scene->mesh;
    Mesh *mesh = &scene->mesh;
    mesh->vertex_count = count;
    mesh->positions = gather_positions(arena, old.positions, 1, old.vertex_count, sources, count);
    if (old.first_influence)
        gather_influences(arena, &old, sources, mesh);
    gather_morphs(arena, &old, sources, mesh);

    scene->clips = COPY(arena, scene->clips, scene->clip_count);
    for (Clip *clip = scene->clips; clip < scene->clips + scene->clip_count; clip++) {
        if (clip->positions)
            clip->positions = count ? gather_positions(arena, clip->positions, clip->frame_count,
                                                       old.vertex_count, sources, count)
                                    : NULL;
        if (!mesh->morph_count)
            clip->morph_weights = NULL;
        if (!clip->poses && !clip->positions && !clip->morph_weights)
            hold_still(arena, scene, clip);
    }
}

void drop_unused_vertices(Arena *arena, Scene *scene) {
    Mesh *mesh = &scene->mesh;
    int *remap = NEW(arena, int, mesh->vertex_count),
        *sources = NEW(arena, int, mesh->vertex_count), count = 0;
    for (int v = 0; v < mesh->vertex_count; v++)
        remap[v] = UNUSED;
    mesh->lines = COPY(arena, mesh->lines, mesh->line_count);
    mesh->quads = COPY(arena, mesh->quads, mesh->quad_count);
    mesh->triangles = COPY(arena, mesh->triangles, mesh->triangle_count);
    visit_corners(mesh, remap, MARK_USED);
    for (int v = 0; v < mesh->vertex_count; v++)
        if (remap[v] != UNUSED) {
            sources[count] = v;
            remap[v] = count++;
        }
    visit_corners(mesh, remap, RENUMBER);
    gather_vertices(arena, scene, sources, count);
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
    keep_triangles(ctx->arena, mesh, kept);
    drop_unused_vertices(ctx->arena, scene);
    return true;
}

void figure_none(Context *ctx, Scene *scene) {
    if (!scene->joint_count)
        return;
    scene->mesh.line_count = scene->mesh.quad_count = scene->mesh.triangle_count = 0;
    drop_unused_vertices(ctx->arena, scene);
}
