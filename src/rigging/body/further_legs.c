// Finds the legs beyond the first pair: those of a table-like animal, an insect or a centaur.
#include "rigging/body/pairs.h"

enum { MAX_PAIRS = 2 + MAX_EXTRA_LEGS / 2 };

// In lengths of the first pair.
#define MIN_LENGTH 0.5f
#define MAX_LENGTH 2.0f
#define MAX_CLEARANCE 0.15f // an unnamed leg comes this near to the floor that they stand on
// Of the height of its hips. Feet are further apart than a leg is from its armour or its skirt.
#define MIN_SPACING 0.15f

typedef struct LegPairs {
    const ChainPair *items[MAX_PAIRS];
    int count;
} LegPairs;

static vec3s between_feet(const BindSkeleton *skeleton, const ChainPair *pair) {
    return glms_vec3_center(chain_tip(skeleton, pair->roots[0]),
                            chain_tip(skeleton, pair->roots[1]));
}

// A rig that calls one pair legs calls the others so too, unless they are its arms.
static bool is_further_leg(const BindSkeleton *skeleton, const Body *body, const LegPairs *legs,
                           const ChainPair *pair) {
    const ChainPair *first = legs->items[0];
    for (int i = 0; i < legs->count; i++)
        if (pair_meets_joint(skeleton, legs->items[i], pair->roots[0]) ||
            glms_vec3_distance(between_feet(skeleton, pair),
                               between_feet(skeleton, legs->items[i])) <
                MIN_SPACING * (pair_root(skeleton, first).y - first->lowest))
            return false;
    if (pair->length < MIN_LENGTH * first->length || pair->length > MAX_LENGTH * first->length)
        return false;
    if (chain_is_named_leg(skeleton, pair->roots[0]))
        return true;
    bool is_arm = pair_meets_joint(skeleton, pair, body->arms[LEFT].upper);
    bool is_level =
        fabsf(pair_root(skeleton, pair).y - pair_root(skeleton, first).y) < first->length / 2;
    return (is_arm || !chain_is_named_leg(skeleton, first->roots[0])) && is_level &&
           !is_under(skeleton, pair->roots[0], body->head) &&
           fabsf(pair->lowest - first->lowest) < MAX_CLEARANCE * first->length;
}

// Square to the first pair. Legs named as front ones show which way, or else the head, the sides in
// names, or +Z.
static vec3s find_forward(const BindSkeleton *skeleton, const Body *body, const LegPairs *legs) {
    const int *roots = legs->items[0]->roots;
    vec3s across = glms_vec3_sub(chain_tip(skeleton, roots[0]), chain_tip(skeleton, roots[1]));
    vec3s forward = v3(-across.z, 0, across.x), centre = v3(0, 0, 0), hint = v3(0.5f, 0, 1);
    for (int i = 0; i < legs->count; i++)
        centre =
            glms_vec3_muladds(pair_root(skeleton, legs->items[i]), 1 / (float)legs->count, centre);
    int side = skeleton->joints[roots[0]].label.side;
    if (side != NO_SIDE)
        hint = glms_vec3_scale(forward, side == LEFT ? 1 : -1);
    if (body->head != NO_JOINT) {
        vec3s to_head = glms_vec3_sub(skeleton->joints[body->head].skin_end, centre);
        if (fabsf(glms_dot(glms_normalize(to_head), glms_normalize(forward))) > 0.3f)
            hint = to_head;
    }
    vec3s to_front = v3(0, 0, 0);
    for (int i = 0; i < legs->count; i++)
        if (skeleton->joints[legs->items[i]->roots[0]].label.front)
            to_front =
                glms_vec3_add(to_front, glms_vec3_sub(pair_root(skeleton, legs->items[i]), centre));
    hint = glms_vec3_norm2(to_front) > 0 ? to_front : hint;
    return glms_vec3_scale(forward, glms_dot(hint, forward) < 0 ? -1 : 1);
}

static void sort_from_hindmost(const BindSkeleton *skeleton, vec3s forward, LegPairs *legs) {
    for (int i = 1; i < legs->count; i++) {
        const ChainPair *pair = legs->items[i];
        float place = glms_dot(between_feet(skeleton, pair), forward);
        int at = i;
        for (; at && glms_dot(between_feet(skeleton, legs->items[at - 1]), forward) > place; at--)
            legs->items[at] = legs->items[at - 1];
        legs->items[at] = pair;
    }
}

// The whole chain, whose knee is its joint furthest from a straight line.
static Limb whole_chain(const BindSkeleton *skeleton, int root) {
    int last = chain_last(skeleton, root);
    bool is_open = skin_length(skeleton, last) > skeleton->joints[root].chain_length / 4;
    Limb leg = {root, root, is_open ? NO_JOINT : last, NO_JOINT, NO_JOINT};
    vec3s line = glms_vec3_sub(skeleton->joints[last].skin_end, skeleton->joints[root].position);
    float furthest = -1;
    for (int j = skeleton->joints[root].next; j != leg.end && j != NO_JOINT;
         j = skeleton->joints[j].next) {
        float distance = glms_vec3_norm(glms_cross(line, joint_offset(skeleton, root, j)));
        if (distance > furthest) {
            furthest = distance;
            leg.lower = j;
        }
    }
    return leg;
}

static void set_pair(const BindSkeleton *skeleton, const ChainPair *pair, vec3s forward,
                     Limb limbs[2]) {
    for (int i = 0; i < 2; i++)
        limbs[i] = whole_chain(skeleton, pair->roots[i]);
    if (glms_cross(forward, joint_offset(skeleton, pair->roots[1], pair->roots[0])).y < 0)
        swap_sides(limbs);
}

void find_further_legs(const BindSkeleton *skeleton, ChainPairs pairs, Body *body) {
    LegPairs legs = {0};
    for (int i = 0; i < pairs.count && !legs.count; i++)
        if (pair_meets_joint(skeleton, &pairs.items[i], body->legs[LEFT].upper))
            legs.items[legs.count++] = &pairs.items[i];
    bool has_true_arms = body->arms[LEFT].upper != NO_JOINT;
    for (int i = 0; legs.count && legs.count < MAX_PAIRS - 1 && i < pairs.count; i++) {
        if (!is_further_leg(skeleton, body, &legs, &pairs.items[i]))
            continue;
        legs.items[legs.count++] = &pairs.items[i];
        has_true_arms &= !pair_meets_joint(skeleton, &pairs.items[i], body->arms[LEFT].upper);
    }
    bool is_known = legs.count == 2 && !has_true_arms && body->arms[LEFT].upper != NO_JOINT;
    if (legs.count < 2 || is_known)
        return;
    vec3s forward = find_forward(skeleton, body, &legs);
    sort_from_hindmost(skeleton, forward, &legs);
    set_pair(skeleton, legs.items[0], forward, body->legs);
    if (!has_true_arms)
        set_pair(skeleton, legs.items[--legs.count], forward, body->arms);
    for (int i = 1; i < legs.count; i++, body->extra_leg_count += 2)
        set_pair(skeleton, legs.items[i], forward, body->extra_legs + body->extra_leg_count);
    body->four_legged = !has_true_arms && body->extra_leg_count;
}
