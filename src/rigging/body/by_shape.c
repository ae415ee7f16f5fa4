// Finds limbs where names say nothing: they are pairs of long chains that branch from one joint.
//
// Lengths are compared rather than places, because a rest pose may be mid-stride.
#include "rigging/body/guess.h"

#include "scene/poser.h"

#define TWIN_LIKENESS 0.8f  // the share of their length in which two limbs agree
#define SHORTEST_LIMB 0.12f // as a share of the rig's size
#define STRAIGHT 0.99f      // the cosine of 8 degrees

enum { MAX_CHAIN = 16, POSES_SAMPLED = 8 };

typedef struct Pair {
    int roots[2];
    float reach;  // metres, of the shorter chain
    float lowest; // the height of its lowest joint
} Pair;

static float lowest_from(const Rig *rig, int joint) {
    float lowest = INFINITY;
    for (; joint != NO_JOINT; joint = rig->bones[joint].next)
        lowest = fminf(lowest, rig->bones[joint].place.y);
    return lowest;
}

// Metres by which two chains differ, bone for bone; infinite if one has more bones.
static float mismatch(const Rig *rig, int a, int b) {
    float sum = 0;
    for (; rig->bones[a].next != NO_JOINT && rig->bones[b].next != NO_JOINT;
         a = rig->bones[a].next, b = rig->bones[b].next)
        sum += fabsf(rig_distance(rig, a, rig->bones[a].next) -
                     rig_distance(rig, b, rig->bones[b].next));
    return rig->bones[a].next == rig->bones[b].next ? sum : INFINITY;
}

// How alike two chains are, up to 1; 0 if they cannot be a pair of limbs.
static float likeness(const Rig *rig, int a, int b) {
    const Bone *first = &rig->bones[a], *second = &rig->bones[b];
    if (a == b || first->parent != second->parent || first->helper || second->helper)
        return 0;
    float shorter = fminf(first->reach, second->reach), longer = fmaxf(first->reach, second->reach);
    if (shorter <= SHORTEST_LIMB * rig->size)
        return 0;
    float alike = 1 - mismatch(rig, a, b) / longer;
    return alike < TWIN_LIKENESS ? 0 : alike;
}

// Pairs each chain with the sibling most like it, so that a spine as long as a leg is left out.
static int find_pairs(Arena *arena, const Rig *rig, Pair *pairs) {
    int *twins = NEW(arena, int, rig->count), count = 0;
    for (int a = 0; a < rig->count; a++) {
        float best = 0;
        twins[a] = NO_JOINT;
        for (int b = 0; b < rig->count; b++) {
            float alike = likeness(rig, a, b);
            if (alike > best) {
                best = alike;
                twins[a] = b;
            }
        }
        int b = twins[a];
        if (b != NO_JOINT && b < a && twins[b] == a)
            pairs[count++] = (Pair){{b, a},
                                    fminf(rig->bones[a].reach, rig->bones[b].reach),
                                    fminf(lowest_from(rig, a), lowest_from(rig, b))};
    }
    return count;
}

static bool is_straight(const Poser *poser, const int *chain) {
    vec3s middle = poser_joint(poser, chain[1]);
    vec3s in = glms_vec3_sub(middle, poser_joint(poser, chain[0]));
    vec3s out = glms_vec3_sub(poser_joint(poser, chain[2]), middle);
    return glms_vec3_dot(glms_vec3_normalize(in), glms_vec3_normalize(out)) > STRAIGHT;
}

// Whether the second of three joints only twists: it is half way along, and never bends.
static bool only_twists(const Rig *rig, Poser *poser, const int *chain) {
    float before = rig_distance(rig, chain[0], chain[1]);
    float after = rig_distance(rig, chain[1], chain[2]);
    poser_set(poser, NULL);
    bool twists = fabsf(before - after) < 0.2f * (before + after) && is_straight(poser, chain);
    for (int i = 0; twists && rig->scene->clip_count && i < POSES_SAMPLED; i++) {
        const Clip *clip = &rig->scene->clips[i % rig->scene->clip_count];
        poser_seek(poser, clip, clip->frame_count * i / (double)POSES_SAMPLED);
        twists = is_straight(poser, chain);
    }
    return twists;
}

