// Matches the source's samples to the simplified faces, to restore their volume and their colours.
//
// Collapsing edges keeps only old vertices, so a round limb shrinks to a thin prism inside itself.
#include "figure/simplify/steps.h"

#include <stdlib.h>

enum { ROUNDS = 5, MAX_CELLS = 64, NO_FACE = -1 };

// A uniform grid holds the faces near each cell as a linked list.
typedef struct GridLink {
    int face, next; // link 0 ends every list
} GridLink;

typedef struct FaceGrid {
    BoundingCube bounds;
    int cells; // along each side
    int *first;
    LIST(GridLink) links;
} FaceGrid;

// Where a sample lands on the simplified mesh.
typedef struct SampleMatch {
    int face;
    vec3s barycentric; // of the face's three corners
    vec3s offset;      // from there to the sample
} SampleMatch;

static int cell_along(const FaceGrid *grid, vec3s point, int axis, float margin) {
    float at = (point.raw[axis] - grid->bounds.low.raw[axis]) / grid->bounds.size * grid->cells;
    return (int)fminf(fmaxf(at + margin, 0), grid->cells - 1);
}

static FaceGrid make_grid(Arena *arena, IndexedFaces faces, const vec3s *positions,
                          BoundingCube bounds) {
    const float margin = 0.6f; // cells; a sample further than this from every face matches none
    FaceGrid grid = {.bounds = bounds, .cells = clamp_int((int)sqrtf(faces.count), 1, MAX_CELLS)};
    int count = grid.cells * grid.cells * grid.cells;
    grid.first = NEW(arena, int, count);
    LIST_ADD(arena, grid.links, (GridLink){NO_FACE, 0});
    for (int f = 0; f < faces.count; f++) {
        const uint32_t *corners = faces.corners + 3 * f;
        vec3s low = positions[corners[0]], high = low;
        for (int i = 1; i < 3; i++) {
            low = glms_vec3_minv(low, positions[corners[i]]);
            high = glms_vec3_maxv(high, positions[corners[i]]);
        }
        for (int z = cell_along(&grid, low, 2, -margin); z <= cell_along(&grid, high, 2, margin);
             z++)
            for (int y = cell_along(&grid, low, 1, -margin);
                 y <= cell_along(&grid, high, 1, margin); y++)
                for (int x = cell_along(&grid, low, 0, -margin);
                     x <= cell_along(&grid, high, 0, margin); x++) {
                    int *first = &grid.first[(z * grid.cells + y) * grid.cells + x];
                    LIST_ADD(arena, grid.links, (GridLink){f, *first});
                    *first = grid.links.count - 1;
                }
    }
    return grid;
}

