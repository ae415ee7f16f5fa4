// Finds limbs where names say nothing: they are pairs of long chains that branch from one joint.
//
// Lengths are compared rather than positions, because a rest pose may be mid-stride.
#include "rigging/body/guess.h"

#include "scene/poser.h"

#define MIN_SIMILARITY 0.8f   // the fraction of their length in which two limbs agree
#define MIN_LIMB_LENGTH 0.12f // as a fraction of the skeleton's size
#define STRAIGHT_COSINE 0.99f // the cosine of 8 degrees

// The two halves of a bone that a twist joint splits differ by less than this fraction of it.
#define MAX_TWIST_OFFSET 0.2f

enum { MAX_CHAIN = 16, POSES_SAMPLED = 8 };

typedef struct ChainPair {
    int roots[2];
    float chain_length; // metres, of the shorter chain
    float lowest;       // the height of its lowest joint
} ChainPair;

static float lowest_from(const BindSkeleton *skeleton, int joint) {
    float lowest = INFINITY;
    for (; joint != NO_JOINT; joint = skeleton->joints[joint].next)
        lowest = fminf(lowest, skeleton->joints[joint].position.y);
    return lowest;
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

// How alike two chains are, up to 1; 0 if they cannot be a pair of limbs.
static float chain_similarity(const BindSkeleton *skeleton, int a, int b) {
    const MeasuredJoint *first = &skeleton->joints[a], *second = &skeleton->joints[b];
    if (a == b || first->parent != second->parent || first->helper || second->helper)
        return 0;
    float shorter = fminf(first->chain_length, second->chain_length),
          longer = fmaxf(first->chain_length, second->chain_length);
    if (shorter <= MIN_LIMB_LENGTH * skeleton->size)
        return 0;
    float similarity = 1 - length_difference(skeleton, a, b) / longer;
    return similarity < MIN_SIMILARITY ? 0 : similarity;
}

// Pairs each chain with the sibling most like it, so that a spine as long as a leg is left out.
static int find_pairs(Arena *arena, const BindSkeleton *skeleton, ChainPair *pairs) {
    int *twins = NEW(arena, int, skeleton->count), count = 0;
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
        int b = twins[a];
        if (b != NO_JOINT && b < a && twins[b] == a)
            pairs[count++] =
                (ChainPair){.roots = {b, a},
                            .chain_length = fminf(skeleton->joints[a].chain_length,
                                                  skeleton->joints[b].chain_length),
                            .lowest = fminf(lowest_from(skeleton, a), lowest_from(skeleton, b))};
    }
    return count;
}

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

// A limb's two main bones are the longest two in a row, each perhaps split by a twist joint. The
// second counts for no more than the first, or a long collar bone would pass for an upper arm.
static Limb limb_from_chain(const BindSkeleton *skeleton, Poser *poser, int root) {
    int chain[MAX_CHAIN] = {root}, count = 0;
    for (int j = root; j != NO_JOINT && count < MAX_CHAIN; j = skeleton->joints[j].next)
        chain[count++] = j;
    if (count == 2)
        return (Limb){root, chain[1], find_detached_foot(skeleton, root, chain[1]), NO_JOINT,
                      NO_JOINT};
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

static bool overlap(const BindSkeleton *skeleton, const ChainPair *a, const ChainPair *b) {
    for (int i = 0; i < 2; i++)
        if (is_under(skeleton, a->roots[0], b->roots[i]) ||
            is_under(skeleton, b->roots[0], a->roots[i]))
            return true;
    return false;
}

// Legs are the hanging pair that gets lowest. Length counts a little too, so that toes and tassels
// lose.
static const ChainPair *find_legs(const BindSkeleton *skeleton, const ChainPair *pairs, int count) {
    const ChainPair *legs = NULL;
    for (const ChainPair *pair = pairs; pair < pairs + count; pair++) {
        bool hangs =
            skeleton->joints[pair->roots[0]].position.y - pair->lowest > pair->chain_length / 3;
        if (hangs && (!legs || pair->lowest - pair->chain_length / 4 <
                                   legs->lowest - legs->chain_length / 4))
            legs = pair;
    }
    return legs;
}

// The hind legs are those that the spine starts from, unless a name says which are in front.
static bool is_in_front(const BindSkeleton *skeleton, const ChainPair *pair,
                        const ChainPair *other) {
    const MeasuredJoint *own = &skeleton->joints[pair->roots[0]],
                        *others = &skeleton->joints[other->roots[0]];
    if (own->label.front != others->label.front)
        return own->label.front;
    return is_under(skeleton, pair->roots[0], others->parent);
}

void guess_by_shape(Arena *arena, const BindSkeleton *skeleton, Body *body) {
    ChainPair *pairs = NEW(arena, ChainPair, skeleton->count);
    int count = find_pairs(arena, skeleton, pairs);
    const ChainPair *legs = find_legs(skeleton, pairs, count), *arms = NULL;
    if (!legs)
        return;
    for (const ChainPair *pair = pairs; pair < pairs + count; pair++) {
        bool from_hips =
            skeleton->joints[pair->roots[0]].parent == skeleton->joints[legs->roots[0]].parent;
        if (!from_hips && !overlap(skeleton, pair, legs) &&
            (!arms || pair->chain_length > arms->chain_length))
            arms = pair;
    }
    // On four legs either pair may be lower.
    if (arms && arms->lowest - legs->lowest < legs->chain_length / 4 &&
        is_in_front(skeleton, legs, arms)) {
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
