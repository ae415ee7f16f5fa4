/* Decodes a new point's skin weights: as its original's or a parent's, or else as corrections to
 * the parallelogram of its parents'. */
#include "mesh/passes.h"

#include <string.h>

enum { LOPEI_SOURCES = 4, LOPEI_MAX_JOINT_OFFERS = 16 };

/* The weights that predict a point's: its original's, on the images of their joints, and then its
 * parents'. A missing source has a count of -1. */
typedef struct lopei_weight_sources {
    lopei_weights runs[LOPEI_SOURCES];
} lopei_weight_sources;

typedef struct lopei_joint_offer {
    int32_t joint, guess;
    int32_t amounts[LOPEI_SOURCES];
} lopei_joint_offer;

static bool same_weights(const lopei_mesh_decoder *mesh, lopei_weights a, lopei_weights b) {
    return a.count == b.count && (a.first == b.first || a.count < 0 ||
                                  !memcmp(mesh->weights + a.first, mesh->weights + b.first,
                                          (size_t)a.count * sizeof(lopei_weight)));
}

/* The original's are put after the last weights, where they stay only if they are taken. */
static lopei_weight_sources gather_sources(lopei_mesh_decoder *mesh, lopei_parents parents,
                                           int original) {
    const lopei_weights missing = {0, -1, 0};
    lopei_weight_sources sources;
    for (int i = 0; i < LOPEI_SOURCES; i++) {
        int point = i ? parents.points[i - 1] : original;
        sources.runs[i] = point == LOPE_NONE ? missing : mesh->points[point].weights;
    }
    for (int i = 0; i < sources.runs[0].count; i++) {
        lopei_weight weight = mesh->weights[sources.runs[0].first + i];
        weight.joint += mesh->joint_images[weight.joint];
        mesh->weights[mesh->weight_count + i] = weight;
    }
    sources.runs[0].first = mesh->weight_count;
    for (int i = LOPEI_SOURCES - 1; i > 0; i--)
        if (same_weights(mesh, sources.runs[0], sources.runs[i]))
            sources.runs[0].first = sources.runs[i].first;
    return sources;
}

static bool decode_same_weights(lopei_mesh_decoder *mesh, const lopei_weight_sources *sources,
                                lopei_weights *taken) {
    for (int i = 0; i < LOPEI_SOURCES; i++) {
        *taken = mesh->focus.weights = sources->runs[i];
        int equals = 0, present = 0;
        for (int other = 0; other < LOPEI_SOURCES && taken->count >= 0; other++) {
            equals |= same_weights(mesh, *taken, sources->runs[other]) << other;
            present |= (sources->runs[other].count >= 0) << other;
        }
        bool is_fresh = taken->count >= 0 && !(equals & ((1 << i) - 1));
        if (is_fresh &&
            lopei_ask_flag(&mesh->coder, LOPEI_ASK_SAME_WEIGHTS, 16 * equals + present,
                           16 * lopei_min_int(taken->count, 4) + equals,
                           taken->count ? 2 * mesh->weights[taken->first].joint + !i : -1))
            return true;
    }
    return false;
}

/* The sources' joints, with the heaviest guess first. */
static int offer_joints(const lopei_mesh_decoder *mesh, const lopei_weight_sources *sources,
                        lopei_joint_offer *offers) {
    int count = 0;
    memset(offers, 0, LOPEI_MAX_JOINT_OFFERS * sizeof *offers);
    for (int s = 0; s < LOPEI_SOURCES; s++)
        for (int i = 0; i < sources->runs[s].count; i++) {
            lopei_weight weight = mesh->weights[sources->runs[s].first + i];
            int at = 0;
            while (at < count && offers[at].joint != weight.joint)
                at++;
            if (at == LOPEI_MAX_JOINT_OFFERS)
                continue;
            count += at == count;
            offers[at].joint = weight.joint;
            offers[at].amounts[s] = weight.amount;
        }
    for (int i = 0; i < count; i++) {
        lopei_joint_offer offer = offers[i];
        const int32_t *amounts = offer.amounts;
        int32_t mean = (amounts[1] + amounts[sources->runs[2].count < 0 ? 1 : 2]) / 2;
        int32_t trend = sources->runs[3].count < 0 ? 0 : (mean - amounts[3]) * 3 / 4;
        offer.guess = sources->runs[0].count > 0 ? amounts[0] : mean + trend < 0 ? 0 : mean + trend;
        int place = i;
        for (; place > 0 && offers[place - 1].guess < offer.guess; place--)
            offers[place] = offers[place - 1];
        offers[place] = offer;
    }
    return count;
}

/* Keeps the offers that are taken, at the front, and returns how many they are. */
static int decode_taken_joints(lopei_mesh_decoder *mesh, lopei_joint_offer *offers, int count,
                               bool is_copy) {
    int taken = 0;
    for (int i = 0; i < count; i++) {
        int holders = is_copy;
        for (int s = 0; s < LOPEI_SOURCES; s++)
            holders = 2 * holders + (offers[i].amounts[s] > 0);
        mesh->focus.offer = offers[i].joint;
        if (lopei_ask_flag(&mesh->coder, LOPEI_ASK_HAS_JOINT, holders,
                           lopei_bit_length(offers[i].guess), 32 * taken + count - i))
            offers[taken++] = offers[i];
    }
    return taken;
}

