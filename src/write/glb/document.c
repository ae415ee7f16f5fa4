// Accessors, buffer views and the GLB container.
#include "write/glb/document.h"

#include "base/maths.h"

#include <string.h>

enum { GLB_VERSION = 2, FILE_HEADER = 12, CHUNK_HEADER = 8, MAX_WIDTH = 16 };

GlbDocument document_new(Arena *arena) {
    Buffer empty = {.arena = arena};
    GlbDocument document = {
        .arena = arena, .json = empty, .accessors = empty, .views = empty, .binary = empty};
    buffer_text(&document.json, "{");
    return document;
}

void json_next(Buffer *json) {
    if (json->size && !strchr("[{", json->data[json->size - 1]))
        buffer_byte(json, ',');
}

void json_floats(Buffer *json, const char *key, const float *values, int count) {
    json_next(json);
    buffer_printf(json, "\"%s\":[", key);
    for (int i = 0; i < count; i++)
        buffer_printf(json, "%s%.9g", i ? "," : "", values[i]);
    buffer_byte(json, ']');
}

static void pad(Buffer *buffer, unsigned byte) {
    while (buffer->size % 4)
        buffer_byte(buffer, byte);
}

// Makes a view of what has been stored since `start`.
static int finish_view(GlbDocument *document, size_t start, GltfBufferTarget usage) {
    Buffer *binary = &document->binary;
    json_next(&document->views);
    buffer_printf(&document->views, "{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu", start,
                  binary->size - start);
    if (usage)
        buffer_printf(&document->views, ",\"target\":%d", usage);
    buffer_byte(&document->views, '}');
    pad(binary, 0);
    return document->view_count++;
}

int document_add_bytes(GlbDocument *document, Bytes bytes) {
    size_t start = document->binary.size;
    buffer_add(&document->binary, bytes.data, bytes.size);
    return finish_view(document, start, GLTF_OTHER);
}

// Stores numbers little-endian, and returns their view.
static int add_view(GlbDocument *document, const void *numbers, size_t count,
                    GltfComponentType component, GltfBufferTarget usage) {
    Buffer *binary = &document->binary;
    size_t start = binary->size;
    for (size_t i = 0; i < count; i++) {
        if (component == GLTF_U16) {
            buffer_u16(binary, ((const uint16_t *)numbers)[i]);
        } else {
            uint32_t bits;
            memcpy(&bits, (const char *)numbers + i * sizeof bits, sizeof bits);
            buffer_u32(binary, bits);
        }
    }
    return finish_view(document, start, usage);
}

static void add_bounds(Buffer *json, AccessorData array) {
    const float *values = array.items;
    float low[MAX_WIDTH], high[MAX_WIDTH];
    for (int c = 0; c < array.width; c++) {
        low[c] = high[c] = values[c];
        for (size_t i = 1; i < (size_t)array.count; i++) {
            float value = values[i * (size_t)array.width + (size_t)c];
            low[c] = value < low[c] ? value : low[c];
            high[c] = value > high[c] ? value : high[c];
        }
    }
    json_floats(json, "min", low, array.width);
    json_floats(json, "max", high, array.width);
}

// Returns false, having added nothing, where the whole array is hardly larger.
static bool add_sparse(GlbDocument *document, AccessorData array) {
    Arena arena = {0};
    LIST(uint32_t) indices = {0};
    LIST(float) values = {0};
    for (int i = 0; i < array.count; i++) {
        const float *item = (const float *)array.items + (size_t)i * (size_t)array.width;
        bool kept = i == 0; // a list may not be empty
        for (int c = 0; c < array.width; c++)
            kept |= item[c] != 0;
        if (kept)
            LIST_ADD(&arena, indices, (uint32_t)i);
        for (int c = 0; kept && c < array.width; c++)
            LIST_ADD(&arena, values, item[c]);
    }
    bool smaller = indices.count < array.count / 4;
    if (smaller) {
        int first = add_view(document, indices.items, (size_t)indices.count, GLTF_U32, GLTF_OTHER);
        int second = add_view(document, values.items, (size_t)values.count, GLTF_FLOAT, GLTF_OTHER);
        buffer_printf(
            &document->accessors,
            ",\"sparse\":{\"count\":%d,\"indices\":{\"bufferView\":%d,\"componentType\":%d},"
            "\"values\":{\"bufferView\":%d}}",
            indices.count, first, GLTF_U32, second);
    }
    arena_free(&arena);
    return smaller;
}

int document_add(GlbDocument *document, AccessorData array) {
    static const char *const types[] = {
        [1] = "SCALAR", [2] = "VEC2", [3] = "VEC3", [4] = "VEC4", [16] = "MAT4"};
    Buffer *json = &document->accessors;
    json_next(json);
    buffer_printf(json, "{\"type\":\"%s\",\"componentType\":%d,\"count\":%d%s", types[array.width],
                  array.component, array.count, array.normalised ? ",\"normalized\":true" : "");
    if (array.bounded)
        add_bounds(json, array);
    if (!array.sparse || !add_sparse(document, array))
        buffer_printf(json, ",\"bufferView\":%d",
                      add_view(document, array.items, (size_t)array.count * (size_t)array.width,
                               array.component, array.usage));
    buffer_byte(json, '}');
    return document->accessor_count++;
}

static void add_chunk(Buffer *out, const char type[4], const Buffer *contents) {
    buffer_u32(out, (uint32_t)contents->size);
    buffer_add(out, type, 4);
    buffer_add(out, contents->data, contents->size);
}

bool document_finish(Context *ctx, GlbDocument *document, Buffer *out) {
    Buffer *json = &document->json;
    buffer_printf(json,
                  ",\"accessors\":[%s],\"bufferViews\":[%s],\"buffers\":[{\"byteLength\":%zu}]}",
                  buffer_string(&document->accessors), buffer_string(&document->views),
                  document->binary.size);
    pad(json, ' ');
    uint64_t size = (uint64_t)json->size + document->binary.size + FILE_HEADER + 2 * CHUNK_HEADER;
    if (size > UINT32_MAX)
        return fail(ctx, ERROR_LIMIT,
                    "would pass glTF's limit of 4 GiB; keep less with --clip, --fps or --faces");
    buffer_text(out, "glTF");
    buffer_u32(out, GLB_VERSION);
    buffer_u32(out, (uint32_t)size);
    add_chunk(out, "JSON", json);
    add_chunk(out, "BIN", &document->binary);
    return true;
}
