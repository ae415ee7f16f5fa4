// FBX's geometry: control points, polygons, and the layers that colour them.
#include "read/fbx/parts.h"

#include "read/polygon.h"

typedef enum { BY_CORNER, BY_VERTEX, BY_POLYGON, ALL_SAME } Mapping;

// Values that are spread over a mesh: its materials, texture coordinates or colours.
typedef struct Layer {
    Mapping mapping;
    int width; // numbers in a value
    FbxNumbers values, indices;
} Layer;

typedef struct Builder {
    Fbx *fbx;
    ImportMesh *mesh;
    const Paint **paints; // one for each of the mesh's materials
    Layer materials, uvs, colours;
    bool mirrored;
    int polygon, first_corner; // of the polygon in hand
    LIST(uint32_t) vertices;   // at its corners
    LIST(vec3s) points;
    int *triangles; // room for those of the largest polygon so far
} Builder;

static bool read_layer(Fbx *fbx, const FbxRecord *record, const char *values, const char *indices,
                       int width, Layer *layer) {
    const FbxRecord *mapping = fbx_child(record, "MappingInformationType");
    layer->width = width;
    layer->mapping = fbx_string_is(mapping, 0, "ByPolygonVertex") ? BY_CORNER
                     : fbx_string_is(mapping, 0, "ByPolygon")     ? BY_POLYGON
                     : fbx_string_is(mapping, 0, "AllSame")       ? ALL_SAME
                                                                  : BY_VERTEX;
    bool direct = fbx_string_is(fbx_child(record, "ReferenceInformationType"), 0, "Direct");
    return fbx_array(fbx->rig, record, values, &layer->values) &&
           (direct || !indices || fbx_array(fbx->rig, record, indices, &layer->indices));
}

// A layer's value at a corner of the polygon in hand, or NULL.
static const double *value_at(const Builder *builder, const Layer *layer, int corner) {
    int places[] = {[BY_CORNER] = builder->first_corner + corner,
                    [BY_VERTEX] = (int)builder->vertices.items[corner],
                    [BY_POLYGON] = builder->polygon,
                    [ALL_SAME] = 0};
    int place = places[layer->mapping], count = layer->values.count / layer->width;
    if (layer->indices.count)
        place =
            place < layer->indices.count ? import_index(layer->indices.items[place], count) : -1;
    return place >= 0 && place < count ? layer->values.items + place * layer->width : NULL;
}

// Exporters often write a colour set that is all white or all black, and show the material.
static bool is_blank(const Layer *colours) {
    const double *items = colours->values.items;
    for (int i = 0; i < colours->values.count; i++)
        if (i % 4 < 3 && (items[i] != items[0] || (items[i] != 0 && items[i] != 1)))
            return false;
    return true;
}

static bool read_layers(Builder *builder, const FbxObject *model, const FbxRecord *geometry) {
    Fbx *fbx = builder->fbx;
    Arena *arena = fbx->rig->arena;
    LIST(const Paint *) paints = {0};
    bool textured = false;
    FOR_EACH_PART(link, model, "Material", NULL) {
        const Paint *paint = fbx_read_material(fbx, link->object);
        LIST_ADD(arena, paints, paint);
        textured |= paint->texture != NULL;
    }
    if (!paints.count) {
        Paint plain = paint_default();
        LIST_ADD(arena, paints, COPY(arena, &plain, 1));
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

// A texture hides the vertices' colours, which hide the material's.
static uint32_t face_colour(const Builder *builder, const Paint *paint, const int corners[3]) {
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

static bool add_polygon(Builder *builder) {
    Import *rig = builder->fbx->rig;
    ImportMesh *mesh = builder->mesh;
    const uint32_t *vertices = builder->vertices.items;
    int count = builder->vertices.count;
    const double *slot = value_at(builder, &builder->materials, 0);
    int material = slot ? max_int(import_index(*slot, mesh->materials.count), 0) : 0;
    const Paint *paint = builder->paints[material];
    if (!import_allow_faces(rig, (size_t)max_int(count - 2, 1)))
        return false;
    if (count == 2)
        LIST_ADD(rig->arena, mesh->lines, (lope_line){{vertices[0], vertices[1]}, 0, paint->flat});
    if (count > 2)
        polygon_triangulate(builder->points.items, count, builder->triangles);
    for (int t = 0; t < count - 2; t++) {
        const int *corners = builder->triangles + 3 * t;
        lope_triangle triangle = {.colour = face_colour(builder, paint, corners)};
        for (int i = 0; i < 3; i++)
            triangle.corners[builder->mirrored ? 2 - i : i] = vertices[corners[i]];
        LIST_ADD(rig->arena, mesh->triangles, triangle);
        LIST_ADD(rig->arena, mesh->triangle_materials, material);
    }
    return true;
}

// The last corner of each polygon is stored as -1 - vertex.
static bool read_polygons(Builder *builder, const FbxRecord *geometry) {
    Import *rig = builder->fbx->rig;
    size_t length = fbx_array_length(geometry, "PolygonVertexIndex");
    FbxNumbers corners;
    if ((length / 3 > MAX_FACES && !import_allow_faces(rig, length / 3)) ||
        !fbx_array(rig, geometry, "PolygonVertexIndex", &corners))
        return false;
    for (int i = 0; i < corners.count; i++) {
        double stored = corners.items[i];
        int vertex = import_index(stored < 0 ? -1 - stored : stored, builder->mesh->vertex_count);
        if (vertex < 0)
            return fail(rig->ctx, ERROR_DAMAGED,
                        "is damaged: a face of \"%s\" uses a vertex that is not there; "
                        "export it again",
                        builder->mesh->name);
        int room = builder->points.capacity;
        LIST_ADD(rig->arena, builder->vertices, (uint32_t)vertex);
        LIST_ADD(rig->arena, builder->points, builder->mesh->positions[vertex]);
        if (builder->points.capacity > room)
            builder->triangles = NEW(rig->arena, int, 3 * builder->points.capacity);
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
    Import *rig = fbx->rig;
    FbxObject *geometry = fbx_part(model, "Geometry", "Mesh");
    ImportMesh mesh = {.name = rig->nodes.items[model->model->node].name,
                       .node = model->model->node};
    if (!geometry) {
        if (fbx_part(model, "Geometry", "NurbsSurface"))
            note(rig->ctx, "skipped NURBS surfaces; convert them to polygons");
        return true;
    }
    FbxNumbers points;
    if (!fbx_allow_visit(fbx, geometry) ||
        !import_allow_vertices(rig, fbx_array_length(geometry->record, "Vertices") / 3) ||
        !fbx_array(rig, geometry->record, "Vertices", &points))
        return false;
    if (points.count < 3)
        return true;
    Affine geometric = fbx_geometric_transform(model);
    mesh.vertex_count = points.count / 3;
    mesh.positions = NEW(rig->arena, vec3s, mesh.vertex_count);
    for (int v = 0; v < mesh.vertex_count; v++)
        mesh.positions[v] = affine_point(geometric, fbx_vector(points, v));
    Builder builder = {.fbx = fbx, .mesh = &mesh, .mirrored = affine_determinant(geometric) < 0};
    if (!read_layers(&builder, model, geometry->record) ||
        !read_polygons(&builder, geometry->record) ||
        !fbx_read_deformers(fbx, geometry, geometric, &mesh))
        return false;
    LIST_ADD(rig->arena, rig->meshes, mesh);
    return true;
}
