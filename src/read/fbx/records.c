// Looking things up in the tree of records, and unpacking its arrays.
#include "read/fbx/records.h"

#include "base/endian.h"
#include "base/stb.h"

enum {
    BEST_DEFLATE_RATIO = 1032,
    MOST_CHILDREN = 1000, // searched by name, which keeps look-ups cheap in any file
};

FbxRecord *fbx_new_record(Import *rig, Bytes name, size_t value_count) {
    if (!import_allow_bytes(rig, value_count + 2, sizeof(FbxValue)))
        return NULL;
    size_t size = sizeof(FbxRecord) + value_count * sizeof(FbxValue);
    FbxRecord *record = arena_new(rig->arena, size + name.size + 1, 1);
    record->name = memcpy((char *)record + size, name.data, name.size);
    record->value_count = (int)value_count;
    return record;
}

bool fbx_check_version(Context *ctx, int version) {
    if (version >= 7000)
        return true;
    return fail(ctx, ERROR_UNSUPPORTED,
                "is FBX %d.%d, which is too old; export it as FBX 7 (2011 or later), or as GLB",
                version / 1000, version / 100 % 10);
}

bool fbx_too_deep(Context *ctx) {
    return fail(ctx, ERROR_LIMIT, "is damaged: its records nest deeper than the limit of %d",
                FBX_MAX_DEPTH);
}

const FbxRecord *fbx_child(const FbxRecord *record, const char *name) {
    const FbxRecord *child = record ? record->child : NULL;
    for (int i = 0; child && i < MOST_CHILDREN; child = child->next, i++)
        if (!strcmp(child->name, name))
            return child;
    return NULL;
}

static const FbxValue *value_at(const FbxRecord *record, int index) {
    static const FbxValue none = {0};
    return record && index < record->value_count ? &record->values[index] : &none;
}

double fbx_number(const FbxRecord *record, int index, double otherwise) {
    const FbxValue *value = value_at(record, index);
    return value->kind == FBX_NUMBER ? value->number : otherwise;
}

Bytes fbx_bytes(const FbxRecord *record, int index) {
    const FbxValue *value = value_at(record, index);
    return value->kind == FBX_STRING ? value->bytes : string_bytes("");
}

bool fbx_string_is(const FbxRecord *record, int index, const char *text) {
    Bytes bytes = fbx_bytes(record, index);
    return bytes.size == strlen(text) && !memcmp(bytes.data, text, bytes.size);
}

size_t fbx_array_length(const FbxRecord *record, const char *name) {
    return value_at(fbx_child(record, name), 0)->count;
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

// Inflates into the room for the result, and widens the items in place, from the last.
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

bool fbx_array(Import *rig, const FbxRecord *record, const char *name, FbxNumbers *numbers) {
    const FbxValue *array = value_at(fbx_child(record, name), 0);
    *numbers = (FbxNumbers){0};
    if (!array->count)
        return true;
    if (array->count / (array->deflated ? BEST_DEFLATE_RATIO : 1) > array->bytes.size)
        return fail(rig->ctx, ERROR_DAMAGED,
                    "is damaged: its %s has a count larger than the file; export it again", name);
    if (!import_allow_bytes(rig, array->count, sizeof(double)))
        return false;
    *numbers = (FbxNumbers){NEW(rig->arena, double, array->count), (int)array->count};
    if (array->kind == FBX_TEXT_ARRAY)
        return fbx_parse_text_array(rig->ctx, array, numbers->items);
    return unpack_binary(array, numbers->items) ||
           fail(rig->ctx, ERROR_DAMAGED,
                "is damaged: its %s do not unpack; download or export it again", name);
}
