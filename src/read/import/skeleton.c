// Chooses which of an import's nodes are joints, and builds the scene's skeleton from them.
#include "read/import/steps.h"

enum { LIMB_NODES = 3 }; // such as a thigh, a shin and a foot

// What a node's subtree contains, itself included.
typedef struct NodeSubtree {
    bool bone, mesh;
    bool unskinned_vertices; // unweighted, and attached to no bone lower down
    int moving_chain;        // the most animated nodes on any way down from it
    int bare_limbs;          // children that start a limb of animated nodes with no bone or mesh
} NodeSubtree;

static bool has_unskinned_vertices(Arena *arena, const ImportMesh *mesh) {
    bool *weighted = NEW(arena, bool, mesh->vertex_count);
    for (int w = 0; w < mesh->weights.count; w++)
        weighted[mesh->weights.items[w].vertex] |= mesh->weights.items[w].weight > 0;
    for (int v = 0; v < mesh->vertex_count; v++)
        if (!weighted[v])
            return true;
    return false;
}

static NodeSubtree *summarise_subtrees(Import *import, const int *order) {
    ImportNode *nodes = import->nodes.items;
    NodeSubtree *subtrees = NEW(import->arena, NodeSubtree, import->nodes.count);
    for (int m = 0; m < import->meshes.count; m++) {
        const ImportMesh *mesh = &import->meshes.items[m];
        subtrees[mesh->node].mesh = true;
        subtrees[mesh->node].unskinned_vertices |= has_unskinned_vertices(import->arena, mesh);
        for (int b = 0; b < mesh->binds.count; b++)
            nodes[mesh->binds.items[b].node].bone = true;
    }
    for (int i = import->nodes.count - 1; i >= 0; i--) {
        int n = order[i], parent = nodes[n].parent;
        subtrees[n].bone |= nodes[n].bone;
        subtrees[n].moving_chain += nodes[n].animated;
        if (parent == NO_NODE)
            continue;
        subtrees[parent].moving_chain =
            max_int(subtrees[parent].moving_chain, subtrees[n].moving_chain);
        subtrees[parent].bare_limbs +=
            !subtrees[n].bone && !subtrees[n].mesh && subtrees[n].moving_chain >= LIMB_NODES;
        subtrees[parent].bone |= subtrees[n].bone;
        subtrees[parent].mesh |= subtrees[n].mesh;
        subtrees[parent].unskinned_vertices |= subtrees[n].unskinned_vertices && !nodes[n].bone;
    }
    return subtrees;
}

// glTF calls only the nodes of a skin bones, and a clip's file may have a skin for the head alone.
// The rest of its trunk is known by the pair of limbs that branches from it.
static bool is_unskinned_trunk(const ImportNode *node, const NodeSubtree *subtree) {
    return !node->bone && node->animated && subtree->bone && subtree->bare_limbs >= 2;
}

// Besides the file's bones, a joint is a node between two of them, an empty leaf below one, or an
// animated node that moves a mesh. In a file with neither bones nor meshes, every animated node is
// a bone; if its take is a static pose, every node but the roots is.
void bake_choose_joints(Bake *bake) {
    Import *import = bake->import;
    const NodeSubtree *subtrees = summarise_subtrees(import, bake->order);
    bool nodes_only = !import->meshes.count, static_pose = import->takes.count > 0;
    int stated = 0, joints = 0, trunk = 0;
    for (int n = 0; n < import->nodes.count; n++) {
        stated += import->nodes.items[n].bone;
        trunk += is_unskinned_trunk(&import->nodes.items[n], &subtrees[n]);
        nodes_only &= !import->nodes.items[n].bone;
        static_pose &= !import->nodes.items[n].animated;
    }
    for (int i = 0; i < import->nodes.count; i++) {
        int n = bake->order[i];
        ImportNode *node = &import->nodes.items[n];
        bool under_bone = node->parent != NO_NODE && import->nodes.items[node->parent].bone;
        node->bone |= (under_bone && (subtrees[n].bone || !subtrees[n].mesh)) ||
                      is_unskinned_trunk(node, &subtrees[n]) ||
                      (nodes_only && (node->animated || (static_pose && node->parent != NO_NODE)));
        bake->nodes[n].is_joint = node->bone || (node->animated && subtrees[n].unskinned_vertices);
        joints += bake->nodes[n].is_joint;
    }
    bake->partly_skinned = trunk && 2 * stated < joints;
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

bool bake_number_joints(Bake *bake, int *joint_count) {
    const Import *import = bake->import;
    int count = 0, helpers = 0;
    for (int i = 0; i < import->nodes.count; i++) {
        BakedNode *node = &bake->nodes[bake->order[i]];
        int parent = import->nodes.items[bake->order[i]].parent;
        bool direct = parent == NO_NODE || bake->nodes[parent].is_joint;
        node->parent_joint_node = direct ? parent : bake->nodes[parent].parent_joint_node;
        node->joint = node->is_joint ? count : NO_JOINT;
        count += node->is_joint + 2 * node->sheared;
        helpers += 2 * node->sheared;
    }
    *joint_count = count;
    return count <= MAX_JOINTS || too_many_joints(import->ctx, count, helpers);
}

bool bake_skeleton(Bake *bake, Scene *scene) {
    const Import *import = bake->import;
    Arena *arena = import->ctx->arena;
    if (!bake_number_joints(bake, &scene->joint_count))
        return false;
    scene->joints = NEW(arena, Joint, scene->joint_count);
    scene->stated_roles = NEW(arena, StatedRole, scene->joint_count);
    for (int i = 0; i < import->nodes.count; i++) {
        BakedNode *node = &bake->nodes[bake->order[i]];
        if (!node->is_joint)
            continue;
        Affine rest = affine_rigid(node->bind);
        node->to_rigid = affine_mul(affine_inverse(node->bind), rest);
        node->from_rigid = affine_inverse(node->to_rigid);
        if (node->parent_joint_node != NO_NODE)
            rest = affine_mul(
                affine_inverse(affine_rigid(bake->nodes[node->parent_joint_node].bind)), rest);
        const char *name = import->nodes.items[bake->order[i]].name;
        Joint *joint = &scene->joints[node->joint];
        joint->name =
            *name ? arena_printf(arena, "%s", name) : arena_printf(arena, "node%d", bake->order[i]);
        joint->parent = bake_attached_joint(bake, node->parent_joint_node);
        joint->rest = affine_transform(rest);
        joint->rest.scale = v3(1, 1, 1);
        const char *role = import->nodes.items[bake->order[i]].role;
        if (role)
            scene->stated_roles[scene->stated_role_count++] = (StatedRole){role, node->joint};
        for (int k = 1; node->sheared && k <= 2; k++)
            joint[k] = (Joint){arena_printf(arena, "%s~shear%d", joint->name, k),
                               node->joint + k - 1, TRANSFORM_IDENTITY};
    }
    return true;
}
