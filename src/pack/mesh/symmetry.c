// Proposes maps from a few points that a symmetry must keep alike, and keeps the one that matches
// the most of a piece.
#include "pack/mesh/symmetry.h"

#include "pack/mesh/point_grid.h"

#include <limits.h>

enum {
    SAMPLES = 16,       // points that a map must do well on before all are tried
    RECENT_MAPS = 8,    // that are tried again, beside the first
    MAX_PROPOSALS = 48, // of each kind, for one piece
    EARLIER_PIECES = 256,
    // Points that a map must save, to pay for being written and for the flags that it brings.
    NEW_MAP_COST = 14,
    AXIS_MAP_COST = 5,
    OLD_MAP_COST = 2,
};
#define REACH 2e-4f // of the height
#define MIN_SCALE 0.25f
#define MAX_SCALE 1.5f // a copy's error is its original's times the scale

typedef struct MeshPiece {
    int count;
    int *points;
    vec3s centre;
    float radius;   // the root mean square distance from the centre
    int anchors[2]; // the point furthest from the centre, and the one furthest from that line
} MeshPiece;

typedef struct SymmetrySearch {
    const WeldedMesh *welded;
    PointGrid grid;
    int *piece_of; // for each point; INT_MAX if it is in no face
    MeshPiece *pieces;
    int piece_count;

    int piece; // in hand, and its best so far
    mat4s best;
    int best_map; // its number, or -1 if it is new
    float best_gain, best_saving;
} SymmetrySearch;

static int root_of(int *parents, int point) {
    while (parents[point] != point) {
        parents[point] = parents[parents[point]];
        point = parents[point];
    }
    return point;
}

// Pieces are numbered in the order in which the coder will reach them.
static void find_pieces(Arena *arena, SymmetrySearch *search) {
    const WeldedMesh *welded = search->welded;
    int *parents = NEW(arena, int, welded->point_count), corners = 3 * welded->mesh->triangle_count;
    int *piece_of = search->piece_of = NEW(arena, int, welded->point_count);
    for (int p = 0; p < welded->point_count; p++) {
        parents[p] = p;
        piece_of[p] = INT_MAX;
    }
    for (int corner = 0; corner < corners; corner++) {
        int root = root_of(parents, corner_point(welded, corner));
        parents[root] = root_of(parents, corner_point(welded, corner_after(corner)));
    }
    for (int corner = 0; corner < corners; corner += 3) {
        int *piece = &piece_of[root_of(parents, corner_point(welded, corner))];
        *piece = *piece == INT_MAX ? search->piece_count++ : *piece;
    }
    MeshPiece *pieces = search->pieces = NEW(arena, MeshPiece, search->piece_count);
    for (int p = 0; p < welded->point_count; p++) {
        piece_of[p] = piece_of[root_of(parents, p)];
        if (piece_of[p] != INT_MAX)
            pieces[piece_of[p]].count++;
    }
    int *room = NEW(arena, int, welded->point_count);
    for (int i = 0; i < search->piece_count; i++) {
        pieces[i].points = room;
        room += pieces[i].count;
        pieces[i].count = 0;
    }
    for (int p = 0; p < welded->point_count; p++)
        if (piece_of[p] != INT_MAX)
            pieces[piece_of[p]].points[pieces[piece_of[p]].count++] = p;
}

static vec3s from_centre(const SymmetrySearch *search, const MeshPiece *piece, int point) {
    return glms_vec3_sub(point_position(search->welded, point), piece->centre);
}

static void measure_piece(const SymmetrySearch *search, MeshPiece *piece) {
    double sum[3] = {0}, squares = 0;
    for (int i = 0; i < piece->count; i++)
        for (int axis = 0; axis < 3; axis++)
            sum[axis] += point_position(search->welded, piece->points[i]).raw[axis];
    for (int axis = 0; axis < 3; axis++)
        piece->centre.raw[axis] = (float)(sum[axis] / piece->count);
    for (int anchor = 0; anchor < 2; anchor++) {
        float most = -1;
        for (int i = 0; i < piece->count; i++) {
            vec3s arm = from_centre(search, piece, piece->points[i]);
            float squared = glms_vec3_norm2(
                anchor ? glms_vec3_cross(arm, from_centre(search, piece, piece->anchors[0])) : arm);
            squares += anchor ? 0 : squared;
            if (squared > most) {
                most = squared;
                piece->anchors[anchor] = piece->points[i];
            }
        }
    }
    piece->radius = (float)sqrt(squares / piece->count);
}

