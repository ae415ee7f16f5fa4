// Simplifies a mesh in two ways, as it is and by way of its hull, and takes whichever fits better.
// A textured one is also simplified along its seams, which wins unless its shape is much worse.
//
// Every vertex that is left stands for one of the source's, and so keeps its weights and morphs.
#include "figure/figure.h"

#include "figure/images/images.h"
#include "figure/simplify/charts.h"
#include "figure/simplify/sort_keys.h"
#include "scene/normals.h"
#include "scene/remap.h"

#include <string.h>

enum { SAMPLES_PER_FACE = 60, MIN_SURFACE_SAMPLES = 12000, MAX_SURFACE_SAMPLES = 400000 };

#define WELD_CELLS 1e5f  // along the mesh; vertices in one such cell are the two sides of a seam
#define SEAM_ALLOWANCE 3 // times the squared error of the best shape, to keep every UV exact
#define HULL_CELLS 110   // along the mesh; fine enough to tell a chin from a chest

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

// For each vertex, the first in the same place: files split them for their textures and normals.
static const int *find_places(Arena *arena, const Mesh *mesh, BoundingCube bounds) {
    SortKey *keys = NEW(arena, SortKey, mesh->vertex_count);
    for (int v = 0; v < mesh->vertex_count; v++) {
        vec3s at = glms_vec3_divs(glms_vec3_sub(mesh->positions[v], bounds.low), bounds.size);
        keys[v].index = v;
        for (int axis = 0; axis < 3; axis++)
            keys[v].key[axis] = (uint32_t)lroundf(at.raw[axis] * WELD_CELLS);
    }
    return find_firsts(arena, keys, mesh->vertex_count);
}

// The mesh itself, with one vertex in each place.
static ProxyMesh weld(Arena *arena, const Mesh *mesh, const int *firsts) {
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
    Charts charts;
} SimplifyJob;

// Simplified faces among the source's vertices, and where those have moved to.
typedef struct SimplifiedMesh {
    IndexedFaces faces;
    vec3s *positions;
    double fit_error;
    int *wedges; // for each corner, one of the source's with its UV; NULL unless seams were kept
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
    sort_keys(keys, all.count);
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
    if (!result->wedges)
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

static SimplifiedMesh simplify_proxy(const SimplifyJob *job, ProxyMesh proxy) {
    const Mesh *mesh = &job->scene->mesh;
    const vec3s *exaggerated = exaggerate(job->arena, job->scene, &proxy);
    SimplifiedMesh result = {.faces = {proxy.corners.items, proxy.corners.count / 3},
                             .positions = COPY(job->arena, mesh->positions, mesh->vertex_count),
                             .fit_error = INFINITY};
    if (!proxy.source_vertices.items || !proxy.positions.items || !result.faces.count)
        return result;
    collapse_edges(exaggerated, proxy.positions.count, &result.faces, job->max_faces);
    if (proxy.wedges.items && result.faces.count > job->max_faces) // the seams hold too many
        return result;
    result.wedges = proxy.wedges.items ? NEW(job->arena, int, 3 * result.faces.count) : NULL;
    for (int i = 0; i < 3 * result.faces.count; i++) {
        uint32_t corner = result.faces.corners[i],
                 source_vertex = proxy.source_vertices.items[corner];
        result.positions[source_vertex] = proxy.positions.items[corner];
        result.faces.corners[i] = source_vertex;
        if (proxy.wedges.items)
            result.wedges[i] = proxy.wedges.items[corner];
    }
    refit(job, &result);
    return result;
}

// For each face, the source triangle that gives it its colour and its part.
static const int *find_source_triangles(const SimplifyJob *job, const SimplifiedMesh *result) {
    const Mesh *source = &job->scene->mesh;
    int *sources =
        find_colour_sources(job->arena, source, result->faces, job->samples, result->positions);
    int *neighbours =
        NEW(job->arena, int, source->vertex_count); // for a face that no sample is near
    for (int i = 0; i < 3 * source->triangle_count; i++)
        neighbours[corner_vertex(source, i)] = i / 3;
    for (int i = 0; i < 3 * result->faces.count; i++)
        if (sources[i / 3] >= 0)
            neighbours[result->faces.corners[i]] = sources[i / 3];
    const int *looks = job->charts.looks;
    for (int f = 0; f < result->faces.count; f++) {
        if (sources[f] < 0)
            sources[f] = neighbours[result->faces.corners[3 * f]];
        if (result->wedges && looks[sources[f]] != looks[result->wedges[3 * f] / 3])
            sources[f] = result->wedges[3 * f] / 3;
    }
    return sources;
}

static void replace_mesh(const SimplifyJob *job, const SimplifiedMesh *result, Scene *scene) {
    Arena *arena = job->ctx->arena;
    const int *sources = find_source_triangles(job, result);
    int count = 3 * result->faces.count, *corners = NEW(job->arena, int, count);
    for (int c = 0; c < count; c++)
        corners[c] = 3 * sources[c / 3] + c % 3;
    const Mesh *source = &job->charts.mesh;
    Mesh *mesh = &scene->mesh;
    mesh_remap(arena, scene,
               &(MeshRemap){.triangle_count = result->faces.count,
                            .corner_sources = corners,
                            .corner_vertices = result->faces.corners});
    mesh->positions = COPY(arena, result->positions, mesh->vertex_count);
    for (int c = 0; mesh->uvs && c < count; c++)
        mesh->uvs[c] = result->wedges ? source->uvs[result->wedges[c]]
                                      : chart_uv_near(&job->charts, sources[c / 3],
                                                      mesh->positions[corner_vertex(mesh, c)]);
    if (mesh->normals)
        mesh->normals = normals_with_hard_edges(arena, &job->charts, mesh);
}

static bool simplify(SimplifyJob *job, Scene *scene) {
    Mesh *mesh = &scene->mesh;
    int samples =
        SAMPLES_PER_FACE * min_int(job->max_faces, MAX_SURFACE_SAMPLES / SAMPLES_PER_FACE);
    if (!mesh_has_images(mesh))
        mesh_drop_images(job->ctx->arena, mesh, IMAGE_BASE);
    else if (!mesh->normals) // its hard edges are its split vertices, which are about to be welded
        mesh->normals =
            mesh_group_normals(job->arena, mesh, mesh_smoothing_groups(job->arena, mesh));
    job->samples = sample_surface(job->arena, mesh, max_int(samples, MIN_SURFACE_SAMPLES));
    job->charts = find_charts(job->arena, mesh, find_places(job->arena, mesh, job->bounds));
    SimplifiedMesh direct = simplify_proxy(job, weld(job->arena, mesh, job->charts.places));
    SimplifiedMesh wrapped = simplify_proxy(job, build_hull(job)), seamed = {.fit_error = INFINITY};
    if (mesh->uvs)
        seamed = simplify_proxy(job, split_at_seams(job->arena, &job->charts));
    const SimplifiedMesh *best = wrapped.fit_error < direct.fit_error ? &wrapped : &direct;
    if (seamed.fit_error < INFINITY && seamed.fit_error <= SEAM_ALLOWANCE * best->fit_error)
        best = &seamed;
    if (!best->faces.count)
        return fail(job->ctx, ERROR_MISMATCH,
                    "nothing is left of the mesh at --faces %d; ask for more", job->max_faces);
    note(job->ctx, "simplified %d faces to %d%s", mesh->triangle_count, best->faces.count,
         mesh->uvs && !best->wedges ? ", too few to follow every seam of the textures" : "");
    replace_mesh(job, best, scene);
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
