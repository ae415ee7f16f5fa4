// Wraps triangles in a watertight hull: voxelises them, fills the inside, and extracts its surface.
//
// Armour plates, hair cards and open cuffs fall apart into shards when they are simplified one by
// one. Their hull does not, and it spends no faces on what is inside.
#include "figure/simplify/steps.h"

enum { EMPTY = 0, MARGIN = 2, EDGE_KINDS = 7, SMOOTHING_PASSES = 2 };

typedef struct VoxelGrid {
    vec3s low;
    float cell; // metres
    int sides[3], strides[3], count;
    int *source_vertices; // per voxel: EMPTY, or 1 + a source vertex near it
} VoxelGrid;

static int voxel_at(const VoxelGrid *voxels, vec3s point) {
    int index = 0;
    for (int axis = 0; axis < 3; axis++) {
        float at = (point.raw[axis] - voxels->low.raw[axis]) / voxels->cell + 0.5f;
        index += (int)fminf(fmaxf(at, 1), voxels->sides[axis] - 2) * voxels->strides[axis];
    }
    return index;
}

static vec3s voxel_centre(const VoxelGrid *voxels, int index) {
    int x = index % voxels->sides[0], y = index / voxels->strides[1] % voxels->sides[1];
    int z = index / voxels->strides[2];
    return glms_vec3_muladds(v3(x, y, z), voxels->cell, voxels->low);
}

static VoxelGrid voxel_grid_around(Arena *arena, const vec3s *positions, IndexedFaces faces,
                                   float cell) {
    vec3s low = positions[faces.corners[0]], high = low;
    for (int i = 1; i < 3 * faces.count; i++) {
        low = glms_vec3_minv(low, positions[faces.corners[i]]);
        high = glms_vec3_maxv(high, positions[faces.corners[i]]);
    }
    VoxelGrid voxels = {.low = glms_vec3_subs(low, MARGIN * cell), .cell = cell, .count = 1};
    for (int axis = 0; axis < 3; axis++) {
        voxels.sides[axis] = (int)((high.raw[axis] - low.raw[axis]) / cell) + 2 * MARGIN + 1;
        voxels.strides[axis] = voxels.count;
        voxels.count *= voxels.sides[axis];
    }
    voxels.source_vertices = NEW(arena, int, voxels.count);
    return voxels;
}

// Sweeps from the corner opposite the shortest side, so that a long sliver takes few steps.
static void mark_triangle(const VoxelGrid *voxels, const vec3s *positions,
                          const uint32_t corners[3]) {
    vec3s sides;
    int apex = 0;
    for (int i = 0; i < 3; i++) {
        sides.raw[i] =
            glms_vec3_distance(positions[corners[(i + 1) % 3]], positions[corners[(i + 2) % 3]]);
        apex = sides.raw[i] < sides.raw[apex] ? i : apex;
    }
    uint32_t tip = corners[apex], left = corners[(apex + 1) % 3], right = corners[(apex + 2) % 3];
    int rays = 1 + (int)(2 * sides.raw[apex] / voxels->cell);
    int steps = 1 + (int)(2 * glms_vec3_max(sides) / voxels->cell);
    for (int ray = 0; ray <= rays; ray++) {
        vec3s end = glms_vec3_lerp(positions[left], positions[right], (float)ray / rays);
        for (int step = 0; step <= steps; step++) {
            uint32_t nearest = 2 * step < steps ? tip : 2 * ray < rays ? left : right;
            vec3s point = glms_vec3_lerp(positions[tip], end, (float)step / steps);
            voxels->source_vertices[voxel_at(voxels, point)] = 1 + (int)nearest;
        }
    }
}

// A voxel is inside if it has surface on both sides along two of the three axes. Unlike a flood
// from outside, that does not leak in through a collar or a cuff.
static void fill_inside(Arena *arena, const VoxelGrid *voxels) {
    uint8_t *enclosed = NEW(arena, uint8_t, voxels->count);
    int *source_vertices = voxels->source_vertices, *nearest = NEW(arena, int, voxels->count);
    int *distances = NEW(arena, int, voxels->count);
    for (int axis = 0; axis < 3; axis++) {
        int step = voxels->strides[axis], length = step * voxels->sides[axis];
        for (int row = 0; row < voxels->count / voxels->sides[axis]; row++) {
            int start = row / step * length + row % step, wall = -1;
            for (int at = start; at < start + length; at += step) {
                if (source_vertices[at] == EMPTY)
                    continue;
                for (int in = wall + step; wall >= 0 && in < at; in += step) {
                    int distance = min_int(in - wall, at - in) / step;
                    if (!enclosed[in]++ || distance < distances[in]) {
                        distances[in] = distance;
                        nearest[in] = source_vertices[in - wall < at - in ? wall : at];
                    }
                }
                wall = at;
            }
        }
    }
    for (int i = 0; i < voxels->count; i++)
        if (enclosed[i] >= 2)
            source_vertices[i] = nearest[i];
}

