/* Decodes each face's material and each triangle's flat colour, mostly as those of a neighbour. */
#include "mesh/passes.h"

void lopei_decode_materials(lopei_mesh_decoder *mesh) {
    int count = mesh->character->material_count;
    for (int f = 0; f < mesh->face_count && count > 1; f++) {
        int gate = lopei_earlier_opposite(mesh, 4 * f), original = mesh->edges[4 * f].original;
        int offer = mesh->faces[gate != LOPE_NONE ? gate >> 2 : f - (f > 0)].material;
        int twin = original == LOPE_NONE ? -1 : mesh->faces[original >> 2].material, dissent = -1;
        for (int edge = 4 * f + 1; edge < 4 * f + mesh->faces[f].size; edge++) {
            int opposite = lopei_earlier_opposite(mesh, edge);
            if (opposite != LOPE_NONE && mesh->faces[opposite >> 2].material != offer)
                dissent = mesh->faces[opposite >> 2].material;
        }
        mesh->focus.face = f;
        mesh->focus.offer = offer;
        if (!lopei_ask_flag(&mesh->coder, LOPEI_ASK_SAME_MATERIAL, gate == LOPE_NONE,
                            twin < 0 ? -1 : twin == offer, dissent < 0))
            offer = lopei_ask_number(&mesh->coder, LOPEI_ASK_MATERIAL,
                                     lopei_given(offer, twin, dissent, 0), count);
        mesh->faces[f].material = (uint16_t)offer;
    }
}

uint32_t lopei_shift_colour(uint32_t colour, const int steps[3], int step) {
    const int shifts[3] = {8, 16, 0};
    uint32_t shifted = 0;
    for (int i = 0; i < 3; i++) {
        int64_t level =
            (colour >> shifts[i] & 0xFF) + (int64_t)step * (steps[0] + (i ? steps[i] : 0));
        shifted |= (uint32_t)(level < 0 ? 0 : level > 0xFF ? 0xFF : level) << shifts[i];
    }
    return shifted;
}

/* Where a colour on offer comes from, best first. */
enum {
    LOPEI_FROM_ORIGINAL,
    LOPEI_FROM_OTHER_HALF,
    LOPEI_FROM_NEIGHBOUR,                        /* three, across the triangle's edges */
    LOPEI_FROM_IMAGE = LOPEI_FROM_NEIGHBOUR + 3, /* the last triangle at that place in the image */
    LOPEI_FROM_RECENT,
    LOPEI_RECENT_COLOURS = 3,
    LOPEI_COLOUR_OFFERS = LOPEI_FROM_RECENT + LOPEI_RECENT_COLOURS,
    LOPEI_LONG_RUN = 256,
    LOPEI_CACHE_CELL = 3 * 16 /* steps of UV, summed over three corners */
};
#define LOPEI_NO_COLOUR UINT32_MAX

typedef struct lopei_colour_state {
    uint32_t offers[LOPEI_COLOUR_OFFERS];
    int last_source, last_miss;
    int run; /* of triangles that have had the latest colour */
} lopei_colour_state;

static uint32_t *cached_colour(const lopei_mesh_decoder *mesh, int face, int half) {
    uint32_t key = mesh->faces[face].material;
    for (int axis = 0; axis < 2; axis++) {
        int32_t sum = 0;
        for (int i = 0; i < 3; i++)
            sum += mesh->uvs[lopei_triangle_corner(mesh, face, half, i)].v[axis];
        key = (key + (uint32_t)(sum / LOPEI_CACHE_CELL)) * 0x9E3779B1u;
    }
    return &mesh->colour_cache[(key >> 16) % LOPEI_COLOUR_CACHE];
}

static void offer_colours(const lopei_mesh_decoder *mesh, int f, int half, uint32_t *offers) {
    const lopei_face *face = &mesh->faces[f];
    int twin = lopei_original_edge(mesh, lopei_triangle_corner(mesh, f, half, 0));
    offers[LOPEI_FROM_ORIGINAL] = twin == LOPE_NONE
                                      ? LOPEI_NO_COLOUR
                                      : mesh->faces[twin >> 2].colours[lopei_edge_half(mesh, twin)];
    offers[LOPEI_FROM_OTHER_HALF] = half ? face->colours[0] : LOPEI_NO_COLOUR;
    for (int i = 0; i < 3; i++) {
        int edge = lopei_triangle_corner(mesh, f, half, i),
            opposite = lopei_earlier_opposite(mesh, edge);
        bool continues = opposite != LOPE_NONE && !(face->seams >> (edge & 3) & 1) &&
                         mesh->faces[opposite >> 2].material == face->material;
        offers[LOPEI_FROM_NEIGHBOUR + i] =
            continues ? mesh->faces[opposite >> 2].colours[lopei_edge_half(mesh, opposite)]
                      : LOPEI_NO_COLOUR;
    }
}

