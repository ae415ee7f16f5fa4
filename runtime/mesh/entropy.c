/* Codes flags and numbers as bits, and learns their odds. */
#include "mesh/entropy.h"

#include "mesh/lattice.h"

enum {
    LOPEI_CONTEXTS = 4,
    LOPEI_CERTAIN = 1 << LOPEI_CHANCE_BITS,
    LOPEI_LOG_ONE = 2048,       /* log odds of 1 */
    LOPEI_MAX_LOG = 14 * 2048,  /* of a term, and of their sum */
    LOPEI_VARIANCE_ONE = 16384, /* a variance of 1 */
    LOPEI_FIRST_VARIANCE = 16384,
    LOPEI_LN_2 = 45426, /* in 65536ths */
    LOPEI_NUMBER_BITS = 30,
    LOPEI_CODE_BYTES = 4,
    LOPEI_LONG_STREAK = 24,
    LOPEI_MAX_STREAK = LOPEI_CERTAIN / 2,
    /* A number's bits are told apart by their nodes. Its length in unary takes those from 0. */
    LOPEI_SIGN_NODE = -1,
    LOPEI_MANTISSA_NODE = 64
};

/* Where a question's terms start in the table, for each of its contexts. */
typedef struct lopei_rows {
    uint32_t starts[LOPEI_CONTEXTS];
} lopei_rows;

bool lopei_expect(lopei_coder *coder, bool holds) {
    coder->damaged |= !holds;
    return !coder->damaged;
}

static void read_code_byte(lopei_coder *coder) {
    coder->code <<= 8;
    if (coder->at < coder->end)
        coder->code |= *coder->at++;
    else
        lopei_expect(coder, ++coder->overrun <= LOPEI_CODE_BYTES);
}

void lopei_start_decoding(lopei_coder *coder, const unsigned char *bytes,
                          const unsigned char *end) {
    coder->at = bytes;
    coder->end = end;
    coder->range = UINT32_MAX;
    for (int i = 0; i < LOPEI_CODE_BYTES; i++)
        read_code_byte(coder);
}

/* `bit` is the encoder's, and means nothing when decoding. */
static inline bool code_bit(lopei_coder *coder, uint32_t chance, bool bit) {
    if (coder->encoder) {
        coder->encoder->write(coder->encoder, chance, bit);
        return bit;
    }
    uint32_t bound = (uint32_t)((uint64_t)coder->range * chance >> LOPEI_CHANCE_BITS);
    bit = coder->code < bound;
    coder->code -= bit ? 0 : bound;
    coder->range = bit ? bound : coder->range - bound;
    for (; coder->range < LOPEI_RANGE_FLOOR; coder->range <<= 8)
        read_code_byte(coder);
    return bit;
}

static int32_t clamp_log(int32_t log_odds) {
    return log_odds > LOPEI_MAX_LOG    ? LOPEI_MAX_LOG
           : log_odds < -LOPEI_MAX_LOG ? -LOPEI_MAX_LOG
                                       : log_odds;
}

/* The logistic function, with a parabola for the power of 2 between whole numbers. */
static uint32_t chance_from(int32_t log_odds) {
    uint32_t size = (uint32_t)(log_odds < 0 ? -log_odds : log_odds), part = size % LOPEI_LOG_ONE;
    uint32_t odds =
        (32768 - part * (22016 - part * 11 / 4) / LOPEI_LOG_ONE) >> size / LOPEI_LOG_ONE;
    uint32_t lesser = (odds << LOPEI_CHANCE_BITS) / (32768 + odds);
    return log_odds < 0 ? lesser : LOPEI_CERTAIN - lesser;
}

static bool code_modelled_bit(lopei_coder *coder, const lopei_rows *rows, int node, bool bit) {
    lopei_term *terms[LOPEI_CONTEXTS];
    uint32_t mask = (1u << coder->term_bits) - 1;
    uint32_t variance = LOPEI_CONTEXTS * LOPEI_FIRST_VARIANCE;
    int32_t log_odds = 0;
    for (int i = 0; i < LOPEI_CONTEXTS; i++) {
        terms[i] = &coder->terms[(rows->starts[i] + (uint32_t)node) & mask];
        log_odds += terms[i]->log_odds;
        variance -= terms[i]->certainty;
    }
    uint32_t chance = chance_from(clamp_log(log_odds));
    bit = code_bit(coder, chance, bit);

    /* These are all in 65536ths. `slope` is the logistic function's. */
    uint32_t slope = (chance * (LOPEI_CERTAIN - chance) >> 16) * LOPEI_LN_2 >> 16;
    uint32_t gain = UINT32_MAX / (LOPEI_CERTAIN + variance * slope / LOPEI_VARIANCE_ONE);
    uint32_t surprise = (bit ? LOPEI_CERTAIN - chance : chance) * gain >> 16;
    uint32_t evidence = slope * gain >> 16;
    for (int i = 0; i < LOPEI_CONTEXTS; i++) {
        uint32_t own = LOPEI_FIRST_VARIANCE - (uint32_t)terms[i]->certainty;
        int32_t step = (int32_t)((own * surprise + (1u << 18)) >> 19);
        terms[i]->log_odds = (int16_t)clamp_log(terms[i]->log_odds + (bit ? step : -step));
        terms[i]->certainty += (uint16_t)((own * evidence >> 16) * own / LOPEI_VARIANCE_ONE);
    }
    return bit;
}

