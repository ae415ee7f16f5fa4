/* Decodes the UVs of each face that shows an image. A face takes its neighbour's across an edge
 * that is no seam. Its other corners are corrections to one of several guesses. */
#include "mesh/passes.h"

enum {
    LOPEI_UV_MIRRORED, /* as in its original, perhaps flipped across or down */
    LOPEI_UV_AFFINE,   /* the map from positions to UVs carries on */
    LOPEI_UV_PARALLELOGRAM,
    LOPEI_UV_UNFOLDED,      /* the face's own shape, laid on a known edge */
    LOPEI_UV_UNFOLDED_OVER, /* the same, turned over */
    LOPEI_UV_BEFORE,        /* a known corner's, or the last that was decoded */
    LOPEI_UV_ACROSS_SEAM,   /* as on the other side of a seam */
    LOPEI_MAX_UV_OFFERS = 3
};

typedef struct lopei_uv_state {
    unsigned known; /* a bit for each corner of the face in hand */
    lopei_ivec last;
    int last_guess, last_misses[2];
    int flips[2];     /* the latest map from originals: 1 or -1 on each axis, */
    lopei_ivec shift; /* and then a shift */
    int misfit;       /* how badly it fits the face in hand */
} lopei_uv_state;

static bool uv_is_known(const lopei_uv_state *state, int corner) {
    return state->known >> (corner & 3) & 1;
}

static void offer_uv(lopei_mesh_decoder *mesh, int guess, lopei_ivec uv) {
    for (int i = 0; i < guess; i++)
        if (mesh->guesses.valid >> i & 1 && !lopei_taxi_distance(mesh->guesses.at[i], uv))
            return;
    mesh->guesses.at[guess] = uv;
    mesh->guesses.valid |= 1u << guess;
}

/* `a` and `b` are known corners of the face, or missing. */
static void guess_mirrored(lopei_mesh_decoder *mesh, lopei_uv_state *state, int corner, int a,
                           int b) {
    const lopei_ivec *uvs = mesh->uvs;
    const lopei_edge *edges = mesh->edges;
    lopei_ivec uv = uvs[edges[corner].original];
    state->misfit = 0;
    for (int i = 0; i < 2; i++) {
        if (b != LOPE_NONE) {
            int own = uvs[b].v[i] - uvs[a].v[i];
            int theirs =
                state->flips[i] * (uvs[edges[b].original].v[i] - uvs[edges[a].original].v[i]);
            int kept = lopei_abs(own - theirs), flipped = lopei_abs(own + theirs);
            state->flips[i] *= flipped + 1 < kept ? -1 : 1;
            state->misfit += lopei_min_int(kept, flipped);
        }
        if (a != LOPE_NONE)
            state->shift.v[i] = uvs[a].v[i] - state->flips[i] * uvs[edges[a].original].v[i];
        uv.v[i] = lopei_clamp_coordinate(state->flips[i] * uv.v[i] + state->shift.v[i]);
    }
    state->misfit = b == LOPE_NONE ? -2 : lopei_bit_length(state->misfit);
    offer_uv(mesh, LOPEI_UV_MIRRORED, uv);
}

