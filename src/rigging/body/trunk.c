// Finds the hips, spine, chest, neck and head, from where the limbs attach.
#include "rigging/body/guess.h"

// Limb lengths from the middle of a pair of limbs to the joint that they attach to.
#define MAX_ATTACHMENT_DISTANCE 0.75f
// The sine of the slope from the head to its top. Eyes and ears are lower.
#define MIN_HEAD_TOP_SLOPE 0.8f
#define MIN_HEAD_VOLUME 0.15f // of a blocky trunk's

static int common_ancestor(const BindSkeleton *skeleton, const Limb pair[2]) {
    int joint = skeleton->joints[pair[LEFT].upper].parent;
    while (joint != NO_JOINT && !is_under(skeleton, pair[RIGHT].upper, joint))
        joint = skeleton->joints[joint].parent;
    return joint;
}

static bool is_on_limb(const BindSkeleton *skeleton, const Body *body, int joint) {
    for (int i = 0; i < LIMBS; i++)
        if (is_under(skeleton, joint, body_limb(body, i)->upper))
            return true;
    for (int i = 0; i < body->extra_leg_count; i++)
        if (is_under(skeleton, joint, body->extra_legs[i].upper))
            return true;
    return false;
}

// The trunk joint that a pair of limbs attaches to: usually their common ancestor. In a flattened
// hierarchy that is on the floor, so the joint with the right name is taken, or else the nearest.
static int attachment_joint(const BindSkeleton *skeleton, const Body *body, const Limb pair[2],
                            int named) {
    vec3s root = pair_midpoint(skeleton, pair);
    int joint = common_ancestor(skeleton, pair);
    float nearest = MAX_ATTACHMENT_DISTANCE * limb_length(skeleton, &pair[LEFT]);
    if (joint != NO_JOINT && glms_vec3_distance(skeleton->joints[joint].position, root) < nearest)
        return joint;
    if (joint != NO_JOINT && limb_is_one_bone(&pair[LEFT]) && skeleton->joints[joint].skinned)
        return joint; // a block may pivot far from its limbs
    if (named != NO_JOINT)
        return named;
    nearest = joint == NO_JOINT ? INFINITY : nearest;
    for (int j = 0; j < skeleton->count; j++) {
        float distance = glms_vec3_distance(skeleton->joints[j].position, root);
        if (distance < nearest && !skeleton->joints[j].helper && !is_on_limb(skeleton, body, j) &&
            j != body->head) {
            nearest = distance;
            joint = j;
        }
    }
    return joint;
}

// The branch from the chest that is no limb and leads furthest from the hips.
static int find_neck(const BindSkeleton *skeleton, const Body *body) {
    int neck = NO_JOINT;
    float furthest = joint_distance(skeleton, body->hips, body->chest);
    for (int j = body->chest + 1; j < skeleton->count; j++) {
        const MeasuredJoint *measured = &skeleton->joints[j];
        if (measured->parent != body->chest || measured->helper || is_on_limb(skeleton, body, j) ||
            measured->label.side != NO_SIDE || is_under(skeleton, body->arms[LEFT].upper, j) ||
            is_under(skeleton, body->arms[RIGHT].upper, j) ||
            is_under(skeleton, body->legs[LEFT].upper, j) ||
            is_under(skeleton, body->legs[RIGHT].upper, j))
            continue;
        int last = chain_last(skeleton, j);
        if (joint_distance(skeleton, body->hips, last) > furthest) {
            furthest = joint_distance(skeleton, body->hips, last);
            neck = j;
        }
    }
    return neck;
}

// A blocky body may be all head, with only an antenna or a snout on it.
static bool is_ornament(const BindSkeleton *skeleton, const Body *body, int top) {
    float own = 0, trunk = 0;
    for (int j = 0; j < skeleton->count; j++) {
        if (is_under(skeleton, j, top))
            own += skeleton->joints[j].skin_volume;
        else if (!is_on_limb(skeleton, body, j))
            trunk += skeleton->joints[j].skin_volume;
    }
    return limb_is_one_bone(&body->legs[LEFT]) && own < MIN_HEAD_VOLUME * trunk;
}

