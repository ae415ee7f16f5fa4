/* Writes the character's triangles and vertices: as they were decoded, or in the source's order.
 *
 * That order is coded as a walk over the decoded faces, since a triangle mostly lies beside the one
 * before it. Each corner's vertex is then one that its point has had before, or the next new one.
 * That is six flags a triangle, more than all the rest of the mesh, so they are asked quickly. */
#include "mesh/passes.h"

enum { LOPEI_MAX_VERTEX_OFFERS = 4, LOPEI_JUMP = 13 };

/* Writes all but its vertices. `corners` are three of a face's, in these smoothing groups. */
static inline void write_triangle(lopei_mesh_decoder *mesh, int triangle, const int corners[3],
                                  const int groups[3], int half) {
    lope_character *character = mesh->character;
    const lopei_face *face = &mesh->faces[corners[0] >> 2];
    character->triangles[triangle].colour = face->colours[half];
    character->triangle_materials[triangle] = face->material;
    for (int i = 0, out = 3 * triangle; i < 3; i++, out++) {
        /* A group's root keeps the first corner that was written for it, as -1 - corner. */
        int32_t *root = &mesh->groups[groups[i]];
        *root = *root ? *root : -1 - out;
        character->smoothing[out] = (uint32_t)(-1 - *root);
        if (mesh->uvs && lopei_has_image(mesh, corners[i] >> 2)) {
            const int32_t *uv = mesh->uvs[corners[i]].v;
            character->uvs[out].u = ((float)uv[0] + 0.5f) / (float)mesh->header.uv_steps[0];
            character->uvs[out].v = ((float)uv[1] + 0.5f) / (float)mesh->header.uv_steps[1];
        }
    }
}

/* Vertices must be written in order. */
static void write_vertex(lopei_mesh_decoder *mesh, int vertex, const lopei_point *point) {
    lope_character *character = mesh->character;
    uint32_t first = character->first_influence[vertex], count = (uint32_t)point->weights.count;
    if (!lopei_expect(&mesh->coder, first + count <= (uint32_t)character->influence_count))
        return;
    character->first_influence[vertex + 1] = first + count;
    for (uint32_t i = 0; i < count; i++) {
        lopei_weight weight = mesh->weights[(uint32_t)point->weights.first + i];
        character->influences[first + i].joint = (uint32_t)weight.joint;
        character->influences[first + i].weight =
            (float)weight.amount / (float)(1 << LOPEI_WEIGHT_BITS);
    }
    character->positions[vertex] = lopei_point_position(mesh, point->at);
}

void lopei_write_as_decoded(lopei_mesh_decoder *mesh) {
    lope_character *character = mesh->character;
    int triangle = 0;
    for (int f = 0; f < mesh->face_count; f++)
        for (int half = 0; half < mesh->faces[f].size - 2; half++, triangle++) {
            if (!lopei_expect(&mesh->coder, triangle < character->triangle_count))
                return;
            int corners[3], groups[3];
            for (int i = 0; i < 3; i++) {
                corners[i] = lopei_triangle_corner(mesh, f, half, i);
                groups[i] = lopei_smoothing_group(mesh, corners[i], half);
                character->triangles[triangle].corners[i] = (uint32_t)mesh->edges[corners[i]].point;
            }
            write_triangle(mesh, triangle, corners, groups, half);
        }
    lopei_expect(&mesh->coder, triangle == character->triangle_count &&
                                   mesh->point_count == character->vertex_count);
    for (int v = 0; v < character->vertex_count && !mesh->coder.damaged; v++)
        write_vertex(mesh, v, &mesh->points[v]);
}

/* ---- The source's order --------------------------------------------------------------------- */

typedef struct lopei_walk {
    int corner;              /* the first of the last triangle */
    int run_corner;          /* the same for the first since a step that was not to a neighbour */
    int steps;               /* how the last few faces were reached, four bits each */
    int turns;               /* and the last few triangles' first corners, two bits each */
    int vertex, vertex_leap; /* the last that was new, and its distance from the one before */
    int reuses;              /* whether the last few corners had old vertices, a bit each */
    bool stayed;             /* this triangle is in the face of the last */
} lopei_walk;

static bool face_is_written(const lopei_face *face) {
    return face->written == (face->size == 4 ? 3 : 1);
}

/* The edge by which a step enters a face: 0 stays in the last one, 1 to 4 cross its edges, 5 to 8
 * cross those of the run's first, and 9 to 12 go on across the face beyond one of its edges. */
static int edge_after_step(const lopei_mesh_decoder *mesh, const lopei_walk *walk, int step) {
    if (!step)
        return walk->corner;
    int edge = (step - 1) / 4 == 1 ? walk->run_corner : walk->corner, turns = (step - 1) % 4;
    if (turns >= mesh->faces[edge >> 2].size)
        return LOPE_NONE;
    while (turns--)
        edge = lopei_next_edge(mesh, edge);
    edge = mesh->edges[edge].opposite;
    return step < 9 || edge == LOPE_NONE ? edge : mesh->edges[lopei_next_edge(mesh, edge)].opposite;
}

