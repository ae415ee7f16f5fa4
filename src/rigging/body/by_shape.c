// Finds limbs where names say nothing: they are pairs of long chains that branch from one joint.
#include "rigging/body/pairs.h"

#include "scene/poser.h"

#define STRAIGHT_COSINE 0.99f // the cosine of 8 degrees

// The two halves of a bone that a twist joint splits differ by less than this fraction of it.
#define MAX_TWIST_OFFSET 0.2f

// Of the height. Unnamed legs come this near to the floor; a detached foot may fill the gap under
// those with knees.
#define MAX_LEG_CLEARANCE 0.25f
#define MAX_STUB_CLEARANCE 0.05f
#define MIN_STUB_ARM 0.15f // a shorter stub is an ear or an eye

enum { MAX_CHAIN = 16, POSES_SAMPLED = 8 };

static bool is_straight(const Poser *poser, const int *chain) {
    vec3s middle = poser_joint(poser, chain[1]);
    vec3s in = glms_vec3_sub(middle, poser_joint(poser, chain[0]));
    vec3s out = glms_vec3_sub(poser_joint(poser, chain[2]), middle);
    return glms_vec3_dot(glms_vec3_normalize(in), glms_vec3_normalize(out)) > STRAIGHT_COSINE;
}

// Whether the second of three joints only twists: it is half way along, and never bends.
static bool is_twist_joint(const BindSkeleton *skeleton, Poser *poser, const int *chain) {
    float before = joint_distance(skeleton, chain[0], chain[1]);
    float after = joint_distance(skeleton, chain[1], chain[2]);
    poser_set(poser, NULL);
    bool twists =
        fabsf(before - after) < MAX_TWIST_OFFSET * (before + after) && is_straight(poser, chain);
    for (int i = 0; twists && skeleton->scene->clip_count && i < POSES_SAMPLED; i++) {
        const Clip *clip = &skeleton->scene->clips[i % skeleton->scene->clip_count];
        poser_seek(poser, clip, clip->frame_count * i / (double)POSES_SAMPLED);
        twists = is_straight(poser, chain);
    }
    return twists;
}

// Finds a foot that is parented to the root, as an IK handle: the joint nearest to where the thigh,
// extended by its own length, would end.
static int find_detached_foot(const BindSkeleton *skeleton, int hip, int knee) {
    vec3s ankle =
        glms_vec3_lerp(skeleton->joints[hip].position, skeleton->joints[knee].position, 2);
    float nearest = joint_distance(skeleton, hip, knee) / 2;
    int foot = NO_JOINT;
    for (int j = 0; j < skeleton->count; j++) {
        float distance = glms_vec3_distance(skeleton->joints[j].position, ankle);
        if (distance < nearest && !skeleton->joints[j].helper && !is_under(skeleton, hip, j)) {
            nearest = distance;
            foot = j;
        }
    }
    return foot;
}

// The second of two joints is a knee if a foot lies below it, or half as much skin again.
static Limb limb_from_short_chain(const BindSkeleton *skeleton, int root) {
    int second = skeleton->joints[root].next;
    if (second == NO_JOINT)
        return (Limb){root, root, NO_JOINT, NO_JOINT, NO_JOINT};
    int foot = find_detached_foot(skeleton, root, second);
    if (foot != NO_JOINT ||
        skin_length(skeleton, second) > joint_distance(skeleton, root, second) / 2)
        return (Limb){root, second, foot, NO_JOINT, NO_JOINT};
    return skeleton->stands ? (Limb){root, root, second, NO_JOINT, NO_JOINT} : NO_LIMB;
}

// A limb's two main bones are the longest two in a row, each perhaps split by a twist joint. The
// second counts for no more than the first, or a long collar bone would pass for an upper arm.
static Limb limb_from_chain(const BindSkeleton *skeleton, Poser *poser, int root) {
    int chain[MAX_CHAIN] = {root}, count = 0;
    for (int j = root; j != NO_JOINT && count < MAX_CHAIN; j = skeleton->joints[j].next)
        chain[count++] = j;
    if (count <= 2)
        return limb_from_short_chain(skeleton, root);
    Limb limb = NO_LIMB;
    float best = 0;
    for (int step = 1; step <= 2; step++) {
        for (const int *at = chain; at - chain + 2 * step < count; at++) {
            int upper = at[0], lower = at[step], end = at[2 * step];
            float first = joint_distance(skeleton, upper, lower);
            float size = first * fminf(first, joint_distance(skeleton, lower, end));
            if (size > best && (step == 1 || (is_twist_joint(skeleton, poser, at) &&
                                              is_twist_joint(skeleton, poser, at + 2)))) {
                best = size;
                limb = (Limb){upper, lower, end, NO_JOINT, NO_JOINT};
            }
        }
    }
    return limb;
}