/* From the known corners `a` and `b`, which are neighbours, and a third, which may be missing. */
static void guess_from_shape(lopei_mesh_decoder *mesh, int corner, int a, int b, int third) {
    const lopei_ivec *uvs = mesh->uvs;
    lopei_ivec origin = lopei_corner_point(mesh, a)->at;
    lopei_ivec side = lopei_ivec_sub(lopei_corner_point(mesh, b)->at, origin);
    lopei_ivec reach = lopei_ivec_sub(lopei_corner_point(mesh, corner)->at, origin);
    lopei_ivec uv_side = lopei_ivec_sub(uvs[b], uvs[a]);
    lopei_ivec upright = {{-uv_side.v[1], uv_side.v[0], 0}};
    lopei_axes axes = lopei_axes_from(side, reach);
    int64_t length = lopei_ivec_dot(side, axes.axis[LOPEI_ALONG]);
    lopei_ivec foot = lopei_advance(
        uvs[a], uv_side, lopei_ratio(lopei_ivec_dot(reach, axes.axis[LOPEI_ALONG]), length));
    int32_t height = lopei_ratio(lopei_ivec_dot(reach, axes.axis[LOPEI_ACROSS]), length);
    if (third != LOPE_NONE) {
        /* The third corner's height over the edge, in space and in the image, gives the scale. */
        lopei_ivec other = lopei_ivec_sub(lopei_corner_point(mesh, third)->at, origin);
        lopei_ivec rise = lopei_ivec_sub(
            uvs[third],
            lopei_advance(uvs[a], uv_side,
                          lopei_ratio(lopei_ivec_dot(other, axes.axis[LOPEI_ALONG]), length)));
        int32_t other_height = lopei_ratio(
            lopei_ivec_dot(other, lopei_axes_from(side, other).axis[LOPEI_ACROSS]), length);
        bool is_inside = third >> 2 == corner >> 2;
        offer_uv(
            mesh, LOPEI_UV_AFFINE,
            lopei_advance(foot, rise, lopei_ratio(is_inside ? height : -height, other_height)));
        if (is_inside)
            offer_uv(mesh, LOPEI_UV_PARALLELOGRAM, lopei_parallelogram(uvs[b], uvs[a], uvs[third]));
        else
            offer_uv(mesh, LOPEI_UV_PARALLELOGRAM,
                     lopei_parallelogram(uvs[third], uvs[a],
                                         uvs[mesh->faces[third >> 2].size == 4 ? a : b]));
        height = (lopei_ivec_dot(rise, upright) < 0) == is_inside ? -height : height;
    } else if (b == lopei_next_edge(mesh, a)) {
        height =
            -height; /* an image's rows run down, so a face that is not turned over is clockwise */
    }
    offer_uv(mesh, LOPEI_UV_UNFOLDED, lopei_advance(foot, upright, height));
    offer_uv(mesh, LOPEI_UV_UNFOLDED_OVER, lopei_advance(foot, upright, -height));
}

/* The edge across from this one, if its face came earlier and has UVs. */
static int textured_opposite(const lopei_mesh_decoder *mesh, int edge) {
    int opposite = lopei_earlier_opposite(mesh, edge);
    return opposite != LOPE_NONE && lopei_has_image(mesh, opposite >> 2) ? opposite : LOPE_NONE;
}

/* Fills the guesses at a corner that follows a known one, if any is. Returns how many corners they
 * are made from. */
static int guess_uv(lopei_mesh_decoder *mesh, lopei_uv_state *state, int corner) {
    const lopei_ivec *uvs = mesh->uvs;
    int before = lopei_previous_edge(mesh, corner), after = lopei_next_edge(mesh, corner);
    int a = state->known ? before : LOPE_NONE, b = lopei_previous_edge(mesh, before),
        third = LOPE_NONE;
    if (!uv_is_known(state, b)) {
        b = LOPE_NONE;
    } else if (b != after && uv_is_known(state, after)) {
        third = after;
    } else if (textured_opposite(mesh, b) != LOPE_NONE &&
               !(mesh->faces[b >> 2].seams >> (b & 3) & 1)) {
        third = lopei_previous_edge(mesh, mesh->edges[b].opposite);
    }
    mesh->guesses.valid = 0;
    state->misfit = -1;
    int original = mesh->edges[corner].original;
    if (original != LOPE_NONE && lopei_has_image(mesh, original >> 2))
        guess_mirrored(mesh, state, corner, a, b);
    if (b != LOPE_NONE)
        guess_from_shape(mesh, corner, a, b, third);
    offer_uv(mesh, LOPEI_UV_BEFORE, a == LOPE_NONE ? state->last : uvs[a]);
    int across = textured_opposite(mesh, a == LOPE_NONE ? corner : a);
    if (across != LOPE_NONE) {
        lopei_ivec start = uvs[lopei_next_edge(mesh, across)];
        offer_uv(mesh, LOPEI_UV_ACROSS_SEAM,
                 a == LOPE_NONE ? start : lopei_parallelogram(start, uvs[across], uvs[a]));
    }
    return (a != LOPE_NONE) + (b != LOPE_NONE) + (third != LOPE_NONE) + (third == after);
}