// Marching tetrahedra, whose surface is always closed and has two faces at every edge.
typedef struct HullMesher {
    Arena *arena;
    const VoxelGrid *voxels;
    int *edge_vertices; // EDGE_KINDS per voxel: 0, or 1 + the vertex on that edge
    ProxyMesh *hull;
} HullMesher;

// A cube's corners are numbered by bits: 1 for x, 2 for y and 4 for z.
static int corner_voxel(const VoxelGrid *voxels, int cube, int corner) {
    return cube + (corner & 1) + (corner >> 1 & 1) * voxels->strides[1] +
           (corner >> 2) * voxels->strides[2];
}

static uint32_t edge_vertex(const HullMesher *mesher, int cube, int inside, int outside) {
    const VoxelGrid *voxels = mesher->voxels;
    int start = corner_voxel(voxels, cube, inside & outside);
    int *vertex = &mesher->edge_vertices[start * EDGE_KINDS + (inside ^ outside) - 1];
    if (!*vertex) {
        int in = corner_voxel(voxels, cube, inside), out = corner_voxel(voxels, cube, outside);
        LIST_ADD(mesher->arena, mesher->hull->positions,
                 glms_vec3_center(voxel_centre(voxels, in), voxel_centre(voxels, out)));
        LIST_ADD(mesher->arena, mesher->hull->source_vertices,
                 (uint32_t)voxels->source_vertices[in] - 1);
        *vertex = mesher->hull->positions.count;
    }
    return (uint32_t)*vertex - 1;
}

static void march_tetrahedron(const HullMesher *mesher, int cube, const int corners[4]) {
    const VoxelGrid *voxels = mesher->voxels;
    int in[4], out[4], ins = 0, outs = 0;
    for (int i = 0; i < 4; i++) {
        if (voxels->source_vertices[corner_voxel(voxels, cube, corners[i])] == EMPTY)
            out[outs++] = corners[i];
        else
            in[ins++] = corners[i];
    }
    if (!ins || !outs)
        return;
    // The edges that cross, in order round the triangle or quad that they make.
    uint32_t ring[4] = {0};
    for (int i = 0; i < ins * outs; i++) {
        int a = ins == 2 ? i / 2 : i % ins, b = ins == 2 ? (i + 1) / 2 % 2 : i % outs;
        ring[i] = edge_vertex(mesher, cube, in[a], out[b]);
    }
    vec3s outward = glms_vec3_sub(voxel_centre(voxels, corner_voxel(voxels, cube, out[0])),
                                  voxel_centre(voxels, corner_voxel(voxels, cube, in[0])));
    bool backward = glms_vec3_dot(face_cross(mesher->hull->positions.items, ring), outward) < 0;
    for (int i = 2; i < ins * outs; i++) {
        LIST_ADD(mesher->arena, mesher->hull->corners, ring[0]);
        LIST_ADD(mesher->arena, mesher->hull->corners, ring[i - !backward]);
        LIST_ADD(mesher->arena, mesher->hull->corners, ring[i - backward]);
    }
}

void hull_add(Arena *arena, ProxyMesh *hull, const vec3s *positions, IndexedFaces faces,
              float cell) {
    static const int TETRAHEDRA[6][4] = {{0, 1, 3, 7}, {0, 1, 5, 7}, {0, 2, 3, 7},
                                         {0, 2, 6, 7}, {0, 4, 5, 7}, {0, 4, 6, 7}};
    if (!faces.count)
        return;
    Arena scratch = {0};
    VoxelGrid voxels = voxel_grid_around(&scratch, positions, faces, cell);
    for (int f = 0; f < faces.count; f++)
        mark_triangle(&voxels, positions, faces.corners + 3 * f);
    fill_inside(&scratch, &voxels);
    HullMesher mesher = {arena, &voxels, NEW(&scratch, int, voxels.count *EDGE_KINDS), hull};
    // The outermost voxels are empty, so a cube that wraps round from one row to the next is too.
    for (int cube = 0; corner_voxel(&voxels, cube, 7) < voxels.count; cube++)
        for (int i = 0; i < COUNT_OF(TETRAHEDRA); i++)
            march_tetrahedron(&mesher, cube, TETRAHEDRA[i]);
    arena_free(&scratch);
}

void hull_smooth(Arena *arena, const ProxyMesh *hull) {
    const uint32_t *corners = hull->corners.items;
    vec3s *positions = hull->positions.items;
    for (int pass = 0; pass < SMOOTHING_PASSES; pass++) {
        vec4s *sums = NEW(arena, vec4s, hull->positions.count);
        for (int i = 0; i < hull->corners.count; i++) {
            vec3s neighbour = positions[corners[i - i % 3 + (i + 1) % 3]];
            sums[corners[i]] = glms_vec4_add(sums[corners[i]], glms_vec4(neighbour, 1));
        }
        for (int v = 0; v < hull->positions.count; v++)
            positions[v] = glms_vec3_divs(glms_vec3(sums[v]), sums[v].w);
    }
}
