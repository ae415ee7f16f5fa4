// Simplifies a mesh in two ways, as it is and by way of its hull, and takes whichever fits better.
//
// Every vertex that is left stands for one of the source's, and so keeps its weights and morphs.
#include "figure/figure.h"

#include "figure/select.h"
#include "figure/simplify/steps.h"

#include <stdlib.h>
#include <string.h>

enum { SAMPLES_A_FACE = 60, LEAST_SAMPLES = 12000, MOST_SAMPLES = 400000 };

#define SEAM_CELLS 1e5f // along the mesh; vertices in one such cell are the two sides of a seam
#define HULL_CELLS 110  // along the mesh; fine enough to tell a chin from a chest

// Things are sorted by a key to find those that are the same.
typedef struct Keyed {
    uint32_t key[3];
    int index;
} Keyed;

static int compare_keyed(const void *left, const void *right) {
    const Keyed *a = left, *b = right;
    for (int i = 0; i < COUNT_OF(a->key); i++)
        if (a->key[i] != b->key[i])
            return a->key[i] < b->key[i] ? -1 : 1;
    return a->index - b->index;
}

// For each item, the first with the same key.
static int *find_firsts(Arena *arena, Keyed *items, int count) {
    qsort(items, (size_t)count, sizeof *items, compare_keyed);
    int *firsts = NEW(arena, int, count);
    for (int i = 0, first = 0; i < count; i++) {
        if (memcmp(items[i].key, items[first].key, sizeof items->key) != 0)
            first = i;
        firsts[items[i].index] = items[first].index;
    }
    return firsts;
}

// Leaves out faces that have lost a corner, or that repeat another.
static void drop_useless(Arena *arena, Faces *faces) {
    Keyed *keys = NEW(arena, Keyed, faces->count);
    for (int f = 0; f < faces->count; f++) {
        const uint32_t *c = faces->corners + 3 * f;
        int least = c[0] < c[1] && c[0] < c[2] ? 0 : c[1] < c[2] ? 1 : 2;
        keys[f] = (Keyed){{c[least], c[(least + 1) % 3], c[(least + 2) % 3]}, f};
    }
    const int *firsts = find_firsts(arena, keys, faces->count);
    int count = 0;
    for (int f = 0; f < faces->count; f++) {
        const uint32_t *c = faces->corners + 3 * f;
        if (firsts[f] == f && c[0] != c[1] && c[1] != c[2] && c[2] != c[0])
            memmove(faces->corners + 3 * count++, c, 3 * sizeof *c);
    }
    faces->count = count;
}

// The mesh itself, joined where the file split it for its textures or normals. The spare vertices
// must go too: meshoptimizer would take them for seams, and leave them alone.
static Surface welded(Arena *arena, const Mesh *mesh, Box box) {
    Keyed *keys = NEW(arena, Keyed, mesh->vertex_count);
    for (int v = 0; v < mesh->vertex_count; v++) {
        vec3s at = glms_vec3_divs(glms_vec3_sub(mesh->positions[v], box.low), box.size);
        keys[v].index = v;
        for (int axis = 0; axis < 3; axis++)
            keys[v].key[axis] = (uint32_t)lroundf(at.raw[axis] * SEAM_CELLS);
    }
    const int *firsts = find_firsts(arena, keys, mesh->vertex_count);
    int *numbers = NEW(arena, int, mesh->vertex_count); // from 1
    Surface surface = {0};
    for (int i = 0; i < 3 * mesh->triangle_count; i++) {
        uint32_t v = mesh->triangles[i / 3].corners[i % 3];
        if (!numbers[firsts[v]]) {
            LIST_ADD(arena, surface.positions, mesh->positions[v]);
            LIST_ADD(arena, surface.owners, v);
            numbers[firsts[v]] = surface.owners.count;
        }
        LIST_ADD(arena, surface.corners, (uint32_t)numbers[firsts[v]] - 1);
    }
    Faces faces = {surface.corners.items, surface.corners.count / 3};
    drop_useless(arena, &faces);
    surface.corners.count = 3 * faces.count;
    return surface;
}

// What every attempt starts from.
typedef struct Job {
    Context *ctx;
    Arena *arena; // temporary
    const Scene *scene;
    int most; // faces
    Box box;
    Samples samples;
} Job;

// Simplified faces among the source's vertices, and where those have moved to.
typedef struct Draft {
    Faces faces;
    vec3s *positions;
    double misfit;
} Draft;

// The last resort, where edges will not collapse: the smallest faces go.
static void keep_largest(const Job *job, Draft *draft) {
    Faces all = draft->faces;
    Keyed *keys = NEW(job->arena, Keyed, all.count);
    for (int f = 0; f < all.count; f++) {
        float area = glms_vec3_norm(face_cross(draft->positions, all.corners + 3 * f));
        keys[f].index = f;
        memcpy(keys[f].key, &area, sizeof area); // positive floats sort as their bits do
    }
    qsort(keys, (size_t)all.count, sizeof *keys, compare_keyed);
    draft->faces = (Faces){NEW(job->arena, uint32_t, 3 * job->most), job->most};
    for (int i = 0; i < 3 * job->most; i++)
        draft->faces.corners[i] = all.corners[3 * keys[all.count - 1 - i / 3].index + i % 3];
}

