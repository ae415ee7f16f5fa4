// A rig's limits and order, the choice of its joints, and the steps of baking it.
#include "read/import/bake.h"

bool import_allow_bytes(Import *rig, size_t count, size_t size) {
    if (size && count > (MAX_UNPACKED - rig->unpacked) / size)
        return fail(rig->ctx, ERROR_LIMIT,
                    "unpacks to more than the limit of 1 GiB; export less at once");
    rig->unpacked += count * size;
    return true;
}

bool import_allow_vertices(Import *rig, size_t count) {
    if (count > MAX_VERTICES - rig->vertex_count)
        return fail(rig->ctx, ERROR_LIMIT,
                    "has more than the limit of %d vertices; export a lighter mesh", MAX_VERTICES);
    rig->vertex_count += count;
    return true;
}

bool import_allow_faces(Import *rig, size_t count) {
    if (count > MAX_FACES - rig->face_count)
        return fail(rig->ctx, ERROR_LIMIT,
                    "has more than the limit of %d faces; export a lighter mesh", MAX_FACES);
    rig->face_count += count;
    return true;
}

bool import_add_node(Import *rig, ImportNode node) {
    if (rig->nodes.count == MAX_NODES)
        return fail(rig->ctx, ERROR_LIMIT,
                    "has more than the limit of %d nodes; export the character alone", MAX_NODES);
    LIST_ADD(rig->arena, rig->nodes, node);
    return true;
}

bool import_add_keys(Import *rig, ImportTake *take, ImportKeys keys) {
    LIST_ADD(rig->arena, take->keys, keys);
    return import_allow_bytes(rig, (size_t)keys.count + sizeof keys, 1);
}

bool import_add_take(Import *rig, ImportTake take) {
    if (rig->takes.count == MAX_CLIPS)
        return fail(rig->ctx, ERROR_LIMIT, "has more than the limit of %d clips; export fewer",
                    MAX_CLIPS);
    LIST_ADD(rig->arena, rig->takes, take);
    return true;
}

const int *import_order(Import *rig) {
    int count = rig->nodes.count, done = 0;
    // Slot 0 is for the roots' missing parent, and every entry is a node plus one.
    int *first_child = NEW(rig->arena, int, count + 1), *sibling = NEW(rig->arena, int, count + 1);
    for (int n = count; n > 0; n--) {
        int parent = rig->nodes.items[n - 1].parent + 1;
        sibling[n] = first_child[parent];
        first_child[parent] = n;
    }
    int *order = NEW(rig->arena, int, count);
    for (int n = first_child[0]; n;) {
        order[done++] = n - 1;
        int next = first_child[n];
        for (; n && !next; n = rig->nodes.items[n - 1].parent + 1)
            next = sibling[n];
        n = next;
    }
    if (done == count)
        return order;
    set_error(rig->ctx, ERROR_DAMAGED,
              "is damaged: its nodes' parents form a cycle; export it again");
    return NULL;
}

// What lies at or below a node.
typedef struct Below {
    bool bone, mesh;
    bool loose_vertices; // some that no bone lower down carries
} Below;

static bool has_loose_vertices(Arena *arena, const ImportMesh *mesh) {
    bool *weighted = NEW(arena, bool, mesh->vertex_count);
    for (int w = 0; w < mesh->weights.count; w++)
        weighted[mesh->weights.items[w].vertex] |= mesh->weights.items[w].weight > 0;
    for (int v = 0; v < mesh->vertex_count; v++)
        if (!weighted[v])
            return true;
    return false;
}

static Below *look_below(Import *rig, const int *order) {
    ImportNode *nodes = rig->nodes.items;
    Below *below = NEW(rig->arena, Below, rig->nodes.count);
    for (int m = 0; m < rig->meshes.count; m++) {
        const ImportMesh *mesh = &rig->meshes.items[m];
        below[mesh->node].mesh = true;
        below[mesh->node].loose_vertices |= has_loose_vertices(rig->arena, mesh);
        for (int b = 0; b < mesh->binds.count; b++)
            nodes[mesh->binds.items[b].node].bone = true;
    }
    for (int i = rig->nodes.count - 1; i >= 0; i--) {
        int n = order[i], parent = nodes[n].parent;
        below[n].bone |= nodes[n].bone;
        if (parent == NO_NODE)
            continue;
        below[parent].bone |= below[n].bone;
        below[parent].mesh |= below[n].mesh;
        below[parent].loose_vertices |= below[n].loose_vertices && !nodes[n].bone;
    }
    return below;
}

// Beside the file's bones, a joint is a node between two of them, a bare end below one, or one that
// moves a mesh. In a file with neither bones nor meshes, whatever moves is taken for a bone,
// and if its take is a still pose, all but the roots.
static void choose_joints(Bake *bake) {
    Import *rig = bake->rig;
    const Below *below = look_below(rig, bake->order);
    bool bare = !rig->meshes.count, still = rig->takes.count > 0;
    for (int n = 0; n < rig->nodes.count; n++) {
        bare &= !rig->nodes.items[n].bone;
        still &= !rig->nodes.items[n].animated;
    }
    for (int i = 0; i < rig->nodes.count; i++) {
        int n = bake->order[i];
        ImportNode *node = &rig->nodes.items[n];
        bool under_bone = node->parent != NO_NODE && rig->nodes.items[node->parent].bone;
        node->bone |= (under_bone && (below[n].bone || !below[n].mesh)) ||
                      (bare && (node->animated || (still && node->parent != NO_NODE)));
        bake->nodes[n].is_joint = node->bone || (node->animated && below[n].loose_vertices);
    }
}

