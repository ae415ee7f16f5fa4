// glTF's binary data: buffers, the views into them, and the accessors that give those a type.
#include "read/gltf/data.h"
#include "base/base64.h"

#include "base/endian.h"
#include "base/text.h"
#include "read/gltf/component.h"
#include "read/gltf/meshopt.h"
#include "read/import/linked.h"

#include <stdlib.h>

const Json *gltf_item(const Gltf *gltf, const char *list, const Json *index) {
    return json_pick(json_get(gltf->root, list), index);
}

const Json *gltf_extension(const Json *object, const char *name) {
    return json_get(json_get(object, "extensions"), name);
}

const char *gltf_uri_path(Arena *arena, const char *uri) {
    Buffer path = {.arena = arena};
    for (const char *c = uri; *c; c++) {
        char digits[3] = {0};
        bool escape = *c == '%' && strspn(strncpy(digits, c + 1, 2), "0123456789abcdefABCDEF") == 2;
        buffer_byte(&path, escape ? (unsigned)strtoul(digits, NULL, 16) : (uint8_t)*c);
        c += escape ? 2 : 0;
    }
    return text_decode(arena, buffer_bytes(&path));
}

bool gltf_read_uri(Gltf *gltf, const char *uri, Bytes *bytes) {
    Import *import = gltf->import;
    if (!text_starts_any_case(uri, "data:"))
        return linked_file(import, gltf->source, gltf_uri_path(import->arena, uri), bytes);
    const char *base64 = strstr(uri, ";base64,");
    Buffer data = {.arena = import->arena};
    if (!base64 || !base64_decode(&data, string_bytes(base64 + strlen(";base64,"))))
        return gltf_damaged(gltf, "a data URI is not base64");
    *bytes = buffer_bytes(&data);
    return true;
}

// The range of a buffer that a view, or its meshopt extension, refers to.
static bool read_range(Gltf *gltf, const Json *range, Bytes *bytes) {
    const Json *index = json_get(range, "buffer"), *buffer = gltf_item(gltf, "buffers", index);
    if (!buffer->kind)
        return gltf_damaged(gltf, "it uses a buffer or a view that is not there");
    Bytes *contents = &gltf->buffers[json_integer(index, 0)];
    const char *uri = json_string(json_get(buffer, "uri"));
    if (!*uri)
        *contents = gltf->chunk;
    else if (!contents->data && !gltf_read_uri(gltf, uri, contents))
        return false;
    int offset = json_integer(json_get(range, "byteOffset"), 0);
    int length = json_integer(json_get(range, "byteLength"), -1);
    if (offset < 0 || length <= 0 || (size_t)offset + (size_t)length > contents->size)
        return fail(gltf->import->ctx, ERROR_DAMAGED,
                    "is cut short or damaged: a view runs past the end of its "
                    "buffer; download or export it again");
    *bytes = (Bytes){contents->data + offset, (size_t)length};
    return true;
}

static bool read_compressed(Gltf *gltf, const Json *range, Bytes *bytes) {
    int count = json_integer(json_get(range, "count"), -1);
    int stride = json_integer(json_get(range, "byteStride"), -1);
    Bytes packed;
    if (!read_range(gltf, range, &packed))
        return false;
    if (count <= 0 || stride <= 0)
        return gltf_damaged(gltf, "a compressed view has no size");
    if (!import_allow_bytes(gltf->import, (size_t)count, (size_t)stride))
        return false;
    MeshoptStream stream = {.packed = packed,
                            .count = (size_t)count,
                            .stride = (size_t)stride,
                            .mode = json_string(json_get(range, "mode")),
                            .filter = json_string(json_get(range, "filter"))};
    uint8_t *data = arena_new(gltf->import->arena, stream.count, stream.stride);
    if (!meshopt_unpack(gltf->import->ctx, &stream, data))
        return false;
    *bytes = (Bytes){data, stream.count * stream.stride};
    return true;
}

bool gltf_read_view(Gltf *gltf, const Json *index, Bytes *bytes) {
    const Json *view = gltf_item(gltf, "bufferViews", index);
    const Json *compressed = gltf_extension(view, "EXT_meshopt_compression");
    if (!compressed->kind)
        return read_range(gltf, view, bytes);
    Bytes *unpacked = &gltf->views[json_integer(index, 0)];
    if (!unpacked->data && !read_compressed(gltf, compressed, unpacked))
        return false;
    *bytes = *unpacked;
    return true;
}

// How an array of elements is stored.
typedef struct GltfLayout {
    int component, width, count;
    bool normalized;
} GltfLayout;

static float component_at(const GltfLayout *layout, const uint8_t *at) {
    switch (layout->component) {
    case COMPONENT_BYTE:
        return layout->normalized ? fmaxf((int8_t)*at / 127.0f, -1) : (int8_t)*at;
    case COMPONENT_UNSIGNED_BYTE:
        return *at / (layout->normalized ? 255.0f : 1);
    case COMPONENT_SHORT:
        return layout->normalized ? fmaxf((int16_t)little_u16(at) / 32767.0f, -1)
                                  : (int16_t)little_u16(at);
    case COMPONENT_UNSIGNED_SHORT:
        return little_u16(at) / (layout->normalized ? 65535.0f : 1);
    case COMPONENT_UNSIGNED_INT:
        return (float)little_u32(at);
    default:
        return float_from_bits(little_u32(at));
    }
}

