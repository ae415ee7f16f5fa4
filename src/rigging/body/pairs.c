// Lengths are compared rather than positions, because a rest pose may be mid-stride.
#include "rigging/body/pairs.h"

#define MIN_SIMILARITY 0.8f   // the fraction of their length in which two limbs agree
#define MIN_LIMB_LENGTH 0.12f // as a fraction of the skeleton's size
#define MIN_STUB_LENGTH 0.05f // of the height
// Among chains of one length, such as an insect's legs, the one straight across is the twin. Most
// characters face along Z, so a twin across X is nearer by this fraction of its distance.
#define ACROSS_X_BIAS 0.1f
// The similarity lost for each length of the chain by which twins are out of line.
#define MISALIGNMENT_COST 0.02f
#define STUB_MISALIGNMENT_COST 0.5f
// Leg lengths under the tip of a leg, or half as many beside it, within which a stub is its foot.
#define MAX_FOOT_GAP 0.25f

// More joints than this with no hierarchy are the loose bones of a whole skeleton, and no stubs.
enum { MAX_LOOSE_PARTS = 12 };

static float lowest_from(const BindSkeleton *skeleton, int joint) {
    float lowest = INFINITY;
    for (; joint != NO_JOINT; joint = skeleton->joints[joint].next)
        lowest = fminf(lowest, skeleton->joints[joint].lowest);
    return lowest;
}

static float length_with_skin(const BindSkeleton *skeleton, int root) {
    return skeleton->joints[root].chain_length + skin_length(skeleton, chain_last(skeleton, root));
}

static bool is_stub(const BindSkeleton *skeleton, int root) {
    return skeleton->joints[root].chain_length <= MIN_LIMB_LENGTH * skeleton->size;
}

// Metres by which two chains differ, bone for bone; infinite if one has more bones.
static float length_difference(const BindSkeleton *skeleton, int a, int b) {
    float sum = 0;
    for (; skeleton->joints[a].next != NO_JOINT && skeleton->joints[b].next != NO_JOINT;
         a = skeleton->joints[a].next, b = skeleton->joints[b].next)
        sum += fabsf(joint_distance(skeleton, a, skeleton->joints[a].next) -
                     joint_distance(skeleton, b, skeleton->joints[b].next));
    return skeleton->joints[a].next == skeleton->joints[b].next ? sum : INFINITY;
}

// Metres by which two joints fail to be side by side.
static float misalignment(const BindSkeleton *skeleton, int a, int b) {
    vec3s gap = glms_vec3_abs(joint_offset(skeleton, a, b));
    return gap.y + fminf(gap.z, gap.x + ACROSS_X_BIAS * gap.z);
}

// How alike two chains are, up to 1; 0 if they cannot be a pair of limbs. Stubs have no bones to
// compare, so they must lie side by side.
static float chain_similarity(const BindSkeleton *skeleton, int a, int b) {
    const MeasuredJoint *first = &skeleton->joints[a], *second = &skeleton->joints[b];
    if (a == b || first->parent != second->parent || first->helper || second->helper ||
        (first->label.side != NO_SIDE && first->label.side == second->label.side))
        return 0;
    float longer = fmaxf(first->chain_length, second->chain_length), cost = MISALIGNMENT_COST;
    float difference = length_difference(skeleton, a, b);
    if (is_stub(skeleton, a) || is_stub(skeleton, b)) {
        float own = length_with_skin(skeleton, a), other = length_with_skin(skeleton, b);
        if (fminf(own, other) <= MIN_STUB_LENGTH * skeleton->height)
            return 0;
        longer = fmaxf(own, other);
        difference += fabsf(own - other) / 2;
        cost = STUB_MISALIGNMENT_COST;
    }
    float similarity = 1 - (difference + cost * misalignment(skeleton, a, b)) / longer;
    return similarity < MIN_SIMILARITY ? 0 : similarity;
}

// Whether a chain of at most two joints starts where a longer one ends.
static bool is_foot_of(const BindSkeleton *skeleton, const ChainPair *foot, const ChainPair *leg) {
    const MeasuredJoint *ankle = &skeleton->joints[foot->roots[0]];
    bool is_short = foot->is_stub || ankle->next == chain_last(skeleton, foot->roots[0]);
    if (!is_short || leg->is_stub || pair_meets_joint(skeleton, leg, foot->roots[0]) ||
        pair_root(skeleton, leg).y <= ankle->position.y)
        return false;
    for (int i = 0; i < 2; i++) {
        vec3s gap = glms_vec3_sub(chain_tip(skeleton, leg->roots[i]), ankle->position);
        if (glms_vec3_norm(v3(2 * gap.x, gap.y, 2 * gap.z)) < MAX_FOOT_GAP * leg->length)
            return true;
    }
    return false;
}

// Pairs each chain with the sibling most like it, so that a spine as long as a leg is left out.
ChainPairs find_chain_pairs(Arena *arena, const BindSkeleton *skeleton) {
    ChainPairs all = {0}, pairs = {0};
    int *twins = NEW(arena, int, skeleton->count), roots = 0;
    for (int j = 0; j < skeleton->count; j++)
        roots += skeleton->joints[j].parent == NO_JOINT;
    if (roots == skeleton->count && roots > MAX_LOOSE_PARTS)
        return pairs;
    for (int a = 0; a < skeleton->count; a++) {
        float best = 0;
        twins[a] = NO_JOINT;
        for (int b = 0; b < skeleton->count; b++) {
            float similarity = chain_similarity(skeleton, a, b);
            if (similarity > best) {
                best = similarity;
                twins[a] = b;
            }
        }
    }
    for (int a = 0; a < skeleton->count; a++) {
        int b = twins[a];
        if (b > a && twins[b] == a)
            LIST_ADD(
                arena, all,
                (ChainPair){.roots = {a, b},
                            .length =
                                fminf(length_with_skin(skeleton, a), length_with_skin(skeleton, b)),
                            .lowest = fminf(lowest_from(skeleton, a), lowest_from(skeleton, b)),
                            .is_stub = is_stub(skeleton, a) || is_stub(skeleton, b)});
    }
    for (int i = 0; i < all.count; i++) {
        bool is_foot = false;
        for (int leg = 0; leg < all.count; leg++)
            is_foot |= is_foot_of(skeleton, &all.items[i], &all.items[leg]);
        if (!is_foot)
            LIST_ADD(arena, pairs, all.items[i]);
    }
    return pairs;
}

bool pair_meets_joint(const BindSkeleton *skeleton, const ChainPair *pair, int joint) {
    for (int i = 0; i < 2; i++)
        if (is_under(skeleton, joint, pair->roots[i]) || is_under(skeleton, pair->roots[i], joint))
            return true;
    return false;
}
