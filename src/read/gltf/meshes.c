// glTF's meshes: each one's primitives in turn, with their skin and their morph targets.
#include "read/gltf/meshes.h"

#include "read/gltf/materials.h"

#include <stdio.h>

enum { MAX_VERTEX_SETS = 256 }; // searched for one that a primitive shares

// A primitive's mode.
enum { POINTS, LINES, LINE_LOOP, LINE_STRIP, TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN };

typedef struct GltfPrimitive {
    Gltf *gltf;
    const Json *json;
    ImportMesh *mesh;
    int first_vertex, vertex_count; // in the mesh
    GltfElements indices, colours, normals, uvs[MAP_ROLES];
} GltfPrimitive;

// Reads one of a set of attributes, such as WEIGHTS_1, which must have an element per vertex.
static bool read_attribute(const GltfPrimitive *primitive, const char *name, int set, int width,
                           GltfElements *elements) {
    char key[32];
    snprintf(key, sizeof key, "%s_%d", name, set);
    const Json *index = json_get(json_get(primitive->json, "attributes"), key);
    if (!gltf_read_accessor(primitive->gltf, index, width, elements))
        return false;
    return !index->kind || elements->count >= primitive->vertex_count ||
           gltf_damaged(primitive->gltf, "a mesh has fewer attributes than vertices");
}

static vec3s vector_at(GltfElements elements, int index) {
    const float *xyz = elements.numbers + index * elements.width;
    return v3(xyz[0], xyz[1], xyz[2]);
}

// For a face or a line, from its vertices within the primitive.
static FaceAttributes attributes_at(const GltfPrimitive *primitive, const int vertices[3]) {
    GltfElements colours = primitive->colours;
    FaceAttributes face = {.coloured = colours.count > 0};
    for (int i = 0; face.coloured && i < 3; i++) {
        float alpha = colours.width > 3 ? colours.numbers[vertices[i] * colours.width + 3] : 1;
        for (int c = 0; c < 4; c++)
            face.colour.raw[c] +=
                glms_vec4(vector_at(colours, vertices[i]), alpha).raw[c] * (1.0f / 3);
    }
    for (int i = 0; primitive->normals.count && i < 3; i++)
        face.normals[i] = vector_at(primitive->normals, vertices[i]);
    for (int role = 0; role < MAP_ROLES; role++) {
        GltfElements uvs = primitive->uvs[role];
        face.mapped[role] = uvs.count > 0;
        for (int i = 0; uvs.count && i < 3; i++) {
            const float *uv = uvs.numbers + vertices[i] * uvs.width;
            face.uvs[role][i] = (vec2s){{uv[0], uv[1]}};
        }
    }
    return face;
}

// Normals, and UVs that no image uses, are not worth refusing a file for.
static GltfElements read_if_sound(const GltfPrimitive *primitive, const char *name, int width) {
    const Json *index = json_get(json_get(primitive->json, "attributes"), name);
    GltfElements elements;
    bool is_sound = gltf_count(primitive->gltf, index) == (size_t)primitive->vertex_count &&
                    gltf_read_accessor(primitive->gltf, index, width, &elements);
    return is_sound ? elements : (GltfElements){0};
}

static bool read_attributes(GltfPrimitive *primitive, const ImportMaterial *material) {
    for (int role = 0; role < MAP_ROLES; role++) {
        const TextureMap *map = &material->maps[role];
        primitive->uvs[role].count = 0;
        if (map->texture &&
            !read_attribute(primitive, "TEXCOORD", map->uv_set, 2, &primitive->uvs[role]))
            return false;
    }
    if (!material->maps[MAP_BASE].texture)
        primitive->uvs[MAP_BASE] = read_if_sound(primitive, "TEXCOORD_0", 2);
    primitive->normals = read_if_sound(primitive, "NORMAL", 3);
    return read_attribute(primitive, "COLOR", 0, 3, &primitive->colours);
}

static int count_faces(int mode, int index_count) {
    if (mode == LINES || mode == TRIANGLES)
        return index_count / (mode == LINES ? 2 : 3);
    return max_int(index_count - (mode == LINE_LOOP ? 0 : mode == LINE_STRIP ? 1 : 2), 0);
}

// Where a face's corner is in the list of indices. A line's third corner is its second.
static int corner_slot(int mode, int face, int corner, int index_count) {
    switch (mode) {
    case LINES:
        return 2 * face + (corner > 0);
    case TRIANGLES:
        return 3 * face + corner;
    case TRIANGLE_STRIP:
        return face + (face % 2 && corner ? 3 - corner : corner);
    case TRIANGLE_FAN:
        return corner == 2 ? 0 : face + corner + 1;
    default:
        return (face + (corner > 0)) % index_count;
    }
}

