/* The mesh decoder's parts, each calling only those above it. */
#ifndef LOPE_MESH_PASSES_H
#define LOPE_MESH_PASSES_H

#include "mesh/decoder.h"

/* How many edges round a point are looked at. With no limit, a fan would take quadratic time. */
enum { LOPEI_MAX_VALENCE = 32 };

/* ---- topology.c ----------------------------------------------------------------------------- */

/* The latest edge from one point to another; with `open`, the latest that has no opposite. */
LOPEI_PRIVATE int lopei_find_edge(const lopei_mesh_decoder *mesh, int from, int to, bool open);
/* A point's twin under this piece's symmetry. */
LOPEI_PRIVATE int lopei_twin(const lopei_mesh_decoder *mesh, int point);
LOPEI_PRIVATE lopei_ivec lopei_image_of(const lopei_symmetry *symmetry, lopei_ivec at);

/* ---- weights.c ------------------------------------------------------------------------------ */

/* The points that predict a new one: two beside it, and the one opposite. Any may be missing. */
typedef struct lopei_parents {
    int points[3];
} lopei_parents;

LOPEI_PRIVATE void lopei_decode_weights(lopei_mesh_decoder *mesh, int point, lopei_parents parents,
                                        int original);

/* ---- guesses.c ------------------------------------------------------------------------------ */

/* What is known around a corner of the face in hand, whose point is new. */
typedef struct lopei_site {
    int role;
    lopei_parents parents;
    int rim[2]; /* the border's next points beyond the gate's ends: after corner 1, and before 0 */
    int32_t size; /* the length of an edge nearby */
    bool on_mirror;
} lopei_site;

/* Fills in the site's role, parents and size, and the decoder's guesses. */
LOPEI_PRIVATE void lopei_guess_position(lopei_mesh_decoder *mesh, int corner, lopei_site *site);
/* Improves the blend of guesses for the next point in this role. */
LOPEI_PRIVATE void lopei_learn_position(lopei_mesh_decoder *mesh, int role, lopei_ivec at);

/* ---- points.c ------------------------------------------------------------------------------- */

/* A guess, moved by steps along the axes. Steps along are halves, with the parity of those across,
 * so that the places on a surface make a hexagonal lattice. */
LOPEI_PRIVATE lopei_ivec lopei_corrected(const lopei_mesh_decoder *mesh, lopei_ivec guess,
                                         const int steps[3]);
/* Each adds a point, for the corner in focus, and returns it; or 0 if the mesh is damaged. */
LOPEI_PRIVATE int lopei_decode_point(lopei_mesh_decoder *mesh, int corner, const int rim[2]);
LOPEI_PRIVATE int lopei_decode_copy(lopei_mesh_decoder *mesh, int original, lopei_parents parents);

/* ---- faces.c, creases.c, uvs.c and colours.c ------------------------------------------------ */

/* With their points, and then the points that are in no face. */
LOPEI_PRIVATE void lopei_decode_faces(lopei_mesh_decoder *mesh);
LOPEI_PRIVATE void lopei_decode_creases(lopei_mesh_decoder *mesh);
/* The node of `groups` that stands for all corners that share a normal with this one. */
static inline int lopei_smoothing_group(lopei_mesh_decoder *mesh, int corner, int half) {
    int32_t *groups = mesh->groups;
    int node = 2 * corner + (mesh->faces[corner >> 2].hard & LOPEI_DIAGONAL_BIT ? half : 0);
    while (groups[node] > 0) {
        int parent = groups[node] - 1;
        if (groups[parent] > 0)
            groups[node] = groups[parent]; /* path halving */
        node = groups[node] - 1;
    }
    return node;
}
LOPEI_PRIVATE void lopei_decode_uvs(lopei_mesh_decoder *mesh);
LOPEI_PRIVATE void lopei_decode_materials(lopei_mesh_decoder *mesh);
LOPEI_PRIVATE void lopei_decode_colours(lopei_mesh_decoder *mesh);
/* A colour moved by steps of green, red and blue. Red and blue take green's too. */
LOPEI_PRIVATE uint32_t lopei_shift_colour(uint32_t colour, const int steps[3], int step);

/* ---- order.c -------------------------------------------------------------------------------- */

/* Each writes the character's vertices and triangles. */
LOPEI_PRIVATE void lopei_write_as_decoded(lopei_mesh_decoder *mesh);
LOPEI_PRIVATE void lopei_decode_order(lopei_mesh_decoder *mesh);

#endif
