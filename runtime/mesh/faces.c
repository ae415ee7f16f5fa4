/* Grows the mesh face by face, breadth first. Each open edge in turn is a "gate", beyond which lies
 * a new face or a border. The new face's corners 0 and 1 are the gate's ends. Where the gate's twin
 * has a face already, one flag says that the new one is its image. */
#include "mesh/passes.h"

enum { LOPEI_RIGHT, LOPEI_LEFT }; /* of a gate: the ends at the new face's corners 1 and 0 */

/* The next open edge along the border, from one end of another. */
typedef struct lopei_rim {
    int edge, point; /* that edge, and its far end */
    int fan;         /* the faces between the two edges */
    int gap;         /* a class of the angle between them */
} lopei_rim;

static lopei_ivec edge_vector(const lopei_mesh_decoder *mesh, int edge) {
    return lopei_ivec_sub(lopei_corner_point(mesh, lopei_next_edge(mesh, edge))->at,
                          lopei_corner_point(mesh, edge)->at);
}

static lopei_rim follow_rim(const lopei_mesh_decoder *mesh, int open, int side) {
    lopei_rim rim = {open, LOPE_NONE, 0, 0};
    for (int edge = open; edge != LOPE_NONE; edge = mesh->edges[rim.edge].opposite) {
        if (++rim.fan > LOPEI_MAX_VALENCE)
            return rim;
        rim.edge = side ? lopei_next_edge(mesh, edge) : lopei_previous_edge(mesh, edge);
    }
    rim.point = mesh->edges[side ? lopei_next_edge(mesh, rim.edge) : rim.edge].point;
    rim.fan = lopei_min_int(rim.fan, 7);

    /* The angle, and whether the border turns toward the open side or away from it. */
    lopei_ivec along = edge_vector(mesh, open),
               onward = lopei_direction(edge_vector(mesh, rim.edge));
    lopei_ivec normal =
        lopei_perpendicular(edge_vector(mesh, lopei_previous_edge(mesh, open)), along);
    int turn = lopei_angle_class(lopei_perpendicular(normal, along), onward, 5);
    rim.gap = 5 * lopei_angle_class(lopei_direction(along), onward, 8) + (side ? turn : 4 - turn);
    return rim;
}

static lopei_face *start_face(lopei_mesh_decoder *mesh, int gate, int size) {
    lopei_edge *edges = mesh->edges + 4 * mesh->face_count;
    for (int i = 0; i < 4; i++)
        edges[i].point = edges[i].opposite = edges[i].earlier = edges[i].original = LOPE_NONE;
    if (gate != LOPE_NONE) {
        edges[0].point = mesh->edges[lopei_next_edge(mesh, gate)].point;
        edges[0].opposite = gate;
        edges[1].point = mesh->edges[gate].point;
    }
    mesh->faces[mesh->face_count].size = (uint8_t)size;
    return &mesh->faces[mesh->face_count];
}

static void decode_diagonal(lopei_mesh_decoder *mesh, int first) {
    const lopei_edge *edges = mesh->edges + first;
    int original = 0, neighbours = 0;
    if (edges->original != LOPE_NONE)
        original = 1 + ((edges->original ^ mesh->faces[edges->original >> 2].diagonal) & 1);
    /* Quads of a grid are often split alike. */
    for (int i = 0; i < 4; i++) {
        int opposite = lopei_earlier_opposite(mesh, first + i);
        const lopei_face *face = &mesh->faces[opposite == LOPE_NONE ? 0 : opposite >> 2];
        bool known = opposite != LOPE_NONE && face->size == 4;
        neighbours = 3 * neighbours + (known ? 1 + ((opposite ^ face->diagonal) & 1) : 0);
    }
    /* Or by the shorter diagonal. */
    lopei_ivec even =
        lopei_ivec_sub(mesh->points[edges[0].point].at, mesh->points[edges[2].point].at);
    lopei_ivec odd =
        lopei_ivec_sub(mesh->points[edges[1].point].at, mesh->points[edges[3].point].at);
    int64_t sum = lopei_ivec_dot(even, even) + lopei_ivec_dot(odd, odd);
    int32_t skew = lopei_ratio(2 * lopei_ivec_dot(odd, odd) - sum, sum);
    int shorter = (skew < 0 ? -1 : 1) * lopei_bit_length(skew / 128);
    mesh->focus.face = first >> 2;
    mesh->faces[first >> 2].diagonal =
        lopei_ask_flag(&mesh->coder, LOPEI_ASK_DIAGONAL, 3 * mesh->diagonal_history + original,
                       3 * neighbours + original, 2 * shorter + (original > 0));
    if (original)
        mesh->diagonal_history =
            (2 * mesh->diagonal_history + (mesh->faces[first >> 2].diagonal == original - 1)) & 7;
}

