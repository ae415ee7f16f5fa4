// Matches the source's samples to the simplified faces, to give back their bulk and their colours.
//
// Collapsing edges keeps only old vertices, so a round limb shrinks to a thin prism inside itself.
#include "figure/simplify/steps.h"

#include <stdlib.h>

enum { ROUNDS = 5, MOST_CELLS = 64, NO_FACE = -1 };

// The faces near each cell of a cube, as linked lists.
typedef struct Link {
    int face, next; // link 0 ends every list
} Link;

typedef struct Grid {
    Box box;
    int cells; // along each side
    int *first;
    LIST(Link) links;
} Grid;

// Where a sample lands on the simplified mesh.
typedef struct Match {
    int face;
    vec3s shares; // of the face's three corners
    vec3s gap;    // from there to the sample
} Match;

static int cell_along(const Grid *grid, vec3s point, int axis, float margin) {
    float at = (point.raw[axis] - grid->box.low.raw[axis]) / grid->box.size * grid->cells;
    return (int)fminf(fmaxf(at + margin, 0), grid->cells - 1);
}

static Grid make_grid(Arena *arena, Faces faces, const vec3s *positions, Box box) {
    const float reach = 0.6f; // cells; a sample further than this from every face matches none
    Grid grid = {.box = box, .cells = clamp_int((int)sqrtf(faces.count), 1, MOST_CELLS)};
    int count = grid.cells * grid.cells * grid.cells;
    grid.first = NEW(arena, int, count);
    LIST_ADD(arena, grid.links, (Link){NO_FACE, 0});
    for (int f = 0; f < faces.count; f++) {
        const uint32_t *corners = faces.corners + 3 * f;
        vec3s low = positions[corners[0]], high = low;
        for (int i = 1; i < 3; i++) {
            low = glms_vec3_minv(low, positions[corners[i]]);
            high = glms_vec3_maxv(high, positions[corners[i]]);
        }
        for (int z = cell_along(&grid, low, 2, -reach); z <= cell_along(&grid, high, 2, reach); z++)
            for (int y = cell_along(&grid, low, 1, -reach); y <= cell_along(&grid, high, 1, reach);
                 y++)
                for (int x = cell_along(&grid, low, 0, -reach);
                     x <= cell_along(&grid, high, 0, reach); x++) {
                    int *first = &grid.first[(z * grid.cells + y) * grid.cells + x];
                    LIST_ADD(arena, grid.links, (Link){f, *first});
                    *first = grid.links.count - 1;
                }
    }
    return grid;
}

// The corners' shares in the point of a triangle that is nearest to `point`.
static vec3s nearest_shares(const vec3s corners[3], vec3s cross, vec3s point) {
    vec3s shares, on_edge = v3(1, 0, 0);
    float nearest = INFINITY;
    for (int i = 0; i < 3; i++) {
        int from = (i + 1) % 3, to = (i + 2) % 3;
        vec3s edge = glms_vec3_sub(corners[to], corners[from]),
              out = glms_vec3_sub(point, corners[from]);
        shares.raw[i] = glms_vec3_dot(glms_vec3_cross(edge, out), cross) / glms_vec3_norm2(cross);
        if (shares.raw[i] >= 0)
            continue;
        float along = glm_clamp_zo(glms_vec3_dot(out, edge) / glms_vec3_norm2(edge));
        float distance = glms_vec3_distance2(out, glms_vec3_scale(edge, along));
        if (distance < nearest) {
            nearest = distance;
            on_edge.raw[i] = 0;
            on_edge.raw[from] = 1 - along;
            on_edge.raw[to] = along;
        }
    }
    return glms_vec3_min(shares) >= 0 ? shares : on_edge;
}

