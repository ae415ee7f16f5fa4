// Writes the mesh with its attributes, weights and morph targets, and the skin.
#include "write/glb/figure.h"

#include "base/colour.h"
#include "scene/poser.h"
#include "write/glb/appearance.h"
#include "write/glb/numbering.h"
#include "write/glb/surface.h"

#include <string.h>

enum { SET_SIZE = 4, MAX_VERTEX_WEIGHTS = 4 * SET_SIZE }; // glTF stores weights in sets of four

typedef struct GlbWeights {
    int count;
    Influence items[MAX_VERTEX_WEIGHTS];
} GlbWeights;

static void add_attribute(GlbDocument *document, const char *name, AccessorData array) {
    array.usage = GLTF_VERTICES;
    json_next(&document->json);
    buffer_printf(&document->json, "\"%s\":%d", name, document_add(document, array));
}

static void add_floats(GlbDocument *document, const char *name, const void *items, int count,
                       int width) {
    add_attribute(document, name,
                  (AccessorData){.items = items,
                                 .count = count,
                                 .width = width,
                                 .component = GLTF_FLOAT,
                                 .bounded = !strcmp(name, "POSITION")});
}

static void add_geometry(GlbDocument *document, const GlbSurface *surface, bool with_normals,
                         bool with_uvs) {
    int count = surface->vertices.count;
    vec3s *positions = NEW(document->arena, vec3s, count),
          *normals = NEW(document->arena, vec3s, count);
    vec2s *uvs = NEW(document->arena, vec2s, count);
    for (int v = 0; v < count; v++) {
        positions[v] = surface->vertices.items[v].position;
        normals[v] = surface->vertices.items[v].normal;
        uvs[v] = surface->vertices.items[v].uv;
    }
    add_floats(document, "POSITION", positions, count, 3);
    if (with_normals)
        add_floats(document, "NORMAL", normals, count, 3);
    if (with_uvs)
        add_floats(document, "TEXCOORD_0", uvs, count, 2);
}

static void add_colours(GlbDocument *document, const GlbSurface *surface) {
    int count = surface->vertices.count;
    uint16_t *colours = NEW(document->arena, uint16_t, 4 * count);
    for (int v = 0; v < count; v++) {
        vec3s linear = linear_from_srgb(colour_unpack(surface->vertices.items[v].colour));
        for (int c = 0; c < 3; c++)
            colours[4 * v + c] = (uint16_t)roundf(linear.raw[c] * UINT16_MAX);
        colours[4 * v + 3] = UINT16_MAX;
    }
    add_attribute(document, "COLOR_0",
                  (AccessorData){.items = colours,
                                 .count = count,
                                 .width = 4,
                                 .component = GLTF_U16,
                                 .normalised = true});
}

// glTF wants each joint once, and a sum of 1 to the last bit or so. The root holds what no joint
// moves.
static GlbWeights vertex_weights(const Scene *scene, int vertex) {
    const Mesh *mesh = &scene->mesh;
    GlbWeights weights = {0};
    float total = 0, others = 0;
    for (int i = mesh->first_influence[vertex]; i < mesh->first_influence[vertex + 1]; i++) {
        Influence influence = mesh->influences[i];
        int slot = 0;
        while (slot < weights.count && weights.items[slot].joint != influence.joint)
            slot++;
        if (slot == MAX_VERTEX_WEIGHTS || influence.weight <= 0)
            continue;
        weights.count = max_int(weights.count, slot + 1);
        weights.items[slot].joint = influence.joint;
        weights.items[slot].weight += influence.weight;
        total += influence.weight;
    }
    if (!weights.count)
        weights.items[weights.count++].joint = glb_root_node(scene);
    for (int i = 1; i < weights.count; i++) {
        weights.items[i].weight /= total;
        others += weights.items[i].weight;
    }
    weights.items[0].weight = 1 - others;
    return weights;
}

static void add_weights(Context *ctx, GlbDocument *document, const Scene *scene,
                        const GlbSurface *surface) {
    int count = surface->vertices.count, max_count = 1;
    uint16_t *joints = NEW(document->arena, uint16_t, SET_SIZE * count);
    float *set_weights = NEW(document->arena, float, SET_SIZE *count);
    for (int first = 0; first < max_count; first += SET_SIZE) {
        for (int v = 0; v < count; v++) {
            GlbWeights weights = vertex_weights(scene, surface->vertices.items[v].weight_source);
            max_count = max_int(max_count, weights.count);
            for (int i = 0; i < SET_SIZE; i++) {
                joints[SET_SIZE * v + i] = (uint16_t)weights.items[first + i].joint;
                set_weights[SET_SIZE * v + i] = weights.items[first + i].weight;
            }
        }
        add_attribute(
            document, arena_printf(document->arena, "JOINTS_%d", first / SET_SIZE),
            (AccessorData){
                .items = joints, .count = count, .width = SET_SIZE, .component = GLTF_U16});
        add_attribute(
            document, arena_printf(document->arena, "WEIGHTS_%d", first / SET_SIZE),
            (AccessorData){
                .items = set_weights, .count = count, .width = SET_SIZE, .component = GLTF_FLOAT});
    }
    if (max_count > SET_SIZE)
        note(ctx,
             "the glTF has up to %d weights a vertex; three.js uses the heaviest 4, and Godot 8",
             max_count);
}

