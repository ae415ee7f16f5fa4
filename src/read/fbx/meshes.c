// FBX's geometry: control points, polygons, and the layers that colour them.
#include "read/fbx/meshes.h"

#include "base/text.h"
#include "read/fbx/deformers.h"
#include "read/fbx/materials.h"
#include "read/fbx/models.h"
#include "read/import/triangulate.h"

#include <string.h>

typedef enum { BY_CORNER, BY_VERTEX, BY_POLYGON, ALL_SAME } FbxMapping;

// One attribute of a mesh: its materials, texture coordinates, normals or colours.
typedef struct FbxLayerElement {
    FbxMapping mapping;
    int width; // numbers in a value
    FbxNumbers values, indices;
} FbxLayerElement;

enum { MAX_UV_SETS = 8 }; // as many as Blender and the engines allow

typedef struct FbxUvSet {
    const FbxRecord *record; // NULL past the last
    FbxLayerElement layer;   // read when a texture first wants it
} FbxUvSet;

typedef struct FbxMeshBuilder {
    Fbx *fbx;
    ImportMesh *mesh;
    FbxLayerElement materials, colours, normals;
    FbxUvSet uv_sets[MAX_UV_SETS];
    // MAP_ROLES for each material; NULL where it has no image, but for the base.
    const FbxLayerElement **uvs;
    Affine geometric;
    int polygon, first_corner; // of the current polygon
    LIST(uint32_t) vertices;   // at its corners
    LIST(vec3s) points;
    int *triangles; // scratch space, sized for the largest polygon so far
} FbxMeshBuilder;

static bool read_layer(Fbx *fbx, const FbxRecord *record, const char *values, const char *indices,
                       int width, FbxLayerElement *layer) {
    const FbxRecord *mapping = fbx_child(record, "MappingInformationType");
    layer->width = width;
    layer->mapping = fbx_string_is(mapping, 0, "ByPolygonVertex") ? BY_CORNER
                     : fbx_string_is(mapping, 0, "ByPolygon")     ? BY_POLYGON
                     : fbx_string_is(mapping, 0, "AllSame")       ? ALL_SAME
                                                                  : BY_VERTEX;
    bool direct = fbx_string_is(fbx_child(record, "ReferenceInformationType"), 0, "Direct");
    return fbx_array(fbx->import, record, values, &layer->values) &&
           (direct || !indices || fbx_array(fbx->import, record, indices, &layer->indices));
}

// A layer's value at a corner of the current polygon, or NULL.
static const double *value_at(const FbxMeshBuilder *builder, const FbxLayerElement *layer,
                              int corner) {
    int indices[] = {[BY_CORNER] = builder->first_corner + corner,
                     [BY_VERTEX] = (int)builder->vertices.items[corner],
                     [BY_POLYGON] = builder->polygon,
                     [ALL_SAME] = 0};
    int index = indices[layer->mapping], count = layer->values.count / layer->width;
    if (layer->indices.count)
        index =
            index < layer->indices.count ? import_index(layer->indices.items[index], count) : -1;
    return index >= 0 && index < count ? layer->values.items + index * layer->width : NULL;
}

// Exporters often write a colour set that is all white or all black, and show the material.
static bool is_blank(const FbxLayerElement *colours) {
    const double *items = colours->values.items;
    for (int i = 0; i < colours->values.count; i++)
        if (i % 4 < 3 && (items[i] != items[0] || (items[i] != 0 && items[i] != 1)))
            return false;
    return true;
}

// Games keep data in vertex colours too: occlusion in greys, and masks in single channels on black.
static bool is_mask(const FbxLayerElement *colours, const char *name) {
    bool all_grey = true, all_pure = true, any_black = false;
    for (int i = 0; i + 4 <= colours->values.count; i += 4) {
        const double *rgb = colours->values.items + i;
        int lit = (rgb[0] != 0) + (rgb[1] != 0) + (rgb[2] != 0);
        int full = (rgb[0] == 1) + (rgb[1] == 1) + (rgb[2] == 1);
        all_grey &= rgb[0] == rgb[1] && rgb[1] == rgb[2];
        all_pure &= lit <= 1 || lit == full;
        any_black |= !lit;
    }
    return all_grey || (all_pure && any_black) || text_contains_any_case(name, "mask");
}