static bool read_faces(GltfPrimitive *primitive) {
    Gltf *gltf = primitive->gltf;
    Import *import = gltf->import;
    ImportMesh *mesh = primitive->mesh;
    const Json *indices = json_get(primitive->json, "indices");
    int mode = json_integer(json_get(primitive->json, "mode"), TRIANGLES);
    if (mode <= POINTS || mode > TRIANGLE_FAN)
        return true;
    int index_count = indices->kind ? (int)gltf_count(gltf, indices) : primitive->vertex_count;
    int faces = count_faces(mode, index_count);
    const ImportMaterial *material =
        gltf_read_material(gltf, json_get(primitive->json, "material"));
    LIST_ADD(import->arena, mesh->materials, material);
    if (!import_allow_faces(import, (size_t)faces) ||
        !gltf_read_accessor(gltf, indices, 1, &primitive->indices) ||
        !read_attributes(primitive, material))
        return false;
    for (int face = 0; face < faces; face++) {
        int vertices[3];
        uint32_t corners[3];
        for (int i = 0; i < 3; i++) {
            int slot = corner_slot(mode, face, i, index_count);
            vertices[i] = !indices->kind ? slot
                                         : import_index(primitive->indices.numbers[slot],
                                                        primitive->vertex_count);
            if (vertices[i] < 0)
                return gltf_damaged(gltf, "a face uses a vertex that is not there");
            corners[i] = (uint32_t)(primitive->first_vertex + vertices[i]);
        }
        FaceAttributes attributes = attributes_at(primitive, vertices);
        if (mode < TRIANGLES)
            LIST_ADD(import->arena, mesh->lines,
                     (lope_line){.ends = {corners[0], corners[1]},
                                 .colour = paint_face(material, &attributes).colour});
        else
            import_add_face(import, mesh, corners, mesh->materials.count - 1, &attributes);
    }
    return true;
}

static bool read_weights(const GltfPrimitive *primitive) {
    Import *import = primitive->gltf->import;
    ImportMesh *mesh = primitive->mesh;
    for (int set = 0; mesh->binds.count; set++) {
        GltfElements joints, weights;
        if (!read_attribute(primitive, "JOINTS", set, 4, &joints) ||
            !read_attribute(primitive, "WEIGHTS", set, 4, &weights))
            return false;
        if (!joints.count || !weights.count)
            break;
        for (int i = 0; i < 4 * primitive->vertex_count; i++) {
            ImportWeight weight = {primitive->first_vertex + i / 4,
                                   import_index(joints.numbers[i], mesh->binds.count),
                                   weights.numbers[i]};
            if (weight.weight != 0)
                LIST_ADD(import->arena, mesh->weights, weight);
        }
    }
    return true;
}

static bool read_targets(const GltfPrimitive *primitive) {
    Gltf *gltf = primitive->gltf;
    Arena *arena = gltf->import->arena;
    GltfMorphRange morph_channels = gltf->morph_channels[primitive->mesh->node];
    const Json *targets = json_get(primitive->json, "targets");
    for (int t = 0; t < min_int(targets->count, morph_channels.count); t++) {
        // A character's face has dozens of targets, and most files never use them.
        ImportMorphChannel morph_channel =
            gltf->import->morph_channels.items[morph_channels.first + t];
        const Json *index = json_get(json_at(targets, t), "POSITION");
        GltfElements offsets = {0};
        if ((morph_channel.animated || morph_channel.weight != 0) &&
            !gltf_read_accessor(gltf, index, 3, &offsets))
            return false;
        LIST(int) moved = {0};
        for (int v = 0; v < min_int(offsets.count, primitive->vertex_count); v++)
            if (!glms_vec3_eq(vector_at(offsets, v), 0))
                LIST_ADD(arena, moved, v);
        if (!moved.count)
            continue;
        Morph shape = {moved.count, moved.items, NEW(arena, vec3s, moved.count)};
        for (int i = 0; i < shape.count; i++) {
            shape.offsets[i] = vector_at(offsets, shape.vertices[i]);
            shape.vertices[i] += primitive->first_vertex;
        }
        LIST_ADD(arena, primitive->mesh->morphs, (ImportMorph){shape, morph_channels.first + t});
    }
    return import_allow_bytes(gltf->import, (size_t)targets->count, sizeof(ImportMorph));
}

static bool read_skin(Gltf *gltf, const Json *index, ImportMesh *mesh) {
    const Json *skin = gltf_item(gltf, "skins", index), *joints = json_get(skin, "joints");
    GltfElements inverse_binds;
    if (!gltf_read_accessor(gltf, json_get(skin, "inverseBindMatrices"), 16, &inverse_binds) ||
        !import_allow_bytes(gltf->import, (size_t)joints->count, 2 * sizeof(ImportBind)))
        return false;
    if ((index->kind && !skin->kind) ||
        (inverse_binds.count && inverse_binds.count < joints->count))
        return gltf_damaged(gltf, "a skin or its bind matrices are not there");
    for (int j = 0; j < joints->count; j++) {
        ImportBind bind = {json_integer(json_at(joints, j), -1), AFFINE_IDENTITY};
        for (int i = 0; inverse_binds.count && i < 12; i++)
            bind.inverse.m[i % 3][i / 3] = inverse_binds.numbers[16 * j + i / 3 * 4 + i % 3];
        LIST_ADD(gltf->import->arena, mesh->binds, bind);
    }
    return true;
}