static uint32_t decode_colour(lopei_mesh_decoder *mesh, lopei_colour_state *state, int step,
                              int half) {
    const uint32_t *offers = state->offers;
    int first = LOPE_NONE, refused = 0;
    for (int i = 0; i < LOPEI_COLOUR_OFFERS; i++) {
        if (offers[i] == LOPEI_NO_COLOUR)
            continue;
        int equals = 0;
        for (int k = 0; k < LOPEI_COLOUR_OFFERS; k++)
            equals |= (offers[k] == offers[i]) << k;
        first = first == LOPE_NONE || first == LOPEI_FROM_ORIGINAL ? i : first;
        if (equals & ((1 << i) - 1))
            continue;
        mesh->focus.offer = (int)offers[i];
        if (lopei_ask_flag(&mesh->coder, LOPEI_ASK_SAME_COLOUR, equals,
                           16 * (2 * i + half) + refused++, 16 * state->last_source + i)) {
            state->last_source = i;
            return offers[i];
        }
    }
    int steps[3], doubt = 0;
    for (int i = 0; i < LOPEI_FROM_RECENT && !doubt; i++)
        if (offers[i] != LOPEI_NO_COLOUR)
            doubt = (int)(offers[i] >> 8 & 0xFF) - (int)(offers[first] >> 8 & 0xFF);
    mesh->focus.offer = (int)offers[first];
    for (int i = 0; i < 3; i++) {
        int lead = i ? steps[i - 1] : doubt / step, other = i ? steps[0] : state->last_miss;
        int level = (int)(offers[first] >> (i == 0 ? 8 : i == 1 ? 16 : 0) & 0xFF);
        steps[i] = lopei_ask_signed(&mesh->coder, LOPEI_ASK_GREEN + i,
                                    lopei_given(i ? lopei_bit_length(other) : first,
                                                (lead < 0 ? -1 : 1) * lopei_bit_length(lead),
                                                2 * (level / 32) + (other < 0),
                                                lopei_bit_length(other) / 2));
    }
    state->last_miss = steps[0];
    state->last_source = LOPEI_COLOUR_OFFERS;
    return lopei_shift_colour(offers[first], steps, step);
}

/* In a long run of one colour, that colour is offered by itself. True if it is taken. */
static bool continues_run(lopei_mesh_decoder *mesh, const lopei_colour_state *state, int f,
                          int half) {
    mesh->focus.face = f;
    mesh->focus.item = half;
    mesh->focus.offer = (int)state->offers[LOPEI_FROM_RECENT];
    return state->run >= LOPEI_LONG_RUN &&
           lopei_ask_flag(&mesh->coder, LOPEI_ASK_SAME_COLOUR, -1, -1,
                          -1 - (mesh->faces[f].material != mesh->faces[f - 1].material));
}

void lopei_decode_colours(lopei_mesh_decoder *mesh) {
    lopei_colour_state state = {{0}, 0, 0, 0};
    uint32_t *recent = state.offers + LOPEI_FROM_RECENT;
    for (int f = 0; f < mesh->face_count && !mesh->coder.damaged; f++)
        for (int half = 0; half < mesh->faces[f].size - 2; half++) {
            if (continues_run(mesh, &state, f, half)) {
                mesh->faces[f].colours[half] = recent[0];
                continue;
            }
            /* The cache holds colours inverted, so that its zeros are no colour. */
            uint32_t *cached = lopei_has_image(mesh, f) ? cached_colour(mesh, f, half) : NULL;
            state.offers[LOPEI_FROM_IMAGE] = cached ? ~*cached : LOPEI_NO_COLOUR;
            offer_colours(mesh, f, half, state.offers);
            uint32_t colour =
                decode_colour(mesh, &state, cached ? mesh->header.colour_step : 1, half);
            mesh->faces[f].colours[half] = colour;
            if (cached)
                *cached = ~colour;
            state.run = colour == recent[0] ? state.run + 1 : 0;
            int place = 0; /* move to front */
            while (place < LOPEI_RECENT_COLOURS - 1 && recent[place] != colour)
                place++;
            for (; place > 0; place--)
                recent[place] = recent[place - 1];
            recent[0] = colour;
        }
}
