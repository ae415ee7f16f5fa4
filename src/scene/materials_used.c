// Lists a mesh's distinct materials and images.
#include "scene/materials_used.h"

#include <stdlib.h>
#include <string.h>

// A material as plain numbers, which can be sorted.
typedef struct MaterialKey {
    const char *name;
    float numbers[20];
    int images[IMAGE_ROLES];
    int part;
} MaterialKey;

int image_number(const MaterialsUsed *used, const Image *image) {
    for (int i = 0; i < used->images.count; i++)
        if (used->images.items[i] == image)
            return i;
    return -1;
}

static MaterialKey material_key(Arena *arena, MaterialsUsed *used, const Material *m) {
    MaterialKey key = {.name = m->name,
                       .numbers = {m->double_sided, m->has_colour, m->colour.x, m->colour.y,
                                   m->colour.z, m->emission.x, m->emission.y, m->emission.z,
                                   m->alpha_mode, m->alpha, m->alpha_cutoff, m->has_finish,
                                   m->roughness, m->metallic, m->normal_scale, m->wrap[0],
                                   m->wrap[1], m->nearest}};
    for (int role = 0; role < IMAGE_ROLES; role++) {
        if (m->images[role] && image_number(used, m->images[role]) < 0)
            LIST_ADD(arena, used->images, m->images[role]);
        key.images[role] = image_number(used, m->images[role]);
    }
    return key;
}

static int compare_materials(const MaterialKey *a, const MaterialKey *b) {
    for (int i = 0; i < COUNT_OF(a->numbers); i++)
        if (a->numbers[i] != b->numbers[i])
            return a->numbers[i] < b->numbers[i] ? -1 : 1;
    int order = memcmp(a->images, b->images, sizeof a->images);
    return order ? order : strcmp(a->name, b->name);
}

static int compare_keys(const void *left, const void *right) {
    const MaterialKey *a = left, *b = right;
    int order = compare_materials(a, b);
    return order ? order : a->part - b->part;
}

MaterialsUsed materials_used(Arena *arena, const Mesh *mesh, bool by_name) {
    MaterialsUsed used = {.of_triangle = NEW(arena, int, mesh->triangle_count)};
    if (!mesh->triangle_parts) {
        if (mesh->triangle_count)
            LIST_ADD(arena, used.materials, (Material){.name = ""});
        return used;
    }
    bool *shown = NEW(arena, bool, mesh->part_count);
    for (int t = 0; t < mesh->triangle_count; t++)
        shown[mesh->triangle_parts[t]] = true;
    MaterialKey *keys = NEW(arena, MaterialKey, mesh->part_count);
    int count = 0;
    for (int p = 0; p < mesh->part_count; p++) {
        if (!shown[p])
            continue;
        keys[count] = material_key(arena, &used, &mesh->parts[p].material);
        keys[count].name = by_name ? keys[count].name : "";
        keys[count++].part = p;
    }
    qsort(keys, (size_t)count, sizeof *keys, compare_keys);

    int *firsts = NEW(arena, int, mesh->part_count), *numbers = NEW(arena, int, mesh->part_count);
    for (int i = 0, first = 0; i < count; i++) {
        first = compare_materials(&keys[first], &keys[i]) ? i : first;
        firsts[keys[i].part] = keys[first].part;
    }
    for (int p = 0; p < mesh->part_count; p++) {
        if (shown[p] && firsts[p] == p) {
            numbers[p] = used.materials.count;
            LIST_ADD(arena, used.materials, mesh->parts[p].material);
        }
    }
    for (int t = 0; t < mesh->triangle_count; t++)
        used.of_triangle[t] = numbers[firsts[mesh->triangle_parts[t]]];
    return used;
}