static const Json *positions_of(const Json *primitive) {
    return json_get(json_get(primitive, "attributes"), "POSITION");
}

static bool same_accessor(const Json *a, const Json *b, const char *name) {
    return json_integer(json_get(a, name), -1) == json_integer(json_get(b, name), -1);
}

// Whether two primitives' vertices are in the same places, and move alike.
static bool share_vertices(const Json *a, const Json *b) {
    static const char *const names[] = {"POSITION", "JOINTS_0", "WEIGHTS_0", "JOINTS_1",
                                        "WEIGHTS_1"};
    const Json *a_targets = json_get(a, "targets"), *b_targets = json_get(b, "targets");
    bool same = a_targets->count == b_targets->count;
    for (int i = 0; same && i < COUNT_OF(names); i++)
        same = same_accessor(json_get(a, "attributes"), json_get(b, "attributes"), names[i]);
    for (int t = 0; same && t < a_targets->count; t++)
        same = same_accessor(json_at(a_targets, t), json_at(b_targets, t), "POSITION");
    return same;
}

// The vertices that a primitive uses, which may be another material's too.
typedef struct GltfVertexSet {
    int owner;        // the first primitive with them
    int first, count; // in the mesh
} GltfVertexSet;

// One for each primitive. NULL if their vertices pass the limit.
static GltfVertexSet *find_vertex_sets(Gltf *gltf, const Json *primitives) {
    GltfVertexSet *sets = NEW(gltf->import->arena, GltfVertexSet, primitives->count);
    LIST(int) owners = {0};
    for (int p = 0, total = 0; p < primitives->count; p++) {
        const Json *primitive = json_at(primitives, p);
        int oldest = max_int(owners.count - MAX_VERTEX_SETS, 0), i = owners.count - 1;
        while (i >= oldest && !share_vertices(json_at(primitives, owners.items[i]), primitive))
            i--;
        if (i >= oldest) {
            sets[p] = sets[owners.items[i]];
            continue;
        }
        size_t count = gltf_count(gltf, positions_of(primitive));
        if (!import_allow_vertices(gltf->import, count))
            return NULL;
        sets[p] = (GltfVertexSet){.owner = p, .first = total, .count = (int)count};
        total += (int)count;
        LIST_ADD(gltf->import->arena, owners, p);
    }
    return sets;
}

static bool read_vertices(const GltfPrimitive *primitive) {
    ImportMesh *mesh = primitive->mesh;
    GltfElements positions;
    if (!gltf_read_accessor(primitive->gltf, positions_of(primitive->json), 3, &positions))
        return false;
    for (int v = 0; v < positions.count; v++)
        mesh->positions[mesh->vertex_count++] = vector_at(positions, v);
    return read_weights(primitive) && read_targets(primitive);
}

bool gltf_read_mesh(Gltf *gltf, int node) {
    Import *import = gltf->import;
    const Json *node_json = json_at(json_get(gltf->root, "nodes"), node);
    const Json *json = gltf_item(gltf, "meshes", json_get(node_json, "mesh"));
    const Json *primitives = json_get(json, "primitives");
    if (!json->kind)
        return gltf_damaged(gltf, "a node's mesh is not there");
    ImportMesh mesh = {.name = import->nodes.items[node].name, .node = node};
    mesh.name = *mesh.name ? mesh.name : json_string(json_get(json, "name"));
    size_t before = import->vertex_count;
    if (!import_allow_bytes(import, (size_t)primitives->count + 1, sizeof mesh))
        return false;
    const GltfVertexSet *sets = find_vertex_sets(gltf, primitives);
    if (!sets)
        return false;
    mesh.positions = NEW(import->arena, vec3s, import->vertex_count - before);
    if (!read_skin(gltf, json_get(node_json, "skin"), &mesh))
        return false;
    GltfPrimitive primitive = {.gltf = gltf, .mesh = &mesh};
    for (int p = 0; p < primitives->count; p++) {
        primitive.json = json_at(primitives, p);
        primitive.first_vertex = sets[p].first;
        primitive.vertex_count = sets[p].count;
        if ((sets[p].owner == p && !read_vertices(&primitive)) ||
            (primitive.vertex_count && !read_faces(&primitive)))
            return false;
    }
    if (mesh.vertex_count)
        LIST_ADD(import->arena, import->meshes, mesh);
    return true;
}
