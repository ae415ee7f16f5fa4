// Finds the one bind pose that all of a rig's meshes share.
//
// A skin gives only each bone's place relative to its mesh. Where the mesh stands is free, since
// it cancels in skinning, so it is chosen to leave the character upright and at its shown size.
#include "read/import/bake.h"

// Shares of the rig's size. Skins closer than the first differ by their exporter's rounding; a bone
// shown farther than the second from where it was bound has been posed.
static const float SAME_BIND = 2e-4f, SAME_POSE = 1e-3f;

typedef struct Box {
    vec3s low, high;
} Box;

static Box box_around(const vec3s *points, int count) {
    Box box = {0};
    for (int i = 0; i < count; i++) {
        box.low = i ? glms_vec3_minv(box.low, points[i]) : points[i];
        box.high = i ? glms_vec3_maxv(box.high, points[i]) : points[i];
    }
    return box;
}

// The farthest that two transforms put a point of the box apart.
static float disagreement(Affine a, Affine b, Box box) {
    float most = 0;
    for (int i = 0; i < 8; i++) {
        vec3s corner = v3(i & 1 ? box.high.x : box.low.x, i & 2 ? box.high.y : box.low.y,
                          i & 4 ? box.high.z : box.low.z);
        most = fmaxf(most, glms_vec3_distance(affine_point(a, corner), affine_point(b, corner)));
    }
    return most;
}

// Where the mesh would stand if this bone alone carried it.
static Affine shown_by(const Bake *bake, const ImportBind *bind) {
    return affine_mul(bake->nodes[bind->node].shown, bind->inverse);
}

// A joint that is hidden by a zero scale still needs a bind pose that can be inverted.
static Affine place_under(const Bake *bake, int node, Affine parent) {
    Affine local = bake->rig->nodes.items[node].local;
    if (!bake->nodes[node].is_joint)
        return affine_mul(parent, local);
    Affine world = affine_mul(parent, affine_is_flat(local) ? affine_rigid(local) : local);
    return affine_is_flat(world) ? affine_rigid(world) : world;
}

static void show_nodes(Bake *bake, const Box *boxes) {
    const Import *rig = bake->rig;
    vec3s *origins = NEW(rig->arena, vec3s, rig->nodes.count);
    int joints = 0;
    for (int i = 0; i < rig->nodes.count; i++) {
        int n = bake->order[i], parent = rig->nodes.items[n].parent;
        BakedNode *node = &bake->nodes[n];
        node->shown =
            place_under(bake, n, parent == NO_NODE ? rig->to_world : bake->nodes[parent].shown);
        if (node->is_joint)
            origins[joints++] = affine_point(node->shown, v3(0, 0, 0));
    }
    Box box = box_around(origins, joints);
    bake->size = glms_vec3_distance(box.low, box.high);
    for (int m = 0; m < rig->meshes.count; m++) {
        const ImportMesh *mesh = &rig->meshes.items[m];
        Affine shown =
            mesh->binds.count ? shown_by(bake, mesh->binds.items) : bake->nodes[mesh->node].shown;
        vec3s diagonal = affine_vector(shown, glms_vec3_sub(boxes[m].high, boxes[m].low));
        bake->size = fmaxf(bake->size, glms_vec3_norm(diagonal));
    }
}

// How nearly two transforms point the same way, whatever their sizes: 3 at most.
static double alignment(Affine a, Affine b) {
    double sum = 0;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            sum += a.m[row][column] * b.m[row][column];
    return sum / (affine_size(a) * affine_size(b));
}

// Without the file's word for it, a mesh was bound in the world's space, its own node's, or the
// armature's: whichever leaves the root bone turned least.
static Affine likely_placement(const Bake *bake, const ImportMesh *mesh, const ImportBind *root) {
    const Import *rig = bake->rig;
    if (mesh->bound_at && !affine_is_flat(*mesh->bound_at))
        return affine_mul(rig->to_world, *mesh->bound_at);
    Affine best = rig->to_world, shown = shown_by(bake, root);
    int nodes[] = {mesh->node, rig->nodes.items[root->node].parent};
    for (int i = 0; i < COUNT_OF(nodes) && nodes[i] != NO_NODE; i++) {
        Affine space = bake->nodes[nodes[i]].shown;
        if (!affine_is_flat(space) && alignment(space, shown) > alignment(best, shown) + 1e-3)
            best = space;
    }
    return best;
}

// Places a mesh that shares no bone with those placed before it.
static Affine place_alone(const Bake *bake, const ImportMesh *mesh, const ImportBind *root,
                          Box box) {
    Affine shown = shown_by(bake, root);
    int agreeing = 0;
    for (int b = 0; b < mesh->binds.count; b++)
        agreeing += disagreement(shown_by(bake, &mesh->binds.items[b]), shown, box) <=
                    SAME_POSE * bake->size;
    if (2 * agreeing > mesh->binds.count)
        return shown;
    Affine placement = likely_placement(bake, mesh, root);
    double ratio = affine_size(shown) / affine_size(placement);
    if (fabs(ratio - 1) < 0.01)
        return placement;
    // It was scaled after binding, or quantized. Keep the root bone where it is shown.
    placement = affine_mul(placement, affine_scaling(ratio, ratio, ratio));
    Affine bone = affine_mul(placement, affine_inverse(root->inverse));
    for (int row = 0; row < 3; row++)
        placement.m[row][3] += bake->nodes[root->node].shown.m[row][3] - bone.m[row][3];
    return placement;
}

