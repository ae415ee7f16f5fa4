// Assimp takes the first node whose name or id matches, both for a skin's joint and for a curve's
// target. But Collada's names may repeat or be missing, one node's name may be another's id, and a
// joint is really named by its sid, which is unique only within its skeleton.
#include "read/assimp/collada_nodes.h"

#include "read/import/import.h"

// Nodes or elements looked at. A hundred meshes on 1,000 joints among 2,000 nodes take a third.
#define MAX_SEARCH 600000000

typedef struct ColladaNode {
    const XmlElement *element;
    XmlSpan id, sid, name;
    bool is_joint;
    bool in_skeleton; // of the skin in hand
} ColladaNode;

typedef struct ColladaNodes {
    Context *ctx;
    Xml *xml;
    LIST(ColladaNode) nodes;
    int64_t searched;
} ColladaNodes;

static bool allow_search(ColladaNodes *all, int count) {
    all->searched += count;
    return all->searched <= MAX_SEARCH ||
           fail(all->ctx, ERROR_LIMIT,
                "needs more than the limit of %d comparisons to find its skins' joints; export the "
                "character alone",
                MAX_SEARCH);
}

static const char *key_of(const ColladaNodes *all, int node) {
    return arena_printf(all->xml->arena, NODE_KEY_PREFIX "%d", node);
}

static void add_node(ColladaNodes *all, const XmlElement *element) {
    Xml *xml = all->xml;
    ColladaNode node = {.element = element,
                        .id = xml_attribute(element, "id"),
                        .sid = xml_attribute(element, "sid"),
                        .name = xml_attribute(element, "name"),
                        .is_joint = xml_is(xml_attribute(element, "type"), "JOINT")};
    XmlSpan shown = node.name.length ? node.name : node.id.length ? node.id : node.sid;
    const char *key = key_of(all, all->nodes.count);
    xml_set_attribute(xml, element, "sid", key);
    xml_set_attribute(xml, element, "name",
                      arena_printf(xml->arena, "%s %.*s", key, (int)shown.length,
                                   shown.start ? shown.start : ""));
    LIST_ADD(xml->arena, all->nodes, node);
}

static void mark_subtree(ColladaNodes *all, XmlSpan url) {
    XmlSpan id = url.length ? (XmlSpan){url.start + 1, url.length - 1} : url;
    const XmlElement *last = all->xml->root;
    for (int n = 0; n < all->nodes.count; n++) {
        ColladaNode *node = &all->nodes.items[n];
        if (node->element > last && xml_equal(node->id, id))
            last = node->element + node->element->descendants;
        node->in_skeleton |= node->element <= last;
    }
}

// Marks the nodes below the roots that the controller's first instance lists.
static bool mark_skeleton(ColladaNodes *all, const XmlElement *controller) {
    const XmlElement *root = all->xml->root;
    for (int n = 0; n < all->nodes.count; n++)
        all->nodes.items[n].in_skeleton = false;
    if (!allow_search(all, root->descendants))
        return false;
    XML_FOR_EACH (instance, root, "instance_controller") {
        if (!xml_refers_to(xml_attribute(instance, "url"), controller))
            continue;
        XML_FOR_EACH (skeleton, instance, "skeleton") {
            XmlSpan text = skeleton->text;
            if (!allow_search(all, all->nodes.count))
                return false;
            mark_subtree(all, xml_next_word(&text));
        }
        break;
    }
    return true;
}

// How likely it is that a skin means this node, or 0. Exporters also use ids and names for sids.
static int likelihood(const ColladaNode *node, XmlSpan joint, bool by_id) {
    enum {
        BY_NAME = 1,
        BY_ID,
        BY_SID,
        IS_JOINT,
        IN_SKELETON = 2 * IS_JOINT,
        CERTAIN = 4 * IS_JOINT
    };
    bool has_id = xml_equal(node->id, joint);
    if (by_id && has_id)
        return CERTAIN;
    int match = xml_equal(node->sid, joint) ? BY_SID
                : has_id                    ? BY_ID
                                            : BY_NAME * xml_equal(node->name, joint);
    return match ? match + IS_JOINT * node->is_joint + IN_SKELETON * node->in_skeleton : 0;
}

static bool key_joints(ColladaNodes *all, const XmlElement *array, bool by_id) {
    for (XmlSpan rest = array->text, joint; (joint = xml_next_word(&rest)).length;) {
        if (!allow_search(all, all->nodes.count))
            return false;
        int best = NO_NODE;
        for (int n = 0, highest = 0; n < all->nodes.count; n++) {
            int score = likelihood(&all->nodes.items[n], joint, by_id);
            if (score > highest)
                best = n, highest = score;
        }
        if (best != NO_NODE)
            xml_replace(all->xml, joint, key_of(all, best));
    }
    return true;
}

static bool key_skin(ColladaNodes *all, const XmlElement *controller) {
    const XmlElement *skin = xml_next(controller, controller, "skin");
    if (!skin)
        return true;
    bool ok = mark_skeleton(all, controller);
    XML_FOR_EACH (array, skin, "Name_array")
        ok = ok && key_joints(all, array, false);
    XML_FOR_EACH (array, skin, "IDREF_array")
        ok = ok && key_joints(all, array, true);
    return ok;
}

bool collada_key_nodes(Context *ctx, Xml *xml) {
    ColladaNodes all = {.ctx = ctx, .xml = xml};
    XML_FOR_EACH (node, xml->root, "node") {
        if (all.nodes.count == MAX_NODES)
            return fail(ctx, ERROR_LIMIT,
                        "has more than the limit of %d nodes; export the character alone",
                        MAX_NODES);
        add_node(&all, node);
    }
    XML_FOR_EACH (controller, xml->root, "controller") {
        if (!key_skin(&all, controller))
            return false;
        controller += controller->descendants;
    }
    return true;
}