// Without `data` the numbers are zero.
static bool convert_elements(Gltf *gltf, GltfLayout layout, const uint8_t *data, size_t stride,
                             float **numbers) {
    size_t size = component_size(layout.component);
    if (!import_allow_bytes(gltf->import, (size_t)layout.count + 4,
                            (size_t)layout.width * sizeof(float)))
        return false;
    float *out = *numbers = NEW(gltf->import->arena, float, layout.count *layout.width);
    for (size_t e = 0; data && e < (size_t)layout.count; e++)
        for (size_t i = 0; i < (size_t)layout.width; i++)
            *out++ = component_at(&layout, data + e * stride + i * size);
    return true;
}

// Reads the elements at an object's `bufferView` and `byteOffset`; without a view they are zero.
static bool read_elements(Gltf *gltf, const Json *object, GltfLayout layout, float **numbers) {
    const Json *index = json_get(object, "bufferView");
    size_t element = component_size(layout.component) * (size_t)layout.width;
    const Json *view = gltf_item(gltf, "bufferViews", index);
    int offset = json_integer(json_get(object, "byteOffset"), 0);
    int stride = json_integer(json_get(view, "byteStride"), 0);
    stride = stride ? stride : (int)element;
    Bytes bytes = {0};
    if (!element || layout.count < 0 || offset < 0 || stride < 0)
        return gltf_damaged(gltf, "an accessor has a wrong type, count or offset");
    if (index->kind && !gltf_read_view(gltf, index, &bytes))
        return false;
    if (index->kind && layout.count &&
        (uint64_t)offset + (uint64_t)stride * (uint64_t)(layout.count - 1) + element > bytes.size)
        return gltf_damaged(gltf, "an accessor has a count larger than its data");
    const uint8_t *first = bytes.data && layout.count ? bytes.data + offset : NULL;
    return convert_elements(gltf, layout, first, (size_t)stride, numbers);
}

static bool apply_sparse(Gltf *gltf, const Json *sparse, GltfLayout layout, float *numbers) {
    const Json *indices = json_get(sparse, "indices");
    int count = json_integer(json_get(sparse, "count"), -1), element_count = layout.count;
    GltfLayout index_layout = {.component = json_integer(json_get(indices, "componentType"), 0),
                               .width = 1,
                               .count = count};
    layout.count = count;
    float *targets, *values;
    if (!read_elements(gltf, indices, index_layout, &targets) ||
        !read_elements(gltf, json_get(sparse, "values"), layout, &values))
        return false;
    for (int i = 0; i < count; i++) {
        int target = import_index(targets[i], element_count);
        if (target < 0)
            return gltf_damaged(gltf, "a sparse accessor sets an element that is not there");
        memcpy(numbers + target * layout.width, values + i * layout.width,
               (size_t)layout.width * sizeof *values);
    }
    return true;
}

int gltf_width(const Json *accessor) {
    static const char *const types[] = {[1] = "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};
    for (int width = 1; width < COUNT_OF(types); width++)
        if (types[width] && !strcmp(types[width], json_string(json_get(accessor, "type"))))
            return width;
    return 0;
}

// NULL for an accessor that was not compressed.
static const GltfUnpacked *find_unpacked(const Gltf *gltf, const Json *index) {
    if (!gltf->unpacked || !gltf_item(gltf, "accessors", index)->kind)
        return NULL;
    const GltfUnpacked *unpacked = &gltf->unpacked[json_integer(index, 0)];
    return unpacked->source ? unpacked : NULL;
}

size_t gltf_count(const Gltf *gltf, const Json *index) {
    const GltfUnpacked *unpacked = find_unpacked(gltf, index);
    if (unpacked)
        return unpacked->count;
    return (size_t)max_int(json_integer(json_get(gltf_item(gltf, "accessors", index), "count"), 0),
                           0);
}

bool gltf_read_accessor(Gltf *gltf, const Json *index, int width, GltfElements *elements) {
    *elements = (GltfElements){.width = width};
    if (!index->kind)
        return true;
    const Json *accessor = gltf_item(gltf, "accessors", index);
    const Json *sparse = json_get(accessor, "sparse");
    GltfLayout layout = {.component = json_integer(json_get(accessor, "componentType"), 0),
                         .width = gltf_width(accessor),
                         .count = json_integer(json_get(accessor, "count"), -1),
                         .normalized = json_number(json_get(accessor, "normalized"), 0) != 0};
    const GltfUnpacked *unpacked = find_unpacked(gltf, index);
    if (unpacked)
        layout = (GltfLayout){.component = unpacked->component,
                              .width = unpacked->width,
                              .count = (int)unpacked->count,
                              .normalized = layout.normalized};
    if (layout.width < width)
        return gltf_damaged(gltf, "an accessor has a wrong type, count or offset");
    size_t element = component_size(layout.component) * (size_t)layout.width;
    float *numbers;
    bool read = unpacked ? convert_elements(gltf, layout, unpacked->data, element, &numbers)
                         : read_elements(gltf, accessor, layout, &numbers);
    if (!read || (sparse->kind && !apply_sparse(gltf, sparse, layout, numbers)))
        return false;
    *elements = (GltfElements){numbers, layout.count, layout.width};
    return true;
}
