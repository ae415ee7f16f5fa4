// Simplifies a mesh in two ways, as it is and by way of its hull, and takes whichever fits better.
//
// Every vertex that is left stands for one of the source's, and so keeps its weights and morphs.
#include "figure/figure.h"

#include "figure/simplify/steps.h"
#include "scene/remap.h"

#include <stdlib.h>
#include <string.h>

enum { SAMPLES_PER_FACE = 60, MIN_SURFACE_SAMPLES = 12000, MAX_SURFACE_SAMPLES = 400000 };

#define WELD_CELLS 1e5f // along the mesh; vertices in one such cell are the two sides of a seam
#define HULL_CELLS 110  // along the mesh; fine enough to tell a chin from a chest

// Items are sorted by a key to find duplicates.
typedef struct SortKey {
    uint32_t key[3];
    int index;
} SortKey;

static int compare_keys(const void *left, const void *right) {
    const SortKey *a = left, *b = right;
    for (int i = 0; i < COUNT_OF(a->key); i++)
        if (a->key[i] != b->key[i])
            return a->key[i] < b->key[i] ? -1 : 1;
    return a->index - b->index;
}

// For each item, the first with the same key.
static int *find_firsts(Arena *arena, SortKey *items, int count) {
    qsort(items, (size_t)count, sizeof *items, compare_keys);
    int *firsts = NEW(arena, int, count);
    for (int i = 0, first = 0; i < count; i++) {
        if (memcmp(items[i].key, items[first].key, sizeof items->key) != 0)
            first = i;
        firsts[items[i].index] = items[first].index;
    }
    return firsts;
}

