// The secant method on the logarithms of error and size, kept inside a bracket. It runs on drafts
// first, which give real packs their starting point and slope.
#include "pack/size_search.h"

#include "base/maths.h"

enum { MAX_DRAFTS = 4, MAX_PACKS = 12 };
// The first pack may fall short of the size by this fraction, the second by twice it, and so on.
// Size is jagged in the error, so the last percent can cost many packs.
#define SHORTFALL 0.01
// The rest are in natural logarithms.
#define USUAL_SLOPE (-0.15) // of size against error
#define MIN_SECANT 0.1      // between nearer errors, a slope is mostly jaggedness
#define MAX_STEP 3.0
#define MIN_BRACKET 0.01

typedef struct Secant {
    double finest, coarsest;
    double low, high; // the largest error known not to fit and the least known to; or infinite
    double at, slope; // the error to try next
    double last_at, last_size; // of the last try that had a size; NAN before it
} Secant;

// Learns from the bytes at `at`, and moves on toward `goal` bytes. False if nothing is left to try.
static bool secant_step(Secant *secant, double bytes, bool fits, double goal) {
    *(fits ? &secant->high : &secant->low) = secant->at;
    double step = MAX_STEP / 4;
    if (isfinite(bytes)) {
        double size = portable_log(bytes), span = secant->at - secant->last_at;
        if (fabs(span) >= MIN_SECANT)
            secant->slope = fmax(-1, fmin((size - secant->last_size) / span, -0.01));
        secant->last_at = secant->at;
        secant->last_size = size;
        step = fmax(-MAX_STEP, fmin((portable_log(goal) - size) / secant->slope, MAX_STEP));
    }
    double next = fmax(secant->finest, fmin(secant->at + step, secant->coarsest));
    double margin = isfinite(secant->high - secant->low) ? (secant->high - secant->low) / 8 : 0;
    if (next <= secant->low || next >= secant->high)
        next = margin > 0 ? (secant->low + secant->high) / 2 : secant->at;
    secant->at = fmax(secant->low + margin, fmin(next, secant->high - margin));
    return secant->high > secant->finest && secant->low < secant->coarsest &&
           secant->high - secant->low > MIN_BRACKET;
}

static void forget_tries(Secant *secant) {
    secant->low = -INFINITY;
    secant->high = INFINITY;
    secant->last_at = secant->last_size = NAN;
}

bool size_search(SizeSearch search) {
    Secant secant = {.finest = portable_log(search.finest), .slope = USUAL_SLOPE};
    secant.coarsest = fmax(portable_log(search.coarsest), secant.finest);
    secant.at = fmax(secant.finest, fmin(portable_log(search.first), secant.coarsest));
    forget_tries(&secant);
    double goal = search.size * (1 - SHORTFALL / 2);
    for (int i = 0; i < MAX_DRAFTS; i++) {
        double bytes = search.size_at(search.user, portable_exp(secant.at), true);
        if (!secant_step(&secant, bytes, bytes <= goal, goal) || fabs(bytes / goal - 1) < SHORTFALL)
            break;
    }
    forget_tries(&secant);
    double best = 0;
    for (int packs = 1; packs <= MAX_PACKS; packs++) {
        if (packs == MAX_PACKS && best == 0)
            secant.at = secant.coarsest;
        double bytes = search.size_at(search.user, portable_exp(secant.at), false);
        best = bytes <= search.size ? bytes : best;
        goal = search.size * (1 - SHORTFALL * (packs + 1) / 2);
        if (best >= search.size * (1 - SHORTFALL * packs) ||
            !secant_step(&secant, bytes, bytes <= search.size, goal))
            break;
    }
    return best > 0;
}
