// Assimp gives each face its own vertices. Its step that joins them again does not look at weights,
// so it would sew together lips, or two feet, that touch in the bind pose.
#include "read/assimp/weld.h"

#include "base/endian.h"

#include <stdlib.h>

typedef struct WeldVertex {
    vec3s position;
    VertexLook look;
    int index, weight_count;
    ImportWeight *weights;
} WeldVertex;

// By their bits, so that NaN has a place in the order too. Adding zero makes -0 the same as 0.
static int compare_floats(const float *a, const float *b, int count) {
    for (int i = 0; i < count; i++) {
        uint32_t x = float_bits(a[i] + 0.0f), y = float_bits(b[i] + 0.0f);
        if (x != y)
            return x < y ? -1 : 1;
    }
    return 0;
}

static int compare_contents(const WeldVertex *a, const WeldVertex *b) {
    int order = compare_floats(a->position.raw, b->position.raw, 3);
    order = order ? order : compare_floats(a->look.uv, b->look.uv, 2);
    order = order ? order : compare_floats(a->look.colour, b->look.colour, 4);
    order = order ? order : a->weight_count - b->weight_count;
    for (int w = 0; !order && w < a->weight_count; w++) {
        order = a->weights[w].bind - b->weights[w].bind;
        order = order ? order : compare_floats(&a->weights[w].weight, &b->weights[w].weight, 1);
    }
    return order;
}

static int compare_vertices(const void *first, const void *second) {
    const WeldVertex *a = first, *b = second;
    int order = compare_contents(a, b);
    return order ? order : a->index - b->index;
}

static WeldVertex *gather_vertices(Arena *arena, const ImportMesh *mesh, const VertexLook *looks) {
    WeldVertex *vertices = NEW(arena, WeldVertex, mesh->vertex_count);
    ImportWeight *room = NEW(arena, ImportWeight, mesh->weights.count);
    for (int w = 0; w < mesh->weights.count; w++)
        vertices[mesh->weights.items[w].vertex].weight_count++;
    for (int v = 0; v < mesh->vertex_count; v++) {
        int count = vertices[v].weight_count;
        vertices[v] = (WeldVertex){
            .position = mesh->positions[v], .look = looks[v], .index = v, .weights = room};
        room += count;
    }
    for (int w = 0; w < mesh->weights.count; w++) {
        WeldVertex *vertex = &vertices[mesh->weights.items[w].vertex];
        vertex->weights[vertex->weight_count++] = mesh->weights.items[w];
    }
    return vertices;
}

// For each vertex, the first that is the same as it.
static const int *find_originals(Arena *arena, const ImportMesh *mesh, const VertexLook *looks) {
    WeldVertex *sorted = gather_vertices(arena, mesh, looks);
    qsort(sorted, (size_t)mesh->vertex_count, sizeof *sorted, compare_vertices);
    int *originals = NEW(arena, int, mesh->vertex_count);
    for (int i = 0, first = 0; i < mesh->vertex_count; i++) {
        first = compare_contents(&sorted[first], &sorted[i]) ? i : first;
        originals[sorted[i].index] = sorted[first].index;
    }
    return originals;
}

static void renumber(uint32_t *vertices, int count, const int *numbers) {
    for (int i = 0; i < count; i++)
        vertices[i] = (uint32_t)numbers[vertices[i]];
}

void weld_vertices(ImportMesh *mesh, const VertexLook *looks) {
    Arena arena = {0};
    const int *originals = find_originals(&arena, mesh, looks);
    int *numbers = NEW(&arena, int, mesh->vertex_count);
    int vertex_count = 0, weight_count = 0;
    for (int v = 0; v < mesh->vertex_count; v++) {
        numbers[v] = originals[v] == v ? vertex_count++ : numbers[originals[v]];
        mesh->positions[numbers[v]] = mesh->positions[v];
    }
    for (int w = 0; w < mesh->weights.count; w++) {
        ImportWeight weight = mesh->weights.items[w];
        if (originals[weight.vertex] == weight.vertex)
            mesh->weights.items[weight_count++] =
                (ImportWeight){numbers[weight.vertex], weight.bind, weight.weight};
    }
    for (int t = 0; t < mesh->faces.count; t++)
        renumber(mesh->faces.items[t].corners, 3, numbers);
    for (int l = 0; l < mesh->lines.count; l++)
        renumber(mesh->lines.items[l].ends, 2, numbers);
    mesh->vertex_count = vertex_count;
    mesh->weights.count = weight_count;
    arena_free(&arena);
}
