// Tells a stale span from one that was meant.
#include "read/import/span.h"

// A span is stale if it holds less than this share both of the keys and of the time that they take.
// Time alone would be misled by one stray key, and a count alone by sparse ones.
#define MIN_SHARE 0.5

// The keys of a take's moving curves.
typedef struct KeyExtent {
    double start, end;    // seconds
    double count, inside; // how many there are, and how many lie in the stated span
} KeyExtent;

static KeyExtent key_extent(const ImportTake *take) {
    KeyExtent extent = {.start = INFINITY, .end = -INFINITY};
    for (int k = 0; k < take->keys.count; k++) {
        const ImportKeys *keys = &take->keys.items[k];
        for (int i = 0; keys->moves && i < keys->count; i++) {
            double time = keys->times[i];
            extent.start = fmin(extent.start, time);
            extent.end = fmax(extent.end, time);
            extent.count++;
            extent.inside += time > take->start - KEY_TOLERANCE && time < take->end + KEY_TOLERANCE;
        }
    }
    return extent;
}

// The seconds of the keys that lie in the stated span; none or less if it misses them.
static double overlap(const ImportTake *take, KeyExtent keys) {
    return fmin(take->end, keys.end) - fmax(take->start, keys.start);
}

static bool same_time(double a, double b) {
    return fabs(a - b) < KEY_TOLERANCE;
}

// Whether the take is one of several that each pick another part of the same long curves, as a game
// exporter writes them.
static bool shares_timeline(const Import *import, const KeyExtent *extents, int index) {
    const ImportTake *take = &import->takes.items[index];
    KeyExtent keys = extents[index];
    for (int t = 0; t < import->takes.count; t++) {
        const ImportTake *other = &import->takes.items[t];
        if (same_time(extents[t].start, keys.start) && same_time(extents[t].end, keys.end) &&
            !(same_time(other->start, take->start) && same_time(other->end, take->end)))
            return true;
    }
    return false;
}

static bool is_stale(const Import *import, const KeyExtent *extents, int index) {
    const ImportTake *take = &import->takes.items[index];
    KeyExtent keys = extents[index];
    if (!(take->end > take->start && keys.end > keys.start))
        return false;
    if (overlap(take, keys) < KEY_TOLERANCE)
        return true;
    return overlap(take, keys) < MIN_SHARE * (keys.end - keys.start) &&
           keys.inside < MIN_SHARE * keys.count && !shares_timeline(import, extents, index);
}

void import_mend_spans(Import *import) {
    int count = import->takes.count;
    KeyExtent *extents = NEW(import->arena, KeyExtent, count);
    bool *stale = NEW(import->arena, bool, count);
    for (int t = 0; t < count; t++)
        extents[t] = key_extent(&import->takes.items[t]);
    for (int t = 0; t < count; t++)
        stale[t] = is_stale(import, extents, t);
    for (int t = 0; t < count; t++) {
        ImportTake *take = &import->takes.items[t];
        if (!stale[t])
            continue;
        note(import->ctx,
             "the take \"%s\" claims to last from %.3g to %.3g s, but its keys go from %.3g to "
             "%.3g s; kept them all",
             take->name, take->start, take->end, extents[t].start, extents[t].end);
        take->start = extents[t].start;
        take->end = extents[t].end;
    }
}
