/* The mesh's entropy coder: a binary range coder whose odds come from logistic regression.
 *
 * Each bit has four contexts. Each context owns a term, found by hashing, and the terms add up to
 * the bit's log odds. They learn as a Kalman filter with a diagonal covariance does, so a rare
 * context adapts at once and a common one settles. That is what lets a mesh of a few hundred
 * triangles use as many contexts as a large one. All of it is in whole numbers. */
#ifndef LOPE_MESH_ENTROPY_H
#define LOPE_MESH_ENTROPY_H

#include "core/private.h"

enum {
    LOPEI_CHANCE_BITS = 16,
    LOPEI_STREAK_BITS = 13,
    LOPEI_TALLY_BITS = 14,
    LOPEI_RANGE_FLOOR = 1 << 24
};

typedef struct lopei_term {
    int16_t log_odds;   /* base 2, in 2048ths */
    uint16_t certainty; /* how far its variance has fallen from the first, in 16384ths */
} lopei_term;

/* How often running one question, with all of its contexts the same, has had one answer. */
typedef struct lopei_streak {
    uint16_t length;
    uint8_t check; /* more bits of the hash */
    bool bit;
} lopei_streak;

/* The running mean of one context's answers. */
typedef struct lopei_tally {
    int16_t bias; /* the chance of a 1, less a half */
    uint16_t count;
} lopei_tally;

/* The packer has no model of its own. It runs the decoder, answers each of its questions from the
 * source mesh, and writes the bits that would have been read. So the two cannot disagree. */
typedef struct lopei_encoder {
    int (*answer)(struct lopei_encoder *encoder, int question);
    void (*write)(struct lopei_encoder *encoder, uint32_t chance_of_one, bool bit);
} lopei_encoder;

typedef struct lopei_coder {
    const unsigned char *at, *end;
    uint32_t code, range;
    int overrun;  /* bytes read past the end */
    bool damaged; /* once set, every answer is 0 */
    lopei_term *terms;
    int term_bits;          /* there are 2 to this power, all zero at first */
    lopei_streak *streaks;  /* 2 to the power LOPEI_STREAK_BITS, likewise */
    lopei_tally *tallies;   /* and LOPEI_TALLY_BITS; only for lopei_ask_quickly */
    lopei_encoder *encoder; /* NULL when decoding */
} lopei_coder;

/* What is known when a question is asked. Each of `a`, `b` and `c` is a context by itself. */
typedef struct lopei_context {
    int a, b, c;
    int scale; /* the bits that a number is expected to have; the fourth context counts from it */
} lopei_context;

static inline lopei_context lopei_given(int a, int b, int c, int scale) {
    lopei_context context = {a, b, c, scale};
    return context;
}

LOPEI_PRIVATE void lopei_start_decoding(lopei_coder *coder, const unsigned char *bytes,
                                        const unsigned char *end);
/* Marks the mesh as damaged unless `holds`, and returns whether it is still sound. */
LOPEI_PRIVATE bool lopei_expect(lopei_coder *coder, bool holds);

LOPEI_PRIVATE bool lopei_ask_flag(lopei_coder *coder, int question, int a, int b, int c);
/* A flag with one context and no model. It takes more bits, in a quarter of the time. Of a
 * number, it asks whether that is other than 0. */
LOPEI_PRIVATE bool lopei_ask_quickly(lopei_coder *coder, int question, int context);
/* A number below `limit`, which is at most 2^30, as an Exp-Golomb code. */
LOPEI_PRIVATE int lopei_ask_number(lopei_coder *coder, int question, lopei_context context,
                                   int limit);
/* Its magnitude is below 2^30. */
LOPEI_PRIVATE int lopei_ask_signed(lopei_coder *coder, int question, lopei_context context);

#endif
