/* Decodes which edges are hard, and groups the corners that share a normal.
 *
 * The groups are a union-find forest with two nodes for each corner, as a quad whose diagonal is
 * hard has two normals at that diagonal's ends. A node holds its parent plus 1, and a root holds 0
 * or less. */
#include "mesh/passes.h"

static void smooth_across(lopei_mesh_decoder *mesh, int edge, int opposite) {
    int half = lopei_edge_half(mesh, edge), other_half = lopei_edge_half(mesh, opposite);
    for (int end = 0; end < 2; end++) {
        int a = lopei_smoothing_group(mesh, end ? lopei_next_edge(mesh, edge) : edge, half);
        int b = lopei_smoothing_group(mesh, end ? opposite : lopei_next_edge(mesh, opposite),
                                      other_half);
        if (a != b)
            mesh->groups[a > b ? a : b] = lopei_min_int(a, b) + 1;
    }
}

/* Of a quad, the cross product of its diagonals. */
static lopei_ivec face_normal(const lopei_mesh_decoder *mesh, int face) {
    int first = 4 * face, last = first + mesh->faces[face].size - 1;
    return lopei_perpendicular(lopei_ivec_sub(lopei_corner_point(mesh, first + 2)->at,
                                              lopei_corner_point(mesh, first)->at),
                               lopei_ivec_sub(lopei_corner_point(mesh, last)->at,
                                              lopei_corner_point(mesh, first + 1)->at));
}

/* `normal` is its own face's, once that has been needed. */
static void decode_hard_edge(lopei_mesh_decoder *mesh, int edge, int opposite, lopei_ivec *normal) {
    int twin = lopei_original_edge(mesh, edge), original = 0, bend = -1;
    if (twin != LOPE_NONE && lopei_in_range(mesh->edges[twin].opposite, edge & ~3)) {
        original = 1 + (mesh->faces[twin >> 2].hard >> (twin & 3) & 1);
    } else {
        if (!(normal->v[0] | normal->v[1] | normal->v[2]))
            *normal = face_normal(mesh, edge >> 2);
        bend = lopei_angle_class(*normal, face_normal(mesh, opposite >> 2), 256);
    }
    bend = bend < 4 ? bend : bend < 32 ? 3 + bend / 4 : 9 + bend / 16;
    lopei_point *from = lopei_corner_point(mesh, edge), *to = lopei_corner_point(mesh, opposite);
    lopei_face *face = &mesh->faces[edge >> 2], *other = &mesh->faces[opposite >> 2];
    int ends = 4 * from->hard_edges + to->hard_edges;
    mesh->focus.edge = edge;
    if (!lopei_ask_flag(&mesh->coder, LOPEI_ASK_IS_HARD, 3 * (4 * ends + (edge & 3)) + original,
                        3 * bend + original, 4 * bend + 2 * (other->hard != 0) + (ends > 0)))
        return;
    face->hard |= (uint8_t)(1 << (edge & 3));
    other->hard |= (uint8_t)(1 << (opposite & 3));
    if (from->hard_edges < 3)
        from->hard_edges++;
    if (to->hard_edges < 3)
        to->hard_edges++;
}

void lopei_decode_creases(lopei_mesh_decoder *mesh) {
    int was_folded = 0;
    for (int f = 0; f < mesh->face_count; f++) {
        lopei_face *face = &mesh->faces[f];
        int first = 4 * f, original = mesh->edges[first].original;
        lopei_ivec normal = {{0, 0, 0}};
        for (int edge = first; mesh->header.has_hard_edges && edge < first + face->size; edge++)
            if (lopei_earlier_opposite(mesh, edge) != LOPE_NONE)
                decode_hard_edge(mesh, edge, mesh->edges[edge].opposite, &normal);
        if (mesh->header.has_hard_edges && face->size == 4) {
            mesh->focus.face = f;
            was_folded = lopei_ask_flag(
                &mesh->coder, LOPEI_ASK_IS_FOLDED, face->hard != 0, was_folded,
                original == LOPE_NONE ? -1 : mesh->faces[original >> 2].hard & LOPEI_DIAGONAL_BIT);
            face->hard |= (uint8_t)(was_folded ? LOPEI_DIAGONAL_BIT : 0);
        }
        for (int edge = first; edge < first + face->size; edge++)
            if (lopei_earlier_opposite(mesh, edge) != LOPE_NONE && !(face->hard >> (edge & 3) & 1))
                smooth_across(mesh, edge, mesh->edges[edge].opposite);
    }
}