static bool can_be_legs(const BindSkeleton *skeleton, const ChainPair *pair) {
    if (pair_root(skeleton, pair).y - pair->lowest <= pair->length / 3)
        return false;
    int root = pair->roots[0], second = skeleton->joints[root].next;
    bool has_knee = second != NO_JOINT &&
                    (skeleton->joints[second].next != NO_JOINT || skeleton->joints[second].skinned);
    float clearance = has_knee ? MAX_LEG_CLEARANCE : MAX_STUB_CLEARANCE;
    return !skeleton->stands || chain_is_named_leg(skeleton, root) ||
           pair->lowest - skeleton->floor < clearance * skeleton->height;
}

// Legs are the hanging pair that gets lowest. Length counts a little too, so that toes and tassels
// lose.
static const ChainPair *find_legs(const BindSkeleton *skeleton, ChainPairs pairs,
                                  const Body *named) {
    const ChainPair *legs = NULL;
    for (int i = 0; i < pairs.count; i++) {
        const ChainPair *pair = &pairs.items[i];
        bool is_taken = pair_is_guessed(named->legs)
                            ? !pair_meets_joint(skeleton, pair, named->legs[LEFT].upper)
                            : pair_meets_joint(skeleton, pair, named->arms[LEFT].upper);
        if (!is_taken && can_be_legs(skeleton, pair) &&
            (!legs || pair->lowest - pair->length / 4 < legs->lowest - legs->length / 4))
            legs = pair;
    }
    return legs;
}

// Chains beside the legs are more legs, or a skirt, unless they start well above them.
static bool can_be_arms(const BindSkeleton *skeleton, const ChainPair *pair, const ChainPair *legs,
                        int head) {
    bool from_hips =
        skeleton->joints[pair->roots[0]].parent == skeleton->joints[legs->roots[0]].parent;
    float rise = pair_root(skeleton, pair).y - pair_root(skeleton, legs).y;
    if (pair_meets_joint(skeleton, legs, pair->roots[0]) ||
        is_under(skeleton, pair->roots[0], head) ||
        (from_hips && fabsf(rise) < fminf(pair->length, legs->length) / 2))
        return false;
    return !pair->is_stub ||
           pair->length > fminf(MIN_STUB_ARM * skeleton->height, 0.8f * legs->length);
}

// The longest pair. One with joints beats a stub.
static const ChainPair *find_arms(const BindSkeleton *skeleton, ChainPairs pairs,
                                  const ChainPair *legs, int head) {
    const ChainPair *arms = NULL;
    for (const ChainPair *pair = pairs.items; pair < pairs.items + pairs.count; pair++)
        if (can_be_arms(skeleton, pair, legs, head) &&
            (!arms ||
             (pair->is_stub == arms->is_stub ? pair->length > arms->length : arms->is_stub)))
            arms = pair;
    return arms;
}

// The hind legs are those that the spine starts from, unless a name says which are in front. Long
// arms reach the floor from far above the legs.
static bool is_in_front(const BindSkeleton *skeleton, const ChainPair *pair,
                        const ChainPair *other) {
    const MeasuredJoint *own = &skeleton->joints[pair->roots[0]],
                        *others = &skeleton->joints[other->roots[0]];
    if (own->label.front != others->label.front)
        return own->label.front;
    if (own->position.y - others->position.y > other->length / 2)
        return true;
    return own->parent != others->parent && is_under(skeleton, pair->roots[0], others->parent);
}

void guess_by_shape(Arena *arena, const BindSkeleton *skeleton, ChainPairs pairs, const Body *named,
                    Body *body) {
    const ChainPair *legs = find_legs(skeleton, pairs, named);
    if (!legs)
        return;
    const ChainPair *arms = find_arms(skeleton, pairs, legs, named->head);
    // On four legs either pair may be lower.
    if (arms && !pair_is_guessed(named->legs) && !pair_is_guessed(named->arms) &&
        arms->lowest - legs->lowest < legs->length / 4 && is_in_front(skeleton, legs, arms)) {
        const ChainPair *front = legs;
        legs = arms;
        arms = front;
    }
    Poser poser = poser_new(arena, skeleton->scene);
    for (int side = LEFT; side <= RIGHT; side++) {
        body->legs[side] = limb_from_chain(skeleton, &poser, legs->roots[side]);
        if (arms)
            body->arms[side] = limb_from_chain(skeleton, &poser, arms->roots[side]);
    }
}