static lopei_ivec first_guess(const lopei_guesses *guesses) {
    int guess = 0;
    while (!(guesses->valid >> guess & 1))
        guess++;
    return guesses->at[guess];
}

/* Offers the UVs that earlier faces have at the corner's point. */
static bool decode_same_uv(lopei_mesh_decoder *mesh, int corner, int support, int size) {
    lopei_ivec offers[LOPEI_MAX_UV_OFFERS];
    int count = 0, edge = mesh->edges[corner].earlier;
    int seams = mesh->faces[corner >> 2].seams;
    int beside =
        (seams >> (corner & 3) & 1) + 2 * (seams >> (lopei_previous_edge(mesh, corner) & 3) & 1);
    for (int i = 0; edge != LOPE_NONE && i < LOPEI_MAX_VALENCE && count < LOPEI_MAX_UV_OFFERS;
         i++, edge = mesh->edges[edge].earlier) {
        bool is_fresh = edge >> 2 != corner >> 2 && lopei_has_image(mesh, edge >> 2);
        for (int k = 0; k < count; k++)
            is_fresh &= lopei_taxi_distance(offers[k], mesh->uvs[edge]) != 0;
        if (!is_fresh)
            continue;
        offers[count] = mesh->uvs[corner] = mesh->uvs[edge];
        int apart =
            lopei_bit_length(lopei_taxi_distance(offers[count], first_guess(&mesh->guesses)));
        mesh->focus.offer = edge;
        if (lopei_ask_flag(&mesh->coder, LOPEI_ASK_SAME_UV, 4 * (8 * count++ + support) + beside,
                           2 * apart + (beside > 0), 8 * (apart - size) + support))
            return true;
    }
    return false;
}

static void decode_uv(lopei_mesh_decoder *mesh, lopei_uv_state *state, int corner) {
    const lopei_guesses *guesses = &mesh->guesses;
    int support = guess_uv(mesh, state, corner), before = lopei_previous_edge(mesh, corner);
    int size = support
                   ? lopei_bit_length(lopei_taxi_distance(first_guess(guesses), mesh->uvs[before]))
                   : 0;
    mesh->focus.edge = corner;
    if (decode_same_uv(mesh, corner, support, size))
        return;
    int guess = 0;
    for (; guesses->valid >> guess > 1; guess++) {
        mesh->focus.offer = guess;
        mesh->focus.item = support;
        if (guesses->valid >> guess & 1 &&
            lopei_ask_flag(&mesh->coder, LOPEI_ASK_UV_GUESS,
                           8 * (256 * guess + (int)guesses->valid) + support,
                           8 * state->last_guess + guess, 8 * state->misfit + guess))
            break;
    }
    int kind = 8 * guess + support, first_miss = 0;
    lopei_ivec uv = guesses->at[guess];
    lopei_ivec rival = guesses->at[guess == LOPEI_UV_AFFINE ? LOPEI_UV_UNFOLDED : LOPEI_UV_AFFINE];
    bool has_rival =
        guesses->valid >> (guess == LOPEI_UV_AFFINE ? LOPEI_UV_UNFOLDED : LOPEI_UV_AFFINE) & 1;
    for (int axis = 0; axis < 2; axis++) {
        int *recent = &state->last_misses[guess != LOPEI_UV_MIRRORED];
        int lead = has_rival ? rival.v[axis] - uv.v[axis] : 0;
        int doubt = guess == LOPEI_UV_MIRRORED ? 64 + state->misfit
                    : has_rival                ? (lead < 0 ? -1 : 1) * lopei_bit_length(lead)
                                               : 128 + size;
        mesh->focus.item = axis;
        mesh->focus.offer = uv.v[axis];
        int miss = lopei_ask_signed(
            &mesh->coder, LOPEI_ASK_UV,
            lopei_given(2 * kind + axis, doubt, axis ? 64 + first_miss : *recent / 4,
                        axis ? (first_miss + *recent / 4) / 2 : (size + *recent / 4) / 2));
        first_miss = lopei_bit_length(miss);
        *recent += first_miss - (*recent + 2) / 4;
        uv.v[axis] = lopei_clamp_coordinate(uv.v[axis] + miss);
    }
    mesh->uvs[corner] = state->last = uv;
    state->last_guess = guess;
}