/* Links the face in hand to the open edges that it meets. */
static void finish_face(lopei_mesh_decoder *mesh) {
    if (mesh->coder.damaged)
        return;
    int first = 4 * mesh->face_count, size = mesh->faces[mesh->face_count++].size;
    for (int e = first; e < first + size; e++) {
        lopei_edge *edge = &mesh->edges[e];
        if (edge->opposite == LOPE_NONE)
            edge->opposite = lopei_find_edge(mesh, mesh->edges[lopei_next_edge(mesh, e)].point,
                                             edge->point, true);
        if (edge->opposite != LOPE_NONE)
            mesh->edges[edge->opposite].opposite = e;
        edge->earlier = mesh->points[edge->point].edge;
        mesh->points[edge->point].edge = e;
    }
    if (size == 4)
        decode_diagonal(mesh, first);
}

/* The corner of a known face whose image would be corner 0 of the face beyond the gate. */
static int find_original(const lopei_mesh_decoder *mesh, int gate) {
    int from = lopei_twin(mesh, mesh->edges[lopei_next_edge(mesh, gate)].point);
    int to = lopei_twin(mesh, mesh->edges[gate].point);
    if (from == LOPE_NONE || to == LOPE_NONE)
        return LOPE_NONE;
    if (!mesh->reverses)
        return lopei_find_edge(mesh, from, to, false);
    int edge = lopei_find_edge(mesh, to, from, false);
    return edge == LOPE_NONE ? LOPE_NONE : lopei_next_edge(mesh, edge);
}

static void decode_image(lopei_mesh_decoder *mesh, int gate, int original) {
    int first = 4 * mesh->face_count, size = mesh->faces[original >> 2].size;
    lopei_edge *edges = mesh->edges + first;
    start_face(mesh, gate, size)->reversed = mesh->reverses;
    for (int i = 0; i < size && !mesh->coder.damaged; i++) {
        edges[i].original = original;
        if (i >= 2)
            edges[i].point = lopei_twin(mesh, mesh->edges[original].point);
        if (edges[i].point == LOPE_NONE) {
            lopei_parents parents = {{edges[i - 1].point, edges[0].point, LOPE_NONE}};
            mesh->focus.edge = first + i;
            edges[i].point = lopei_decode_copy(mesh, mesh->edges[original].point, parents);
        }
        original = (mesh->reverses ? lopei_previous_edge : lopei_next_edge)(mesh, original);
    }
    finish_face(mesh);
}

/* Decodes the corners that are still missing. */
static void decode_corners(lopei_mesh_decoder *mesh, const int rim[2], int context) {
    int first = 4 * mesh->face_count, size = mesh->faces[mesh->face_count].size;
    for (int corner = first; corner < first + size && !mesh->coder.damaged; corner++) {
        if (mesh->edges[corner].point != LOPE_NONE)
            continue;
        mesh->focus.edge = corner;
        bool is_seed = mesh->edges[first].opposite == LOPE_NONE;
        mesh->was_old =
            lopei_ask_flag(&mesh->coder, LOPEI_ASK_IS_OLD,
                           2 * (4 * size + corner - first) + is_seed, context, mesh->was_old);
        mesh->edges[corner].point =
            mesh->was_old
                ? mesh->point_count - 1 -
                      lopei_ask_number(
                          &mesh->coder, LOPEI_ASK_OLD_POINT,
                          lopei_given(is_seed, 0, 0,
                                      lopei_bit_length(mesh->point_count -
                                                       mesh->edges[is_seed ? 0 : first].point)),
                          mesh->point_count)
                : lopei_decode_point(mesh, corner, rim);
    }
    finish_face(mesh);
}

/* Takes corners from the border on one side, for as long as the face follows it. */
static int decode_joins(lopei_mesh_decoder *mesh, const lopei_rim rims[2], int side, int missing) {
    int first = 4 * mesh->face_count, size = mesh->faces[mesh->face_count].size, joined = 0;
    lopei_rim rim = rims[side];
    for (; joined < missing && rim.point != LOPE_NONE; joined++) {
        int corner = mesh->focus.edge = side ? first + size - 1 - joined : first + 2 + joined;
        int state = 2 * (2 * (size + 2 * missing) + side) + joined;
        const lopei_rim *other = &rims[!side];
        mesh->focus.offer = rim.point;
        if (!lopei_ask_flag(&mesh->coder, LOPEI_ASK_JOINS, 8 * (8 * state + rim.fan) + other->fan,
                            2 * (2 * rim.gap + size) + joined,
                            2 * (8 * (8 * size + rim.fan) + rim.gap / 5) +
                                (rim.point == other->point)))
            break;
        mesh->edges[corner].point = rim.point;
        if (joined + 1 < missing)
            rim = follow_rim(mesh, rim.edge, side);
    }
    return joined;
}