static void finish(const Job *job, Draft *draft) {
    const Scene *scene = job->scene;
    bool vertex_clips = false; // which put each vertex back where the source has it
    for (int c = 0; c < scene->clip_count; c++)
        vertex_clips |= scene->clips[c].positions != NULL;
    if (vertex_clips)
        draft->positions = scene->mesh.positions;
    drop_useless(job->arena, &draft->faces);
    if (draft->faces.count > job->most)
        keep_largest(job, draft);
    if (!vertex_clips)
        fit_to_samples(job->arena, draft->faces, job->samples, job->box, draft->positions,
                       scene->mesh.vertex_count);
    draft->misfit = draft->faces.count
                        ? misfit(job->arena, draft->faces, job->samples, job->box, draft->positions)
                        : INFINITY;
}

// Each limb has a hull of its own, or legs that touch in the bind pose would be webbed together.
static Surface wrap(const Job *job) {
    const Mesh *mesh = &job->scene->mesh;
    const Region *regions = joint_regions(job->arena, job->scene);
    int *limbs = NEW(job->arena, int, mesh->vertex_count);
    for (int v = 0; v < mesh->vertex_count; v++)
        if (vertex_joint(mesh, v) != NO_JOINT)
            limbs[v] = regions[vertex_joint(mesh, v)].limb;
    Surface hull = {0};
    Faces faces = {.corners = NEW(job->arena, uint32_t, 3 * mesh->triangle_count)};
    for (int limb = 0; limb <= LIMBS; limb++) {
        faces.count = 0;
        for (int t = 0; t < mesh->triangle_count; t++) {
            const uint32_t *c = mesh->triangles[t].corners;
            if (limbs[c[0]] == limb || limbs[c[1]] == limb || limbs[c[2]] == limb)
                memcpy(faces.corners + 3 * faces.count++, c, 3 * sizeof *c);
        }
        hull_add(job->arena, &hull, mesh->positions, faces, job->box.size / HULL_CELLS);
    }
    hull_smooth(job->arena, &hull);
    return hull;
}

static bool make_draft(const Job *job, Surface surface, Draft *draft) {
    const Mesh *mesh = &job->scene->mesh;
    const vec3s *shown = caricature(job->arena, job->scene, &surface);
    draft->faces = (Faces){surface.corners.items, surface.corners.count / 3};
    draft->positions = COPY(job->arena, mesh->positions, mesh->vertex_count);
    draft->misfit = INFINITY;
    if (!surface.owners.items || !surface.positions.items || !draft->faces.count)
        return true;
    if (!collapse_edges(job->ctx, shown, surface.positions.count, &draft->faces, job->most))
        return false;
    for (int i = 0; i < 3 * draft->faces.count; i++) {
        uint32_t corner = draft->faces.corners[i], owner = surface.owners.items[corner];
        draft->positions[owner] = surface.positions.items[corner];
        draft->faces.corners[i] = owner;
    }
    finish(job, draft);
    return true;
}

static void adopt(const Job *job, const Draft *draft, Mesh *mesh) {
    const Mesh source = *mesh;
    Arena *arena = job->ctx->arena;
    const int *donors =
        find_donors(job->arena, &source, draft->faces, job->samples, draft->positions);
    int *neighbours = NEW(job->arena, int, source.vertex_count); // for a face that has no donor
    for (int i = 0; i < 3 * source.triangle_count; i++)
        neighbours[source.triangles[i / 3].corners[i % 3]] = i / 3;
    for (int i = 0; i < 3 * draft->faces.count; i++)
        if (donors[i / 3] >= 0)
            neighbours[draft->faces.corners[i]] = donors[i / 3];
    mesh->positions = COPY(arena, draft->positions, source.vertex_count);
    mesh->triangle_count = draft->faces.count;
    mesh->triangles = NEW(arena, lope_triangle, mesh->triangle_count);
    mesh->triangle_parts = source.triangle_parts ? NEW(arena, int, mesh->triangle_count) : NULL;
    for (int f = 0; f < draft->faces.count; f++) {
        const uint32_t *c = draft->faces.corners + 3 * f;
        int donor = donors[f] >= 0 ? donors[f] : neighbours[c[0]];
        mesh->triangles[f] = (lope_triangle){{c[0], c[1], c[2]}, source.triangles[donor].colour};
        if (source.triangle_parts)
            mesh->triangle_parts[f] = source.triangle_parts[donor];
    }
}

static bool simplify(Job *job, Mesh *mesh) {
    int samples = SAMPLES_A_FACE * min_int(job->most, MOST_SAMPLES / SAMPLES_A_FACE);
    job->samples = sample_surface(job->arena, mesh, max_int(samples, LEAST_SAMPLES));
    Draft direct, wrapped;
    if (!make_draft(job, welded(job->arena, mesh, job->box), &direct) ||
        !make_draft(job, wrap(job), &wrapped))
        return false;
    const Draft *better = wrapped.misfit < direct.misfit ? &wrapped : &direct;
    if (!better->faces.count)
        return fail(job->ctx, ERROR_MISMATCH,
                    "nothing is left of the mesh at --faces %d; ask for more", job->most);
    note(job->ctx, "simplified %d faces to %d", mesh->triangle_count, better->faces.count);
    adopt(job, better, mesh);
    return true;
}

bool figure_simplify(Context *ctx, Scene *scene, int most_faces) {
    if (scene->mesh.triangle_count <= most_faces)
        return true;
    Arena scratch = {0};
    Job job = {ctx, &scratch, scene, most_faces, box_round(&scene->mesh), {0}};
    bool ok = isfinite(job.box.size)
                  ? simplify(&job, &scene->mesh)
                  : fail(ctx, ERROR_LIMIT, "the mesh is too large to simplify; check its units");
    if (ok)
        drop_unused_vertices(ctx->arena, scene);
    arena_free(&scratch);
    return ok;
}
