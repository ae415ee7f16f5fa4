// Leaves out what a file holds but its author does not see.
#include "read/import/hidden.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

// Unreal marks a collision shape by how its name starts, and Godot by how it ends.
static bool names_collision_shape(const char *name) {
    static const char *const prefixes[] = {"UCX_", "UBX_", "UCP_", "USP_"};
    static const char *const suffixes[] = {"colonly", "convcolonly"};
    for (int i = 0; i < COUNT_OF(prefixes); i++)
        if (!strncmp(name, prefixes[i], strlen(prefixes[i])))
            return true;
    for (const char *mark = strpbrk(name, "-_$"); mark; mark = strpbrk(mark + 1, "-_$"))
        for (int i = 0; i < COUNT_OF(suffixes); i++)
            if (text_starts_any_case(mark + 1, suffixes[i]))
                return true;
    return false;
}

// A node named as Unity names levels of detail: "Body_LOD1", or "LOD1" alone.
typedef struct DetailLevel {
    const char *stem; // the name without its number
    int level, node;
} DetailLevel;

static bool parse_detail_level(Arena *arena, const char *name, DetailLevel *found) {
    for (const char *at = name; *at; at++) {
        if ((at > name && !strchr("_-. :", at[-1])) || !text_starts_any_case(at, "LOD"))
            continue;
        const char *number = at + strlen("LOD") + (at[strlen("LOD")] == '_');
        size_t digits = strspn(number, "0123456789");
        if (digits < 1 || digits > 2)
            continue;
        found->level = (int)strtol(number, NULL, 10);
        found->stem = arena_printf(arena, "%.*s%s", (int)(at - name), name, number + digits);
        return true;
    }
    return false;
}

static int compare_levels(const void *left, const void *right) {
    const DetailLevel *a = left, *b = right;
    int order = strcmp(a->stem, b->stem);
    return order ? order : a->level != b->level ? a->level - b->level : a->node - b->node;
}

// A level is coarse only beside a finer one of the same name, so a file of "Hero_LOD2" alone shows.
static void mark_coarse_levels(Import *import) {
    LIST(DetailLevel) levels = {0};
    for (int n = 0; n < import->nodes.count; n++) {
        const ImportNode *node = &import->nodes.items[n];
        DetailLevel level = {.node = n};
        if (!node->bone && node->visibility == NODE_SHOWN &&
            parse_detail_level(import->arena, node->name, &level))
            LIST_ADD(import->arena, levels, level);
    }
    if (!levels.items)
        return;
    qsort(levels.items, (size_t)levels.count, sizeof *levels.items, compare_levels);
    for (int i = 1, finest = 0; i < levels.count; i++) {
        if (strcmp(levels.items[i].stem, levels.items[finest].stem) != 0)
            finest = i;
        if (levels.items[i].level > levels.items[finest].level)
            import->nodes.items[levels.items[i].node].visibility = NODE_COARSE;
    }
}

static bool mark_nodes(Import *import) {
    const int *order = import_order(import);
    if (!order)
        return false;
    mark_coarse_levels(import);
    ImportNode *nodes = import->nodes.items;
    for (int i = 0; i < import->nodes.count; i++) {
        ImportNode *node = &nodes[order[i]];
        NodeVisibility above =
            node->parent == NO_NODE ? NODE_SHOWN : nodes[node->parent].visibility;
        if (node->visibility == NODE_SHOWN &&
            (above == NODE_COARSE || (above == NODE_HIDDEN && !node->shows_alone)))
            node->visibility = above;
        if (names_collision_shape(node->name) && node->visibility == NODE_SHOWN)
            node->visibility = NODE_COLLISION;
    }
    return true;
}

static NodeVisibility visibility_of(const Import *import, const ImportMesh *mesh) {
    return import->nodes.items[mesh->node].visibility;
}

// A file saved with the whole character hidden is still wanted for that character.
static bool hides_character(const Import *import) {
    bool any_skinned = false;
    for (int m = 0; m < import->meshes.count; m++)
        any_skinned |= import->meshes.items[m].binds.count > 0;
    for (int m = 0; m < import->meshes.count; m++) {
        const ImportMesh *mesh = &import->meshes.items[m];
        if (visibility_of(import, mesh) == NODE_SHOWN && (mesh->binds.count || !any_skinned))
            return false;
    }
    return true;
}

static void drop_meshes(Import *import, NodeVisibility unwanted, const char *kind) {
    enum { NAMES_LISTED = 4 };
    Buffer names = {.arena = import->arena};
    int kept = 0, dropped = 0;
    for (int m = 0; m < import->meshes.count; m++) {
        const ImportMesh *mesh = &import->meshes.items[m];
        if (visibility_of(import, mesh) != unwanted)
            import->meshes.items[kept++] = *mesh;
        else if (dropped++ < NAMES_LISTED)
            buffer_printf(&names, "%s%s", dropped > 1 ? ", " : "",
                          *mesh->name ? mesh->name : "one with no name");
    }
    if (!kept || !dropped)
        return;
    import->meshes.count = kept;
    note(import->ctx, "left out %s: %s%s (--keep-hidden keeps them)", kind, buffer_string(&names),
         dropped > NAMES_LISTED ? ", ..." : "");
}

// Vertices keep their numbers, unless nothing is left of their mesh. A character that is clear all
// over, such as a ghost, stays whole.
static void drop_clear_faces(Import *import) {
    int clear = 0, all = 0, kept_meshes = 0;
    for (int m = 0; m < import->meshes.count; m++)
        for (int f = 0; f < import->meshes.items[m].faces.count; f++, all++)
            clear += import->meshes.items[m].faces.items[f].paint.clear;
    if (!clear || clear == all)
        return;
    for (int m = 0; m < import->meshes.count; m++) {
        ImportMesh mesh = import->meshes.items[m];
        int before = mesh.faces.count;
        mesh.faces.count = 0;
        for (int f = 0; f < before; f++)
            if (!mesh.faces.items[f].paint.clear)
                mesh.faces.items[mesh.faces.count++] = mesh.faces.items[f];
        if (mesh.faces.count || mesh.lines.count || !before)
            import->meshes.items[kept_meshes++] = mesh;
    }
    import->meshes.count = kept_meshes;
    note(import->ctx, "left out %d of %d faces as transparent (--keep-hidden keeps them)", clear,
         all);
}

bool import_drop_hidden(Import *import) {
    if (!mark_nodes(import))
        return false;
    if (!hides_character(import))
        drop_meshes(import, NODE_HIDDEN, "hidden meshes");
    drop_meshes(import, NODE_COARSE, "coarser levels of detail");
    drop_meshes(import, NODE_COLLISION, "collision shapes");
    drop_clear_faces(import);
    return true;
}