static const char *layer_name(const Fbx *fbx, const FbxRecord *layer) {
    return text_decode(fbx->import->arena, fbx_bytes(fbx_child(layer, "Name"), 0));
}

// The set with a name, or else the first.
static FbxUvSet *find_uv_set(FbxMeshBuilder *builder, const char *name) {
    for (FbxUvSet *set = builder->uv_sets; name && *name && set < builder->uv_sets + MAX_UV_SETS;
         set++)
        if (fbx_string_is(fbx_child(set->record, "Name"), 0, name))
            return set;
    return builder->uv_sets;
}

static bool read_uvs(FbxMeshBuilder *builder, const FbxRecord *geometry) {
    const ImportMesh *mesh = builder->mesh;
    int count = 0;
    for (const FbxRecord *each = geometry->child; each && count < MAX_UV_SETS; each = each->next)
        if (!strcmp(each->name, "LayerElementUV"))
            builder->uv_sets[count++].record = each;
    builder->uvs = NEW(builder->fbx->import->arena, const FbxLayerElement *,
                       MAP_ROLES * mesh->materials.count);
    for (int i = 0; i < MAP_ROLES * mesh->materials.count; i++) {
        const TextureMap *map = &mesh->materials.items[i / MAP_ROLES]->maps[i % MAP_ROLES];
        if (!map->texture && i % MAP_ROLES != MAP_BASE)
            continue;
        FbxUvSet *set = find_uv_set(builder, map->uv_name);
        if (!set->layer.width &&
            !read_layer(builder->fbx, set->record, "UV", "UVIndex", 2, &set->layer))
            return false;
        builder->uvs[i] = &set->layer;
    }
    return true;
}

static bool read_layers(FbxMeshBuilder *builder, const FbxObject *model,
                        const FbxRecord *geometry) {
    Fbx *fbx = builder->fbx;
    ImportMesh *mesh = builder->mesh;
    FOR_EACH_CONNECTED(link, model, "Material", NULL) {
        LIST_ADD(fbx->import->arena, mesh->materials, fbx_read_material(fbx, link->object));
    }
    bool has_material = mesh->materials.count;
    if (!has_material)
        LIST_ADD(fbx->import->arena, mesh->materials, fbx_read_material(fbx, NULL));
    const FbxRecord *colours = fbx_child(geometry, "LayerElementColor");
    if (!read_layer(fbx, fbx_child(geometry, "LayerElementMaterial"), "Materials", NULL, 1,
                    &builder->materials) ||
        !read_uvs(builder, geometry) ||
        !read_layer(fbx, fbx_child(geometry, "LayerElementNormal"), "Normals", "NormalsIndex", 3,
                    &builder->normals) ||
        !read_layer(fbx, colours, "Colors", "ColorIndex", 4, &builder->colours))
        return false;
    if (is_blank(&builder->colours) ||
        (has_material && is_mask(&builder->colours, layer_name(fbx, colours))))
        builder->colours.values.count = 0;
    return true;
}

static FaceAttributes attributes_at(const FbxMeshBuilder *builder, int material,
                                    const int corners[3]) {
    FaceAttributes face = {0};
    for (int role = 0; role < MAP_ROLES; role++) {
        const FbxLayerElement *layer = builder->uvs[MAP_ROLES * material + role];
        int mapped = 0;
        for (int i = 0; layer && i < 3; i++) {
            const double *uv = value_at(builder, layer, corners[i]);
            if (uv)
                face.uvs[role][mapped++] = (vec2s){{(float)uv[0], (float)uv[1]}};
        }
        face.mapped[role] = mapped == 3;
    }
    for (int i = 0; i < 3; i++) {
        const double *xyz = value_at(builder, &builder->normals, corners[i]);
        if (xyz)
            face.normals[i] =
                affine_normal(builder->geometric, v3((float)xyz[0], (float)xyz[1], (float)xyz[2]));
    }
    vec3s sum = v3(0, 0, 0);
    int coloured = 0;
    for (int i = 0; i < 3; i++) {
        const double *rgb = value_at(builder, &builder->colours, corners[i]);
        if (rgb)
            sum = glms_vec3_add(sum, v3((float)rgb[0], (float)rgb[1], (float)rgb[2]));
        coloured += rgb != NULL;
    }
    face.coloured = coloured > 0;
    face.colour = glms_vec4(glms_vec3_divs(sum, max_int(coloured, 1)), 1);
    return face;
}