// A foot that hangs from the root, as an IK handle: the joint nearest to where the shin points.
static int loose_foot(const Rig *rig, int hip, int knee) {
    vec3s ankle = glms_vec3_lerp(rig->bones[hip].place, rig->bones[knee].place, 2);
    float nearest = rig_distance(rig, hip, knee) / 2;
    int foot = NO_JOINT;
    for (int j = 0; j < rig->count; j++) {
        float distance = glms_vec3_distance(rig->bones[j].place, ankle);
        if (distance < nearest && !rig->bones[j].helper && !rig_is_under(rig, hip, j)) {
            nearest = distance;
            foot = j;
        }
    }
    return foot;
}

// A limb's two main bones are the longest two in a row, each perhaps split by a twist joint. The
// second counts for no more than the first, or a long collar bone would pass for an upper arm.
static Limb limb_from(const Rig *rig, Poser *poser, int root) {
    int chain[MAX_CHAIN] = {root}, count = 0;
    for (int j = root; j != NO_JOINT && count < MAX_CHAIN; j = rig->bones[j].next)
        chain[count++] = j;
    if (count == 2)
        return (Limb){root, chain[1], loose_foot(rig, root, chain[1]), NO_JOINT, NO_JOINT};
    Limb limb = NO_LIMB;
    float best = 0;
    for (int step = 1; step <= 2; step++) {
        for (const int *at = chain; at - chain + 2 * step < count; at++) {
            int upper = at[0], lower = at[step], end = at[2 * step];
            float first = rig_distance(rig, upper, lower);
            float size = first * fminf(first, rig_distance(rig, lower, end));
            if (size > best &&
                (step == 1 || (only_twists(rig, poser, at) && only_twists(rig, poser, at + 2)))) {
                best = size;
                limb = (Limb){upper, lower, end, NO_JOINT, NO_JOINT};
            }
        }
    }
    return limb;
}

static bool overlap(const Rig *rig, const Pair *a, const Pair *b) {
    for (int i = 0; i < 2; i++)
        if (rig_is_under(rig, a->roots[0], b->roots[i]) ||
            rig_is_under(rig, b->roots[0], a->roots[i]))
            return true;
    return false;
}

// Legs are the pair that gets lowest, with length counting a little against toes and tassels.
static const Pair *find_legs(const Rig *rig, const Pair *pairs, int count) {
    const Pair *legs = NULL;
    for (const Pair *pair = pairs; pair < pairs + count; pair++) {
        bool hangs = rig->bones[pair->roots[0]].place.y - pair->lowest > pair->reach / 3;
        if (hangs && (!legs || pair->lowest - pair->reach / 4 < legs->lowest - legs->reach / 4))
            legs = pair;
    }
    return legs;
}

// The hind legs are those that the spine starts from, unless a name says which are in front.
static bool is_in_front(const Rig *rig, const Pair *pair, const Pair *other) {
    const Bone *own = &rig->bones[pair->roots[0]], *others = &rig->bones[other->roots[0]];
    if (own->label.front != others->label.front)
        return own->label.front;
    return rig_is_under(rig, pair->roots[0], others->parent);
}

void guess_by_shape(Arena *arena, const Rig *rig, Body *body) {
    Pair *pairs = NEW(arena, Pair, rig->count);
    int count = find_pairs(arena, rig, pairs);
    const Pair *legs = find_legs(rig, pairs, count), *arms = NULL;
    if (!legs)
        return;
    for (const Pair *pair = pairs; pair < pairs + count; pair++) {
        bool from_hips = rig->bones[pair->roots[0]].parent == rig->bones[legs->roots[0]].parent;
        if (!from_hips && !overlap(rig, pair, legs) && (!arms || pair->reach > arms->reach))
            arms = pair;
    }
    // On four legs either pair may be lower.
    if (arms && arms->lowest - legs->lowest < legs->reach / 4 && is_in_front(rig, legs, arms)) {
        const Pair *front = legs;
        legs = arms;
        arms = front;
    }
    Poser poser = poser_new(arena, rig->scene);
    for (int side = LEFT; side <= RIGHT; side++) {
        body->legs[side] = limb_from(rig, &poser, legs->roots[side]);
        if (arms)
            body->arms[side] = limb_from(rig, &poser, arms->roots[side]);
    }
}
