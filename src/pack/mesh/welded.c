// Welds vertices by hashing, and pairs triangles into quads, the most rectangular first.
#include "pack/mesh/welded.h"

#include <stdlib.h>
#include <string.h>

#define SMOOTH_COSINE 0.99f // normals within 8 degrees are one
// A quad's cost is 0 if it is a flat rectangle, and about 1 if it is a sliver or folded square.
#define MAX_QUAD_COST 0.8f
#define IN_ORDER_BONUS 0.6f // exporters write a quad's two triangles one after the other

static uint64_t hash_in(uint64_t hash, const void *data, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const char *)data + at, sizeof word);
        hash = (hash ^ hash >> 29 ^ word) * 0x9E3779B97F4A7C15u + 1;
    }
    return hash;
}

static uint64_t hash_point(uint64_t hash, vec3s point) {
    point = glms_vec3_adds(point, 0); // turns -0 into 0
    return hash_in(hash, point.raw, sizeof point.raw);
}

static void hash_movement(const Scene *scene, uint64_t *hashes) {
    const Mesh *mesh = &scene->mesh;
    for (int m = 0; m < mesh->morph_count; m++)
        for (int i = 0; i < mesh->morphs[m].count; i++) {
            uint64_t *hash = &hashes[mesh->morphs[m].vertices[i]];
            *hash = hash_point(hash_in(*hash, &m, sizeof m), mesh->morphs[m].offsets[i]);
        }
    for (int c = 0; c < scene->clip_count; c++) {
        const vec3s *position = scene->clips[c].positions;
        for (int frame = 0; position && frame < scene->clips[c].frame_count; frame++)
            for (int v = 0; v < mesh->vertex_count; v++)
                hashes[v] = hash_point(hashes[v], *position++);
    }
}

static void weld_vertices(Arena *arena, const Scene *scene, bool for_good, WeldedMesh *welded) {
    const Mesh *mesh = &scene->mesh;
    Arena work = {0};
    uint64_t *hashes = NEW(&work, uint64_t, mesh->vertex_count);
    if (for_good)
        hash_movement(scene, hashes);
    size_t slot_count = 2 * (size_t)mesh->vertex_count + 1;
    int *slots = NEW(&work, int, slot_count); // a vertex plus 1
    welded->point_of = NEW(arena, int, mesh->vertex_count);
    welded->vertex_of = NEW(arena, int, mesh->vertex_count);
    for (int v = 0; v < mesh->vertex_count; v++) {
        hashes[v] = hash_point(hashes[v], mesh->positions[v]);
        const int *first = mesh->first_influence;
        for (int i = first ? first[v] : 0; first && i < first[v + 1]; i++)
            hashes[v] = hash_in(hashes[v], &mesh->influences[i], sizeof(Influence));
        size_t slot = (size_t)((hashes[v] >> 16) % slot_count);
        while (slots[slot] &&
               !(hashes[slots[slot] - 1] == hashes[v] &&
                 glms_vec3_eqv(mesh->positions[slots[slot] - 1], mesh->positions[v])))
            slot = (slot + 1) % slot_count;
        if (!slots[slot]) {
            slots[slot] = v + 1;
            welded->vertex_of[welded->point_count] = v;
            welded->point_of[v] = welded->point_count++;
        }
        welded->point_of[v] = welded->point_of[slots[slot] - 1];
    }
    arena_free(&work);
}

static int compare_edges(const void *left, const void *right) {
    const DirectedEdge *a = left, *b = right;
    return a->from != b->from ? a->from - b->from
           : a->to != b->to   ? a->to - b->to
                              : a->corner - b->corner;
}

