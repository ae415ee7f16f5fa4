// Answers the questions about materials, hard edges, UVs and flat colours.
#include "pack/mesh/answers.h"
#include "pack/quantized_rig.h"

// The step in which a UV lies. The far edge of the image belongs to its last.
static lopei_ivec uv_steps_at(const MeshEncoder *encoder, int edge) {
    vec2s uv = encoder->plan->scene->mesh.uvs[encoder->source_corners[edge]];
    lopei_ivec steps = {{0, 0, 0}};
    for (int axis = 0; axis < 2; axis++)
        steps.v[axis] =
            round_steps(floor((double)uv.raw[axis] * encoder->mesh.header.uv_steps[axis])) -
            (uv.raw[axis] == 1);
    return steps;
}

static bool uvs_differ(const MeshEncoder *encoder, int edge, int other) {
    return lopei_taxi_distance(uv_steps_at(encoder, edge), uv_steps_at(encoder, other)) != 0;
}

static int answer_uv_guess(MeshEncoder *encoder) {
    const lopei_guesses *guesses = &encoder->mesh.guesses;
    const lopei_focus focus = encoder->mesh.focus;
    bool is_first = !(guesses->valid & ((1u << focus.offer) - 1));
    if (is_first) {
        lopei_ivec target = uv_steps_at(encoder, focus.edge);
        float bits[LOPEI_MAX_GUESSES] = {0};
        for (int i = 0; i < LOPEI_MAX_GUESSES; i++)
            for (int axis = 0; axis < 2; axis++)
                bits[i] += correction_bits(target.v[axis] - guesses->at[i].v[axis]);
        encoder->guess = choose_guess(guesses, bits, &encoder->uv_habits[focus.item]);
    }
    return encoder->guess == focus.offer;
}

// The steps of green, red or blue from the colour on offer to the triangle's own.
static int colour_steps(const MeshEncoder *encoder, int channel) {
    const lopei_mesh_decoder *mesh = &encoder->mesh;
    const lopei_focus focus = mesh->focus;
    int triangle =
        encoder->source_corners[lopei_triangle_corner(mesh, focus.face, focus.item, 0)] / 3;
    int shift = (int[]){8, 16, 0}[channel];
    int change = (int)(encoder->plan->scene->mesh.triangles[triangle].colour >> shift & 0xFF) -
                 (focus.offer >> shift & 0xFF);
    return round_steps((double)change /
                       (lopei_has_image(mesh, focus.face) ? mesh->header.colour_step : 1));
}

// The source corner at which a quad's diagonal starts, in one of its triangles.
static int diagonal_corner(const MeshEncoder *encoder, int face, int half) {
    return corner_after(
        encoder->source_corners[lopei_triangle_corner(&encoder->mesh, face, half, 1)]);
}

int answer_about_surface(MeshEncoder *encoder, lopei_question question) {
    const lopei_mesh_decoder *mesh = &encoder->mesh;
    const lopei_focus focus = mesh->focus;
    const Mesh *source = &encoder->plan->scene->mesh;
    const int *corners = encoder->source_corners,
              *materials = encoder->plan->welded.used.of_triangle;
    switch (question) {
    case LOPEI_ASK_SAME_MATERIAL:
        return materials[corners[4 * focus.face] / 3] == focus.offer;
    case LOPEI_ASK_MATERIAL:
        return materials[corners[4 * focus.face] / 3];
    case LOPEI_ASK_IS_HARD:
        return edge_is_hard(source, corners[focus.edge], corners[mesh->edges[focus.edge].opposite]);
    case LOPEI_ASK_IS_FOLDED:
        return edge_is_hard(source, diagonal_corner(encoder, focus.face, 0),
                            diagonal_corner(encoder, focus.face, 1));
    case LOPEI_ASK_IS_SEAM: {
        int opposite = mesh->edges[focus.edge].opposite;
        return uvs_differ(encoder, focus.edge, lopei_next_edge(mesh, opposite)) ||
               uvs_differ(encoder, lopei_next_edge(mesh, focus.edge), opposite);
    }
    case LOPEI_ASK_SAME_UV:
        return !uvs_differ(encoder, focus.edge, focus.offer);
    case LOPEI_ASK_UV_GUESS:
        return answer_uv_guess(encoder);
    case LOPEI_ASK_UV:
        return uv_steps_at(encoder, focus.edge).v[focus.item] - focus.offer;
    case LOPEI_ASK_SAME_COLOUR:
        return !colour_steps(encoder, 0) && !colour_steps(encoder, 1) && !colour_steps(encoder, 2);
    case LOPEI_ASK_GREEN:
        return colour_steps(encoder, 0);
    default: // red or blue
        return colour_steps(encoder, (int)question - LOPEI_ASK_GREEN) - colour_steps(encoder, 0);
    }
}
