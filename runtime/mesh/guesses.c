/* Guesses where a new point lies, from the faces around it.
 *
 * Guess 1 is the plain one, a parallelogram. Those after it suit particular shapes, such as the
 * rings of a turned surface. Guess 0 blends them all, with weights learned by normalised least mean
 * squares, which averages their noise away on organic shapes. */
#include "mesh/passes.h"

enum { LOPEI_BLEND_SLOWNESS = 64 }; /* points over which the blend adapts */

static void add_guess(lopei_guesses *guesses, int number, lopei_ivec at) {
    guesses->at[number] = at;
    guesses->valid |= 1u << number;
}

/* In the known face on an edge, the points next to the edge's start and its end. */
static void points_behind(const lopei_mesh_decoder *mesh, int edge, int behind[2]) {
    behind[0] = mesh->edges[lopei_previous_edge(mesh, edge)].point;
    behind[1] = mesh->edges[lopei_next_edge(mesh, lopei_next_edge(mesh, edge))].point;
}

/* The last corner of a quad. Its twist is likely to be that of the quads beside it. */
static void guess_closing(lopei_mesh_decoder *mesh, const int parents[3]) {
    const lopei_point *points = mesh->points;
    lopei_guesses *guesses = &mesh->guesses;
    lopei_ivec origin = points[parents[2]].at, a = points[parents[0]].at, b = points[parents[1]].at;
    add_guess(guesses, 1, lopei_parallelogram(origin, a, b));
    add_guess(guesses, 2, lopei_trapezoid(a, origin, b));
    add_guess(guesses, 3, lopei_trapezoid(b, origin, a));
    for (int side = 0; side < 2; side++) {
        int edge = lopei_find_edge(mesh, parents[2 * side], parents[2 - side], false), behind[2];
        if (edge == LOPE_NONE || mesh->faces[edge >> 2].size != 4)
            continue;
        points_behind(mesh, edge, behind);
        lopei_ivec untwisted =
            lopei_parallelogram(points[behind[!side]].at, points[behind[side]].at, origin);
        add_guess(guesses, 4 + side,
                  lopei_parallelogram(untwisted, points[parents[side]].at, guesses->at[1]));
    }
    guesses->axes = lopei_axes_from(lopei_ivec_sub(a, origin), lopei_ivec_sub(b, origin));
}

/* The corner after the gate's two. Returns the point opposite it. */
static int guess_beyond_gate(lopei_mesh_decoder *mesh, int gate, const lopei_site *site) {
    const lopei_point *points = mesh->points;
    lopei_guesses *guesses = &mesh->guesses;
    int behind[2];
    points_behind(mesh, gate, behind);
    lopei_ivec near = points[site->parents.points[0]].at, far = points[site->parents.points[1]].at;
    lopei_ivec near_back = points[behind[0]].at, far_back = points[behind[1]].at;
    lopei_ivec straight = lopei_parallelogram(near_back, near, near);
    lopei_ivec parallel = lopei_parallelogram(far_back, near, far);
    bool continues_row = site->role == LOPEI_OPENS_QUAD && behind[0] != behind[1];
    add_guess(guesses, 1, continues_row ? straight : parallel);
    add_guess(guesses, 2, continues_row ? parallel : straight);
    if (site->rim[1] != LOPE_NONE && site->rim[1] != behind[1])
        add_guess(guesses, 3, lopei_parallelogram(far, near, points[site->rim[1]].at));
    if (site->role == LOPEI_CLOSES_TRIANGLE) {
        if (site->rim[0] != LOPE_NONE && site->rim[0] != behind[0])
            add_guess(guesses, 4, lopei_parallelogram(near, far, points[site->rim[0]].at));
        add_guess(guesses, 5, lopei_parallelogram(far_back, far, far));
        add_guess(guesses, 6, lopei_trapezoid(guesses->at[1], near, far));
    } else {
        int further = mesh->edges[lopei_next_edge(mesh, lopei_next_edge(mesh, gate))].opposite;
        if (continues_row && further != LOPE_NONE) {
            int beyond[2];
            points_behind(mesh, further, beyond);
            add_guess(guesses, 4, lopei_trapezoid(points[beyond[0]].at, near_back, near));
        }
        add_guess(guesses, 5, near);
    }
    guesses->axes = lopei_axes_from(lopei_ivec_sub(near, far), lopei_ivec_sub(far, far_back));
    return continues_row ? behind[0] : behind[1];
}

