// Finds a mesh's wedges, and walks over its charts.
#include "figure/simplify/charts.h"

#include "base/endian.h"
#include "figure/simplify/sort_keys.h"
#include "scene/materials_used.h"
#include "scene/normals.h"

// Far more than a real mesh needs. They keep a crafted one quick.
enum { MAX_STEPS = 256, MAX_FAN = 64 };

static const int *find_looks(Arena *arena, const Mesh *mesh) {
    MaterialsUsed used = materials_used(arena, mesh, false);
    SortKey *keys = NEW(arena, SortKey, used.materials.count + 1); // the first has no images
    for (int m = 1; m <= used.materials.count; m++) {
        keys[m].index = m;
        for (int role = 0; role < IMAGE_ROLES; role++)
            keys[m].key[role] =
                (uint32_t)(1 + image_number(&used, used.materials.items[m - 1].images[role]));
    }
    const int *firsts = find_firsts(arena, keys, used.materials.count + 1);
    for (int t = 0; t < mesh->triangle_count; t++)
        used.of_triangle[t] = firsts[used.of_triangle[t] + 1];
    return used.of_triangle;
}

Charts find_charts(Arena *arena, const Mesh *mesh, const int *places) {
    int count = 3 * mesh->triangle_count;
    int *first = NEW(arena, int, mesh->vertex_count), *next = NEW(arena, int, count);
    const int *looks = find_looks(arena, mesh);
    SortKey *keys = NEW(arena, SortKey, count);
    for (int v = 0; v < mesh->vertex_count; v++)
        first[v] = -1;
    for (int c = count - 1; c >= 0; c--) {
        int place = places[corner_vertex(mesh, c)];
        next[c] = first[place];
        first[place] = c;
        vec2s uv = looks[c / 3] ? mesh->uvs[c] : glms_vec2_zero();
        keys[c] = (SortKey){
            {(uint32_t)place, (uint32_t)looks[c / 3], float_bits(uv.x), float_bits(uv.y)}, c};
    }
    return (Charts){*mesh, places, looks, find_firsts(arena, keys, count), first, next};
}

static int place_of(const Charts *charts, int corner) {
    return charts->places[corner_vertex(&charts->mesh, corner)];
}

ProxyMesh split_at_seams(Arena *arena, const Charts *charts) {
    const Mesh *mesh = &charts->mesh;
    int *numbers = NEW(arena, int, 3 * mesh->triangle_count); // of each wedge, from 1
    ProxyMesh proxy = {0};
    for (int t = 0; t < mesh->triangle_count; t++) {
        int a = place_of(charts, 3 * t), b = place_of(charts, 3 * t + 1),
            c = place_of(charts, 3 * t + 2);
        for (int corner = 3 * t; a != b && b != c && c != a && corner < 3 * t + 3; corner++) {
            int wedge = charts->wedges[corner], place = place_of(charts, corner);
            if (!numbers[wedge]) {
                LIST_ADD(arena, proxy.positions, mesh->positions[place]);
                LIST_ADD(arena, proxy.source_vertices, (uint32_t)place);
                LIST_ADD(arena, proxy.wedges, wedge);
                numbers[wedge] = proxy.wedges.count;
            }
            LIST_ADD(arena, proxy.corners, (uint32_t)numbers[wedge] - 1);
        }
    }
    return proxy;
}

// The point of a triangle that is nearest to some other.
typedef struct ChartPoint {
    int triangle;
    float distance2; // square metres
    vec2s uv;
} ChartPoint;

static ChartPoint nearest_on(const Mesh *mesh, int triangle, vec3s point) {
    const uint32_t *corners = mesh->triangles[triangle].corners;
    const vec3s points[3] = {mesh->positions[corners[0]], mesh->positions[corners[1]],
                             mesh->positions[corners[2]]};
    vec3s weights = closest_barycentric(points, face_cross(mesh->positions, corners), point);
    if (!glms_vec3_isvalid(weights))
        weights = v3(1, 0, 0);
    ChartPoint found = {.triangle = triangle};
    for (int i = 0; i < 3; i++) {
        point = glms_vec3_muladds(points[i], -weights.raw[i], point);
        found.uv = glms_vec2_muladds(mesh->uvs[3 * triangle + i], weights.raw[i], found.uv);
    }
    found.distance2 = glms_vec3_norm2(point);
    return found;
}

// The nearest point of the triangles that share a wedge with that of `best`.
static ChartPoint step_nearer(const Charts *charts, ChartPoint best, vec3s point) {
    int first = 3 * best.triangle;
    for (int corner = first; corner < first + 3; corner++) {
        int other = charts->first_corner[place_of(charts, corner)];
        for (int i = 0; other >= 0 && i < MAX_FAN; i++, other = charts->next_corner[other]) {
            if (charts->wedges[other] != charts->wedges[corner])
                continue;
            ChartPoint found = nearest_on(&charts->mesh, other / 3, point);
            best = found.distance2 < best.distance2 ? found : best;
        }
    }
    return best;
}

vec2s chart_uv_near(const Charts *charts, int triangle, vec3s point) {
    const float grid = 4 * MAX_IMAGE_SIDE; // so that walks to one point agree, and make no seam
    if (!charts->looks[triangle])
        return glms_vec2_zero();
    ChartPoint best = nearest_on(&charts->mesh, triangle, point);
    for (int step = 0, before = -1; step < MAX_STEPS && best.triangle != before; step++) {
        before = best.triangle;
        best = step_nearer(charts, best, point);
    }
    return (vec2s){{roundf(best.uv.x * grid) / grid, roundf(best.uv.y * grid) / grid}};
}

// The source's corner at a vertex whose normal is nearest to a direction.
static int corner_facing(const Charts *charts, uint32_t vertex, vec3s direction) {
    const vec3s *normals = charts->mesh.normals;
    int best = charts->first_corner[charts->places[vertex]];
    for (int i = 0, c = best; c >= 0 && i < MAX_FAN; i++, c = charts->next_corner[c])
        if (glms_vec3_dot(normals[c], direction) > glms_vec3_dot(normals[best], direction))
            best = c;
    return best;
}

vec3s *normals_with_hard_edges(Arena *arena, const Charts *charts, const Mesh *simplified) {
    Arena scratch = {0};
    int count = 3 * simplified->triangle_count;
    const int *source_groups = mesh_smoothing_groups(&scratch, &charts->mesh);
    SortKey *keys = NEW(&scratch, SortKey, count);
    for (int c = 0; c < count; c++) {
        uint32_t vertex = corner_vertex(simplified, c);
        vec3s cross = face_cross(simplified->positions, simplified->triangles[c / 3].corners);
        keys[c] =
            (SortKey){{vertex, (uint32_t)source_groups[corner_facing(charts, vertex, cross)]}, c};
    }
    vec3s *normals = mesh_group_normals(arena, simplified, find_firsts(&scratch, keys, count));
    arena_free(&scratch);
    return normals;
}
