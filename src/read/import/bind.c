// Finds the one bind pose that all of an import's meshes share.
// A skin gives only each bone's transform relative to its mesh. The mesh's own placement is free,
// since it cancels in skinning, so it is chosen to leave the character upright and at the size of
// its default pose.
#include "read/import/steps.h"

// Fractions of the character's size. Bind poses closer than the first differ only by rounding; a
// bone farther than the second from its bind pose has been posed.
static const float BIND_TOLERANCE = 2e-4f, POSE_TOLERANCE = 1e-3f;

typedef struct MeshBounds {
    vec3s low, high;
} MeshBounds;

static MeshBounds bounds_of(const vec3s *points, int count) {
    MeshBounds bounds = {0};
    for (int i = 0; i < count; i++) {
        bounds.low = i ? glms_vec3_minv(bounds.low, points[i]) : points[i];
        bounds.high = i ? glms_vec3_maxv(bounds.high, points[i]) : points[i];
    }
    return bounds;
}

// The largest distance between where two transforms put a corner of the bounds.
static float max_displacement(Affine a, Affine b, MeshBounds bounds) {
    float largest = 0;
    for (int i = 0; i < 8; i++) {
        vec3s corner =
            v3(i & 1 ? bounds.high.x : bounds.low.x, i & 2 ? bounds.high.y : bounds.low.y,
               i & 4 ? bounds.high.z : bounds.low.z);
        largest =
            fmaxf(largest, glms_vec3_distance(affine_point(a, corner), affine_point(b, corner)));
    }
    return largest;
}

// The skinning matrix of one bone in the default pose.
static Affine default_skinning(const Bake *bake, const ImportBind *bind) {
    return affine_mul(bake->nodes[bind->node].default_world, bind->inverse);
}

// A joint that is hidden by a zero scale still needs a bind pose that can be inverted.
static Affine world_transform(const Bake *bake, int node, Affine parent) {
    Affine local = bake->import->nodes.items[node].local;
    if (!bake->nodes[node].is_joint)
        return affine_mul(parent, local);
    Affine world = affine_mul(parent, affine_is_singular(local) ? affine_rigid(local) : local);
    return affine_is_singular(world) ? affine_rigid(world) : world;
}

static void compute_default_pose(Bake *bake, const MeshBounds *mesh_bounds) {
    const Import *import = bake->import;
    vec3s *origins = NEW(import->arena, vec3s, import->nodes.count);
    int joints = 0;
    for (int i = 0; i < import->nodes.count; i++) {
        int n = bake->order[i], parent = import->nodes.items[n].parent;
        BakedNode *node = &bake->nodes[n];
        node->default_world = world_transform(
            bake, n, parent == NO_NODE ? import->to_world : bake->nodes[parent].default_world);
        if (node->is_joint)
            origins[joints++] = affine_point(node->default_world, v3(0, 0, 0));
    }
    MeshBounds bounds = bounds_of(origins, joints);
    bake->size = glms_vec3_distance(bounds.low, bounds.high);
    for (int m = 0; m < import->meshes.count; m++) {
        const ImportMesh *mesh = &import->meshes.items[m];
        Affine default_world = mesh->binds.count ? default_skinning(bake, mesh->binds.items)
                                                 : bake->nodes[mesh->node].default_world;
        vec3s diagonal =
            affine_vector(default_world, glms_vec3_sub(mesh_bounds[m].high, mesh_bounds[m].low));
        bake->size = fmaxf(bake->size, glms_vec3_norm(diagonal));
    }
}

// How alike two orientations are, whatever the scales: a normalised Frobenius product, up to 3.
static double alignment(Affine a, Affine b) {
    double sum = 0;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            sum += a.m[row][column] * b.m[row][column];
    return sum / (affine_mean_scale(a) * affine_mean_scale(b));
}

// Unless the file says, a mesh was bound in world space, its own node's or the armature's:
// whichever leaves the root bone rotated least.
static Affine likely_placement(const Bake *bake, const ImportMesh *mesh, const ImportBind *root) {
    const Import *import = bake->import;
    if (mesh->bind_world && !affine_is_singular(*mesh->bind_world))
        return affine_mul(import->to_world, *mesh->bind_world);
    Affine best = import->to_world, default_world = default_skinning(bake, root);
    int nodes[] = {mesh->node, import->nodes.items[root->node].parent};
    for (int i = 0; i < COUNT_OF(nodes) && nodes[i] != NO_NODE; i++) {
        Affine space = bake->nodes[nodes[i]].default_world;
        if (!affine_is_singular(space) &&
            alignment(space, default_world) > alignment(best, default_world) + 1e-3)
            best = space;
    }
    return best;
}

// Places a mesh that shares no bone with those placed before it.
static Affine place_alone(const Bake *bake, const ImportMesh *mesh, const ImportBind *root,
                          MeshBounds bounds) {
    Affine default_world = default_skinning(bake, root);
    int agreeing = 0;
    for (int b = 0; b < mesh->binds.count; b++)
        agreeing += max_displacement(default_skinning(bake, &mesh->binds.items[b]), default_world,
                                     bounds) <= POSE_TOLERANCE * bake->size;
    if (2 * agreeing > mesh->binds.count)
        return default_world;
    Affine placement = likely_placement(bake, mesh, root);
    double ratio = affine_mean_scale(default_world) / affine_mean_scale(placement);
    if (fabs(ratio - 1) < 0.01)
        return placement;
    // It was scaled after binding, or quantized. Keep the root bone at its default position.
    placement = affine_mul(placement, affine_scaling(ratio, ratio, ratio));
    Affine bone = affine_mul(placement, affine_inverse(root->inverse));
    for (int row = 0; row < 3; row++)
        placement.m[row][3] += bake->nodes[root->node].default_world.m[row][3] - bone.m[row][3];
    return placement;
}

