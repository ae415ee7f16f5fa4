// Adds to an Import within the limits, and orders its nodes.
#include "read/import/import.h"

bool import_allow_bytes(Import *import, size_t count, size_t size) {
    if (size && count > (MAX_UNPACKED - import->unpacked) / size)
        return fail(import->ctx, ERROR_LIMIT,
                    "unpacks to more than the limit of 1 GiB; export less at once");
    import->unpacked += count * size;
    return true;
}

bool import_allow_vertices(Import *import, size_t count) {
    if (count > MAX_VERTICES - import->vertex_count)
        return fail(import->ctx, ERROR_LIMIT,
                    "has more than the limit of %d vertices; export a lighter mesh", MAX_VERTICES);
    import->vertex_count += count;
    return true;
}

bool import_allow_faces(Import *import, size_t count) {
    if (count > MAX_FACES - import->face_count)
        return fail(import->ctx, ERROR_LIMIT,
                    "has more than the limit of %d faces; export a lighter mesh", MAX_FACES);
    import->face_count += count;
    return true;
}

bool import_add_node(Import *import, ImportNode node) {
    if (import->nodes.count == MAX_NODES)
        return fail(import->ctx, ERROR_LIMIT,
                    "has more than the limit of %d nodes; export the character alone", MAX_NODES);
    LIST_ADD(import->arena, import->nodes, node);
    return true;
}

void import_add_face(Import *import, ImportMesh *mesh, const uint32_t corners[3], int material,
                     const FaceAttributes *attributes) {
    ImportFace face = {.material = material,
                       .paint = paint_face(mesh->materials.items[material], attributes)};
    for (int i = 0; i < 3; i++) {
        face.corners[i] = corners[i];
        face.normals[i] = attributes->normals[i];
    }
    LIST_ADD(import->arena, mesh->faces, face);
}

bool import_add_keys(Import *import, ImportTake *take, ImportKeys keys) {
    LIST_ADD(import->arena, take->keys, keys);
    return import_allow_bytes(import, (size_t)keys.count + sizeof keys, 1);
}

bool import_add_take(Import *import, ImportTake take) {
    if (import->takes.count == MAX_CLIPS)
        return fail(import->ctx, ERROR_LIMIT, "has more than the limit of %d clips; export fewer",
                    MAX_CLIPS);
    LIST_ADD(import->arena, import->takes, take);
    return true;
}

const int *import_order(Import *import) {
    int count = import->nodes.count, done = 0;
    // Slot 0 is for the roots' missing parent, and every entry is a node plus one.
    int *first_child = NEW(import->arena, int, count + 1),
        *sibling = NEW(import->arena, int, count + 1);
    for (int n = count; n > 0; n--) {
        int parent = import->nodes.items[n - 1].parent + 1;
        sibling[n] = first_child[parent];
        first_child[parent] = n;
    }
    int *order = NEW(import->arena, int, count);
    for (int n = first_child[0]; n;) {
        order[done++] = n - 1;
        int next = first_child[n];
        for (; n && !next; n = import->nodes.items[n - 1].parent + 1)
            next = sibling[n];
        n = next;
    }
    if (done == count)
        return order;
    set_error(import->ctx, ERROR_DAMAGED,
              "is damaged: its nodes' parents form a cycle; export it again");
    return NULL;
}