static int decode_step(lopei_mesh_decoder *mesh, lopei_walk *walk) {
    int step = 0, edge = LOPE_NONE;
    for (; step < LOPEI_JUMP; step++) {
        edge = edge_after_step(mesh, walk, step);
        if (edge == LOPE_NONE || face_is_written(&mesh->faces[edge >> 2]))
            continue;
        mesh->focus.offer = edge >> 2;
        if (lopei_ask_quickly(&mesh->coder, LOPEI_ASK_IN_FACE,
                              16 * (16 * (walk->steps & 0xFF) + (walk->turns & 15)) + step))
            break;
    }
    if (step == LOPEI_JUMP) {
        mesh->focus.offer = walk->corner >> 2;
        int face = mesh->focus.offer + lopei_ask_signed(&mesh->coder, LOPEI_ASK_FACE,
                                                        lopei_given(walk->steps & 15, 0, 0, 0));
        bool is_open =
            lopei_in_range(face, mesh->face_count) && !face_is_written(&mesh->faces[face]);
        edge = lopei_expect(&mesh->coder, is_open) ? 4 * face : 0;
    }
    walk->stayed = !step;
    if (step)
        walk->steps = (16 * walk->steps + step) & 0xFFFF;
    return edge;
}

static int decode_vertex(lopei_mesh_decoder *mesh, lopei_walk *walk, int corner, int group,
                         int place) {
    int point = mesh->edges[corner].point, vertex = mesh->latest_vertices[point] - 1;
    bool is_old = false;
    for (int i = 0; vertex != LOPE_NONE && i < LOPEI_MAX_VERTEX_OFFERS; i++) {
        const lopei_vertex_origin *origin = &mesh->origins[vertex];
        int alike =
            (origin->group == group) + 2 * (origin->edge == corner) +
            4 * (!mesh->uvs || !lopei_taxi_distance(mesh->uvs[origin->edge], mesh->uvs[corner]));
        mesh->focus.offer = vertex;
        is_old = lopei_ask_quickly(&mesh->coder, LOPEI_ASK_SAME_VERTEX,
                                   2 * (4 * alike + i) + (origin->earlier == LOPE_NONE));
        if (is_old)
            break;
        vertex = origin->earlier;
    }
    if (!is_old) {
        mesh->focus.offer = walk->vertex + 1;
        int site = 2 * place + walk->stayed, leap = 0;
        int last = (walk->vertex_leap < 0 ? -1 : 1) * lopei_bit_length(walk->vertex_leap);
        if (lopei_ask_quickly(&mesh->coder, LOPEI_ASK_VERTEX,
                              8 * (8 * last + site) + (walk->reuses & 7)))
            leap = lopei_ask_signed(&mesh->coder, LOPEI_ASK_VERTEX,
                                    lopei_given(site, last, walk->reuses & 7, 0));
        vertex = walk->vertex + 1 + leap;
        if (!lopei_expect(&mesh->coder, lopei_in_range(vertex, mesh->character->vertex_count)))
            return 0;
        if (!mesh->origins[vertex].point) {
            mesh->origins[vertex].point = point + 1;
            mesh->origins[vertex].earlier = mesh->latest_vertices[point] - 1;
            mesh->latest_vertices[point] = vertex + 1;
        }
        walk->vertex = vertex;
        walk->vertex_leap = leap;
    }
    mesh->origins[vertex].edge = corner;
    mesh->origins[vertex].group = group;
    walk->reuses = (2 * walk->reuses + is_old) & 0xFF;
    return vertex;
}

static void decode_triangle(lopei_mesh_decoder *mesh, lopei_walk *walk, int triangle) {
    mesh->focus.item = triangle;
    int entry = decode_step(mesh, walk), f = entry >> 2, step = walk->stayed ? 0 : walk->steps & 15;
    lopei_face *face = &mesh->faces[f];
    int half = face->written == 1, slant = (entry - face->diagonal) & 3;
    if (face->size == 4 && !face->written)
        half = lopei_ask_quickly(&mesh->coder, LOPEI_ASK_HALF,
                                 16 * (16 * slant + step) + (walk->turns & 15));
    face->written |= (uint8_t)(1 << half);

    int first = 0, shape = 2 * (4 * step + ((slant + 2 * half) & 3)) + (face->size == 4);
    for (; first < 2; first++) {
        mesh->focus.offer = lopei_triangle_corner(mesh, f, half, first);
        int kind = 2 * shape + first;
        if (lopei_ask_quickly(&mesh->coder, LOPEI_ASK_FIRST_CORNER, 16 * kind + (walk->turns & 15)))
            break;
    }
    int corners[3], groups[3];
    for (int i = 0; i < 3; i++) {
        corners[i] = lopei_triangle_corner(mesh, f, half, (first + i) % 3);
        groups[i] = lopei_smoothing_group(mesh, corners[i], half);
        mesh->focus.edge = i;
        mesh->character->triangles[triangle].corners[i] =
            (uint32_t)decode_vertex(mesh, walk, corners[i], groups[i], i);
    }
    write_triangle(mesh, triangle, corners, groups, half);
    walk->turns = (4 * walk->turns + first) & 0xFF;
    walk->corner = corners[0];
    if (step > 4)
        walk->run_corner = corners[0];
}

void lopei_decode_order(lopei_mesh_decoder *mesh) {
    lopei_walk walk = {0, 0, 0, 0, LOPE_NONE, 0, 0, false};
    for (int t = 0; t < mesh->character->triangle_count && !mesh->coder.damaged; t++)
        decode_triangle(mesh, &walk, t);
    int loose = 0;
    for (int v = 0; v < mesh->character->vertex_count && !mesh->coder.damaged; v++) {
        int point = mesh->origins[v].point - 1;
        if (point == LOPE_NONE) {
            mesh->focus.item = v;
            mesh->focus.offer = loose;
            point = loose +=
                lopei_ask_signed(&mesh->coder, LOPEI_ASK_POINT, lopei_given(0, 0, 0, 0));
        }
        if (lopei_expect(&mesh->coder, lopei_in_range(point, mesh->point_count)))
            write_vertex(mesh, v, &mesh->points[point]);
    }
}
