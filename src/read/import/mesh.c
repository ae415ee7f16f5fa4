// Joins an import's meshes into the scene's one, keeping the order of their vertices.
#include "read/import/shading.h"
#include "read/import/steps.h"

#include <stdlib.h>
#include <string.h>

static const float LINE_WIDTH = 0.01f; // of the character's size: formats give their lines none

void bake_choose_morphs(Bake *bake, Mesh *mesh) {
    const Import *import = bake->import;
    LIST(int) morph_channels = {0};
    for (int m = 0; m < import->meshes.count; m++) {
        const ImportMesh *from = &import->meshes.items[m];
        for (int i = 0; i < from->morphs.count; i++)
            if (import->morph_channels.items[from->morphs.items[i].morph_channel].animated)
                LIST_ADD(import->arena, morph_channels, from->morphs.items[i].morph_channel);
    }
    bake->channel_of_morph = morph_channels.items;
    mesh->morph_count = morph_channels.count;
}

// One of the import's meshes, and where it goes in the joined one.
typedef struct PlacedMesh {
    const Bake *bake;
    const ImportMesh *from;
    Affine placement;
    int first_vertex;
    bool *skinned; // per vertex
} PlacedMesh;

static int compare_joints(const void *a, const void *b) {
    const Influence *x = a, *y = b;
    if (x->joint != y->joint)
        return x->joint - y->joint;
    return (x->weight > y->weight) - (x->weight < y->weight);
}

static int heaviest_first(const void *a, const void *b) {
    const Influence *x = a, *y = b;
    return x->weight != y->weight ? (x->weight < y->weight ? 1 : -1) : x->joint - y->joint;
}

// Writes one vertex's influences merged, normalised and sorted, and returns how many there are.
static int normalise_influences(Influence *given, int count, Influence *result) {
    if (count > 1)
        qsort(given, (size_t)count, sizeof *given, compare_joints);
    double total = 0;
    for (int i = 0; i < count; i++)
        total += given[i].weight;
    int kept = 0;
    for (int i = 0; i < count; i++) {
        if (!i || given[i].joint != given[i - 1].joint)
            result[kept++] = (Influence){given[i].joint, 0};
        result[kept - 1].weight += (float)(given[i].weight / total);
    }
    if (kept > 1)
        qsort(result, (size_t)kept, sizeof *result, heaviest_first);
    return kept;
}

static void add_influences(const PlacedMesh *placed, Mesh *mesh) {
    const ImportMesh *from = placed->from;
    const Import *import = placed->bake->import;
    const ImportWeight *weights = from->weights.items;
    // A counting sort by vertex, after which starts[v] is where vertex v's weights begin.
    int *starts = NEW(import->arena, int, from->vertex_count + 2);
    Influence *given = NEW(import->arena, Influence, from->weights.count);
    for (int w = 0; w < from->weights.count; w++)
        starts[weights[w].vertex + 2]++;
    for (int v = 0; v < from->vertex_count; v++)
        starts[v + 2] += starts[v + 1];
    for (int w = 0; w < from->weights.count; w++) {
        int joint = bake_attached_joint(placed->bake, from->binds.items[weights[w].bind].node);
        given[starts[weights[w].vertex + 1]++] = (Influence){joint, weights[w].weight};
    }
    int attached_joint = bake_attached_joint(placed->bake, from->node);
    int *first = mesh->first_influence + placed->first_vertex;
    for (int v = 0; v < from->vertex_count; v++) {
        Influence *result = mesh->influences + first[v];
        int count = normalise_influences(given + starts[v], starts[v + 1] - starts[v], result);
        placed->skinned[v] = count > 0;
        if (!count && attached_joint != NO_JOINT)
            result[count++] = (Influence){attached_joint, 1};
        first[v + 1] = first[v] + count;
    }
}

static const Affine *vertex_placement(const PlacedMesh *placed, int vertex) {
    return placed->skinned[vertex] ? &placed->placement
                                   : &placed->bake->nodes[placed->from->node].bind;
}

// Default morph weights are baked into the positions, and clips store the difference from them.
static void add_vertices(const PlacedMesh *placed, Mesh *mesh) {
    const ImportMesh *from = placed->from;
    const Import *import = placed->bake->import;
    vec3s *positions = mesh->positions + placed->first_vertex;
    for (int v = 0; v < from->vertex_count; v++)
        positions[v] = affine_point(*vertex_placement(placed, v), from->positions[v]);
    for (int m = 0; m < from->morphs.count; m++) {
        const Morph *shape = &from->morphs.items[m].shape;
        ImportMorphChannel morph_channel =
            import->morph_channels.items[from->morphs.items[m].morph_channel];
        Morph *morph = morph_channel.animated ? &mesh->morphs[mesh->morph_count++] : NULL;
        if (morph) {
            morph->vertices = NEW(import->ctx->arena, int, shape->count);
            morph->offsets = NEW(import->ctx->arena, vec3s, shape->count);
        }
        for (int i = 0; i < shape->count; i++) {
            int v = shape->vertices[i];
            vec3s offset = affine_vector(*vertex_placement(placed, v), shape->offsets[i]);
            positions[v] = glms_vec3_muladds(offset, morph_channel.weight, positions[v]);
            if (morph) {
                morph->vertices[morph->count] = placed->first_vertex + v;
                morph->offsets[morph->count++] = offset;
            }
        }
    }
}

