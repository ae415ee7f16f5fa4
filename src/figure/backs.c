// Gives double-sided faces a back, for the outputs that cull, within a budget of faces.
//
// Blender marks every material double-sided, so only the backs that can be seen are added.
#include "figure/figure.h"

#include "figure/samples.h"
#include "scene/remap.h"

#include <stdlib.h>

#define MIN_EXPOSURE 0.2f // of the back of a face, or of a sheet, for it to be needed
#define MAX_MISSING 0.02  // of the mesh's area: backs that may go without, to save simplifying
enum {
    MAX_ATTEMPTS = 3, // at finding how many faces leave room for their backs
    MIN_FRONTS = 8,   // the simplifier may leave nothing of fewer
};

static int root_of(int *parents, int vertex) {
    while (parents[vertex] != vertex)
        vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
}

// For each triangle, a vertex that stands for its connected piece, by union-find.
static int *find_pieces(Arena *arena, const Mesh *mesh) {
    int *parents = NEW(arena, int, mesh->vertex_count),
        *pieces = NEW(arena, int, mesh->triangle_count);
    for (int v = 0; v < mesh->vertex_count; v++)
        parents[v] = v;
    for (int t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *corners = mesh->triangles[t].corners;
        int root = root_of(parents, (int)corners[0]);
        for (int i = 1; i < 3; i++)
            parents[root_of(parents, (int)corners[i])] = root;
    }
    for (int t = 0; t < mesh->triangle_count; t++)
        pieces[t] = root_of(parents, (int)mesh->triangles[t].corners[0]);
    return pieces;
}

typedef struct BackFace {
    int triangle;
    float area; // square metres
} BackFace;

typedef struct BackFaces {
    LIST(BackFace) largest_first;
    double mesh_area;
} BackFaces;

static int compare_backs(const void *left, const void *right) {
    const BackFace *a = left, *b = right;
    return a->area != b->area ? (a->area < b->area ? 1 : -1) : a->triangle - b->triangle;
}

// A sheet gets all of its back: a cape that lies on the shoulders in the bind pose flies in a run.
static BackFaces find_backs(Arena *arena, const Mesh *mesh) {
    BackFaces backs = {0};
    bool any = false;
    for (int t = 0; t < mesh->triangle_count; t++)
        any |= triangle_is_double_sided(mesh, t);
    if (!any)
        return backs;
    const FaceExposure *exposures = face_exposures(arena, mesh);
    const int *pieces = find_pieces(arena, mesh);
    float *areas = NEW(arena, float, mesh->triangle_count);
    double *surpluses = NEW(arena, double, mesh->vertex_count); // of exposed area, in each piece
    for (int t = 0; t < mesh->triangle_count; t++) {
        areas[t] = glms_vec3_norm(face_cross(mesh->positions, mesh->triangles[t].corners)) / 2;
        backs.mesh_area += areas[t];
        surpluses[pieces[t]] += areas[t] * (exposures[t].back - MIN_EXPOSURE);
    }
    for (int t = 0; t < mesh->triangle_count; t++)
        if (triangle_is_double_sided(mesh, t) && areas[t] > 0 &&
            (exposures[t].back > MIN_EXPOSURE || surpluses[pieces[t]] > 0))
            LIST_ADD(arena, backs.largest_first, (BackFace){.triangle = t, .area = areas[t]});
    if (backs.largest_first.items)
        qsort(backs.largest_first.items, (size_t)backs.largest_first.count, sizeof(BackFace),
              compare_backs);
    return backs;
}

static bool enough_fit(const BackFaces *backs, int room) {
    double missing = 0;
    for (int i = room; backs->largest_first.items && i < backs->largest_first.count; i++)
        missing += backs->largest_first.items[i].area;
    return missing <= MAX_MISSING * backs->mesh_area;
}