static lopei_rows find_rows(const lopei_coder *coder, int question, lopei_context context) {
    const int values[LOPEI_CONTEXTS] = {0, context.a, context.b, context.c};
    lopei_rows rows;
    for (int i = 0; i < LOPEI_CONTEXTS; i++) {
        uint32_t key = ((uint32_t)values[i] << 8) + (uint32_t)(LOPEI_CONTEXTS * question + i + 1);
        key *= 0x9E3779B1u;
        rows.starts[i] = (key ^ key >> 15) * 0x85EBCA6Bu >> (32 - coder->term_bits);
    }
    rows.starts[0] -= (uint32_t)context.scale;
    return rows;
}

static int encoder_answer(lopei_coder *coder, int question) {
    return coder->encoder ? coder->encoder->answer(coder->encoder, question) : 0;
}

/* A context that is new to its slot takes it over. */
static inline lopei_streak *find_streak(const lopei_coder *coder, int question,
                                        lopei_context context) {
    uint32_t key = (uint32_t)question * 0x9E3779B1u + (uint32_t)context.a * 0x85EBCA6Bu +
                   (uint32_t)context.b * 0xC2B2AE35u + (uint32_t)context.c * 0x27D4EB2Fu;
    key = (key ^ key >> 15) * 0x9E3779B1u;
    lopei_streak *streak = &coder->streaks[key >> (32 - LOPEI_STREAK_BITS)];
    if (streak->check != (uint8_t)(key >> 8)) {
        streak->check = (uint8_t)(key >> 8);
        streak->length = 0;
    }
    return streak;
}

/* Most of a mesh's bits repeat what their contexts always gave. After a long streak the model is
 * skipped, for about the odds of Laplace's rule of succession, in a third of the time. */
static inline bool code_first_bit(lopei_coder *coder, int question, lopei_context context,
                                  bool bit) {
    lopei_streak *streak = find_streak(coder, question, context);
    if (streak->length >= LOPEI_LONG_STREAK) {
        uint32_t doubt = (uint32_t)LOPEI_CERTAIN >> lopei_bit_length(streak->length);
        bit = code_bit(coder, streak->bit ? LOPEI_CERTAIN - doubt : doubt, bit);
    } else {
        lopei_rows rows = find_rows(coder, question, context);
        bit = code_modelled_bit(coder, &rows, 0, bit);
    }
    streak->length =
        (uint16_t)(bit == streak->bit ? lopei_min_int(streak->length + 1, LOPEI_MAX_STREAK) : 1);
    streak->bit = bit;
    return bit;
}

bool lopei_ask_flag(lopei_coder *coder, int question, int a, int b, int c) {
    return !coder->damaged && code_first_bit(coder, question, lopei_given(a, b, c, 0),
                                             encoder_answer(coder, question));
}

bool lopei_ask_quickly(lopei_coder *coder, int question, int context) {
    enum { MAX_BIAS = LOPEI_CERTAIN / 2 - 16, MAX_SHIFT = 6 };
    uint32_t key = ((uint32_t)context << 6 | (uint32_t)question) * 0x9E3779B1u;
    lopei_tally *tally = &coder->tallies[key >> (32 - LOPEI_TALLY_BITS)];
    int bias = tally->bias;
    bool bit = !coder->damaged && code_bit(coder, (uint32_t)(bias + LOPEI_CERTAIN / 2),
                                           encoder_answer(coder, question));
    int shift = lopei_min_int(lopei_bit_length(tally->count + 1), MAX_SHIFT);
    tally->bias =
        (int16_t)(bit ? bias + ((MAX_BIAS - bias) >> shift) : bias - ((MAX_BIAS + bias) >> shift));
    tally->count = (uint16_t)lopei_min_int(tally->count + 1, 1 << MAX_SHIFT);
    return bit;
}

/* A number that is not 0: the rest of its length in unary, then its bits after the leading one.
 * Only the first of those has odds. */
static int code_magnitude(lopei_coder *coder, const lopei_rows *rows, int answer) {
    int length = 1;
    while (length < LOPEI_NUMBER_BITS &&
           code_modelled_bit(coder, rows, length, answer >> length != 0))
        length++;
    int number = 1;
    for (int place = length - 2; place >= 0; place--) {
        bool bit = answer >> place & 1;
        number += number + (place == length - 2
                                ? code_modelled_bit(coder, rows, LOPEI_MANTISSA_NODE + length, bit)
                                : code_bit(coder, LOPEI_CERTAIN / 2, bit));
    }
    return number;
}

int lopei_ask_number(lopei_coder *coder, int question, lopei_context context, int limit) {
    if (coder->damaged)
        return 0;
    int answer = encoder_answer(coder, question), number = 0;
    if (code_first_bit(coder, question, context, answer != 0)) {
        lopei_rows rows = find_rows(coder, question, context);
        number = code_magnitude(coder, &rows, answer);
    }
    return lopei_expect(coder, number < limit) ? number : 0;
}

int lopei_ask_signed(lopei_coder *coder, int question, lopei_context context) {
    if (coder->damaged)
        return 0;
    int answer = encoder_answer(coder, question);
    if (!code_first_bit(coder, question, context, answer != 0))
        return 0;
    lopei_rows rows = find_rows(coder, question, context);
    int size = code_magnitude(coder, &rows, answer < 0 ? -answer : answer);
    rows.starts[0] += (uint32_t)(context.scale - LOPEI_MANTISSA_NODE); /* a sign has no scale */
    return code_modelled_bit(coder, &rows, LOPEI_SIGN_NODE, answer < 0) ? -size : size;
}