static bool add_polygon(FbxMeshBuilder *builder) {
    Import *import = builder->fbx->import;
    ImportMesh *mesh = builder->mesh;
    const uint32_t *vertices = builder->vertices.items;
    int count = builder->vertices.count;
    const double *slot = value_at(builder, &builder->materials, 0);
    int material = slot ? max_int(import_index(*slot, mesh->materials.count), 0) : 0;
    if (!import_allow_faces(import, (size_t)max_int(count - 2, 1)))
        return false;
    if (count == 2)
        LIST_ADD(
            import->arena, mesh->lines,
            (lope_line){{vertices[0], vertices[1]}, 0, mesh->materials.items[material]->plain});
    if (count > 2)
        polygon_triangulate(builder->points.items, count, builder->triangles);
    bool mirrored = affine_determinant(builder->geometric) < 0;
    for (int t = 0; t < count - 2; t++) {
        int corners[3];
        uint32_t ordered[3];
        for (int i = 0; i < 3; i++) {
            corners[i] = builder->triangles[3 * t + (mirrored ? 2 - i : i)];
            ordered[i] = vertices[corners[i]];
        }
        FaceAttributes attributes = attributes_at(builder, material, corners);
        import_add_face(import, mesh, ordered, material, &attributes);
    }
    return true;
}

// The last corner of each polygon is stored as -1 - vertex.
static bool read_polygons(FbxMeshBuilder *builder, const FbxRecord *geometry) {
    Import *import = builder->fbx->import;
    size_t length = fbx_array_length(geometry, "PolygonVertexIndex");
    FbxNumbers corners;
    if ((length / 3 > MAX_FACES && !import_allow_faces(import, length / 3)) ||
        !fbx_array(import, geometry, "PolygonVertexIndex", &corners))
        return false;
    for (int i = 0; i < corners.count; i++) {
        double stored = corners.items[i];
        int vertex = import_index(stored < 0 ? -1 - stored : stored, builder->mesh->vertex_count);
        if (vertex < 0)
            return fail(import->ctx, ERROR_DAMAGED,
                        "is damaged: a face of \"%s\" uses a vertex that is not there; "
                        "export it again",
                        builder->mesh->name);
        int capacity = builder->points.capacity;
        LIST_ADD(import->arena, builder->vertices, (uint32_t)vertex);
        LIST_ADD(import->arena, builder->points, builder->mesh->positions[vertex]);
        if (builder->points.capacity > capacity)
            builder->triangles = NEW(import->arena, int, 3 * builder->points.capacity);
        if (stored >= 0 && i + 1 < corners.count)
            continue;
        if (!add_polygon(builder))
            return false;
        builder->polygon++;
        builder->first_corner = i + 1;
        builder->vertices.count = builder->points.count = 0;
    }
    return true;
}

bool fbx_read_mesh(Fbx *fbx, const FbxObject *model) {
    Import *import = fbx->import;
    FbxObject *geometry = fbx_connected(model, "Geometry", "Mesh");
    ImportMesh mesh = {.name = import->nodes.items[model->model->node].name,
                       .node = model->model->node};
    if (!geometry) {
        if (fbx_connected(model, "Geometry", "NurbsSurface"))
            note(import->ctx, "skipped NURBS surfaces; convert them to polygons");
        return true;
    }
    FbxNumbers points;
    if (!fbx_allow_visit(fbx, geometry) ||
        !import_allow_vertices(import, fbx_array_length(geometry->record, "Vertices") / 3) ||
        !fbx_array(import, geometry->record, "Vertices", &points))
        return false;
    if (points.count < 3)
        return true;
    Affine geometric = fbx_geometric_transform(model);
    mesh.vertex_count = points.count / 3;
    mesh.positions = NEW(import->arena, vec3s, mesh.vertex_count);
    for (int v = 0; v < mesh.vertex_count; v++)
        mesh.positions[v] = affine_point(geometric, fbx_vector(points, v));
    FbxMeshBuilder builder = {.fbx = fbx, .mesh = &mesh, .geometric = geometric};
    if (!read_layers(&builder, model, geometry->record) ||
        !read_polygons(&builder, geometry->record) ||
        !fbx_read_deformers(fbx, geometry, geometric, &mesh))
        return false;
    LIST_ADD(import->arena, import->meshes, mesh);
    return true;
}
