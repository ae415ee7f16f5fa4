// Key times: finding one, a take's span, and the frame rate that puts its keys on frames.
#include "read/import/timing.h"

#include "base/endian.h"

#include <float.h>

enum {
    DEFAULT_FPS = 30,   // where no two keys say otherwise
    DENSE_FPS = 20,     // keys at least this close were baked frame by frame
    FINE_FPS = 60,      // for sparse keys that share no grid
    MIN_BAKED_FPS = 10, // evenly spaced keys this close were baked too, for an old game
    MAX_GRID_FPS = 120  // frames a second
};

bool import_check_times(Import *import, ImportKeys keys) {
    for (int k = 0; k < keys.count; k++)
        if (!isfinite(keys.times[k]) || (k && keys.times[k] < keys.times[k - 1]))
            return fail(import->ctx, ERROR_DAMAGED,
                        "is damaged: a curve's times are NaN or run backward; export it again");
    return true;
}

int import_find_key(ImportKeys keys, double time, double *fraction) {
    double tolerance = KEY_TOLERANCE + fabs(time) * FLT_EPSILON; // glTF's times are floats
    int key = 0;
    for (int count = keys.count; count > 1; count -= count / 2)
        key += keys.times[key + count / 2] <= time + tolerance ? count / 2 : 0;
    double past = time - keys.times[key];
    bool between = past > tolerance && key + 1 < keys.count;
    *fraction = between ? past / (keys.times[key + 1] - keys.times[key]) : 0;
    return key;
}

// A histogram of the gaps between keys has buckets that are 2 to 3% wide: the top bits of their
// floats, from a millisecond (2^-10 s) up.
enum {
    MANTISSA_BITS = 5,
    FIRST_BUCKET = (127 - 10) << MANTISSA_BITS,
    BUCKETS = 32 << MANTISSA_BITS
};

static int bucket_of(float gap) {
    return (int)(float_bits(gap) >> (23 - MANTISSA_BITS)) - FIRST_BUCKET;
}

// The mean of the commonest gaps, or 0, and their fraction of all gaps. Constant curves count only
// where none moves: exporters give them two keys whatever the rate.
static double commonest_gap(const ImportTake *take, double *fraction) {
    bool any_moves = false;
    for (int k = 0; k < take->keys.count; k++)
        any_moves |= take->keys.items[k].moves;
    double counts[BUCKETS] = {0}, sums[BUCKETS] = {0}, total = 0, peak = 0, best = 0;
    for (int k = 0; k < take->keys.count; k++) {
        const ImportKeys *keys = &take->keys.items[k];
        for (int i = 1; keys->moves == any_moves && i < keys->count; i++) {
            double gap = keys->times[i] - keys->times[i - 1];
            int bucket = bucket_of((float)gap);
            if (bucket >= 0 && bucket < BUCKETS) {
                counts[bucket]++;
                sums[bucket] += gap;
                total++;
            }
        }
    }
    for (int b = 0; b + 2 < BUCKETS; b++) {
        double count = counts[b] + counts[b + 1] + counts[b + 2];
        if (count > peak) {
            peak = count;
            best = (sums[b] + sums[b + 1] + sums[b + 2]) / count;
        }
    }
    *fraction = total ? peak / total : 0;
    return best;
}

// Key times are rounded, so a rate is a whole number unless the take would drift from it.
static double snap_rate(double fps, double seconds) {
    double drift = fabs(fps - round(fps));
    return drift < 0.01 * fps && drift * seconds < 0.02 ? round(fps) : fps;
}

static bool keys_fall_on_frames(const ImportTake *take, double start, double fps) {
    const double tolerance = 2e-4; // seconds
    for (int k = 0; k < take->keys.count; k++) {
        const ImportKeys *keys = &take->keys.items[k];
        for (int i = 0; i < keys->count; i++) {
            double frame = (keys->times[i] - start) * fps;
            if (fabs(frame - round(frame)) > tolerance * fps)
                return false;
        }
    }
    return true;
}

// The lowest multiple of the commonest rate that has a frame at every key, or else a usual rate
// that has, or else a fine one.
static double rate_for_sparse_keys(const ImportTake *take, double start, double fps) {
    static const double standard_rates[] = {24, 25, 30, 50, 60, 100, 120};
    for (int multiple = 1; multiple <= MAX_GRID_FPS && multiple * fps <= MAX_GRID_FPS; multiple++)
        if (keys_fall_on_frames(take, start, multiple * fps))
            return multiple * fps;
    for (int i = 0; i < COUNT_OF(standard_rates); i++)
        if (keys_fall_on_frames(take, start, standard_rates[i]))
            return standard_rates[i];
    return fps * ceil(FINE_FPS / fps);
}

// Sparse keys were set on the frames of some usual rate, which the file does not name.
static double rate_of_sparse_timeline(const ImportTake *take, double fps) {
    static const double likeliest_first[] = {30, 24, 25, 60, 50};
    for (int i = 0; i < COUNT_OF(likeliest_first); i++)
        if (keys_fall_on_frames(take, 0, likeliest_first[i]))
            return likeliest_first[i];
    return fps;
}

TakeTiming take_timing(const ImportTake *take) {
    TakeTiming timing = {.start = take->start, .end = take->end, .fps = take->fps};
    for (int k = 0; !(take->end > take->start) && k < take->keys.count; k++) {
        const ImportKeys *keys = &take->keys.items[k];
        double first = keys->times[0], last = keys->times[keys->count - 1];
        timing.start = k ? fmin(timing.start, first) : first;
        timing.end = k ? fmax(timing.end, last) : last;
    }
    double fraction, gap = commonest_gap(take, &fraction);
    double key_rate = gap ? snap_rate(1 / gap, timing.end - timing.start) : 0;
    if (take->fps) {
        // Curves baked at another rate than the file claims are read at their own.
        double multiple = key_rate ? take->fps / key_rate : 0;
        bool on_frames = multiple > 0.99 && fabs(multiple - round(multiple)) < 0.01;
        if (key_rate >= DENSE_FPS && fraction > 0.5 && !on_frames)
            timing.fps = key_rate;
        timing.numbered_fps = fmod(timing.fps, take->fps) == 0 ? take->fps : timing.fps;
    } else {
        timing.sparse = key_rate && key_rate < DENSE_FPS;
        timing.fps = timing.sparse ? rate_for_sparse_keys(take, timing.start, key_rate)
                     : key_rate    ? key_rate
                                   : DEFAULT_FPS;
        bool baked = !timing.sparse || (key_rate >= MIN_BAKED_FPS && fraction == 1);
        timing.numbered_fps = baked ? timing.fps : rate_of_sparse_timeline(take, timing.fps);
    }
    return timing;
}