static void add_target(GlbDocument *document, const Scene *scene, const GlbSurface *base,
                       const vec3s *positions) {
    Arena arena = {0};
    GlbSurface moved = surface_new(&arena, scene, positions);
    int count = base->vertices.count;
    vec3s *offsets = NEW(&arena, vec3s, count);
    for (int v = 0; v < count; v++)
        offsets[v] =
            glms_vec3_sub(moved.vertices.items[v].position, base->vertices.items[v].position);
    json_next(&document->json);
    buffer_byte(&document->json, '{');
    add_attribute(document, "POSITION",
                  (AccessorData){.items = offsets,
                                 .count = count,
                                 .width = 3,
                                 .component = GLTF_FLOAT,
                                 .bounded = true,
                                 .sparse = true});
    buffer_byte(&document->json, '}');
    arena_free(&arena);
}

static void add_targets(GlbDocument *document, const Scene *scene, const GlbSurface *base) {
    const Mesh *mesh = &scene->mesh;
    size_t count = (size_t)mesh->vertex_count;
    vec3s *morphed = NEW(document->arena, vec3s, count);
    buffer_text(&document->json, ",\"targets\":[");
    for (const Morph *morph = mesh->morphs; morph && morph < mesh->morphs + mesh->morph_count;
         morph++) {
        memcpy(morphed, mesh->positions, count * sizeof *morphed);
        for (int i = 0; i < morph->count; i++)
            morphed[morph->vertices[i]] =
                glms_vec3_add(morphed[morph->vertices[i]], morph->offsets[i]);
        add_target(document, scene, base, morphed);
    }
    for (int c = 0; c < scene->clip_count; c++)
        for (int frame = 0; scene->clips[c].positions && frame < scene->clips[c].frame_count;
             frame++)
            add_target(document, scene, base, scene->clips[c].positions + (size_t)frame * count);
    buffer_byte(&document->json, ']');
}

// The materials of a surface's triangles. Those that only show flat colours lose their names, so
// that they make one primitive with the lines and the quads.
static MaterialsUsed surface_materials(Arena *arena, const Mesh *mesh, const GlbSurface *surface) {
    Mesh all = {.triangle_count = surface->corners.count / 3, .part_count = mesh->part_count + 1};
    all.parts = NEW(arena, Part, all.part_count);
    all.triangle_parts = NEW(arena, int, all.triangle_count);
    for (int p = 0; p < all.part_count; p++) {
        Material *material = &all.parts[p].material;
        if (p < mesh->part_count)
            *material = mesh->parts[p].material;
        if (!material->has_colour && !material_has_images(material))
            material->name = "colours";
    }
    for (int t = 0; t < all.triangle_count; t++)
        all.triangle_parts[t] = mesh->triangle_parts && t < mesh->triangle_count
                                    ? mesh->triangle_parts[t]
                                    : mesh->part_count;
    return materials_used(arena, &all, true);
}

// For each material, the corners of its triangles.
static AccessorData *material_indices(Arena *arena, const GlbSurface *surface,
                                      const MaterialsUsed *used) {
    bool narrow = surface->vertices.count < UINT16_MAX;
    AccessorData *lists = NEW(arena, AccessorData, used->materials.count);
    void **items = NEW(arena, void *, used->materials.count);
    for (int i = 0; i < surface->corners.count; i++)
        lists[used->of_triangle[i / 3]].count++;
    for (int m = 0; m < used->materials.count; m++) {
        items[m] =
            arena_new(arena, (size_t)lists[m].count, narrow ? sizeof(uint16_t) : sizeof(uint32_t));
        lists[m] = (AccessorData){.items = items[m],
                                  .width = 1,
                                  .component = narrow ? GLTF_U16 : GLTF_U32,
                                  .usage = GLTF_INDICES};
    }
    for (int i = 0; i < surface->corners.count; i++) {
        int m = used->of_triangle[i / 3];
        if (narrow)
            ((uint16_t *)items[m])[lists[m].count++] = (uint16_t)surface->corners.items[i];
        else
            ((uint32_t *)items[m])[lists[m].count++] = surface->corners.items[i];
    }
    return lists;
}

