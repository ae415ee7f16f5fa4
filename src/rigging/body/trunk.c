// Finds the hips, spine, chest, neck and head, from the limbs that they carry.
#include "rigging/body/guess.h"

static int common_ancestor(const Rig *rig, const Limb pair[2]) {
    int joint = rig->bones[pair[LEFT].upper].parent;
    while (joint != NO_JOINT && !rig_is_under(rig, pair[RIGHT].upper, joint))
        joint = rig->bones[joint].parent;
    return joint;
}

// The joint that carries a pair of limbs. In a flattened rig that is not their ancestor, which
// lies on the floor, but the one so named or else the nearest.
static int carrier(const Rig *rig, const Limb pair[2], int named, int head) {
    vec3s root = pair_root(rig, pair);
    int joint = common_ancestor(rig, pair);
    float nearest = 0.75f * limb_length(rig, &pair[LEFT]);
    if (joint != NO_JOINT && glms_vec3_distance(rig->bones[joint].place, root) < nearest)
        return joint;
    if (named != NO_JOINT)
        return named;
    for (int j = 0; j < rig->count; j++) {
        float distance = glms_vec3_distance(rig->bones[j].place, root);
        if (distance < nearest && !rig->bones[j].helper && j != pair[LEFT].upper &&
            j != pair[RIGHT].upper && j != head) {
            nearest = distance;
            joint = j;
        }
    }
    return joint;
}

// The branch from the chest that is no limb and leads furthest from the hips.
static int find_neck(const Rig *rig, const Body *body) {
    int neck = NO_JOINT;
    float furthest = rig_distance(rig, body->hips, body->chest);
    for (int j = body->chest + 1; j < rig->count; j++) {
        const Bone *bone = &rig->bones[j];
        if (bone->parent != body->chest || bone->helper ||
            rig_is_under(rig, body->arms[LEFT].upper, j) ||
            rig_is_under(rig, body->arms[RIGHT].upper, j) ||
            rig_is_under(rig, body->legs[LEFT].upper, j) ||
            rig_is_under(rig, body->legs[RIGHT].upper, j))
            continue;
        int last = j;
        while (rig->bones[last].next != NO_JOINT)
            last = rig->bones[last].next;
        if (rig_distance(rig, body->hips, last) > furthest) {
            furthest = rig_distance(rig, body->hips, last);
            neck = j;
        }
    }
    return neck;
}

// Up the neck, the head is where eyes and jaw branch off, or else the last joint that turns. One
// branch off the first joint may be a collar or a mane.
static int find_head(const Rig *rig, int neck) {
    bool has_skin = rig->scene->mesh.vertex_count > 0;
    for (int head = neck;; head = rig->bones[head].next) {
        int next = rig->bones[head].next, children = 0;
        for (int j = head + 1; j < rig->count; j++)
            children += rig->bones[j].parent == head;
        if (next == NO_JOINT || children > (head == neck ? 2 : 1))
            return head;
        const Bone *bone = &rig->bones[next];
        if (bone->next == NO_JOINT && (has_skin ? !bone->skinned : head != neck))
            return head;
    }
}

static int find_head_top(const Rig *rig, const Body *body) {
    int top = NO_JOINT;
    float highest = 0;
    for (int j = body->head + 1; j < rig->count; j++) {
        vec3s rise = between(rig, body->head, j);
        const Label *label = &rig->bones[j].label;
        if (rig->bones[j].parent != body->head || label->side != NO_SIDE)
            continue;
        if (label->end)
            return j;
        if (!rig->bones[j].skinned && rise.y > highest && glms_vec3_normalize(rise).y > 0.8f) {
            highest = rise.y;
            top = j;
        }
    }
    return top;
}

// Of the joints between hips and chest, the one nearest half way.
static int find_spine(const Rig *rig, const Body *body) {
    vec3s middle = middle_of(rig, body->hips, body->chest);
    float nearest = INFINITY;
    int spine = NO_JOINT;
    for (int j = rig->bones[body->chest].parent; j > body->hips; j = rig->bones[j].parent) {
        float distance = glms_vec3_distance(rig->bones[j].place, middle);
        if (distance < nearest) {
            nearest = distance;
            spine = j;
        }
    }
    return spine;
}

void find_trunk(const Rig *rig, Body *body) {
    if (!rig_is_under(rig, common_ancestor(rig, body->legs), body->hips))
        body->hips = carrier(rig, body->legs, body->hips, body->head);
    if (body->hips == NO_JOINT)
        return;
    if (pair_is_whole(body->arms))
        body->chest = carrier(rig, body->arms, body->chest, body->head);
    if (body->chest != NO_JOINT && body->chest == body->neck) // a Biped's arms hang from its neck
        body->chest = rig->bones[body->neck].parent;
    if (body->head == NO_JOINT && body->neck == NO_JOINT) {
        Body trunk = *body;
        trunk.chest = body->chest == NO_JOINT ? body->hips : body->chest;
        int neck = find_neck(rig, &trunk);
        if (neck != NO_JOINT)
            body->head = find_head(rig, neck);
        if (neck != body->head && body->chest != NO_JOINT)
            body->neck = neck;
    } else if (body->head == NO_JOINT) {
        body->head = find_head(rig, body->neck);
    }
    if (body->neck == body->head)
        body->neck = NO_JOINT;
    if (body->head != NO_JOINT && body->head_top == NO_JOINT)
        body->head_top = find_head_top(rig, body);
    if (body->chest != NO_JOINT && body->spine == NO_JOINT)
        body->spine = find_spine(rig, body);
}
