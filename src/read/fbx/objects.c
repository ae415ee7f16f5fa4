// The objects of an FBX file, their properties, and the links that make a scene of them.
#include "read/fbx/objects.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_NUMBER = 4, // a property is its name, two types, flags, and then its value
    // Searches stop here, so that they stay cheap in any file. The standard types number a few
    // dozen, and an object's standard properties come before a user's own.
    MAX_TYPES = 100,
    MAX_PROPERTIES = 500,
};

typedef struct FbxIndexEntry {
    int64_t id;
    FbxObject *object;
} FbxIndexEntry;

static int compare_ids(const void *a, const void *b) {
    const FbxIndexEntry *x = a, *y = b;
    if (x->id != y->id)
        return x->id < y->id ? -1 : 1;
    return (x->object > y->object) - (x->object < y->object);
}

// The first object whose identifier is the connection's value at `index`, by binary search.
static FbxObject *look_up(const FbxIndexEntry *entries, int count, const FbxRecord *connection,
                          int index) {
    if (index >= connection->value_count || connection->values[index].kind != FBX_NUMBER)
        return NULL;
    int64_t id = connection->values[index].integer;
    int low = 0;
    for (int high = count; low < high;) {
        int middle = (low + high) / 2;
        if (entries[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && entries[low].id == id ? entries[low].object : NULL;
}

static const FbxRecord *find_template(const FbxRecord *definitions, const char *type) {
    const FbxRecord *each = definitions ? definitions->child : NULL;
    for (int i = 0; each && i < MAX_TYPES; each = each->next, i++)
        if (fbx_string_is(each, 0, type))
            return fbx_child(each, "PropertyTemplate");
    return NULL;
}

static void append(FbxLinks *links, FbxLink *link) {
    *(links->last ? &links->last->next : &links->first) = link;
    links->last = link;
}

bool fbx_link_objects(Fbx *fbx) {
    Arena *arena = fbx->import->arena;
    const FbxRecord *objects = fbx_child(fbx->tree.root, "Objects");
    const FbxRecord *connections = fbx_child(fbx->tree.root, "Connections");
    const FbxRecord *definitions = fbx_child(fbx->tree.root, "Definitions");
    if (!objects || !connections)
        return fail(fbx->import->ctx, ERROR_DAMAGED,
                    "is cut short or empty: it lists no %s; export it again",
                    objects ? "connections" : "objects");
    size_t capacity = 0;
    for (const FbxRecord *record = objects->child; record; record = record->next)
        capacity++;
    if (!import_allow_bytes(fbx->import, capacity, sizeof(FbxObject)))
        return false;
    fbx->objects = NEW(arena, FbxObject, capacity);
    FbxIndexEntry *entries = NEW(arena, FbxIndexEntry, capacity);
    for (const FbxRecord *record = objects->child; record; record = record->next) {
        if (!record->value_count || record->values[0].kind != FBX_NUMBER)
            continue;
        FbxObject *object = &fbx->objects[fbx->object_count];
        *object =
            (FbxObject){.record = record, .defaults = find_template(definitions, record->name)};
        for (const FbxRecord *field = record->child; field; field = field->next)
            object->size++;
        entries[fbx->object_count++] = (FbxIndexEntry){record->values[0].integer, object};
    }
    qsort(entries, (size_t)fbx->object_count, sizeof *entries, compare_ids);
    for (const FbxRecord *record = connections->child; record; record = record->next) {
        FbxObject *child = look_up(entries, fbx->object_count, record, 1);
        FbxObject *parent = look_up(entries, fbx->object_count, record, 2);
        if (!child || !parent)
            continue;
        FbxLink *ends = NEW(arena, FbxLink, 2);
        ends[0] = (FbxLink){.object = child, .record = record};
        ends[1] = (FbxLink){.object = parent, .record = record};
        append(&parent->children, &ends[0]);
        append(&child->parents, &ends[1]);
        parent->size++;
        child->size++;
    }
    return true;
}

bool fbx_is(const FbxObject *object, const char *type, const char *subtype) {
    return !strcmp(object->record->name, type) &&
           (!subtype || fbx_string_is(object->record, 2, subtype));
}

const FbxLink *fbx_find(const FbxLink *link, const char *type, const char *subtype) {
    while (link && !fbx_is(link->object, type, subtype))
        link = link->next;
    return link;
}

FbxObject *fbx_connected(const FbxObject *object, const char *type, const char *subtype) {
    const FbxLink *link = object ? fbx_find(object->children.first, type, subtype) : NULL;
    return link ? link->object : NULL;
}

Bytes fbx_link_property(const FbxLink *link) {
    return fbx_bytes(link->record, 3);
}

bool fbx_link_is(const FbxLink *link, const char *property) {
    return fbx_string_is(link->record, 3, property);
}

bool fbx_allow_visit(Fbx *fbx, const FbxObject *object) {
    return import_allow_bytes(fbx->import, (size_t)object->size + 1, sizeof(FbxLink));
}

// ASCII files say "Model::Hips" and write a quote as &quot;. Binary ones say "Hips\0\1Model".
const char *fbx_name(const Fbx *fbx, const FbxObject *object) {
    Bytes bytes = fbx_bytes(object->record, 1);
    const uint8_t *end = memchr(bytes.data, 0, bytes.size);
    bytes.size = end ? (size_t)(end - bytes.data) : bytes.size;
    char *name = text_decode(fbx->import->arena, bytes), *colons = end ? NULL : strstr(name, "::");
    name = colons ? colons + 2 : name;
    char *out = name;
    for (const char *in = name; *in; in++) {
        bool quote = fbx->tree.is_text && !strncmp(in, "&quot;", 6);
        *out++ = (char)(quote ? '"' : *in);
        in += quote ? 5 : 0;
    }
    *out = 0;
    return name;
}

static const FbxRecord *property_in(const FbxRecord *record, const char *name) {
    const FbxRecord *list = fbx_child(record, "Properties70"), *each = list ? list->child : NULL;
    const FbxRecord *last = NULL; // of two with one name, the later counts
    for (int i = 0; each && i < MAX_PROPERTIES; each = each->next, i++)
        last = fbx_string_is(each, 0, name) ? each : last;
    return last;
}

const FbxRecord *fbx_property(const FbxObject *object, const char *name) {
    const FbxRecord *own = property_in(object->record, name);
    return own ? own : property_in(object->defaults, name);
}

double fbx_get(const FbxObject *object, const char *name, double otherwise) {
    return fbx_number(fbx_property(object, name), FIRST_NUMBER, otherwise);
}

void fbx_get_vector(const FbxObject *object, const char *name, double otherwise, double vector[3]) {
    const FbxRecord *property = fbx_property(object, name);
    for (int i = 0; i < 3; i++)
        vector[i] = fbx_number(property, FIRST_NUMBER + i, otherwise);
}

Bytes fbx_get_bytes(const FbxObject *object, const char *name) {
    return fbx_bytes(fbx_property(object, name), FIRST_NUMBER);
}