// Takes back the JSON that has been written since `start`, for several primitives to repeat.
static const char *take_since(GlbDocument *document, size_t start) {
    Buffer *json = &document->json;
    const char *text =
        arena_string(document->arena, (const char *)json->data + start, json->size - start);
    json->size = start;
    json->data[start] = '\0';
    return text;
}

// Normals would not turn with a vertex clip. Without them, viewers use flat shading. A lone frame,
// such as one OBJ's, is the mesh itself.
static bool has_vertex_clips(const Scene *scene) {
    return glb_targets_before(scene, scene->clip_count) > scene->mesh.morph_count + 1;
}

// The JSON for the vertices that all primitives share. Each piece is empty or starts with a comma.
typedef struct SharedVertices {
    const char *attributes, *colours, *tangents, *targets;
} SharedVertices;

static SharedVertices add_vertices(Context *ctx, GlbDocument *document, const Scene *scene,
                                   const GlbSurface *surface, const MaterialsUsed *used) {
    bool any_flat = false, any_bumpy = false;
    for (int m = 0; m < used->materials.count; m++) {
        any_flat |= !used->materials.items[m].has_colour;
        any_bumpy |= used->materials.items[m].images[IMAGE_NORMAL] != NULL;
    }
    SharedVertices shared;
    size_t start = document->json.size;
    add_geometry(document, surface, !has_vertex_clips(scene), scene->mesh.uvs);
    if (scene->mesh.first_influence)
        add_weights(ctx, document, scene, surface);
    shared.attributes = take_since(document, start);
    if (any_flat)
        add_colours(document, surface);
    shared.colours = take_since(document, start);
    if (any_bumpy && !has_vertex_clips(scene))
        add_floats(document, "TANGENT", surface_tangents(document->arena, surface),
                   surface->vertices.count, 4);
    shared.tangents = take_since(document, start);
    if (glb_targets_before(scene, scene->clip_count))
        add_targets(document, scene, surface);
    shared.targets = take_since(document, start);
    return shared;
}

// A primitive for each material, all on the same vertices, which so keep their order.
static void add_mesh(Context *ctx, GlbDocument *document, Scene scene) {
    Buffer *json = &document->json;
    if (has_vertex_clips(&scene))
        scene.mesh.normals = NULL;
    GlbSurface surface = surface_new(document->arena, &scene, scene.mesh.positions);
    MaterialsUsed used = surface_materials(document->arena, &scene.mesh, &surface);
    SharedVertices shared = add_vertices(ctx, document, &scene, &surface, &used);
    const AccessorData *indices = material_indices(document->arena, &surface, &used);
    buffer_text(json, ",\"meshes\":[{\"primitives\":[");
    for (int m = 0; m < used.materials.count; m++) {
        const Material *material = &used.materials.items[m];
        json_next(json);
        buffer_printf(json, "{\"material\":%d,\"attributes\":{%s%s%s},\"indices\":%d%s}", m,
                      shared.attributes + 1, material->has_colour ? "" : shared.colours,
                      material->images[IMAGE_NORMAL] ? shared.tangents : "",
                      document_add(document, indices[m]), shared.targets);
    }
    buffer_text(json, "]}]");
    glb_add_materials(document, &used);
}

static bool has_unweighted_vertex(const Mesh *mesh) {
    for (int v = 0; mesh->first_influence && v < mesh->vertex_count; v++)
        if (mesh->first_influence[v] == mesh->first_influence[v + 1])
            return true;
    return false;
}

static void add_skin(GlbDocument *document, const Scene *scene) {
    int count = scene->joint_count + has_unweighted_vertex(&scene->mesh);
    Poser poser = poser_new(document->arena, scene);
    mat4s *inverses = NEW(document->arena, mat4s, count);
    buffer_text(&document->json, ",\"skins\":[{\"joints\":[");
    for (int j = 0; j < count; j++) {
        inverses[j] = j < scene->joint_count ? poser.inverse_bind[j] : glms_mat4_identity();
        for (int column = 0; column < 4; column++) // the validator wants the last row exact
            inverses[j].col[column].w = column == 3;
        buffer_printf(&document->json, "%s%d", j ? "," : "", j);
    }
    buffer_printf(&document->json, "],\"inverseBindMatrices\":%d}]",
                  document_add(document, (AccessorData){.items = inverses,
                                                        .count = count,
                                                        .width = 16,
                                                        .component = GLTF_FLOAT}));
}

void glb_add_figure(Context *ctx, GlbDocument *document, const Scene *scene) {
    if (glb_has_mesh(scene))
        add_mesh(ctx, document, *scene);
    if (scene->joint_count)
        add_skin(document, scene);
}
