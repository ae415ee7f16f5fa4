// Unpacks the primitives of KHR_draco_mesh_compression into the accessors that stand for them.
#include "read/gltf/draco.h"

#include "base/platform.h"
#include "read/gltf/component.h"
#include "read/gltf/draco_header.h"

#include <string.h>

typedef struct DracoPrimitive {
    const Json *json, *extension;
    Bytes stream;
} DracoPrimitive;

typedef LIST(DracoPrimitive) DracoPrimitives;

#if defined(__wasm__) || defined(LOPE_WITH_DRACO)

// Makes room for an accessor's elements. NULL comes with an error.
static void *allocate(Gltf *gltf, const DracoPrimitive *primitive, const Json *index,
                      GltfUnpacked elements) {
    size_t size = component_size(elements.component) * (size_t)elements.width;
    if (!gltf_item(gltf, "accessors", index)->kind || !size) {
        (void)gltf_damaged(gltf, "a Draco mesh has no accessor for its faces or an attribute");
        return NULL;
    }
    GltfUnpacked *unpacked = &gltf->unpacked[json_integer(index, 0)];
    if (unpacked->source && unpacked->source != primitive->stream.data) {
        (void)gltf_damaged(gltf, "two Draco meshes have one accessor");
        return NULL;
    }
    if (!import_allow_bytes(gltf->import, elements.count, size))
        return NULL;
    *unpacked = elements;
    unpacked->source = primitive->stream.data;
    return unpacked->data = arena_new(gltf->import->arena, elements.count, size);
}

// The counts are the decoder's: some exporters leave the accessors with those from before encoding.
static bool copy_mesh(Gltf *gltf, const DracoPrimitive *primitive, const DracoMesh *mesh,
                      DracoCounts counts) {
    GltfUnpacked corners = {
        .count = 3 * (size_t)counts.faces, .component = COMPONENT_UNSIGNED_INT, .width = 1};
    uint32_t *indices = allocate(gltf, primitive, json_get(primitive->json, "indices"), corners);
    if (!indices)
        return false;
    draco_copy_faces(mesh, indices);
    const Json *ids = json_get(primitive->extension, "attributes");
    for (int a = 0; ids->kind == JSON_OBJECT && a < ids->count; a++) {
        const Json *id = &ids->items[a];
        const Json *index = json_get(json_get(primitive->json, "attributes"), id->key);
        const Json *accessor = gltf_item(gltf, "accessors", index);
        if (!index->kind)
            continue;
        GltfUnpacked values = {.count = counts.vertices,
                               .component = json_integer(json_get(accessor, "componentType"), 0),
                               .width = gltf_width(accessor)};
        void *data = allocate(gltf, primitive, index, values);
        if (!data)
            return false;
        if (!draco_copy_attribute(mesh, json_integer(id, -1), values.component, values.width, data))
            return gltf_damaged(gltf, "its Draco data do not match their accessors");
    }
    return true;
}

static bool unpack(Gltf *gltf, const DracoPrimitive *primitive) {
    DracoCounts counts;
    DracoMesh *mesh = draco_decode(primitive->stream.data, primitive->stream.size, &counts);
    if (!mesh)
        return gltf_damaged(gltf, "its Draco data do not unpack");
    bool ok = copy_mesh(gltf, primitive, mesh, counts);
    draco_free(mesh);
    return ok;
}

#else

static bool unpack(Gltf *gltf, const DracoPrimitive *primitive) {
    (void)primitive;
    return fail(
        gltf->import->ctx, ERROR_UNAVAILABLE,
        IS_WINDOWS
            ? "is compressed with Draco, which lope.exe lacks; export it without compression, or " TRY_WEBASSEMBLY
            : "is compressed with Draco; install libdraco-dev and build lope again in a new "
              "folder, or export it without compression");
}

#endif

// Where the extension is optional, a primitive holds its vertices uncompressed too.
static bool needs_unpacking(const Gltf *gltf, const Json *primitive) {
    const Json *positions = json_get(json_get(primitive, "attributes"), "POSITION");
    return gltf_extension(primitive, DRACO_EXTENSION)->kind &&
           !json_get(gltf_item(gltf, "accessors", positions), "bufferView")->kind;
}

// `totals` is an import that only counts, as the real one will count the meshes when it reads them.
static bool list_primitive(Gltf *gltf, const Json *json, Import *totals, DracoPrimitives *list) {
    enum { TRIANGLES = 4 };
    Import *import = gltf->import;
    DracoPrimitive primitive = {.json = json, .extension = gltf_extension(json, DRACO_EXTENSION)};
    if (json_integer(json_get(json, "mode"), TRIANGLES) != TRIANGLES)
        return fail(import->ctx, ERROR_UNSUPPORTED,
                    "has Draco data that are not triangles; export it without compression");
    DracoCounts counts;
    if (!gltf_read_view(gltf, json_get(primitive.extension, "bufferView"), &primitive.stream) ||
        !draco_read_header(import->ctx, primitive.stream, &counts) ||
        !import_allow_vertices(totals, counts.vertices) ||
        !import_allow_faces(totals, counts.faces) ||
        !import_allow_bytes(import, primitive.stream.size, 1))
        return false;
    LIST_ADD(import->arena, *list, primitive);
    return true;
}

bool gltf_unpack_draco(Gltf *gltf) {
    const Json *meshes = json_get(gltf->root, "meshes");
    Import totals = {.ctx = gltf->import->ctx};
    DracoPrimitives list = {0};
    for (int m = 0; m < meshes->count; m++) {
        const Json *primitives = json_get(json_at(meshes, m), "primitives");
        for (int p = 0; p < primitives->count; p++)
            if (needs_unpacking(gltf, json_at(primitives, p)) &&
                !list_primitive(gltf, json_at(primitives, p), &totals, &list))
                return false;
    }
    if (list.count)
        gltf->unpacked =
            NEW(gltf->import->arena, GltfUnpacked, json_get(gltf->root, "accessors")->count);
    for (int p = 0; p < list.count; p++)
        if (!unpack(gltf, &list.items[p]))
            return false;
    return true;
}