static void decode_gate(lopei_mesh_decoder *mesh, int gate) {
    lopei_coder *coder = &mesh->coder;
    int behind = mesh->faces[gate >> 2].size, gate_edge = lopei_original_edge(mesh, gate);
    int original = mesh->symmetry ? find_original(mesh, gate) : LOPE_NONE;
    mesh->focus.edge = gate;
    mesh->focus.offer = original;
    if (original != LOPE_NONE) {
        bool is_image =
            lopei_ask_flag(coder, LOPEI_ASK_IS_IMAGE, gate_edge != LOPE_NONE,
                           8 * behind + mesh->faces[original >> 2].size, mesh->image_history);
        mesh->image_history = (2 * mesh->image_history + is_image) & 7;
        if (is_image) {
            decode_image(mesh, gate, original);
            return;
        }
    }
    const lopei_rim rims[2] = {follow_rim(mesh, gate, LOPEI_RIGHT),
                               follow_rim(mesh, gate, LOPEI_LEFT)};
    int fans = 8 * rims[0].fan + rims[1].fan, gaps = 8 * (rims[0].gap / 5) + rims[1].gap / 5;
    /* An earlier gate that is still open is a border. */
    int borders = (rims[0].edge < gate) + (rims[1].edge < gate);
    int twin_border = gate_edge != LOPE_NONE && mesh->edges[gate_edge].opposite == LOPE_NONE;
    if (lopei_ask_flag(coder, LOPEI_ASK_IS_BORDER, 2 * borders + twin_border,
                       2 * fans + (borders > 0), 2 * gaps + (borders > 0)))
        return;
    int beside = 0;
    for (int side = 0; side < 2; side++)
        beside += rims[side].fan > 1 ? 1 + 3 * (mesh->faces[rims[side].edge >> 2].size == 4) : 0;
    int size = 3 + lopei_ask_flag(coder, LOPEI_ASK_IS_QUAD,
                                  2 * (16 * behind + beside) + (rims[0].point == rims[1].point),
                                  2 * fans + (original != LOPE_NONE), gaps);
    start_face(mesh, gate, size);
    int missing = size - 2 - decode_joins(mesh, rims, LOPEI_RIGHT, size - 2);
    missing -= decode_joins(mesh, rims, LOPEI_LEFT, missing);
    const int rim[2] = {rims[0].point, rims[1].point};
    decode_corners(mesh, rim, 4 * fans + missing);
}

static void decode_symmetry(lopei_mesh_decoder *mesh) {
    lopei_coder *coder = &mesh->coder;
    int limit = 1 + lopei_min_int(mesh->symmetry_count + 1, mesh->header.symmetry_count);
    int last = mesh->symmetry ? 1 + (int)(mesh->symmetry - mesh->symmetries) : 0;
    int number = lopei_ask_number(coder, LOPEI_ASK_SYMMETRY, lopei_given(last, limit, 0, 0), limit);
    mesh->symmetry = number ? &mesh->symmetries[number - 1] : NULL;
    if (!number)
        return;
    int32_t *m = mesh->symmetries[number - 1].entries;
    for (int i = 0; number > mesh->symmetry_count && i < 12; i++) {
        mesh->focus.item = i;
        bool is_shift = i % 4 == 3;
        int64_t whole = is_shift ? 0
                                 : lopei_ask_signed(coder, LOPEI_ASK_MATRIX_WHOLE,
                                                    lopei_given(i % 5 == 0, 0, 0, 0));
        int was_whole = i && m[i - 1] % LOPEI_MATRIX_ONE == 0;
        int rest =
            lopei_ask_signed(coder, LOPEI_ASK_MATRIX_REST, lopei_given(is_shift, was_whole, 0, 0));
        m[i] = lopei_clamp_coordinate(whole * LOPEI_MATRIX_ONE + rest);
    }
    mesh->symmetry_count += number > mesh->symmetry_count;
    lopei_ivec x = {{m[0], m[1], m[2]}}, y = {{m[4], m[5], m[6]}}, z = {{m[8], m[9], m[10]}};
    mesh->reverses = lopei_ivec_dot(lopei_perpendicular(x, y), z) < 0;
}

void lopei_decode_faces(lopei_mesh_decoder *mesh) {
    const int no_rim[2] = {LOPE_NONE, LOPE_NONE};
    for (int gate = 0; mesh->face_count < mesh->header.face_count && !mesh->coder.damaged;) {
        if (gate < 4 * mesh->face_count) {
            if (mesh->edges[gate].point != LOPE_NONE && mesh->edges[gate].opposite == LOPE_NONE)
                decode_gate(mesh, gate);
            gate++;
            continue;
        }
        mesh->first_point = mesh->point_count;
        decode_symmetry(mesh);
        start_face(mesh, LOPE_NONE,
                   3 + lopei_ask_flag(&mesh->coder, LOPEI_ASK_IS_QUAD, -1, -1, -1));
        decode_corners(mesh, no_rim, -1);
    }
    mesh->symmetry = NULL;
    mesh->focus.edge = LOPE_NONE;
    while (mesh->point_count < mesh->header.point_count && !mesh->coder.damaged)
        lopei_decode_point(mesh, LOPE_NONE, no_rim);
}