// Leaves out degenerate and duplicate faces.
static void drop_degenerate(Arena *arena, IndexedFaces *faces) {
    SortKey *keys = NEW(arena, SortKey, faces->count);
    for (int f = 0; f < faces->count; f++) {
        const uint32_t *c = faces->corners + 3 * f;
        int least = c[0] < c[1] && c[0] < c[2] ? 0 : c[1] < c[2] ? 1 : 2;
        keys[f] = (SortKey){{c[least], c[(least + 1) % 3], c[(least + 2) % 3]}, f};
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

// The mesh itself, welded where the file split it for its textures or normals. The spare vertices
// must go too: meshoptimizer would take them for seams, and leave them alone.
static ProxyMesh weld(Arena *arena, const Mesh *mesh, BoundingCube bounds) {
    SortKey *keys = NEW(arena, SortKey, mesh->vertex_count);
    for (int v = 0; v < mesh->vertex_count; v++) {
        vec3s at = glms_vec3_divs(glms_vec3_sub(mesh->positions[v], bounds.low), bounds.size);
        keys[v].index = v;
        for (int axis = 0; axis < 3; axis++)
            keys[v].key[axis] = (uint32_t)lroundf(at.raw[axis] * WELD_CELLS);
    }
    const int *firsts = find_firsts(arena, keys, mesh->vertex_count);
    int *numbers = NEW(arena, int, mesh->vertex_count); // from 1
    ProxyMesh proxy = {0};
    for (int i = 0; i < 3 * mesh->triangle_count; i++) {
        uint32_t v = mesh->triangles[i / 3].corners[i % 3];
        if (!numbers[firsts[v]]) {
            LIST_ADD(arena, proxy.positions, mesh->positions[v]);
            LIST_ADD(arena, proxy.source_vertices, v);
            numbers[firsts[v]] = proxy.source_vertices.count;
        }
        LIST_ADD(arena, proxy.corners, (uint32_t)numbers[firsts[v]] - 1);
    }
    IndexedFaces faces = {proxy.corners.items, proxy.corners.count / 3};
    drop_degenerate(arena, &faces);
    proxy.corners.count = 3 * faces.count;
    return proxy;
}

// What every attempt starts from.
typedef struct SimplifyJob {
    Context *ctx;
    Arena *arena; // temporary
    const Scene *scene;
    int max_faces;
    BoundingCube bounds;
    SurfaceSamples samples;
} SimplifyJob;

// Simplified faces among the source's vertices, and where those have moved to.
typedef struct SimplifiedMesh {
    IndexedFaces faces;
    vec3s *positions;
    double fit_error;
} SimplifiedMesh;

// The last resort, where edges will not collapse: the smallest faces go.
static void keep_largest(const SimplifyJob *job, SimplifiedMesh *result) {
    IndexedFaces all = result->faces;
    SortKey *keys = NEW(job->arena, SortKey, all.count);
    for (int f = 0; f < all.count; f++) {
        float area = glms_vec3_norm(face_cross(result->positions, all.corners + 3 * f));
        keys[f].index = f;
        memcpy(keys[f].key, &area, sizeof area); // positive floats sort as their bits do
    }
    qsort(keys, (size_t)all.count, sizeof *keys, compare_keys);
    result->faces = (IndexedFaces){NEW(job->arena, uint32_t, 3 * job->max_faces), job->max_faces};
    for (int i = 0; i < 3 * job->max_faces; i++)
        result->faces.corners[i] = all.corners[3 * keys[all.count - 1 - i / 3].index + i % 3];
}

static void refit(const SimplifyJob *job, SimplifiedMesh *result) {
    const Scene *scene = job->scene;
    bool vertex_clips = false; // which put each vertex back where the source has it
    for (int c = 0; c < scene->clip_count; c++)
        vertex_clips |= scene->clips[c].positions != NULL;
    if (vertex_clips)
        result->positions = scene->mesh.positions;
    drop_degenerate(job->arena, &result->faces);
    if (result->faces.count > job->max_faces)
        keep_largest(job, result);
    if (!vertex_clips)
        fit_to_samples(job->arena, result->faces, job->samples, job->bounds, result->positions,
                       scene->mesh.vertex_count);
    result->fit_error = result->faces.count ? fit_error(job->arena, result->faces, job->samples,
                                                        job->bounds, result->positions)
                                            : INFINITY;
}

// Each limb has a hull of its own, or legs that touch in the bind pose would be webbed together.
static ProxyMesh build_hull(const SimplifyJob *job) {
    const Mesh *mesh = &job->scene->mesh;
    const JointRegion *regions = joint_regions(job->arena, job->scene);
    int *limbs = NEW(job->arena, int, mesh->vertex_count);
    for (int v = 0; v < mesh->vertex_count; v++)
        if (vertex_joint(mesh, v) != NO_JOINT)
            limbs[v] = regions[vertex_joint(mesh, v)].limb;
    ProxyMesh hull = {0};
    IndexedFaces faces = {.corners = NEW(job->arena, uint32_t, 3 * mesh->triangle_count)};
    for (int limb = 0; limb <= LIMBS; limb++) {
        faces.count = 0;
        for (int t = 0; t < mesh->triangle_count; t++) {
            const uint32_t *c = mesh->triangles[t].corners;
            if (limbs[c[0]] == limb || limbs[c[1]] == limb || limbs[c[2]] == limb)
                memcpy(faces.corners + 3 * faces.count++, c, 3 * sizeof *c);
        }
        hull_add(job->arena, &hull, mesh->positions, faces, job->bounds.size / HULL_CELLS);
    }
    hull_smooth(job->arena, &hull);
    return hull;
}

static bool simplify_proxy(const SimplifyJob *job, ProxyMesh proxy, SimplifiedMesh *result) {
    const Mesh *mesh = &job->scene->mesh;
    const vec3s *exaggerated = exaggerate(job->arena, job->scene, &proxy);
    result->faces = (IndexedFaces){proxy.corners.items, proxy.corners.count / 3};
    result->positions = COPY(job->arena, mesh->positions, mesh->vertex_count);
    result->fit_error = INFINITY;
    if (!proxy.source_vertices.items || !proxy.positions.items || !result->faces.count)
        return true;
    if (!collapse_edges(job->ctx, exaggerated, proxy.positions.count, &result->faces,
                        job->max_faces))
        return false;
    for (int i = 0; i < 3 * result->faces.count; i++) {
        uint32_t corner = result->faces.corners[i],
                 source_vertex = proxy.source_vertices.items[corner];
        result->positions[source_vertex] = proxy.positions.items[corner];
        result->faces.corners[i] = source_vertex;
    }
    refit(job, result);
    return true;
}

static void replace_mesh(const SimplifyJob *job, const SimplifiedMesh *result, Scene *scene) {
    const Mesh source = scene->mesh;
    Arena *arena = job->ctx->arena;
    const int *sources =
        find_colour_sources(job->arena, &source, result->faces, job->samples, result->positions);
    int *neighbours =
        NEW(job->arena, int, source.vertex_count); // for a face that no sample is near
    for (int i = 0; i < 3 * source.triangle_count; i++)
        neighbours[source.triangles[i / 3].corners[i % 3]] = i / 3;
    for (int i = 0; i < 3 * result->faces.count; i++)
        if (sources[i / 3] >= 0)
            neighbours[result->faces.corners[i]] = sources[i / 3];
    int *corners = NEW(job->arena, int, 3 * result->faces.count);
    for (int c = 0; c < 3 * result->faces.count; c++) {
        int f = c / 3;
        corners[c] =
            3 * (sources[f] >= 0 ? sources[f] : neighbours[result->faces.corners[3 * f]]) + c % 3;
    }
    mesh_remap(arena, scene,
               &(MeshRemap){.triangle_count = result->faces.count,
                            .corner_sources = corners,
                            .corner_vertices = result->faces.corners});
    scene->mesh.positions = COPY(arena, result->positions, source.vertex_count);
}

static bool simplify(SimplifyJob *job, Scene *scene) {
    const Mesh *mesh = &scene->mesh;
    int samples =
        SAMPLES_PER_FACE * min_int(job->max_faces, MAX_SURFACE_SAMPLES / SAMPLES_PER_FACE);
    job->samples = sample_surface(job->arena, mesh, max_int(samples, MIN_SURFACE_SAMPLES));
    SimplifiedMesh direct, wrapped;
    if (!simplify_proxy(job, weld(job->arena, mesh, job->bounds), &direct) ||
        !simplify_proxy(job, build_hull(job), &wrapped))
        return false;
    const SimplifiedMesh *better = wrapped.fit_error < direct.fit_error ? &wrapped : &direct;
    if (!better->faces.count)
        return fail(job->ctx, ERROR_MISMATCH,
                    "nothing is left of the mesh at --faces %d; ask for more", job->max_faces);
    note(job->ctx, "simplified %d faces to %d", mesh->triangle_count, better->faces.count);
    replace_mesh(job, better, scene);
    return true;
}

bool figure_simplify(Context *ctx, Scene *scene, int max_faces) {
    if (scene->mesh.triangle_count <= max_faces)
        return true;
    Arena scratch = {0};
    SimplifyJob job = {.ctx = ctx,
                       .arena = &scratch,
                       .scene = scene,
                       .max_faces = max_faces,
                       .bounds = bounding_cube(&scene->mesh)};
    bool ok = isfinite(job.bounds.size)
                  ? simplify(&job, scene)
                  : fail(ctx, ERROR_LIMIT, "the mesh is too large to simplify; check its units");
    if (ok)
        drop_unused_vertices(ctx->arena, scene);
    arena_free(&scratch);
    return ok;
}
