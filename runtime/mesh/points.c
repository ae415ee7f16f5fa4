/* Decodes a new point's position: as the image of a known one, or as a correction to a guess. */
#include "mesh/passes.h"

enum { LOPEI_MAX_ORIGINALS = 8 };

lopei_ivec lopei_corrected(const lopei_mesh_decoder *mesh, lopei_ivec guess, const int steps[3]) {
    for (int i = 0; i < 3; i++)
        guess = lopei_advance(guess, mesh->guesses.axes.axis[i],
                              lopei_clamp_coordinate((int64_t)steps[i] * mesh->header.steps[i]));
    return guess;
}

/* How far the guesses are from the chosen one, on an axis: a class of their mean, in steps. */
static int doubt_on_axis(const lopei_mesh_decoder *mesh, int guess, int axis) {
    const lopei_guesses *guesses = &mesh->guesses;
    int64_t lead = lopei_ivec_dot(lopei_ivec_sub(guesses->at[guess ? 0 : 1], guesses->at[guess]),
                                  guesses->axes.axis[axis]);
    int size = lopei_bit_length(2 * lead / LOPEI_UNIT / mesh->header.steps[axis]);
    return lead < 0 ? -size : size;
}

static void decode_correction(lopei_mesh_decoder *mesh, lopei_point *point,
                              const lopei_site *site) {
    const int *parents = site->parents.points;
    const lopei_point *a = parents[0] == LOPE_NONE ? point : &mesh->points[parents[0]];
    const lopei_point *b = parents[1] == LOPE_NONE ? a : &mesh->points[parents[1]];
    int unrest = 0, steps[3], so_far = 0;
    for (int i = 0; i < 3; i++)
        unrest += lopei_abs(a->correction[i]) + lopei_abs(b->correction[i]);
    int size = lopei_bit_length(site->size / mesh->header.steps[LOPEI_ALONG]);
    int kind = site->on_mirror ? -1 - site->role : LOPEI_MAX_GUESSES * site->role + point->guess;
    for (int axis = 0; axis < 3; axis++) {
        bool odd = axis == LOPEI_ALONG && steps[LOPEI_ACROSS] % 2;
        int own = axis ? so_far : a->correction[0] + b->correction[0];
        int lean = (own < 0 ? -1 : 1) * lopei_bit_length(own);
        lopei_context context = lopei_given(
            2 * (32 * kind + size) + odd, 2 * (16 * lean + lopei_bit_length(unrest)) + odd,
            2 * (LOPEI_ROLES * doubt_on_axis(mesh, point->guess, axis) + site->role) + odd,
            (size + lopei_bit_length(unrest) + 2 * lopei_bit_length(so_far)) / (axis ? 4 : 2));
        if (odd) {
            steps[axis] = 1 + 2 * lopei_ask_number(&mesh->coder, LOPEI_ASK_ALONG, context, 1 << 29);
            if (lopei_ask_flag(&mesh->coder, LOPEI_ASK_BACKWARD, kind, steps[axis] > 1, context.c))
                steps[axis] = -steps[axis];
        } else {
            steps[axis] = lopei_ask_signed(&mesh->coder, LOPEI_ASK_NORMAL + axis, context) *
                          (axis == LOPEI_ALONG ? 2 : 1);
        }
        int magnitude = lopei_min_int(lopei_abs(steps[axis]), INT8_MAX);
        point->correction[axis] = (int8_t)(steps[axis] < 0 ? -magnitude : magnitude);
        so_far += magnitude;
    }
    point->at = lopei_corrected(mesh, mesh->guesses.at[point->guess], steps);
}

static lopei_point *add_point(lopei_mesh_decoder *mesh) {
    if (!lopei_expect(&mesh->coder, mesh->point_count < mesh->header.point_count))
        return NULL;
    lopei_point *point = &mesh->points[mesh->point_count++];
    point->edge = point->twin = LOPE_NONE;
    return point;
}

