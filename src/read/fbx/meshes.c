// FBX's geometry: control points, polygons, and the layers that colour them.
#include "read/fbx/meshes.h"

#include "read/fbx/deformers.h"
#include "read/fbx/materials.h"
#include "read/fbx/models.h"

#include "read/import/triangulate.h"

typedef enum { BY_CORNER, BY_VERTEX, BY_POLYGON, ALL_SAME } FbxMapping;

// One attribute of a mesh: its materials, texture coordinates or colours.
typedef struct FbxLayerElement {
    FbxMapping mapping;
    int width; // numbers in a value
    FbxNumbers values, indices;
} FbxLayerElement;

typedef struct FbxMeshBuilder {
    Fbx *fbx;
    ImportMesh *mesh;
    const Paint **paints; // one for each of the mesh's materials
    FbxLayerElement materials, uvs, colours;
    bool mirrored;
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

static bool read_layers(FbxMeshBuilder *builder, const FbxObject *model,
                        const FbxRecord *geometry) {
    Fbx *fbx = builder->fbx;
    Arena *arena = fbx->import->arena;
    LIST(const Paint *) paints = {0};
    bool textured = false;
    FOR_EACH_CONNECTED(link, model, "Material", NULL) {
        const Paint *paint = fbx_read_material(fbx, link->object);
        LIST_ADD(arena, paints, paint);
        textured |= paint->texture != NULL;
    }
    if (!paints.count) {
        Paint fallback = paint_default();
        LIST_ADD(arena, paints, COPY(arena, &fallback, 1));
    }
    for (int i = 0; i < paints.count; i++)
        LIST_ADD(arena, builder->mesh->materials, paints.items[i]->name);
    builder->paints = paints.items;
    const FbxRecord *uvs = textured ? fbx_child(geometry, "LayerElementUV") : NULL;
    if (!read_layer(fbx, fbx_child(geometry, "LayerElementMaterial"), "Materials", NULL, 1,
                    &builder->materials) ||
        !read_layer(fbx, uvs, "UV", "UVIndex", 2, &builder->uvs) ||
        !read_layer(fbx, fbx_child(geometry, "LayerElementColor"), "Colors", "ColorIndex", 4,
                    &builder->colours))
        return false;
    if (is_blank(&builder->colours))
        builder->colours.values.count = 0;
    return true;
}

// A texture overrides vertex colours, which override the material's colour.
static uint32_t face_colour(const FbxMeshBuilder *builder, const Paint *paint,
                            const int corners[3]) {
    vec2s uvs[3];
    vec3s sum = v3(0, 0, 0);
    int mapped = 0, coloured = 0;
    for (int i = 0; i < 3; i++) {
        const double *uv = value_at(builder, &builder->uvs, corners[i]);
        const double *rgb = value_at(builder, &builder->colours, corners[i]);
        if (uv)
            uvs[mapped++] = (vec2s){{(float)uv[0], (float)uv[1]}};
        if (rgb)
            sum = glms_vec3_add(sum, v3((float)rgb[0], (float)rgb[1], (float)rgb[2]));
        coloured += rgb != NULL;
    }
    if (paint->texture && mapped == 3)
        return paint_face(paint, uvs, NULL);
    return coloured ? colour_pack(glms_vec3_divs(sum, coloured)) : paint->flat;
}

static bool add_polygon(FbxMeshBuilder *builder) {
    Import *import = builder->fbx->import;
    ImportMesh *mesh = builder->mesh;
    const uint32_t *vertices = builder->vertices.items;
    int count = builder->vertices.count;
    const double *slot = value_at(builder, &builder->materials, 0);
    int material = slot ? max_int(import_index(*slot, mesh->materials.count), 0) : 0;
    const Paint *paint = builder->paints[material];
    if (!import_allow_faces(import, (size_t)max_int(count - 2, 1)))
        return false;
    if (count == 2)
        LIST_ADD(import->arena, mesh->lines,
                 (lope_line){{vertices[0], vertices[1]}, 0, paint->flat});
    if (count > 2)
        polygon_triangulate(builder->points.items, count, builder->triangles);
    for (int t = 0; t < count - 2; t++) {
        const int *corners = builder->triangles + 3 * t;
        lope_triangle triangle = {.colour = face_colour(builder, paint, corners)};
        for (int i = 0; i < 3; i++)
            triangle.corners[builder->mirrored ? 2 - i : i] = vertices[corners[i]];
        LIST_ADD(import->arena, mesh->triangles, triangle);
        LIST_ADD(import->arena, mesh->triangle_materials, material);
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
    FbxMeshBuilder builder = {
        .fbx = fbx, .mesh = &mesh, .mirrored = affine_determinant(geometric) < 0};
    if (!read_layers(&builder, model, geometry->record) ||
        !read_polygons(&builder, geometry->record) ||
        !fbx_read_deformers(fbx, geometry, geometric, &mesh))
        return false;
    LIST_ADD(import->arena, import->meshes, mesh);
    return true;
}