// The nearest face that looks the same way as the sample.
static Match match(const Grid *grid, Faces faces, const vec3s *positions, const Sample *sample) {
    int cell = 0;
    for (int axis = 2; axis >= 0; axis--)
        cell = cell * grid->cells + cell_along(grid, sample->place, axis, 0);
    Match best = {.face = NO_FACE};
    float nearest = grid->box.size / grid->cells;
    for (int link = grid->first[cell]; link; link = grid->links.items[link].next) {
        int face = grid->links.items[link].face;
        const uint32_t *corners = faces.corners + 3 * face;
        vec3s cross = face_cross(positions, corners);
        if (!(glms_vec3_dot(cross, sample->normal) > 0))
            continue;
        const vec3s places[3] = {positions[corners[0]], positions[corners[1]],
                                 positions[corners[2]]};
        vec3s shares = nearest_shares(places, cross, sample->place), gap = sample->place;
        for (int i = 0; i < 3; i++)
            gap = glms_vec3_muladds(places[i], -shares.raw[i], gap);
        if (glms_vec3_norm(gap) < nearest) {
            nearest = glms_vec3_norm(gap);
            best = (Match){face, shares, gap};
        }
    }
    return best;
}

void fit_to_samples(Arena *arena, Faces faces, Samples samples, Box box, vec3s *positions,
                    int vertex_count) {
    const float inertia = 1; // in samples, so that a vertex with hardly any stays where it is
    Grid grid = make_grid(arena, faces, positions, box);
    vec4s *pulls = NEW(arena, vec4s, vertex_count);
    for (int round = 0; round < ROUNDS; round++) {
        for (const Sample *sample = samples.items; sample < samples.items + samples.count;
             sample++) {
            Match found = match(&grid, faces, positions, sample);
            for (int i = 0; found.face != NO_FACE && i < 3; i++) {
                vec4s *pull = &pulls[faces.corners[3 * found.face + i]];
                *pull = glms_vec4_muladds(glms_vec4(found.gap, 1), found.shares.raw[i], *pull);
            }
        }
        for (int v = 0; v < vertex_count; v++) {
            positions[v] =
                glms_vec3_muladds(glms_vec3(pulls[v]), 1 / (pulls[v].w + inertia), positions[v]);
            pulls[v] = glms_vec4_zero();
        }
    }
}

double misfit(Arena *arena, Faces faces, Samples samples, Box box, const vec3s *positions) {
    Grid grid = make_grid(arena, faces, positions, box);
    double sum = 0;
    for (int i = 0; i < samples.count; i++) {
        Match found = match(&grid, faces, positions, &samples.items[i]);
        double gap = found.face == NO_FACE ? box.size / grid.cells : glms_vec3_norm(found.gap);
        sum += gap * gap;
    }
    return sum;
}

typedef struct Vote {
    int face;
    uint32_t shade; // the colour, coarsely
    uint32_t colour;
    int triangle;
} Vote;

static int compare_votes(const void *left, const void *right) {
    const Vote *a = left, *b = right;
    if (a->face != b->face)
        return a->face - b->face;
    if (a->shade != b->shade)
        return (int)a->shade - (int)b->shade;
    return a->colour != b->colour ? (int)a->colour - (int)b->colour : a->triangle - b->triangle;
}

int *find_donors(Arena *arena, const Mesh *source, Faces faces, Samples samples,
                 const vec3s *positions) {
    Grid grid = make_grid(arena, faces, positions, box_round(source));
    Vote *votes = NEW(arena, Vote, samples.count);
    int count = 0;
    for (const Sample *sample = samples.items; sample < samples.items + samples.count; sample++) {
        int face = match(&grid, faces, positions, sample).face;
        uint32_t colour = source->triangles[sample->triangle].colour;
        if (face != NO_FACE)
            votes[count++] = (Vote){face, colour & 0xC0C0C0, colour, sample->triangle};
    }
    qsort(votes, (size_t)count, sizeof *votes, compare_votes);
    int *donors = NEW(arena, int, faces.count), *most = NEW(arena, int, faces.count);
    for (int f = 0; f < faces.count; f++)
        donors[f] = -1;
    for (int start = 0, end = 0; start < count; start = end) {
        int face = votes[start].face;
        while (end < count && votes[end].face == face && votes[end].shade == votes[start].shade)
            end++;
        if (end - start > most[face]) {
            most[face] = end - start;
            donors[face] = votes[(start + end) / 2].triangle;
        }
    }
    return donors;
}
