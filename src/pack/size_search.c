// The secant method on the logarithms of error and size, kept inside a bracket. Drafts choose the
// error of each real pack, and each pack corrects the drafts that follow it.
#include "pack/size_search.h"

#include "base/maths.h"

enum { MAX_DRAFTS = 5, MAX_PACKS = 12 }; // the drafts are for each pack
// Fractions of the size. Bytes are jagged in the error, so the last percent could cost many packs.
#define SHORTFALL 0.01 // a first pack may fall short by twice this, and each later one by one more
#define DRAFT_SPREAD 0.006 // a draft this near its goal, on either side, is packed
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

typedef struct Estimate {
    double at, bytes;
} Estimate;

// An error whose draft, times `correction`, is about `goal` bytes; or else the least found that is
// under, or the nearest. It keeps inside the bracket of the real packs, and leaves them its slope.
static Estimate aim(SizeSearch search, Secant *packs, double correction, double goal) {
    Secant drafts = *packs;
    Estimate best = {.bytes = INFINITY};
    double most = goal * (1 + DRAFT_SPREAD), least = goal * (1 - DRAFT_SPREAD);
    for (int i = 0; i < MAX_DRAFTS; i++) {
        double bytes = correction * search.size_at(search.user, portable_exp(drafts.at), true);
        bool fits = bytes <= most;
        if (fits || best.bytes > most)
            best = (Estimate){drafts.at, bytes};
        if ((fits && bytes >= least) || !secant_step(&drafts, bytes, fits, goal))
            break;
    }
    packs->slope = drafts.slope;
    return best;
}

bool size_search(SizeSearch search) {
    Secant secant = {.finest = portable_log(search.finest),
                     .low = -INFINITY,
                     .high = INFINITY,
                     .slope = USUAL_SLOPE,
                     .last_at = NAN};
    secant.coarsest = fmax(portable_log(search.coarsest), secant.finest);
    secant.at = fmax(secant.finest, fmin(portable_log(search.first), secant.coarsest));
    double best = 0, correction = 1, goal = search.size * (1 - SHORTFALL);
    for (int packs = 1; packs <= MAX_PACKS; packs++) {
        // Once an error has proved too fine to keep, drafts are no guide.
        if (isfinite(correction)) {
            Estimate estimate = aim(search, &secant, correction, goal);
            double promised = estimate.bytes <= search.size ? estimate.bytes : 0;
            if (best > 0 && best >= promised * (1 - SHORTFALL * (packs - 1)))
                break;
            secant.at = estimate.at;
            correction = isfinite(estimate.bytes) ? correction / estimate.bytes : INFINITY;
        }
        if (packs == MAX_PACKS && best == 0)
            secant.at = secant.coarsest;
        double bytes = search.size_at(search.user, portable_exp(secant.at), false);
        correction *= bytes;
        best = bytes <= search.size ? bytes : best;
        goal = search.size * (1 - SHORTFALL * (packs + 1) / 2);
        if (best >= search.size * (1 - SHORTFALL * (packs + 1)) ||
            !secant_step(&secant, bytes, bytes <= search.size, goal))
            break;
    }
    return best > 0;
}