static Affine place_mesh(const Bake *bake, const ImportMesh *mesh, const float *total_weights,
                         MeshBounds bounds) {
    const ImportBind *binds = mesh->binds.items, *root = NULL;
    int shared = -1;
    for (int b = 0; b < mesh->binds.count; b++) {
        const BakedNode *node = &bake->nodes[binds[b].node];
        if (affine_is_singular(binds[b].inverse))
            continue;
        if (node->bound && (shared < 0 || total_weights[b] > total_weights[shared]))
            shared = b;
        if (!root || node->joint < bake->nodes[root->node].joint)
            root = &binds[b];
    }
    if (shared >= 0)
        return affine_mul(bake->nodes[binds[shared].node].bind, binds[shared].inverse);
    if (!root)
        return bake->nodes[mesh->node].default_world;
    for (int n = bake->nodes[root->node].parent_joint_node; n != NO_NODE;
         n = bake->nodes[n].parent_joint_node) {
        const BakedNode *ancestor = &bake->nodes[n];
        if (ancestor->bound)
            return affine_mul(affine_mul(ancestor->bind, affine_inverse(ancestor->default_world)),
                              default_skinning(bake, root));
    }
    return place_alone(bake, mesh, root, bounds);
}

static bool matches_bind_pose(const Bake *bake, int node, const ImportBind *bind, Affine placement,
                              MeshBounds bounds) {
    Affine placed = affine_mul(bake->nodes[node].bind, bind->inverse);
    return max_displacement(placed, placement, bounds) <= BIND_TOLERANCE * bake->size;
}

// Moves a bind to a child that follows its node exactly but has a bind pose of its own. The file's
// own nodes end at `first_helper`.
static bool move_to_helper(Bake *bake, int first_helper, ImportBind *bind, Affine placement,
                           MeshBounds bounds) {
    Import *import = bake->import;
    int siblings = 0;
    for (int n = first_helper; n < import->nodes.count; n++) {
        if (import->nodes.items[n].parent != bind->node)
            continue;
        siblings++;
        if (matches_bind_pose(bake, n, bind, placement, bounds)) {
            bind->node = n;
            return true;
        }
    }
    if (import->nodes.count - first_helper == MAX_JOINTS)
        return fail(import->ctx, ERROR_LIMIT,
                    "needs more than the limit of %d joints, as its meshes were bound in "
                    "different poses; bind them in one",
                    MAX_JOINTS);
    const char *name = arena_printf(import->arena, "%s~bind%d",
                                    import->nodes.items[bind->node].name, siblings + 2);
    ImportNode helper = {
        .name = name, .parent = bind->node, .local = AFFINE_IDENTITY, .bone = true};
    bind->node = import->nodes.count;
    bake->nodes[bind->node] = bake->nodes[helper.parent];
    bake->nodes[bind->node].bound = false;
    return import_add_node(import, helper);
}

static bool bind_mesh(Bake *bake, int m, int first_helper, MeshBounds bounds) {
    ImportMesh *mesh = &bake->import->meshes.items[m];
    float *total_weights = NEW(bake->import->arena, float, mesh->binds.count);
    for (int w = 0; w < mesh->weights.count; w++)
        total_weights[mesh->weights.items[w].bind] += mesh->weights.items[w].weight;
    Affine placement = bake->placements[m] = place_mesh(bake, mesh, total_weights, bounds);
    for (int b = 0; b < mesh->binds.count; b++) {
        ImportBind *bind = &mesh->binds.items[b];
        Affine bone = affine_mul(placement, affine_inverse(bind->inverse));
        if (affine_is_singular(bone) && total_weights[b] > 0)
            return fail(bake->import->ctx, ERROR_DAMAGED,
                        "is damaged: the bind matrix of \"%s\" is zero or NaN; bind "
                        "the mesh again",
                        bake->import->nodes.items[bind->node].name);
        if (affine_is_singular(bone))
            continue;
        if (total_weights[b] > 0) {
            bake->posed |= max_displacement(default_skinning(bake, bind), placement, bounds) >
                           POSE_TOLERANCE * bake->size;
            bool conflicts = bake->nodes[bind->node].bound &&
                             !matches_bind_pose(bake, bind->node, bind, placement, bounds);
            if (conflicts && !move_to_helper(bake, first_helper, bind, placement, bounds))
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
    Import *import = bake->import;
    const ImportMesh *meshes = import->meshes.items;
    int count = import->meshes.count, first_helper = import->nodes.count, body = 0;
    bake->placements = NEW(import->arena, Affine, count);
    MeshBounds *mesh_bounds = NEW(import->arena, MeshBounds, count);
    for (int m = 0; m < count; m++) {
        mesh_bounds[m] = bounds_of(meshes[m].positions, meshes[m].vertex_count);
        body = meshes[m].binds.count > meshes[body].binds.count ? m : body;
    }
    compute_default_pose(bake, mesh_bounds);
    // The mesh with the most bones goes first, and the others are fitted to it.
    for (int i = 0; i < count; i++) {
        int m = (body + i) % count;
        if (meshes[m].binds.count && !bind_mesh(bake, m, first_helper, mesh_bounds[m]))
            return false;
    }
    bake->order = import_order(import);
    for (int i = 0; i < import->nodes.count; i++) {
        int n = bake->order[i], parent = import->nodes.items[n].parent;
        if (!bake->nodes[n].bound)
            bake->nodes[n].bind = world_transform(
                bake, n, parent == NO_NODE ? import->to_world : bake->nodes[parent].bind);
    }
    for (int m = 0; m < count; m++)
        if (!meshes[m].binds.count)
            bake->placements[m] = bake->nodes[meshes[m].node].bind;
    return true;
}