int first_edge_between(const WeldedMesh *welded, int from, int to) {
    const DirectedEdge wanted = {from, to, -1};
    int low = 0;
    for (int high = 3 * welded->mesh->triangle_count; low < high;) {
        int middle = low + (high - low) / 2;
        if (compare_edges(&welded->edges[middle], &wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool edge_is_hard(const Mesh *mesh, int corner, int opposite) {
    for (int end = 0; end < 2; end++) {
        int a = end ? corner_after(corner) : corner, b = end ? opposite : corner_after(opposite);
        if (mesh->normals ? glms_vec3_dot(mesh->normals[a], mesh->normals[b]) < SMOOTH_COSINE
                          : corner_vertex(mesh, a) != corner_vertex(mesh, b))
            return true;
    }
    return false;
}

// Two triangles, by the corner at which their shared edge starts in each.
typedef struct TrianglePair {
    float cost;
    int corner, opposite;
} TrianglePair;

static WeldedFace quad_of(int corner, int opposite) {
    int after = corner_after(corner), other_after = corner_after(opposite);
    return (WeldedFace){4, {after, corner_after(after), other_after, corner_after(other_after)}};
}

static bool can_pair(const WeldedMesh *welded, int corner, int opposite) {
    const Mesh *mesh = welded->mesh;
    int material = welded->used.of_triangle[corner / 3];
    WeldedFace quad = quad_of(corner, opposite);
    for (int i = 0; i < 4; i++)
        for (int k = 0; k < i; k++)
            if (corner_point(welded, quad.corners[i]) == corner_point(welded, quad.corners[k]))
                return false;
    return material == welded->used.of_triangle[opposite / 3] &&
           (!material_has_images(&welded->used.materials.items[material]) ||
            (glms_vec2_eqv(mesh->uvs[corner], mesh->uvs[quad.corners[2]]) &&
             glms_vec2_eqv(mesh->uvs[opposite], mesh->uvs[quad.corners[0]])));
}

static float quad_cost(const WeldedMesh *welded, WeldedFace quad) {
    vec3s sides[4], normals[2];
    for (int i = 0; i < 4; i++)
        sides[i] = glms_vec3_normalize(
            glms_vec3_sub(point_position(welded, corner_point(welded, quad.corners[(i + 1) % 4])),
                          point_position(welded, corner_point(welded, quad.corners[i]))));
    float skew = 0;
    for (int i = 0; i < 4; i++)
        skew += fabsf(glms_vec3_dot(sides[i], sides[(i + 1) % 4]));
    for (int i = 0; i < 2; i++)
        normals[i] = glms_vec3_normalize(glms_vec3_cross(sides[2 * i], sides[2 * i + 1]));
    return skew / 4 + (1 - glms_vec3_dot(normals[0], normals[1])) / 2;
}

static int compare_pairs(const void *left, const void *right) {
    const TrianglePair *a = left, *b = right;
    return a->cost != b->cost ? (a->cost < b->cost ? -1 : 1) : a->corner - b->corner;
}

// For each triangle, the pair that it is in, or NULL.
static const TrianglePair **pair_triangles(Arena *arena, const WeldedMesh *welded) {
    int triangles = welded->mesh->triangle_count, last_in_order = -1;
    LIST(TrianglePair) pairs = {0};
    for (int corner = 0; corner < 3 * triangles; corner++) {
        int from = corner_point(welded, corner), to = corner_point(welded, corner_after(corner));
        int edge = first_edge_between(welded, to, from);
        if (!edge_runs_between(welded, edge, to, from))
            continue;
        int opposite = welded->edges[edge].corner;
        if (opposite / 3 <= corner / 3 || !can_pair(welded, corner, opposite))
            continue;
        float cost = quad_cost(welded, quad_of(corner, opposite));
        if (opposite / 3 == corner / 3 + 1 && corner / 3 > last_in_order) {
            last_in_order = opposite / 3;
            cost -= IN_ORDER_BONUS;
        }
        if (cost < MAX_QUAD_COST)
            LIST_ADD(arena, pairs, (TrianglePair){cost, corner, opposite});
    }
    if (pairs.count)
        qsort(pairs.items, (size_t)pairs.count, sizeof *pairs.items, compare_pairs);
    const TrianglePair **pair_of = NEW(arena, const TrianglePair *, triangles);
    for (int i = 0; i < pairs.count; i++) {
        const TrianglePair *pair = &pairs.items[i];
        if (!pair_of[pair->corner / 3] && !pair_of[pair->opposite / 3])
            pair_of[pair->corner / 3] = pair_of[pair->opposite / 3] = pair;
    }
    return pair_of;
}

static void make_faces(Arena *arena, WeldedMesh *welded) {
    Arena work = {0};
    int triangles = welded->mesh->triangle_count;
    const TrianglePair **pair_of = pair_triangles(&work, welded);
    welded->faces = NEW(arena, WeldedFace, triangles);
    welded->face_of = NEW(arena, int, triangles);
    for (int t = 0; t < triangles; t++) {
        const TrianglePair *pair = pair_of[t];
        if (pair && pair->corner / 3 != t) {
            welded->face_of[t] = welded->face_of[pair->corner / 3];
            continue;
        }
        welded->face_of[t] = welded->face_count;
        welded->faces[welded->face_count++] = pair ? quad_of(pair->corner, pair->opposite)
                                                   : (WeldedFace){3, {3 * t, 3 * t + 1, 3 * t + 2}};
    }
    arena_free(&work);
}

// A packed file has no place for normal and roughness maps.
static MaterialsUsed packed_materials(Arena *arena, Mesh mesh) {
    mesh.parts = COPY(arena, mesh.parts, mesh.part_count);
    for (int p = 0; p < mesh.part_count; p++) {
        Material *material = &mesh.parts[p].material;
        material->images[IMAGE_NORMAL] = material->images[IMAGE_ROUGHNESS] = NULL;
        material->normal_scale = 0;
    }
    return materials_used(arena, &mesh, true);
}

WeldedMesh weld_mesh(Arena *arena, const Scene *scene, bool for_good) {
    const Mesh *mesh = &scene->mesh;
    WeldedMesh welded = {.mesh = mesh, .used = packed_materials(arena, *mesh)};
    weld_vertices(arena, scene, for_good, &welded);
    int corners = 3 * mesh->triangle_count;
    welded.edges = NEW(arena, DirectedEdge, corners);
    for (int corner = 0; corner < corners; corner++)
        welded.edges[corner] = (DirectedEdge){corner_point(&welded, corner),
                                              corner_point(&welded, corner_after(corner)), corner};
    qsort(welded.edges, (size_t)corners, sizeof *welded.edges, compare_edges);
    make_faces(arena, &welded);
    return welded;
}
