// Unpacks FBX's arrays, whether text, binary or deflated, into doubles.
#include "read/fbx/arrays.h"

#include "base/endian.h"
#include "base/stb.h"
#include "read/fbx/ascii.h"

enum { MAX_DEFLATE_RATIO = 1032 }; // the most that deflate can compress by

size_t fbx_array_length(const FbxRecord *record, const char *name) {
    return fbx_value(fbx_child(record, name), 0)->count;
}

static double item_at(char kind, const uint8_t *at) {
    switch (kind) {
    case 'd':
        return little_double(at);
    case 'f':
        return float_from_bits(little_u32(at));
    case 'l':
        return (double)(int64_t)little_u64(at);
    case 'i':
        return (int32_t)little_u32(at);
    default:
        return *at;
    }
}

// Inflates into the result's memory, and widens the items in place, from the last.
static bool unpack_binary(const FbxValue *array, double *items) {
    size_t width = strchr("dl", array->kind) ? 8 : strchr("fi", array->kind) ? 4 : 1;
    size_t size = width * array->count;
    const uint8_t *data = array->deflated ? (const uint8_t *)items : array->bytes.data;
    if (array->deflated) {
        if (stbi_zlib_decode_buffer((char *)items, (int)size, (const char *)array->bytes.data,
                                    (int)array->bytes.size) != (int)size)
            return false;
    } else if (array->bytes.size != size) {
        return false;
    }
    for (size_t i = array->count; i-- > 0;)
        items[i] = item_at(array->kind, data + i * width);
    return true;
}

bool fbx_array(Import *import, const FbxRecord *record, const char *name, FbxNumbers *numbers) {
    const FbxValue *array = fbx_value(fbx_child(record, name), 0);
    *numbers = (FbxNumbers){0};
    if (!array->count)
        return true;
    if (array->count / (array->deflated ? MAX_DEFLATE_RATIO : 1) > array->bytes.size)
        return fail(import->ctx, ERROR_DAMAGED,
                    "is damaged: its %s has a count larger than the file; export it again", name);
    if (!import_allow_bytes(import, array->count, sizeof(double)))
        return false;
    *numbers = (FbxNumbers){NEW(import->arena, double, array->count), (int)array->count};
    if (array->kind == FBX_TEXT_ARRAY)
        return fbx_parse_text_array(import->ctx, array, numbers->items);
    return unpack_binary(array, numbers->items) ||
           fail(import->ctx, ERROR_DAMAGED,
                "is damaged: its %s do not unpack; download or export it again", name);
}
