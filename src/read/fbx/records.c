// Makes the records of an FBX tree, and looks things up in them.
#include "read/fbx/records.h"

#include <string.h>

enum { MAX_CHILDREN = 1000 }; // searched by name, which keeps look-ups cheap in any file

FbxRecord *fbx_new_record(Import *import, Bytes name, size_t value_count) {
    if (!import_allow_bytes(import, value_count + 2, sizeof(FbxValue)))
        return NULL;
    size_t size = sizeof(FbxRecord) + value_count * sizeof(FbxValue);
    FbxRecord *record = arena_new(import->arena, size + name.size + 1, 1);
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
    for (int i = 0; child && i < MAX_CHILDREN; child = child->next, i++)
        if (!strcmp(child->name, name))
            return child;
    return NULL;
}

const FbxValue *fbx_value(const FbxRecord *record, int index) {
    static const FbxValue none = {0};
    return record && index < record->value_count ? &record->values[index] : &none;
}

double fbx_number(const FbxRecord *record, int index, double otherwise) {
    const FbxValue *value = fbx_value(record, index);
    return value->kind == FBX_NUMBER ? value->number : otherwise;
}

Bytes fbx_bytes(const FbxRecord *record, int index) {
    const FbxValue *value = fbx_value(record, index);
    return value->kind == FBX_STRING ? value->bytes : string_bytes("");
}

bool fbx_string_is(const FbxRecord *record, int index, const char *text) {
    Bytes bytes = fbx_bytes(record, index);
    return bytes.size == strlen(text) && !memcmp(bytes.data, text, bytes.size);
}