static int original_under(const SymmetrySearch *search, const mat4s *inverse, int point) {
    vec3s place = matrix_point(*inverse, point_position(search->welded, point));
    return point_grid_find(&search->grid, place, search->piece_of, search->piece);
}

// The points that a map saves, judged by every `stride`th. Of a pair within the piece, one pays.
static float saving_of(const SymmetrySearch *search, mat4s map, int stride) {
    const MeshPiece *piece = &search->pieces[search->piece];
    mat4s inverse = glms_mat4_inv(map);
    float saving = 0;
    for (int i = 0; i < piece->count; i += stride) {
        int point = piece->points[i], original = original_under(search, &inverse, point);
        if (original < 0 || original == point)
            continue;
        vec3s image = matrix_point(map, point_position(search->welded, point));
        if (search->piece_of[original] != search->piece)
            saving += 1;
        else if (glms_vec3_distance(image, point_position(search->welded, original)) <=
                 search->grid.reach)
            saving += 0.5f;
    }
    return saving * (float)stride;
}

static void try_map(SymmetrySearch *search, mat4s map, int number, int cost) {
    int count = search->pieces[search->piece].count, stride = 1 + count / SAMPLES;
    if ((float)(count - cost) <= search->best_gain ||
        saving_of(search, map, stride) <= 0.7f * (search->best_gain + (float)cost))
        return;
    float saving = saving_of(search, map, 1);
    if (saving - (float)cost <= search->best_gain)
        return;
    search->best = map;
    search->best_map = number;
    search->best_saving = saving;
    search->best_gain = saving - (float)cost;
}

// `normal` is of unit length.
static mat4s mirror_through(vec3s point, vec3s normal) {
    mat4s map = glms_mat4_identity();
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            map.raw[column][row] -= 2 * normal.raw[row] * normal.raw[column];
        map.raw[3][row] = 2 * glms_vec3_dot(point, normal) * normal.raw[row];
    }
    return map;
}

// A mirror swaps an anchor with a point that is as far from the centre, or else holds both anchors.
static void try_own_mirrors(SymmetrySearch *search) {
    const MeshPiece *piece = &search->pieces[search->piece];
    vec3s arms[2];
    for (int anchor = 0, proposals = 0; anchor < 2; anchor++) {
        arms[anchor] = from_centre(search, piece, piece->anchors[anchor]);
        float length = glms_vec3_norm(arms[anchor]);
        for (int i = 0; i < piece->count && proposals < MAX_PROPOSALS; i++) {
            vec3s arm = from_centre(search, piece, piece->points[i]),
                  across = glms_vec3_sub(arm, arms[anchor]);
            if (fabsf(glms_vec3_norm(arm) - length) > search->grid.reach ||
                glms_vec3_norm(across) <= piece->radius / 8)
                continue;
            try_map(search, mirror_through(piece->centre, glms_vec3_normalize(across)), -1,
                    NEW_MAP_COST);
            proposals++;
        }
    }
    vec3s normal = glms_vec3_normalize(glms_vec3_cross(arms[0], arms[1]));
    if (glms_vec3_norm2(normal) > 0)
        try_map(search, mirror_through(piece->centre, normal), -1, NEW_MAP_COST);
}

// From a piece's own axes, as two of its points give them, to the model's.
static mat4s piece_axes(const MeshPiece *piece, vec3s first, vec3s second, float handedness) {
    vec3s x = glms_vec3_normalize(first),
          z = glms_vec3_normalize(glms_vec3_cross(x, glms_vec3_normalize(second)));
    return (mat4s){.col = {glms_vec4(glms_vec3_scale(x, piece->radius), 0),
                           glms_vec4(glms_vec3_scale(glms_vec3_cross(z, x), piece->radius), 0),
                           glms_vec4(glms_vec3_scale(z, handedness * piece->radius), 0),
                           glms_vec4(piece->centre, 1)}};
}