// Backs come last, on copies of the vertices: on shared ones, the two sides' normals would cancel.
static void add_backs(Arena *arena, Scene *scene, const BackFace *backs, int count) {
    const Mesh *mesh = &scene->mesh;
    int fronts = mesh->triangle_count, vertex_count = mesh->vertex_count;
    int *sources = NEW(arena, int, vertex_count + 3 * count);
    int *copies = NEW(arena, int, vertex_count); // 0 until there is one
    int *corners = NEW(arena, int, 3 * (fronts + count));
    uint32_t *vertices = NEW(arena, uint32_t, 3 * (fronts + count));
    for (int v = 0; v < vertex_count; v++)
        sources[v] = v;
    for (int c = 0; c < 3 * (fronts + count); c++) {
        bool is_back = c / 3 >= fronts;
        corners[c] = is_back ? 3 * backs[c / 3 - fronts].triangle + 2 - c % 3 : c;
        int v = (int)corner_vertex(mesh, corners[c]);
        if (is_back && !copies[v]) {
            copies[v] = vertex_count;
            sources[vertex_count++] = v;
        }
        vertices[c] = (uint32_t)(is_back ? copies[v] : v);
    }
    mesh_remap(arena, scene,
               &(MeshRemap){.vertex_count = vertex_count,
                            .vertex_sources = sources,
                            .triangle_count = fronts + count,
                            .corner_sources = corners,
                            .corner_vertices = vertices});
}

// Simplifying opens cracks in a solid body, whose insides are not worth a fifth of its faces. So
// each part gets a single-sided twin, after all the others, for the faces that need no back.
static void confine_backs(Arena *arena, Mesh *mesh) {
    const Mesh old = *mesh;
    BackFaces backs = find_backs(arena, &old);
    mesh->part_count = 2 * old.part_count;
    mesh->parts = NEW(arena, Part, mesh->part_count);
    for (int p = 0; p < old.part_count; p++) {
        mesh->parts[p] = mesh->parts[old.part_count + p] = old.parts[p];
        mesh->parts[old.part_count + p].material.double_sided = false;
    }
    mesh->triangle_parts = NEW(arena, int, old.triangle_count);
    for (int t = 0; t < old.triangle_count; t++)
        mesh->triangle_parts[t] = old.part_count + old.triangle_parts[t];
    for (int i = 0; backs.largest_first.items && i < backs.largest_first.count; i++)
        mesh->triangle_parts[backs.largest_first.items[i].triangle] -= old.part_count;
}

static bool limit_faces(Context *ctx, Arena *scratch, Scene *scene, int max_faces) {
    const Scene whole = *scene;
    int first_note = ctx->notes.count, fronts = max_faces;
    for (int attempt = 1;; attempt++) {
        if (!figure_simplify(ctx, scene, fronts))
            return false;
        BackFaces backs = find_backs(scratch, &scene->mesh);
        int count = scene->mesh.triangle_count, wanted = backs.largest_first.count;
        int room = min_int(max_faces - count, (MAX_VERTICES - scene->mesh.vertex_count) / 3);
        fronts = (int)((int64_t)count * max_faces / max_int(count + wanted, 1));
        if (attempt == MAX_ATTEMPTS || fronts < MIN_FRONTS || enough_fit(&backs, room)) {
            int added = min_int(wanted, room);
            if (backs.largest_first.items && added > 0) {
                add_backs(ctx->arena, scene, backs.largest_first.items, added);
                note(ctx, "added %d faces as the backs of double-sided ones", added);
            }
            return true;
        }
        *scene = whole;
        ctx->notes.count = first_note;
    }
}

bool figure_limit_faces(Context *ctx, Scene *scene, int max_faces) {
    Arena scratch = {0};
    const Mesh whole = scene->mesh;
    Scene limited = *scene;
    bool confined = whole.triangle_parts && whole.triangle_count > max_faces;
    if (confined)
        confine_backs(&scratch, &limited.mesh);
    bool ok = limit_faces(ctx, &scratch, &limited, max_faces);
    for (int t = 0; ok && confined && t < limited.mesh.triangle_count; t++)
        limited.mesh.triangle_parts[t] %= whole.part_count;
    limited.mesh.parts = whole.parts;
    limited.mesh.part_count = whole.part_count;
    *scene = ok ? limited : *scene;
    arena_free(&scratch);
    return ok;
}