vec3s closest_barycentric(const vec3s corners[3], vec3s cross, vec3s point) {
    vec3s barycentric, on_edge = v3(1, 0, 0);
    float nearest = INFINITY;
    for (int i = 0; i < 3; i++) {
        int from = (i + 1) % 3, to = (i + 2) % 3;
        vec3s edge = glms_vec3_sub(corners[to], corners[from]),
              out = glms_vec3_sub(point, corners[from]);
        barycentric.raw[i] =
            glms_vec3_dot(glms_vec3_cross(edge, out), cross) / glms_vec3_norm2(cross);
        if (barycentric.raw[i] >= 0)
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
    return glms_vec3_min(barycentric) >= 0 ? barycentric : on_edge;
}

// The nearest face whose normal agrees with the sample's. A back may yet be given to any face.
static SampleMatch match(const FaceGrid *grid, IndexedFaces faces, const vec3s *positions,
                         const SurfaceSample *sample) {
    int cell = 0;
    for (int axis = 2; axis >= 0; axis--)
        cell = cell * grid->cells + cell_along(grid, sample->position, axis, 0);
    SampleMatch best = {.face = NO_FACE};
    float nearest = grid->bounds.size / grid->cells;
    for (int link = grid->first[cell]; link; link = grid->links.items[link].next) {
        int face = grid->links.items[link].face;
        const uint32_t *corners = faces.corners + 3 * face;
        vec3s cross = face_cross(positions, corners);
        if (!sample->on_back && !(glms_vec3_dot(cross, sample->normal) > 0))
            continue;
        const vec3s points[3] = {positions[corners[0]], positions[corners[1]],
                                 positions[corners[2]]};
        vec3s barycentric = closest_barycentric(points, cross, sample->position),
              offset = sample->position;
        for (int i = 0; i < 3; i++)
            offset = glms_vec3_muladds(points[i], -barycentric.raw[i], offset);
        if (glms_vec3_norm(offset) < nearest) {
            nearest = glms_vec3_norm(offset);
            best = (SampleMatch){face, barycentric, offset};
        }
    }
    return best;
}

// Iterative closest point: each round moves a vertex by the weighted mean offset of its samples.
void fit_to_samples(Arena *arena, IndexedFaces faces, SurfaceSamples samples, BoundingCube bounds,
                    vec3s *positions, int vertex_count) {
    const float damping = 1; // in samples, so that a vertex with hardly any stays where it is
    FaceGrid grid = make_grid(arena, faces, positions, bounds);
    vec4s *sums = NEW(arena, vec4s, vertex_count);
    for (int round = 0; round < ROUNDS; round++) {
        for (const SurfaceSample *sample = samples.items; sample < samples.items + samples.count;
             sample++) {
            SampleMatch found = match(&grid, faces, positions, sample);
            for (int i = 0; found.face != NO_FACE && i < 3; i++) {
                vec4s *sum = &sums[faces.corners[3 * found.face + i]];
                *sum =
                    glms_vec4_muladds(glms_vec4(found.offset, 1), found.barycentric.raw[i], *sum);
            }
        }
        for (int v = 0; v < vertex_count; v++) {
            positions[v] =
                glms_vec3_muladds(glms_vec3(sums[v]), 1 / (sums[v].w + damping), positions[v]);
            sums[v] = glms_vec4_zero();
        }
    }
}

double fit_error(Arena *arena, IndexedFaces faces, SurfaceSamples samples, BoundingCube bounds,
                 const vec3s *positions) {
    FaceGrid grid = make_grid(arena, faces, positions, bounds);
    double sum = 0;
    for (int i = 0; i < samples.count; i++) {
        SampleMatch found = match(&grid, faces, positions, &samples.items[i]);
        double offset =
            found.face == NO_FACE ? bounds.size / grid.cells : glms_vec3_norm(found.offset);
        sum += offset * offset;
    }
    return sum;
}

typedef struct ColourVote {
    int face;
    uint32_t bin; // the colour, coarsely
    uint32_t colour;
    int triangle;
} ColourVote;

static int compare_votes(const void *left, const void *right) {
    const ColourVote *a = left, *b = right;
    if (a->face != b->face)
        return a->face - b->face;
    if (a->bin != b->bin)
        return (int)a->bin - (int)b->bin;
    return a->colour != b->colour ? (int)a->colour - (int)b->colour : a->triangle - b->triangle;
}

int *find_colour_sources(Arena *arena, const Mesh *source, IndexedFaces faces,
                         SurfaceSamples samples, const vec3s *positions) {
    FaceGrid grid = make_grid(arena, faces, positions, bounding_cube(source));
    ColourVote *votes = NEW(arena, ColourVote, samples.count);
    int count = 0;
    for (const SurfaceSample *sample = samples.items; sample < samples.items + samples.count;
         sample++) {
        int face = match(&grid, faces, positions, sample).face;
        uint32_t colour = source->triangles[sample->triangle].colour;
        if (face != NO_FACE)
            votes[count++] = (ColourVote){face, colour & 0xC0C0C0, colour, sample->triangle};
    }
    qsort(votes, (size_t)count, sizeof *votes, compare_votes);
    int *sources = NEW(arena, int, faces.count), *most_votes = NEW(arena, int, faces.count);
    for (int f = 0; f < faces.count; f++)
        sources[f] = -1;
    for (int start = 0, end = 0; start < count; start = end) {
        int face = votes[start].face;
        while (end < count && votes[end].face == face && votes[end].bin == votes[start].bin)
            end++;
        if (end - start > most_votes[face]) {
            most_votes[face] = end - start;
            sources[face] = votes[(start + end) / 2].triangle;
        }
    }
    return sources;
}