void lopei_guess_position(lopei_mesh_decoder *mesh, int corner, lopei_site *site) {
    lopei_guesses *guesses = &mesh->guesses;
    const lopei_ivec zero = {{0, 0, 0}};
    int *parents = site->parents.points;
    bool follows = corner != LOPE_NONE && (corner & 3);
    int gate = follows ? mesh->edges[corner & ~3].opposite : LOPE_NONE;
    parents[0] = follows ? mesh->edges[corner - 1].point : mesh->point_count - 1;
    parents[1] = follows ? mesh->edges[lopei_next_edge(mesh, corner)].point : LOPE_NONE;
    parents[2] = LOPE_NONE;
    guesses->valid = 0;
    bool is_quad = follows && mesh->faces[corner >> 2].size == 4;
    if (is_quad && parents[1] != LOPE_NONE) {
        site->role = LOPEI_CLOSES_QUAD;
        parents[2] = mesh->edges[corner ^ 2].point;
        guess_closing(mesh, parents);
    } else if (gate != LOPE_NONE) {
        site->role = is_quad ? LOPEI_OPENS_QUAD : LOPEI_CLOSES_TRIANGLE;
        parents[1] = mesh->edges[corner & ~3].point;
        parents[2] = guess_beyond_gate(mesh, gate, site);
    } else {
        site->role = LOPEI_OPENS_PIECE;
        add_guess(guesses, 1, parents[0] == LOPE_NONE ? zero : mesh->points[parents[0]].at);
        guesses->axes = lopei_axes_from(zero, zero);
    }
    site->size = parents[2] == LOPE_NONE ? 0
                                         : lopei_taxi_distance(mesh->points[parents[0]].at,
                                                               mesh->points[parents[1]].at);
    if (site->role == LOPEI_OPENS_QUAD)
        parents[1] = parents[0]; /* its weights go straight on */

    lopei_ivec blend = guesses->at[1];
    for (int i = 2; i < LOPEI_MAX_GUESSES; i++)
        if (guesses->valid >> i & 1)
            blend = lopei_advance(blend, lopei_ivec_sub(guesses->at[i], guesses->at[1]),
                                  mesh->blend[site->role][i]);
    add_guess(guesses, 0, blend);
}

void lopei_learn_position(lopei_mesh_decoder *mesh, int role, lopei_ivec at) {
    const lopei_guesses *guesses = &mesh->guesses;
    lopei_ivec miss = lopei_ivec_sub(at, guesses->at[0]), leads[LOPEI_MAX_GUESSES];
    /* Counting the miss in the power keeps an outlier from upsetting the weights. */
    int64_t power = lopei_ivec_dot(miss, miss);
    for (int i = 2; i < LOPEI_MAX_GUESSES; i++) {
        leads[i] = lopei_ivec_sub(guesses->at[guesses->valid >> i & 1 ? i : 1], guesses->at[1]);
        power += lopei_ivec_dot(leads[i], leads[i]);
    }
    for (int i = 2; i < LOPEI_MAX_GUESSES; i++) {
        int32_t *weight = &mesh->blend[role][i];
        if (guesses->valid >> i & 1)
            *weight = lopei_clamp_coordinate(*weight +
                                             lopei_ratio(lopei_ivec_dot(miss, leads[i]), power) /
                                                 LOPEI_BLEND_SLOWNESS);
    }
}
