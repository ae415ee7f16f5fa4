// Key times: finding one, a take's span, and the frame rate that puts its keys on frames.
#include "read/import/bake.h"

#include "base/endian.h"

#include <float.h>

enum {
    USUAL_FPS = 30,   // where no two keys say otherwise
    DENSE_FPS = 20,   // keys at least this close were baked frame by frame
    FINE_FPS = 60,    // for sparse keys that share no grid
    FINEST_GRID = 120 // frames a second
};

bool import_check_times(Import *rig, ImportKeys keys) {
    for (int k = 0; k < keys.count; k++)
        if (!isfinite(keys.times[k]) || (k && keys.times[k] < keys.times[k - 1]))
            return fail(rig->ctx, ERROR_DAMAGED,
                        "is damaged: a curve's times are NaN or run backward; export it again");
    return true;
}

int import_find_key(ImportKeys keys, double time, double *share) {
    double slack = KEY_SLACK + fabs(time) * FLT_EPSILON; // glTF's times are floats
    int key = 0;
    for (int count = keys.count; count > 1; count -= count / 2)
        key += keys.times[key + count / 2] <= time + slack ? count / 2 : 0;
    double past = time - keys.times[key];
    bool between = past > slack && key + 1 < keys.count;
    *share = between ? past / (keys.times[key + 1] - keys.times[key]) : 0;
    return key;
}

// Gaps between keys are counted in buckets that are 2 to 3% wide: the top bits of their floats,
// from a millisecond (2^-10 s) up.
enum {
    MANTISSA_BITS = 5,
    FIRST_BUCKET = (127 - 10) << MANTISSA_BITS,
    BUCKETS = 32 << MANTISSA_BITS
};

static int bucket_of(float gap) {
    return (int)(float_bits(gap) >> (23 - MANTISSA_BITS)) - FIRST_BUCKET;
}

// The mean of the commonest gaps, or 0, and their share of all. Curves that stand still count only
// where none moves: exporters give them two keys whatever the rate.
static double commonest_gap(const ImportTake *take, double *share) {
    bool any_moves = false;
    for (int k = 0; k < take->keys.count; k++)
        any_moves |= take->keys.items[k].moves;
    double counts[BUCKETS] = {0}, sums[BUCKETS] = {0}, all = 0, most = 0, best = 0;
    for (int k = 0; k < take->keys.count; k++) {
        const ImportKeys *keys = &take->keys.items[k];
        for (int i = 1; keys->moves == any_moves && i < keys->count; i++) {
            double gap = keys->times[i] - keys->times[i - 1];
            int bucket = bucket_of((float)gap);
            if (bucket >= 0 && bucket < BUCKETS)
                counts[bucket]++, sums[bucket] += gap, all++;
        }
    }
    for (int b = 0; b + 2 < BUCKETS; b++) {
        double count = counts[b] + counts[b + 1] + counts[b + 2];
        if (count > most) {
            most = count;
            best = (sums[b] + sums[b + 1] + sums[b + 2]) / count;
        }
    }
    *share = all ? most / all : 0;
    return best;
}

// Key times are rounded, so a rate is a whole number unless the take would drift from it.
static double tidy_rate(double fps, double seconds) {
    double drift = fabs(fps - round(fps));
    return drift < 0.01 * fps && drift * seconds < 0.02 ? round(fps) : fps;
}

static bool keys_fall_on_frames(const ImportTake *take, double start, double fps) {
    const double slack = 2e-4; // seconds
    for (int k = 0; k < take->keys.count; k++) {
        const ImportKeys *keys = &take->keys.items[k];
        for (int i = 0; i < keys->count; i++) {
            double frame = (keys->times[i] - start) * fps;
            if (fabs(frame - round(frame)) > slack * fps)
                return false;
        }
    }
    return true;
}

// The lowest multiple of the commonest rate that has a frame at every key, or else a usual rate
// that has, or else a fine one.
static double rate_for_sparse_keys(const ImportTake *take, double start, double fps) {
    static const double usual[] = {24, 25, 30, 50, 60, 100, 120};
    for (int times = 1; times <= FINEST_GRID && times * fps <= FINEST_GRID; times++)
        if (keys_fall_on_frames(take, start, times * fps))
            return times * fps;
    for (int i = 0; i < COUNT_OF(usual); i++)
        if (keys_fall_on_frames(take, start, usual[i]))
            return usual[i];
    return fps * ceil(FINE_FPS / fps);
}

Timing take_timing(const ImportTake *take) {
    Timing timing = {take->start, take->end, take->fps, false};
    for (int k = 0; !(take->end > take->start) && k < take->keys.count; k++) {
        const ImportKeys *keys = &take->keys.items[k];
        double first = keys->times[0], last = keys->times[keys->count - 1];
        timing.start = k ? fmin(timing.start, first) : first;
        timing.end = k ? fmax(timing.end, last) : last;
    }
    double share, gap = commonest_gap(take, &share);
    double keyed = gap ? tidy_rate(1 / gap, timing.end - timing.start) : 0;
    if (take->fps) {
        // Curves baked at another rate than the file claims are read at their own.
        double multiple = keyed ? take->fps / keyed : 0;
        bool on_frames = multiple > 0.99 && fabs(multiple - round(multiple)) < 0.01;
        if (keyed >= DENSE_FPS && share > 0.5 && !on_frames)
            timing.fps = keyed;
    } else {
        timing.sparse = keyed && keyed < DENSE_FPS;
        timing.fps = timing.sparse ? rate_for_sparse_keys(take, timing.start, keyed)
                     : keyed       ? keyed
                                   : USUAL_FPS;
    }
    return timing;
}