int lopei_decode_copy(lopei_mesh_decoder *mesh, int original, lopei_parents parents) {
    int number = mesh->point_count;
    lopei_point *point = add_point(mesh);
    if (!point)
        return 0;
    lopei_guesses *guesses = &mesh->guesses;
    point->at = guesses->at[0] = lopei_image_of(mesh->symmetry, mesh->points[original].at);
    bool is_exact = lopei_ask_flag(&mesh->coder, LOPEI_ASK_IS_EXACT, mesh->exact_history,
                                   (int)(mesh->symmetry - mesh->symmetries), 0);
    mesh->exact_history = (2 * mesh->exact_history + is_exact) & 15;
    if (is_exact) {
        for (int i = 0; i < 3; i++)
            point->correction[i] = mesh->points[original].correction[i];
    } else {
        const lopei_ivec zero = {{0, 0, 0}};
        lopei_site site = {LOPEI_OPENS_PIECE, {{LOPE_NONE, LOPE_NONE, LOPE_NONE}}, {0, 0}, 0, true};
        guesses->at[1] = guesses->at[0];
        guesses->valid = 1;
        guesses->axes = lopei_axes_from(zero, zero);
        decode_correction(mesh, point, &site);
    }
    point->twin = original;
    mesh->points[original].twin = number;
    lopei_decode_weights(mesh, number, parents, original);
    return number;
}

/* The points that a new one may be the image of, nearest to the guess first. */
typedef struct lopei_originals {
    int count, points[LOPEI_MAX_ORIGINALS + 1];
    int32_t distances[LOPEI_MAX_ORIGINALS + 1];
} lopei_originals;

static void consider_original(const lopei_mesh_decoder *mesh, lopei_originals *list, int point) {
    if (point == LOPE_NONE || lopei_twin(mesh, point) != LOPE_NONE)
        return;
    for (int i = 0; i < list->count; i++)
        if (list->points[i] == point)
            return;
    int32_t distance = lopei_taxi_distance(lopei_image_of(mesh->symmetry, mesh->points[point].at),
                                           mesh->guesses.at[0]);
    int place = list->count;
    for (; place > 0 && list->distances[place - 1] > distance; place--) {
        list->points[place] = list->points[place - 1];
        list->distances[place] = list->distances[place - 1];
    }
    list->points[place] = point;
    list->distances[place] = distance;
    list->count = lopei_min_int(list->count + 1, LOPEI_MAX_ORIGINALS);
}

/* A class of a distance, relative to the size of the faces there. */
static int nearness(int32_t distance, const lopei_site *site) {
    return lopei_bit_length(lopei_ratio(distance, site->size) / (LOPEI_UNIT / 8));
}

static int decode_original(lopei_mesh_decoder *mesh, const lopei_site *site) {
    lopei_coder *coder = &mesh->coder;
    lopei_originals list;
    list.count = 0;
    int twins = 0;
    for (int i = 0; i < 2; i++) {
        int parent = site->parents.points[i], twin = lopei_twin(mesh, parent);
        twins = 3 * twins + (twin != LOPE_NONE) + (twin != LOPE_NONE && twin != parent);
        if (twin == LOPE_NONE) {
            consider_original(mesh, &list, parent); /* the edge may cross the mirror */
            continue;
        }
        int edge = mesh->points[twin].edge;
        for (int n = 0; edge != LOPE_NONE && n < LOPEI_MAX_VALENCE; n++) {
            consider_original(mesh, &list, mesh->edges[lopei_next_edge(mesh, edge)].point);
            consider_original(mesh, &list, mesh->edges[lopei_previous_edge(mesh, edge)].point);
            edge = mesh->edges[edge].earlier;
        }
    }
    int nearest = list.count ? nearness(list.distances[0], site) : -1;
    if (!lopei_ask_flag(coder, LOPEI_ASK_IS_COPY, 9 * site->role + twins, nearest,
                        9 * nearest + twins))
        return LOPE_NONE;
    for (int i = 0; i < list.count; i++) {
        mesh->focus.offer = list.points[i];
        if (lopei_ask_flag(coder, LOPEI_ASK_COPIES, 2 * i + (i + 1 == list.count),
                           nearness(list.distances[i], site), 4 * twins + site->role))
            return list.points[i];
    }
    return mesh->point_count - 1 -
           lopei_ask_number(coder, LOPEI_ASK_ORIGINAL,
                            lopei_given(site->role, 0, 0, lopei_bit_length(mesh->point_count)),
                            mesh->point_count);
}