// Looks in another piece for two points that lie as this one's anchors do.
static void try_copies_of(SymmetrySearch *search, const MeshPiece *other, int *proposals) {
    const MeshPiece *piece = &search->pieces[search->piece];
    vec3s first = from_centre(search, piece, piece->anchors[0]),
          second = from_centre(search, piece, piece->anchors[1]);
    float scale = piece->radius / other->radius, reach = search->grid.reach;
    if (!(scale >= MIN_SCALE && scale <= MAX_SCALE) ||
        glms_vec3_norm(glms_vec3_cross(first, second)) < reach * piece->radius)
        return;
    for (int i = 0; i < other->count && *proposals < MAX_PROPOSALS; i++) {
        vec3s a = from_centre(search, other, other->points[i]);
        if (fabsf(scale * glms_vec3_norm(a) - glms_vec3_norm(first)) > reach)
            continue;
        ++*proposals;
        for (int k = 0; k < other->count && *proposals < MAX_PROPOSALS; k++) {
            vec3s b = from_centre(search, other, other->points[k]);
            if (fabsf(scale * glms_vec3_norm(b) - glms_vec3_norm(second)) > reach ||
                fabsf(scale * glms_vec3_distance(a, b) - glms_vec3_distance(first, second)) >
                    reach ||
                glms_vec3_norm(glms_vec3_cross(a, b)) < reach * other->radius / 2)
                continue;
            ++*proposals;
            mat4s to_own = glms_mat4_inv(piece_axes(other, a, b, 1));
            for (int handedness = 1; handedness >= -1; handedness -= 2)
                try_map(search,
                        glms_mat4_mul(piece_axes(piece, first, second, (float)handedness), to_own),
                        -1, NEW_MAP_COST);
        }
    }
}

static void search_piece(SymmetrySearch *search, const MeshSymmetry *symmetry) {
    const MeshPiece *piece = &search->pieces[search->piece];
    search->best_gain = search->best_saving = 0;
    for (int i = 0; i < symmetry->maps.count;
         i = max_int(i + 1, symmetry->maps.count - RECENT_MAPS))
        try_map(search, symmetry->maps.items[i], i, OLD_MAP_COST);
    for (int i = 0; i < 6; i++) {
        vec3s normal = v3(i % 3 == 0, i % 3 == 1, i % 3 == 2);
        try_map(search, mirror_through(i < 3 ? v3(0, 0, 0) : piece->centre, normal), -1,
                AXIS_MAP_COST + i / 3);
    }
    if (piece->count <= NEW_MAP_COST)
        return;
    int proposals = 0;
    for (int i = search->piece - 1; i >= max_int(search->piece - EARLIER_PIECES, 0); i--)
        if (search->pieces[i].count == piece->count && search->best_saving < (float)piece->count)
            try_copies_of(search, &search->pieces[i], &proposals);
    if (search->best_saving < 0.45f * (float)piece->count)
        try_own_mirrors(search);
}

MeshSymmetry find_mesh_symmetry(Arena *arena, const WeldedMesh *welded, float height) {
    MeshSymmetry symmetry = {.reach = REACH * height,
                             .map_of = NEW(arena, int, welded->point_count),
                             .originals = NEW(arena, int, welded->point_count)};
    for (int p = 0; p < welded->point_count; p++)
        symmetry.map_of[p] = symmetry.originals[p] = -1;
    Arena work = {0};
    SymmetrySearch search = {.welded = welded,
                             .grid = point_grid_new(&work, welded, symmetry.reach)};
    find_pieces(&work, &search);
    for (; search.piece < search.piece_count; search.piece++) {
        MeshPiece *piece = &search.pieces[search.piece];
        measure_piece(&search, piece);
        search_piece(&search, &symmetry);
        if (search.best_gain <= 0)
            continue;
        if (search.best_map < 0) {
            search.best_map = symmetry.maps.count;
            LIST_ADD(arena, symmetry.maps, search.best);
        }
        mat4s inverse = glms_mat4_inv(search.best);
        for (int i = 0; i < piece->count; i++) {
            symmetry.map_of[piece->points[i]] = search.best_map;
            symmetry.originals[piece->points[i]] =
                original_under(&search, &inverse, piece->points[i]);
        }
        symmetry.copy_count += (int)search.best_saving;
    }
    arena_free(&work);
    return symmetry;
}
