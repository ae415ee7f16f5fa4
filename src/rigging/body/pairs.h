// Finds the pairs of like chains that branch from one joint: the candidates for limbs.
#ifndef LOPE_RIGGING_BODY_PAIRS_H
#define LOPE_RIGGING_BODY_PAIRS_H

#include "rigging/body/guess.h"

// A chain runs from its root along `next`, and on to the far end of its last joint's skin.
typedef struct ChainPair {
    int roots[2];
    float length; // metres, of the shorter chain
    float lowest; // the height of its lowest joint or skin
    bool is_stub; // its joints alone are too short for a limb: its length is in its skin
} ChainPair;

typedef LIST(ChainPair) ChainPairs;

// Parents come before their children. Feet that are parented away from their legs are left out.
ChainPairs find_chain_pairs(Arena *arena, const BindSkeleton *skeleton);

// Whether a joint is in either chain or below it, or else above one.
bool pair_meets_joint(const BindSkeleton *skeleton, const ChainPair *pair, int joint);

static inline vec3s pair_root(const BindSkeleton *skeleton, const ChainPair *pair) {
    return midpoint(skeleton, pair->roots[0], pair->roots[1]);
}

// Sets the limbs that shape gives, in either order of sides. They keep clear of the arms and the
// head of `named`.
void guess_by_shape(Arena *arena, const BindSkeleton *skeleton, ChainPairs pairs, const Body *named,
                    Body *body);
// Finds the other legs of a body that has two, and makes the hindmost pair its `legs`.
void find_further_legs(const BindSkeleton *skeleton, ChainPairs pairs, Body *body);

#endif