// A part for each material, and after them another for each that has sheer faces. Returns the
// latter's numbers.
static const int *add_parts(const PlacedMesh *placed, Mesh *mesh) {
    const ImportMesh *from = placed->from;
    Import *import = placed->bake->import;
    MaterialUse *uses = NEW(import->arena, MaterialUse, from->materials.count);
    int *sheer_parts = NEW(import->arena, int, from->materials.count);
    for (int t = 0; t < from->faces.count; t++) {
        const ImportFace *face = &from->faces.items[t];
        material_use_add(&uses[face->material], face->paint.use);
        sheer_parts[face->material] |= face->paint.sheer;
    }
    const char *name = arena_printf(import->ctx->arena, "%s", from->name);
    Part *parts = mesh->parts + mesh->part_count;
    mesh->part_count += from->materials.count;
    for (int m = 0; m < from->materials.count; m++) {
        const ImportMaterial *material = from->materials.items[m];
        parts[m] = (Part){name, .material = import_shading(import, material, uses[m])};
        parts[m].material.name = arena_printf(import->ctx->arena, "%s", material->name);
        if (sheer_parts[m]) {
            sheer_parts[m] = mesh->part_count;
            mesh->parts[mesh->part_count++] = (Part){name, parts[m].material, .sheer = true};
        }
    }
    return sheer_parts;
}

static void add_faces(const PlacedMesh *placed, Mesh *mesh) {
    const ImportMesh *from = placed->from;
    int first = placed->first_vertex, first_part = mesh->part_count;
    const int *sheer_parts = add_parts(placed, mesh);
    bool mirrored = affine_determinant(placed->placement) < 0;
    for (int f = 0; f < from->faces.count; f++) {
        const ImportFace *face = &from->faces.items[f];
        int t = mesh->triangle_count++;
        mesh->triangle_parts[t] =
            face->paint.sheer ? sheer_parts[face->material] : first_part + face->material;
        mesh->triangles[t].colour = face->paint.colour;
        for (int i = 0; i < 3; i++) {
            int corner = mirrored ? (3 - i) % 3 : i, vertex = (int)face->corners[corner];
            mesh->triangles[t].corners[i] = (uint32_t)(first + vertex);
            mesh->normals[3 * t + i] =
                affine_normal(*vertex_placement(placed, vertex), face->normals[corner]);
            if (mesh->uvs)
                mesh->uvs[3 * t + i] = face->paint.uvs[corner];
        }
    }
    for (int l = 0; l < from->lines.count; l++) {
        const lope_line *line = &from->lines.items[l];
        mesh->lines[mesh->line_count++] =
            (lope_line){{(uint32_t)first + line->ends[0], (uint32_t)first + line->ends[1]},
                        LINE_WIDTH * placed->bake->size,
                        line->colour};
    }
}

static void allocate_mesh(const Bake *bake, Mesh *mesh) {
    const Import *import = bake->import;
    Arena *arena = import->ctx->arena;
    size_t vertices = 0, weights = 0, triangles = 0, lines = 0, parts = 0, sheer = 0;
    bool has_uvs = false;
    for (int m = 0; m < import->meshes.count; m++) {
        const ImportMesh *from = &import->meshes.items[m];
        vertices += (size_t)from->vertex_count;
        weights += (size_t)from->weights.count;
        triangles += (size_t)from->faces.count;
        lines += (size_t)from->lines.count;
        parts += (size_t)from->materials.count;
        for (int t = 0; t < from->faces.count; t++) {
            has_uvs |= from->faces.items[t].paint.use.has_uvs;
            sheer += from->faces.items[t].paint.sheer;
        }
    }
    Morph *morphs = NEW(arena, Morph, mesh->morph_count);
    *mesh = (Mesh){.morphs = morphs};
    mesh->positions = NEW(arena, vec3s, vertices);
    mesh->triangles = NEW(arena, lope_triangle, triangles);
    mesh->lines = NEW(arena, lope_line, lines);
    mesh->uvs = has_uvs ? NEW(arena, vec2s, 3 * triangles) : NULL;
    mesh->normals = NEW(arena, vec3s, 3 * triangles);
    mesh->parts = NEW(arena, Part, parts + (sheer < parts ? sheer : parts));
    mesh->triangle_parts = parts ? NEW(arena, int, triangles) : NULL;
    bool jointed = false;
    for (int n = 0; n < import->nodes.count; n++)
        jointed |= bake->nodes[n].is_joint;
    if (jointed) {
        mesh->first_influence = NEW(arena, int, vertices + 1);
        mesh->influences = NEW(arena, Influence, weights + vertices);
    }
}

// Each part gets its own copy of names that the file holds once.
static bool allow_names(Import *import, const ImportMesh *mesh) {
    bool allowed = import_allow_bytes(import, strlen(mesh->name), 1);
    for (int m = 0; allowed && m < mesh->materials.count; m++)
        allowed =
            import_allow_bytes(import, strlen(mesh->materials.items[m]->name) + sizeof(Part), 1);
    return allowed;
}

bool bake_mesh(Bake *bake, Mesh *mesh) {
    const Import *import = bake->import;
    allocate_mesh(bake, mesh);
    for (int m = 0; m < import->meshes.count; m++) {
        const ImportMesh *from = &import->meshes.items[m];
        PlacedMesh placed = {.bake = bake,
                             .from = from,
                             .placement = bake->placements[m],
                             .first_vertex = mesh->vertex_count,
                             .skinned = NEW(import->arena, bool, from->vertex_count)};
        if (!allow_names(bake->import, from))
            return false;
        if (mesh->first_influence)
            add_influences(&placed, mesh);
        add_vertices(&placed, mesh);
        add_faces(&placed, mesh);
        mesh->vertex_count += from->vertex_count;
    }
    complete_normals(mesh);
    return true;
}