// Up the neck, the head is where eyes and jaw branch off, or else the last joint that turns. One
// branch off the first joint may be a collar or a mane.
static int find_head(const BindSkeleton *skeleton, int neck) {
    bool has_skin = skeleton->scene->mesh.vertex_count > 0;
    for (int head = neck;; head = skeleton->joints[head].next) {
        int next = skeleton->joints[head].next, children = 0;
        for (int j = head + 1; j < skeleton->count; j++)
            children += skeleton->joints[j].parent == head;
        if (next == NO_JOINT || children > (head == neck ? 2 : 1))
            return head;
        const MeasuredJoint *measured = &skeleton->joints[next];
        if (measured->next == NO_JOINT && (has_skin ? !measured->skinned : head != neck))
            return head;
    }
}

static int find_head_top(const BindSkeleton *skeleton, const Body *body) {
    int top = NO_JOINT;
    float highest = 0;
    for (int j = body->head + 1; j < skeleton->count; j++) {
        vec3s rise = joint_offset(skeleton, body->head, j);
        const JointLabel *label = &skeleton->joints[j].label;
        if (skeleton->joints[j].parent != body->head || label->side != NO_SIDE)
            continue;
        if (label->end)
            return j;
        if (!skeleton->joints[j].skinned && rise.y > highest &&
            glms_vec3_normalize(rise).y > MIN_HEAD_TOP_SLOPE) {
            highest = rise.y;
            top = j;
        }
    }
    return top;
}

// Of the joints between hips and chest, the one nearest half way.
static int find_spine(const BindSkeleton *skeleton, const Body *body) {
    vec3s middle = midpoint(skeleton, body->hips, body->chest);
    float nearest = INFINITY;
    int spine = NO_JOINT;
    for (int j = skeleton->joints[body->chest].parent; j > body->hips;
         j = skeleton->joints[j].parent) {
        float distance = glms_vec3_distance(skeleton->joints[j].position, middle);
        if (distance < nearest) {
            nearest = distance;
            spine = j;
        }
    }
    return spine;
}

// The joint itself if it has skin, or else the child with the most that is no limb or head.
static int largest_part(const BindSkeleton *skeleton, const Body *body, int joint) {
    int largest = joint;
    for (int j = joint + 1; !skeleton->joints[joint].skinned && j < skeleton->count; j++)
        if (skeleton->joints[j].parent == joint && j != body->head &&
            !is_on_limb(skeleton, body, j) &&
            skeleton->joints[j].skin_volume > skeleton->joints[largest].skin_volume)
            largest = j;
    return largest;
}

void find_trunk(const BindSkeleton *skeleton, Body *body) {
    if (!is_under(skeleton, common_ancestor(skeleton, body->legs), body->hips))
        body->hips = attachment_joint(skeleton, body, body->legs, body->hips);
    if (body->hips == NO_JOINT)
        return;
    if (pair_is_whole(body->arms))
        body->chest = attachment_joint(skeleton, body, body->arms, body->chest);
    // Limbs may hang from a bare root, beside the block that is the trunk.
    if (body->chest != NO_JOINT && limb_is_one_bone(&body->legs[LEFT]))
        body->chest = largest_part(skeleton, body, body->chest);
    if (body->chest != NO_JOINT && body->chest == body->neck) // as in 3ds Max's Biped
        body->chest = skeleton->joints[body->neck].parent;
    if (body->head == NO_JOINT && body->neck == NO_JOINT) {
        Body trunk = *body;
        trunk.chest = body->chest == NO_JOINT ? body->hips : body->chest;
        int neck = find_neck(skeleton, &trunk);
        if (neck != NO_JOINT && is_ornament(skeleton, &trunk, neck))
            neck = NO_JOINT;
        if (neck != NO_JOINT)
            body->head = find_head(skeleton, neck);
        if (neck != body->head && body->chest != NO_JOINT)
            body->neck = neck;
    } else if (body->head == NO_JOINT) {
        body->head = find_head(skeleton, body->neck);
    }
    if (body->neck == body->head)
        body->neck = NO_JOINT;
    if (body->head != NO_JOINT && body->head_top == NO_JOINT)
        body->head_top = find_head_top(skeleton, body);
    if (body->chest != NO_JOINT && body->spine == NO_JOINT)
        body->spine = find_spine(skeleton, body);
}
