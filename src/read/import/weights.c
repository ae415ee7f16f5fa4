// Drops bad skin weights. A vertex that is left with none would stay behind as the body moves, so
// it takes the weights of the nearest vertex that has some.
#include "read/import/weights.h"

enum { MAX_COMPARISONS = 1 << 28 }; // in a file; past it, only some vertices are candidates

typedef struct WeightedVertex {
    int first, count; // its sound weights, once they are sorted by vertex
    bool bad;         // it has others, not counting zeros
    bool unreadable;  // one of those is worse than negative
} WeightedVertex;

typedef struct WeightCensus {
    int weighted, bad, unreadable; // vertices
    int lost;                      // those with bad weights alone
} WeightCensus;

static bool is_readable(const ImportMesh *mesh, ImportWeight weight) {
    return isfinite(weight.weight) && weight.bind >= 0 && weight.bind < mesh->binds.count;
}

static bool is_sound(const ImportMesh *mesh, ImportWeight weight) {
    return is_readable(mesh, weight) && weight.weight > 0;
}

static bool is_lost(WeightedVertex vertex) {
    return vertex.bad && !vertex.count;
}

static WeightedVertex *survey(Arena *arena, const ImportMesh *mesh, WeightCensus *census) {
    WeightedVertex *vertices = NEW(arena, WeightedVertex, mesh->vertex_count);
    for (int w = 0; w < mesh->weights.count; w++) {
        ImportWeight weight = mesh->weights.items[w];
        WeightedVertex *vertex = &vertices[weight.vertex];
        vertex->count += is_sound(mesh, weight);
        vertex->unreadable |= !is_readable(mesh, weight) && weight.weight != 0;
        vertex->bad |= vertex->unreadable || weight.weight < -WEIGHT_ROUNDING;
    }
    for (int v = 0; v < mesh->vertex_count; v++) {
        census->weighted += vertices[v].count || vertices[v].bad;
        census->bad += vertices[v].bad;
        census->unreadable += vertices[v].unreadable || is_lost(vertices[v]);
        census->lost += is_lost(vertices[v]);
    }
    return vertices;
}

static void drop_unsound(ImportMesh *mesh) {
    int kept = 0;
    for (int w = 0; w < mesh->weights.count; w++)
        if (is_sound(mesh, mesh->weights.items[w]))
            mesh->weights.items[kept++] = mesh->weights.items[w];
    mesh->weights.count = kept;
}

// A counting sort, which sets each vertex's `first`.
static const ImportWeight *sort_by_vertex(Arena *arena, const ImportMesh *mesh,
                                          WeightedVertex *vertices) {
    ImportWeight *sorted = NEW(arena, ImportWeight, mesh->weights.count);
    for (int v = 0, end = 0; v < mesh->vertex_count; v++)
        vertices[v].first = end += vertices[v].count;
    for (int w = mesh->weights.count - 1; w >= 0; w--)
        sorted[--vertices[mesh->weights.items[w].vertex].first] = mesh->weights.items[w];
    return sorted;
}

// The index of the point nearest to a place, trying one in each `step`.
static int nearest(const vec3s *points, int count, int step, vec3s place) {
    int best = 0;
    float least = INFINITY;
    for (int i = 0; i < count; i += step) {
        float distance = glms_vec3_distance2(points[i], place);
        if (distance < least)
            best = i, least = distance;
    }
    return best;
}

// For a mesh that has no sound weight at all.
static void follow_nearest_bones(Arena *arena, ImportMesh *mesh, const WeightedVertex *vertices,
                                 int max_candidates) {
    int count = mesh->binds.count, step = 1 + count / max_candidates;
    vec3s *bones = NEW(arena, vec3s, count);
    for (int b = 0; b < count; b++)
        bones[b] = affine_point(affine_inverse(mesh->binds.items[b].inverse), v3(0, 0, 0));
    for (int v = 0; count && v < mesh->vertex_count; v++)
        if (is_lost(vertices[v]))
            LIST_ADD(arena, mesh->weights,
                     (ImportWeight){v, nearest(bones, count, step, mesh->positions[v]), 1});
}

static bool follow_nearest_vertices(Import *import, ImportMesh *mesh, WeightedVertex *vertices,
                                    int max_candidates) {
    Arena *arena = import->arena;
    const ImportWeight *sorted = sort_by_vertex(arena, mesh, vertices);
    WeightedVertex *donors = NEW(arena, WeightedVertex, mesh->vertex_count);
    vec3s *places = NEW(arena, vec3s, mesh->vertex_count);
    int count = 0;
    for (int v = 0; v < mesh->vertex_count; v++)
        if (vertices[v].count) {
            donors[count] = vertices[v];
            places[count++] = mesh->positions[v];
        }
    for (int v = 0, step = 1 + count / max_candidates; v < mesh->vertex_count; v++) {
        if (!is_lost(vertices[v]))
            continue;
        WeightedVertex donor = donors[nearest(places, count, step, mesh->positions[v])];
        if (!import_allow_bytes(import, (size_t)donor.count, sizeof *sorted))
            return false;
        for (int w = donor.first; w < donor.first + donor.count; w++)
            LIST_ADD(arena, mesh->weights, (ImportWeight){v, sorted[w].bind, sorted[w].weight});
    }
    return true;
}

bool import_mend_weights(Import *import) {
    static const char faults[] = "NaN, infinite, negative or on a joint that is not there";
    WeightCensus census = {0};
    WeightedVertex **vertices = NEW(import->arena, WeightedVertex *, import->meshes.count);
    for (int m = 0; m < import->meshes.count; m++) {
        vertices[m] = survey(import->arena, &import->meshes.items[m], &census);
        drop_unsound(&import->meshes.items[m]);
    }
    if (census.unreadable > census.weighted / 2)
        return fail(import->ctx, ERROR_DAMAGED,
                    "is damaged: %d of its %d skinned vertices have weights that are %s; bind the "
                    "mesh again",
                    census.unreadable, census.weighted, faults);
    for (int m = 0; census.lost && m < import->meshes.count; m++) {
        ImportMesh *mesh = &import->meshes.items[m];
        int max_candidates = MAX_COMPARISONS / census.lost;
        if (!mesh->weights.count)
            follow_nearest_bones(import->arena, mesh, vertices[m], max_candidates);
        else if (!follow_nearest_vertices(import, mesh, vertices[m], max_candidates))
            return false;
    }
    if (census.bad)
        note(import->ctx, "mended %d %s whose skin weights were %s", census.bad,
             census.bad == 1 ? "vertex" : "vertices", faults);
    return true;
}