/* A point on the mirror has its guesses put there, and then needs no steps along the normal. */
static bool decode_on_mirror(lopei_mesh_decoder *mesh, lopei_site *site) {
    lopei_guesses *guesses = &mesh->guesses;
    int on_mirror = 0;
    for (int i = 0; i < 3; i++) {
        int parent = site->parents.points[i];
        on_mirror = 2 * on_mirror + (parent != LOPE_NONE && lopei_twin(mesh, parent) == parent);
    }
    int near = nearness(
        lopei_taxi_distance(lopei_image_of(mesh->symmetry, guesses->at[0]), guesses->at[0]), site);
    if (!lopei_ask_flag(&mesh->coder, LOPEI_ASK_ON_MIRROR, 8 * site->role + on_mirror, near,
                        8 * near + on_mirror))
        return false;
    for (int i = 0; i < LOPEI_MAX_GUESSES; i++) {
        lopei_ivec at = guesses->at[i];
        guesses->at[i] = lopei_advance(at, lopei_ivec_sub(lopei_image_of(mesh->symmetry, at), at),
                                       LOPEI_UNIT / 2);
    }
    /* The longest row of the matrix less the identity is normal to the mirror. */
    lopei_ivec normal = {{0, 0, 0}};
    for (int i = 0; i < 3; i++) {
        const int32_t *m = mesh->symmetry->entries + 4 * i;
        lopei_ivec row = {{m[0], m[1], m[2]}};
        row.v[i] -= LOPEI_MATRIX_ONE;
        if (lopei_ivec_dot(row, row) > lopei_ivec_dot(normal, normal))
            normal = row;
    }
    guesses->axes =
        lopei_axes_from(normal, lopei_perpendicular(guesses->axes.axis[LOPEI_NORMAL], normal));
    return true;
}

int lopei_decode_point(lopei_mesh_decoder *mesh, int corner, const int rim[2]) {
    lopei_site site;
    site.rim[0] = rim[0];
    site.rim[1] = rim[1];
    lopei_guess_position(mesh, corner, &site);
    int original = mesh->symmetry ? decode_original(mesh, &site) : LOPE_NONE;
    if (original != LOPE_NONE)
        return lopei_decode_copy(mesh, original, site.parents);
    site.on_mirror = mesh->symmetry && decode_on_mirror(mesh, &site);

    int number = mesh->point_count, neighbours = 0;
    lopei_point *point = add_point(mesh);
    if (!point)
        return 0;
    for (int i = 0; i < 2; i++)
        if (site.parents.points[i] != LOPE_NONE)
            neighbours =
                LOPEI_MAX_GUESSES * neighbours + mesh->points[site.parents.points[i]].guess;
    const lopei_guesses *guesses = &mesh->guesses;
    int guess = 0;
    for (; guesses->valid >> guess > 1; guess++) {
        if (!(guesses->valid >> guess & 1))
            continue;
        int kind = LOPEI_MAX_GUESSES * site.role + guess;
        int apart =
            lopei_bit_length(lopei_taxi_distance(guesses->at[guess], guesses->at[guess ? 0 : 1]) /
                             mesh->header.steps[LOPEI_ALONG]);
        mesh->focus.offer = guess;
        mesh->focus.item = site.role;
        if (lopei_ask_flag(&mesh->coder, LOPEI_ASK_GUESS, 256 * kind + (int)guesses->valid,
                           64 * kind + neighbours, 32 * kind + apart))
            break;
    }
    point->guess = (uint8_t)guess;
    decode_correction(mesh, point, &site);
    lopei_learn_position(mesh, site.role, point->at);
    point->twin = site.on_mirror ? number : LOPE_NONE;
    lopei_decode_weights(mesh, number, site.parents, LOPE_NONE);
    return number;
}
