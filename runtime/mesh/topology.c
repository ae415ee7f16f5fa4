/* Finds edges, twins and images in what has been decoded so far. */
#include "mesh/passes.h"

int lopei_find_edge(const lopei_mesh_decoder *mesh, int from, int to, bool open) {
    int edge = mesh->points[from].edge;
    for (int i = 0; edge != LOPE_NONE && i < LOPEI_MAX_VALENCE; i++) {
        if (!(open && mesh->edges[edge].opposite != LOPE_NONE) &&
            mesh->edges[lopei_next_edge(mesh, edge)].point == to)
            return edge;
        edge = mesh->edges[edge].earlier;
    }
    return LOPE_NONE;
}

/* A pair that an earlier piece made has neither point in this one. */
int lopei_twin(const lopei_mesh_decoder *mesh, int point) {
    if (point == LOPE_NONE)
        return LOPE_NONE;
    int twin = mesh->points[point].twin;
    return point >= mesh->first_point || twin >= mesh->first_point ? twin : LOPE_NONE;
}

lopei_ivec lopei_image_of(const lopei_symmetry *symmetry, lopei_ivec at) {
    lopei_ivec image;
    for (int i = 0; i < 3; i++) {
        const int32_t *row = symmetry->entries + 4 * i;
        lopei_ivec factors = {{row[0], row[1], row[2]}};
        int64_t sum = lopei_ivec_dot(factors, at);
        sum += sum < 0 ? -LOPEI_MATRIX_ONE / 2 : LOPEI_MATRIX_ONE / 2;
        image.v[i] = lopei_clamp_coordinate(sum / LOPEI_MATRIX_ONE + row[3]);
    }
    return image;
}