static Affine place_mesh(const Bake *bake, const ImportMesh *mesh, const float *loads, Box box) {
    const ImportBind *binds = mesh->binds.items, *root = NULL;
    int shared = -1;
    for (int b = 0; b < mesh->binds.count; b++) {
        const BakedNode *node = &bake->nodes[binds[b].node];
        if (affine_is_flat(binds[b].inverse))
            continue;
        if (node->bound && (shared < 0 || loads[b] > loads[shared]))
            shared = b;
        if (!root || node->joint < bake->nodes[root->node].joint)
            root = &binds[b];
    }
    if (shared >= 0)
        return affine_mul(bake->nodes[binds[shared].node].bind, binds[shared].inverse);
    if (!root)
        return bake->nodes[mesh->node].shown;
    for (int n = bake->nodes[root->node].above; n != NO_NODE; n = bake->nodes[n].above) {
        const BakedNode *ancestor = &bake->nodes[n];
        if (ancestor->bound)
            return affine_mul(affine_mul(ancestor->bind, affine_inverse(ancestor->shown)),
                              shown_by(bake, root));
    }
    return place_alone(bake, mesh, root, box);
}

static bool fits(const Bake *bake, int node, const ImportBind *bind, Affine placement, Box box) {
    Affine placed = affine_mul(bake->nodes[node].bind, bind->inverse);
    return disagreement(placed, placement, box) <= SAME_BIND * bake->size;
}

// Moves a bind to a child that follows its node exactly but has a bind pose of its own. The rig's
// own nodes end at `first_helper`.
static bool move_to_helper(Bake *bake, int first_helper, ImportBind *bind, Affine placement,
                           Box box) {
    Import *rig = bake->rig;
    int siblings = 0;
    for (int n = first_helper; n < rig->nodes.count; n++) {
        if (rig->nodes.items[n].parent != bind->node)
            continue;
        siblings++;
        if (fits(bake, n, bind, placement, box)) {
            bind->node = n;
            return true;
        }
    }
    if (rig->nodes.count - first_helper == MAX_JOINTS)
        return fail(rig->ctx, ERROR_LIMIT,
                    "needs more than the limit of %d joints, as its meshes were bound in "
                    "different poses; bind them in one",
                    MAX_JOINTS);
    const char *name =
        arena_printf(rig->arena, "%s~bind%d", rig->nodes.items[bind->node].name, siblings + 2);
    ImportNode helper = {
        .name = name, .parent = bind->node, .local = AFFINE_IDENTITY, .bone = true};
    bind->node = rig->nodes.count;
    bake->nodes[bind->node] = bake->nodes[helper.parent];
    bake->nodes[bind->node].bound = false;
    return import_add_node(rig, helper);
}

static bool bind_mesh(Bake *bake, int m, int first_helper, Box box) {
    ImportMesh *mesh = &bake->rig->meshes.items[m];
    float *loads = NEW(bake->rig->arena, float, mesh->binds.count);
    for (int w = 0; w < mesh->weights.count; w++)
        loads[mesh->weights.items[w].bind] += mesh->weights.items[w].weight;
    Affine placement = bake->placements[m] = place_mesh(bake, mesh, loads, box);
    for (int b = 0; b < mesh->binds.count; b++) {
        ImportBind *bind = &mesh->binds.items[b];
        Affine bone = affine_mul(placement, affine_inverse(bind->inverse));
        if (affine_is_flat(bone) && loads[b] > 0)
            return fail(bake->rig->ctx, ERROR_DAMAGED,
                        "is damaged: the bind matrix of \"%s\" is zero or NaN; bind "
                        "the mesh again",
                        bake->rig->nodes.items[bind->node].name);
        if (affine_is_flat(bone))
            continue;
        if (loads[b] > 0) {
            bake->posed |=
                disagreement(shown_by(bake, bind), placement, box) > SAME_POSE * bake->size;
            bool clashes =
                bake->nodes[bind->node].bound && !fits(bake, bind->node, bind, placement, box);
            if (clashes && !move_to_helper(bake, first_helper, bind, placement, box))
                return false;
        }
        BakedNode *node = &bake->nodes[bind->node];
        if (!node->bound)
            node->bind = bone;
        node->bound = true;
    }
    return true;
}

bool bake_bind_pose(Bake *bake) {
    Import *rig = bake->rig;
    const ImportMesh *meshes = rig->meshes.items;
    int count = rig->meshes.count, first_helper = rig->nodes.count, body = 0;
    bake->placements = NEW(rig->arena, Affine, count);
    Box *boxes = NEW(rig->arena, Box, count);
    for (int m = 0; m < count; m++) {
        boxes[m] = box_around(meshes[m].positions, meshes[m].vertex_count);
        body = meshes[m].binds.count > meshes[body].binds.count ? m : body;
    }
    show_nodes(bake, boxes);
    // The mesh with the most bones goes first, and the others are fitted to it.
    for (int i = 0; i < count; i++) {
        int m = (body + i) % count;
        if (meshes[m].binds.count && !bind_mesh(bake, m, first_helper, boxes[m]))
            return false;
    }
    bake->order = import_order(rig);
    for (int i = 0; i < rig->nodes.count; i++) {
        int n = bake->order[i], parent = rig->nodes.items[n].parent;
        if (!bake->nodes[n].bound)
            bake->nodes[n].bind =
                place_under(bake, n, parent == NO_NODE ? rig->to_world : bake->nodes[parent].bind);
    }
    for (int m = 0; m < count; m++)
        if (!meshes[m].binds.count)
            bake->placements[m] = bake->nodes[meshes[m].node].bind;
    return true;
}
