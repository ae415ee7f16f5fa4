/* Splits the figure's vertices for a GPU, and sorts its triangles into batches. */
#include "core/algebra.h"
#include "core/corners.h"
#include "core/skin.h"

/* How many of a vertex's copies are tried for a corner, after its first. With no limit, the tip of
 * a cone of many colours would take quadratic time. */
enum { LOPEI_COPIES_TRIED = 16 };

/* How a vertex of the surface came about. A vertex's copies form a ring: the first leads to the
 * latest, and each other to the one before it. */
typedef struct lopei_split {
    uint32_t corner, next;
} lopei_split;

typedef struct lopei_surface_parts {
    lope_surface *surface;
    lope_vertex *vertices;
    uint32_t *indices, *corners;
    lope_batch *batches;
    /* Working space. */
    lopei_split *splits;
    lope_vec3 *normals;
    uint32_t *first_copies;  /* for each vertex of the figure: its first copy plus 1, or 0 */
    uint32_t *material_ends; /* for each material: its indices, and then where the next goes */
} lopei_surface_parts;

static lopei_surface_parts allocate_surface(lopei_arena *arena, const lope_character *character) {
    lopei_surface_parts parts;
    parts.surface = LOPEI_NEW(arena, lope_surface, 1);
    parts.vertices = LOPEI_NEW(arena, lope_vertex, character->max_surface_vertices);
    parts.indices = LOPEI_NEW(arena, uint32_t, 3 * character->triangle_count);
    parts.corners = LOPEI_NEW(arena, uint32_t, 3 * character->triangle_count);
    parts.batches = LOPEI_NEW(arena, lope_batch, lope_material_count(character));
    parts.splits = LOPEI_NEW(arena, lopei_split, character->max_surface_vertices);
    parts.normals = LOPEI_NEW(arena, lope_vec3, character->max_surface_vertices);
    parts.first_copies = LOPEI_NEW(arena, uint32_t, character->vertex_count);
    parts.material_ends = LOPEI_NEW(arena, uint32_t, lope_material_count(character));
    return parts;
}

size_t lope_surface_size(const lope_character *character) {
    lopei_arena arena = lopei_arena_in(NULL);
    allocate_surface(&arena, character);
    return arena.used > SIZE_MAX / 2 ? SIZE_MAX : (size_t)arena.used;
}

static void fill_vertex(const lope_character *character, uint32_t corner, lope_vertex *vertex) {
    vertex->source = lopei_corner_vertex(character, corner);
    vertex->position = character->positions[vertex->source];
    if (character->uvs) {
        vertex->uv[0] = character->uvs[corner].u;
        vertex->uv[1] = character->uvs[corner].v;
    }
    uint32_t rgba = lopei_vertex_colour(character, corner / 3) << 8 | 0xFF;
    for (int i = 0; i < 4; i++)
        vertex->colour[i] = (uint8_t)(rgba >> (24 - 8 * i));
    lopei_heaviest_four(character, vertex->source, vertex->joints, vertex->weights);
}

/* Finds a vertex of the surface that suits a corner, or adds one. */
static uint32_t vertex_for_corner(const lope_character *character, lopei_surface_parts *parts,
                                  uint32_t corner) {
    lopei_split *splits = parts->splits;
    uint32_t *known = &parts->first_copies[lopei_corner_vertex(character, corner)];
    uint32_t added = (uint32_t)parts->surface->vertex_count, first = *known ? *known - 1 : added;
    for (uint32_t copy = first, tries = 0; *known && tries <= LOPEI_COPIES_TRIED; tries++) {
        if (lopei_corners_match(character, splits[copy].corner, corner))
            return copy;
        if ((copy = splits[copy].next) == first)
            break;
    }
    parts->surface->vertex_count++;
    splits[added].corner = corner;
    splits[added].next = *known ? splits[first].next : added;
    splits[first].next = added;
    *known = first + 1;

    fill_vertex(character, corner, &parts->vertices[added]);
    parts->corners[corner] = added; /* it may be the first corner of its smoothing group */
    parts->vertices[added].smooth =
        character->smoothing ? parts->corners[character->smoothing[corner]] : first;
    return added;
}

/* A counting sort by material. */
static void make_batches(const lope_character *character, lopei_surface_parts *parts) {
    uint32_t *ends = parts->material_ends, corners = (uint32_t)parts->surface->index_count;
    for (uint32_t corner = 0; corner < corners; corner += 3)
        ends[lopei_triangle_material(character, corner / 3)] += 3;
    uint32_t start = 0;
    for (int blends = 0; blends < 2; blends++)
        for (int m = 0; m < lope_material_count(character); m++) {
            if (!ends[m] || (lope_get_material(character, m).alpha_mode == LOPE_BLEND) != blends)
                continue;
            lope_batch batch = {m, start, ends[m]};
            parts->batches[parts->surface->batch_count++] = batch;
            ends[m] = start;
            start += batch.index_count;
        }
    for (uint32_t corner = 0; corner < corners; corner++)
        parts->indices[ends[lopei_triangle_material(character, corner / 3)]++] =
            parts->corners[corner];
}

const lope_surface *lope_surface_init(const lope_character *character, void *memory,
                                      size_t memory_size) {
    size_t needed = lope_surface_size(character);
    if (!memory || memory_size < needed || needed == SIZE_MAX)
        return NULL;
    lopei_arena arena = lopei_arena_in(memory);
    lopei_surface_parts parts = allocate_surface(&arena, character);
    lope_surface *surface = parts.surface;
    surface->vertices = parts.vertices;
    surface->indices = parts.indices;
    surface->batches = parts.batches;
    surface->corners = parts.corners;
    surface->index_count = 3 * character->triangle_count;
    for (uint32_t corner = 0; corner < (uint32_t)surface->index_count; corner++)
        parts.corners[corner] = vertex_for_corner(character, &parts, corner);
    make_batches(character, &parts);
    lope_surface_normals(surface, character->positions, parts.normals);
    for (int v = 0; v < surface->vertex_count; v++)
        parts.vertices[v].normal = parts.normals[v];
    return surface;
}

void lope_surface_normals(const lope_surface *surface, const lope_vec3 *positions,
                          lope_vec3 *normals) {
    const lope_vertex *vertices = surface->vertices;
    for (int v = 0; v < surface->vertex_count; v++)
        normals[v] = lopei_v3(0, 0, 0);
    for (int i = 0; i < surface->index_count; i += 3) {
        const uint32_t *corners = surface->corners + i;
        lope_vec3 origin = positions[vertices[corners[0]].source];
        lope_vec3 area = lopei_cross(lopei_sub(positions[vertices[corners[1]].source], origin),
                                     lopei_sub(positions[vertices[corners[2]].source], origin));
        for (int c = 0; c < 3; c++) {
            lope_vec3 *sum = &normals[vertices[corners[c]].smooth];
            *sum = lopei_add(*sum, area);
        }
    }
    for (uint32_t v = 0; v < (uint32_t)surface->vertex_count; v++)
        normals[v] =
            vertices[v].smooth == v ? lopei_normalise(normals[v]) : normals[vertices[v].smooth];
}