static bool too_many_joints(Context *ctx, int count, int helpers) {
    if (helpers)
        return fail(ctx, ERROR_LIMIT,
                    "needs %d joints to hold its sheared bones; the limit is %d; apply its "
                    "uneven scales before exporting",
                    count, MAX_JOINTS);
    return fail(ctx, ERROR_LIMIT,
                "has %d joints; the limit is %d; export only the bones that deform", count,
                MAX_JOINTS);
}

static bool number_joints(Bake *bake, int *joint_count) {
    const Import *rig = bake->rig;
    int count = 0, helpers = 0;
    for (int i = 0; i < rig->nodes.count; i++) {
        BakedNode *node = &bake->nodes[bake->order[i]];
        int parent = rig->nodes.items[bake->order[i]].parent;
        bool direct = parent == NO_NODE || bake->nodes[parent].is_joint;
        node->above = direct ? parent : bake->nodes[parent].above;
        node->joint = node->is_joint ? count : NO_JOINT;
        count += node->is_joint + 2 * node->sheared;
        helpers += 2 * node->sheared;
    }
    *joint_count = count;
    return count <= MAX_JOINTS || too_many_joints(rig->ctx, count, helpers);
}

bool bake_skeleton(Bake *bake, Scene *scene) {
    const Import *rig = bake->rig;
    Arena *arena = rig->ctx->arena;
    if (!number_joints(bake, &scene->joint_count))
        return false;
    scene->joints = NEW(arena, Joint, scene->joint_count);
    for (int i = 0; i < rig->nodes.count; i++) {
        BakedNode *node = &bake->nodes[bake->order[i]];
        if (!node->is_joint)
            continue;
        Affine rest = affine_rigid(node->bind);
        node->fold = affine_mul(affine_inverse(node->bind), rest);
        node->unfold = affine_inverse(node->fold);
        if (node->above != NO_NODE)
            rest = affine_mul(affine_inverse(affine_rigid(bake->nodes[node->above].bind)), rest);
        const char *name = rig->nodes.items[bake->order[i]].name;
        Joint *joint = &scene->joints[node->joint];
        joint->name =
            *name ? arena_printf(arena, "%s", name) : arena_printf(arena, "node%d", bake->order[i]);
        joint->parent = bake_carrier(bake, node->above);
        joint->rest = affine_transform(rest);
        joint->rest.scale = v3(1, 1, 1);
        for (int k = 1; node->sheared && k <= 2; k++)
            joint[k] = (Joint){arena_printf(arena, "%s~shear%d", joint->name, k),
                               node->joint + k - 1, TRANSFORM_IDENTITY};
    }
    return true;
}

// Far beyond any character, yet its square is still a float.
static bool is_sane(const float *numbers, size_t count) {
    bool sane = true;
    for (size_t i = 0; i < count; i++)
        sane &= fabsf(numbers[i]) < 1e12f;
    return sane;
}

static bool is_sane_transform(const Transform *t) {
    return is_sane(t->rotation.raw, 4) && is_sane(t->translation.raw, 3) &&
           is_sane(t->scale.raw, 3);
}

static bool has_sane_numbers(const Scene *scene) {
    const Mesh *mesh = &scene->mesh;
    bool sane = true;
    for (int v = 0; v < mesh->vertex_count; v++)
        sane &= is_sane(mesh->positions[v].raw, 3);
    for (int m = 0; m < mesh->morph_count; m++)
        for (int i = 0; i < mesh->morphs[m].count; i++)
            sane &= is_sane(mesh->morphs[m].offsets[i].raw, 3);
    for (int j = 0; j < scene->joint_count; j++)
        sane &= is_sane_transform(&scene->joints[j].rest);
    for (int c = 0; c < scene->clip_count; c++) {
        const Clip *clip = &scene->clips[c];
        for (int i = 0; clip->poses && i < clip->frame_count * scene->joint_count; i++)
            sane &= is_sane_transform(&clip->poses[i]);
        if (clip->morph_weights)
            sane &= is_sane(clip->morph_weights, (size_t)clip->frame_count * mesh->morph_count);
    }
    return sane;
}

static bool bake_rig(Import *rig, Scene *scene) {
    Bake bake = {.rig = rig, .order = import_order(rig)};
    if (!bake.order)
        return false;
    bake.nodes = NEW(rig->arena, BakedNode, rig->nodes.count + MAX_JOINTS); // room for helpers
    choose_joints(&bake);
    *scene =
        (Scene){.has_bind_pose = rig->meshes.count > 0, .unit = (float)affine_size(rig->to_world)};
    if (!number_joints(&bake, &scene->joint_count))
        return false;
    if (!scene->joint_count && !rig->vertex_count)
        return fail(rig->ctx, ERROR_DAMAGED,
                    "holds no mesh and no skeleton; export it with the character selected");
    bake_choose_morphs(&bake, &scene->mesh);
    if (!bake_bind_pose(&bake) || !bake_skeleton(&bake, scene) || !bake_clips(&bake, scene) ||
        !bake_mesh(&bake, &scene->mesh))
        return false;
    return has_sane_numbers(scene) ||
           fail(rig->ctx, ERROR_DAMAGED,
                "is damaged: a position or a key is NaN or out of range; export it again");
}

bool import_read(Context *ctx, const Source *source, bool (*describe)(Import *, const Source *),
                 Scene *scene) {
    Arena arena = {0};
    Import rig = {.ctx = ctx, .arena = &arena, .to_world = AFFINE_IDENTITY};
    bool read = describe(&rig, source) && bake_rig(&rig, scene);
    arena_free(&arena);
    return read;
}