static void decode_seam(lopei_mesh_decoder *mesh, lopei_uv_state *state, int edge, int opposite) {
    const int ends[2] = {edge, lopei_next_edge(mesh, edge)};
    const int others[2] = {lopei_next_edge(mesh, opposite), opposite};
    lopei_face *face = &mesh->faces[edge >> 2];
    lopei_point *from = lopei_corner_point(mesh, edge), *to = lopei_corner_point(mesh, opposite);
    int agreed = 0, twin = lopei_original_edge(mesh, edge), original = 0;
    bool is_seam = false;
    for (int i = 0; i < 2; i++)
        if (uv_is_known(state, ends[i])) {
            agreed++;
            is_seam |= lopei_taxi_distance(mesh->uvs[ends[i]], mesh->uvs[others[i]]) != 0;
        }
    if (twin != LOPE_NONE && lopei_in_range(mesh->edges[twin].opposite, edge & ~3))
        original = 1 + (mesh->faces[twin >> 2].seams >> (twin & 3) & 1);
    int hard = face->hard >> (edge & 3) & 1, on_mirror = twin == opposite;
    mesh->focus.edge = edge;
    if (!is_seam && agreed < 2)
        is_seam =
            lopei_ask_flag(&mesh->coder, LOPEI_ASK_IS_SEAM, 2 * (2 * original + hard) + on_mirror,
                           2 * (4 * from->seams + to->seams) + agreed,
                           4 * (4 * (edge & 3) + 2 * (face->seams != 0) + hard) + agreed +
                               2 * (mesh->faces[opposite >> 2].seams != 0));
    for (int i = 0; i < 2 && !is_seam; i++) {
        mesh->uvs[ends[i]] = mesh->uvs[others[i]];
        state->known |= 1u << (ends[i] & 3);
    }
    if (!is_seam)
        return;
    face->seams |= (uint8_t)(1 << (edge & 3));
    mesh->faces[opposite >> 2].seams |= (uint8_t)(1 << (opposite & 3));
    if (from->seams < 3)
        from->seams++;
    if (to->seams < 3)
        to->seams++;
}

void lopei_decode_uvs(lopei_mesh_decoder *mesh) {
    lopei_uv_state state = {0, {{0, 0, 0}}, 0, {0, 0}, {1, 1}, {{0, 0, 0}}, 0};
    for (int f = 0; f < mesh->face_count && !mesh->coder.damaged; f++) {
        if (!lopei_has_image(mesh, f))
            continue;
        int corner = 4 * f, size = mesh->faces[f].size;
        state.known = 0;
        for (int edge = corner; edge < corner + size; edge++)
            if (textured_opposite(mesh, edge) != LOPE_NONE)
                decode_seam(mesh, &state, edge, mesh->edges[edge].opposite);
        /* Start at a known corner, so that each of the others follows one. */
        while (state.known && !uv_is_known(&state, corner))
            corner++;
        for (int i = 0; i < size; i++, corner = lopei_next_edge(mesh, corner)) {
            if (!uv_is_known(&state, corner))
                decode_uv(mesh, &state, corner);
            state.known |= 1u << (corner & 3);
        }
    }
}