/* The first weight is what the others leave. Sorts them, heaviest first. */
static void decode_amounts(lopei_mesh_decoder *mesh, lopei_weights run,
                           const lopei_joint_offer *offers, int offered, bool is_copy) {
    lopei_weight *weights = mesh->weights + run.first;
    int shift = LOPEI_WEIGHT_BITS - run.precision, left = 1 << run.precision, miss = -1;
    for (int i = run.count - 1; i > 0; i--) {
        const lopei_joint_offer none = {0, 0, {0, 0, 0, 0}},
                                *offer = i < offered ? &offers[i] : &none;
        int guess = (offer->guess + (1 << shift >> 1)) >> shift;
        int slope = lopei_bit_length((lopei_abs(offer->amounts[1] - offer->amounts[3]) +
                                      lopei_abs(offer->amounts[2] - offer->amounts[3])) >>
                                     shift);
        mesh->focus.item = weights[i].joint;
        mesh->focus.offer = guess;
        int change = lopei_ask_signed(&mesh->coder, LOPEI_ASK_WEIGHT,
                                      lopei_given(2 * lopei_bit_length(guess) + is_copy,
                                                  2 * slope + is_copy, 32 * miss + run.precision,
                                                  (slope + lopei_bit_length(guess)) / 2));
        if (!lopei_expect(&mesh->coder, guess + change > 0 && guess + change < left))
            return;
        miss = lopei_bit_length(change);
        left -= guess + change;
        weights[i].amount = (guess + change) << shift;
    }
    weights[0].amount = left << shift;
    for (int i = 1; i < run.count; i++) {
        lopei_weight weight = weights[i];
        int place = i;
        for (; place > 0 && weights[place - 1].amount < weight.amount; place--)
            weights[place] = weights[place - 1];
        weights[place] = weight;
    }
}

static lopei_weights decode_new_weights(lopei_mesh_decoder *mesh,
                                        const lopei_weight_sources *sources) {
    lopei_coder *coder = &mesh->coder;
    lopei_joint_offer offers[LOPEI_MAX_JOINT_OFFERS];
    bool is_copy = sources->runs[0].count >= 0;
    int joints = mesh->character->joint_count, offered = offer_joints(mesh, sources, offers);
    int joint = offers[0].joint, taken = decode_taken_joints(mesh, offers, offered, is_copy);
    int count = taken + lopei_ask_number(coder, LOPEI_ASK_OTHER_JOINTS,
                                         lopei_given(taken, offered - taken, is_copy, 0),
                                         joints - taken + 1);
    lopei_weights run = {mesh->weight_count, 0, 0};
    if (!lopei_expect(coder, count <= joints && count <= mesh->header.weight_count - run.first))
        return run;
    for (int i = 0; i < count; i++) {
        mesh->focus.offer = joint;
        joint = i < taken ? offers[i].joint
                          : joint + lopei_ask_signed(coder, LOPEI_ASK_JOINT,
                                                     lopei_given(joint, taken > 0, 0, 0));
        if (!lopei_expect(coder, lopei_in_range(joint, joints)))
            return run;
        mesh->weights[run.first + i].joint = joint;
    }
    int precision = 0;
    for (int s = LOPEI_SOURCES - 1; s >= 0; s--)
        precision = sources->runs[s].count > 1 ? sources->runs[s].precision : precision;
    mesh->focus.offer = precision;
    precision =
        count < 2 ? 0
                  : precision +
                        lopei_ask_signed(coder, LOPEI_ASK_PRECISION,
                                         lopei_given(precision, 8 * count + sources->runs[1].count,
                                                     sources->runs[2].precision - precision, 0));
    if (!count || !lopei_expect(coder, lopei_in_range(precision, LOPEI_WEIGHT_BITS + 1)))
        return run;
    run.count = (int16_t)count;
    run.precision = (int16_t)precision;
    decode_amounts(mesh, run, offers, taken, is_copy);
    return run;
}

/* Where a copy lacks the supposed image of its original's joint, the joint in that place is it. */
static void learn_joint_images(lopei_mesh_decoder *mesh, lopei_weights own, int original) {
    lopei_weights theirs = mesh->points[original].weights;
    for (int i = 0;
         own.count == theirs.count && i < lopei_min_int(own.count, LOPEI_MAX_JOINT_OFFERS); i++) {
        int from = mesh->weights[theirs.first + i].joint, to = mesh->weights[own.first + i].joint;
        bool is_there = false;
        for (int k = 0; k < own.count; k++)
            is_there |= mesh->weights[own.first + k].joint == from + mesh->joint_images[from];
        if (is_there)
            continue;
        mesh->joint_images[to] = from - to;
        mesh->joint_images[from] = to - from;
    }
}

void lopei_decode_weights(lopei_mesh_decoder *mesh, int point, lopei_parents parents,
                          int original) {
    if (!mesh->character->joint_count || mesh->coder.damaged)
        return;
    lopei_weight_sources sources = gather_sources(mesh, parents, original);
    lopei_weights run;
    if (!decode_same_weights(mesh, &sources, &run))
        run = decode_new_weights(mesh, &sources);
    if (run.first == mesh->weight_count)
        mesh->weight_count += run.count;
    if (!lopei_expect(&mesh->coder, mesh->weight_count <= mesh->header.weight_count))
        return;
    mesh->points[point].weights = run;
    if (original != LOPE_NONE)
        learn_joint_images(mesh, run, original);
}
