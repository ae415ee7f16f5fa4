// Finds smoothing groups by sorting corners by their place, and averages normals over them.
#include "scene/normals.h"

#include <stdlib.h>

// Exporters round normals, some to 8 bits. Two within about 2 degrees were meant to be one.
#define SAME_NORMAL_COSINE 0.9994f
enum { MAX_COMPARED = 64 }; // earlier corners in one place, so that a crafted fan stays quick

typedef struct PlacedCorner {
    vec3s position;
    int corner;
} PlacedCorner;

static int compare_places(vec3s a, vec3s b) {
    for (int axis = 0; axis < 3; axis++)
        if (a.raw[axis] != b.raw[axis])
            return a.raw[axis] < b.raw[axis] ? -1 : 1;
    return 0;
}

static int compare_corners(const void *left, const void *right) {
    const PlacedCorner *a = left, *b = right;
    int order = compare_places(a->position, b->position);
    return order ? order : a->corner - b->corner;
}

static void group_by_vertex(Arena *scratch, const Mesh *mesh, int *groups) {
    int *firsts = NEW(scratch, int, mesh->vertex_count);
    for (int c = 3 * mesh->triangle_count - 1; c >= 0; c--)
        firsts[corner_vertex(mesh, c)] = c;
    for (int c = 0; c < 3 * mesh->triangle_count; c++)
        groups[c] = firsts[corner_vertex(mesh, c)];
}

static void group_by_normal(Arena *scratch, const Mesh *mesh, int *groups) {
    int count = 3 * mesh->triangle_count;
    PlacedCorner *sorted = NEW(scratch, PlacedCorner, count);
    for (int c = 0; c < count; c++)
        sorted[c] = (PlacedCorner){mesh->positions[corner_vertex(mesh, c)], c};
    qsort(sorted, (size_t)count, sizeof *sorted, compare_corners);
    for (int i = 0, first = 0; i < count; i++) {
        first = compare_places(sorted[first].position, sorted[i].position) ? i : first;
        int corner = sorted[i].corner;
        groups[corner] = corner;
        for (int k = max_int(first, i - MAX_COMPARED); k < i && groups[corner] == corner; k++) {
            int group = groups[sorted[k].corner];
            if (glms_vec3_dot(mesh->normals[group], mesh->normals[corner]) >= SAME_NORMAL_COSINE)
                groups[corner] = group;
        }
    }
}

int *mesh_smoothing_groups(Arena *arena, const Mesh *mesh) {
    Arena scratch = {0};
    int *groups = NEW(arena, int, 3 * mesh->triangle_count);
    (mesh->normals ? group_by_normal : group_by_vertex)(&scratch, mesh, groups);
    arena_free(&scratch);
    return groups;
}

vec3s *mesh_group_normals(Arena *arena, const Mesh *mesh, const int *groups) {
    Arena scratch = {0};
    int count = 3 * mesh->triangle_count;
    vec3s *sums = NEW(&scratch, vec3s, count), *normals = NEW(arena, vec3s, count);
    for (int t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *corners = mesh->triangles[t].corners;
        vec3s origin = mesh->positions[corners[0]];
        vec3s cross = glms_vec3_cross(glms_vec3_sub(mesh->positions[corners[1]], origin),
                                      glms_vec3_sub(mesh->positions[corners[2]], origin));
        for (int c = 3 * t; c < 3 * t + 3; c++)
            sums[groups[c]] = glms_vec3_add(sums[groups[c]], cross);
    }
    for (int c = 0; c < count; c++)
        normals[c] = unit_normal(sums[groups[c]], v3(0, 1, 0));
    arena_free(&scratch);
    return normals;
}

vec3s unit_normal(vec3s direction, vec3s otherwise) {
    double x = direction.x, y = direction.y, z = direction.z, length = sqrt(x * x + y * y + z * z);
    return length > 0 && isfinite(length)
               ? v3((float)(x / length), (float)(y / length), (float)(z / length))
               : otherwise;
}
