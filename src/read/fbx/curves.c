// FBX's animation curves: their keys, automatic tangents, and sampling.
#include "read/fbx/curves.h"

#include "base/endian.h"

// A key's flags. Most are about the segment that follows it.
enum {
    STEPPED = 0x2,
    CUBIC = 0x8,
    STEP_TO_NEXT = 0x100, // a stepped segment has the next key's value
    TCB = 0x200,          // slopes come from tension, continuity and bias
    USER_SLOPES = 0x400,
    CLAMPED = 0x1000, // flat where a neighbouring key has the same value
    TIME_INDEPENDENT = 0x2000,
    NO_OVERSHOOT = 0x4000,
    WEIGHTED_OUT = 0x1000000,
    WEIGHTED_NEXT_IN = 0x2000000,
};
enum { IN, OUT };

static const float DEFAULT_WEIGHT = 1.0f / 3; // makes a Bézier segment a Hermite one

typedef struct FbxTangents {
    uint32_t flags;
    float slopes[2];  // of the tangents IN and OUT, per second
    float weights[2]; // the Bézier handles' lengths, as fractions of their segments
} FbxTangents;

// The segments on either side of a key. One that is missing has no duration and no slope.
typedef struct FbxKeySegments {
    double seconds[2], slopes[2];
} FbxKeySegments;

static FbxKeySegments segments_around(const FbxCurve *curve, int k) {
    FbxKeySegments segments = {0};
    for (int side = IN; side <= OUT; side++) {
        int from = k - 1 + side;
        if (from < 0 || from + 1 >= curve->keys.count)
            continue;
        segments.seconds[side] = curve->keys.times[from + 1] - curve->keys.times[from];
        if (segments.seconds[side] > 0)
            segments.slopes[side] =
                (curve->values[from + 1] - curve->values[from]) / segments.seconds[side];
    }
    return segments;
}

// Kochanek-Bartels (tension, continuity, bias) tangents.
static void set_tcb_slopes(FbxTangents *key, FbxKeySegments segments, const float settings[3]) {
    double tension = settings[0], continuity = settings[1], bias = settings[2];
    double scale =
        (1 - tension) * (segments.seconds[IN] > 0 && segments.seconds[OUT] > 0 ? 0.5 : 1);
    double incoming = scale * (1 + bias) * segments.slopes[IN],
           outgoing = scale * (1 - bias) * segments.slopes[OUT];
    key->slopes[IN] = (float)(incoming * (1 - continuity) + outgoing * (1 + continuity));
    key->slopes[OUT] = (float)(incoming * (1 + continuity) + outgoing * (1 - continuity));
}

// MotionBuilder's bias pulls the slope toward one segment's, which it reaches at 100. Past 500 it
// steepens as well.
static double with_bias(double slope, double target, double bias) {
    double amount = fabs(bias) / 100, excess = fmax(amount - 5, 0), gap = target - slope;
    return slope + gap * amount + copysign(40 * excess * excess, fabs(gap) > 1e-5 ? gap : bias);
}

// The mean of two estimates: the slope between the neighbouring keys, and the two segments'
// slopes, each weighted by the other's duration.
static float automatic_slope(const FbxTangents *key, FbxKeySegments segments, double bias) {
    bool inner = segments.seconds[IN] > 0 && segments.seconds[OUT] > 0;
    if (!inner) {
        segments.slopes[IN] = segments.slopes[OUT] = segments.slopes[IN] + segments.slopes[OUT];
        segments.seconds[IN] = segments.seconds[OUT] = 1;
    }
    if ((key->flags & CLAMPED) && (!segments.slopes[IN] || !segments.slopes[OUT]))
        return 0;
    double fraction = segments.seconds[IN] / (segments.seconds[IN] + segments.seconds[OUT]);
    double slope = segments.slopes[IN] * fraction + segments.slopes[OUT] * (1 - fraction);
    if (!(key->flags & TIME_INDEPENDENT)) {
        slope =
            (slope + segments.slopes[IN] * (1 - fraction) + segments.slopes[OUT] * fraction) / 2;
        slope = with_bias(slope, segments.slopes[bias > 0], bias);
    }
    for (int side = IN; (key->flags & NO_OVERSHOOT) && side <= OUT; side++) {
        double steepest =
            inner && key->weights[side] > 0 ? segments.slopes[side] / key->weights[side] : 0;
        slope = fmin(fmax(slope, fmin(steepest, 0)), fmax(steepest, 0));
    }
    return (float)slope;
}

// `data` is the slope out of this key, the slope into the next, and their two weights in
// ten-thousandths. Where slopes are automatic, it holds biases instead.
static void set_tangents(FbxCurve *curve, int k, uint32_t flags, const float data[3]) {
    FbxTangents *key = &curve->tangents[k], *next = key + 1;
    FbxKeySegments segments = segments_around(curve, k);
    bool cubic = (flags & (STEPPED | CUBIC)) == CUBIC, unweighted = !cubic || (flags & TCB);
    uint32_t weights = float_bits(data[2]);
    key->flags = flags;
    key->weights[OUT] =
        !unweighted && (flags & WEIGHTED_OUT) ? (weights & 0xFFFF) * 1e-4f : DEFAULT_WEIGHT;
    next->weights[IN] =
        !unweighted && (flags & WEIGHTED_NEXT_IN) ? (weights >> 16) * 1e-4f : DEFAULT_WEIGHT;
    if (!cubic) {
        key->slopes[OUT] = next->slopes[IN] = flags & STEPPED ? 0 : (float)segments.slopes[OUT];
    } else if (flags & TCB) {
        set_tcb_slopes(key, segments, data);
    } else {
        bool given = flags & USER_SLOPES;
        key->slopes[IN] =
            given ? key->slopes[IN] : automatic_slope(key, segments, -key->slopes[IN]);
        key->slopes[OUT] = given ? data[0] : automatic_slope(key, segments, data[0]);
        next->slopes[IN] = data[1];
    }
}

// A number that stands for 32 bits, which files write with or without a sign.
static uint32_t as_uint32(double number) {
    return fabs(number) <= UINT32_MAX ? (uint32_t)(int64_t)number : 0;
}

// Runs of keys share their flags and data. Keys past the last run are linear.
static bool read_tangents(Fbx *fbx, const FbxRecord *record, FbxCurve *curve) {
    FbxNumbers flags, data, runs;
    if (!fbx_array(fbx->import, record, "KeyAttrFlags", &flags) ||
        !fbx_array(fbx->import, record, "KeyAttrDataFloat", &data) ||
        !fbx_array(fbx->import, record, "KeyAttrRefCount", &runs) ||
        !import_allow_bytes(fbx->import, (size_t)curve->keys.count, sizeof(FbxTangents)))
        return false;
    curve->tangents = NEW(fbx->import->arena, FbxTangents, curve->keys.count + 1);
    bool as_bits = fbx->tree.is_text && fbx->tree.version >= 7200;
    int k = 0, count = min_int(runs.count, min_int(flags.count, data.count / 4));
    for (int run = 0; run < count; run++) {
        float shared[3];
        for (int i = 0; i < 3; i++) {
            double item = data.items[4 * run + i];
            shared[i] = as_bits ? float_from_bits(as_uint32(item)) : (float)item;
        }
        for (int i = 0; i < runs.items[run] && k < curve->keys.count; i++)
            set_tangents(curve, k++, as_uint32(flags.items[run]), shared);
    }
    while (k < curve->keys.count)
        set_tangents(curve, k++, 0, (float[3]){0});
    return true;
}

static FbxExtrapolation read_extrapolation(const FbxRecord *record) {
    const FbxRecord *type = fbx_child(record, "Type");
    Bytes letter = fbx_bytes(type, 0);
    double repeats = fbx_number(fbx_child(record, "Repetition"), 0, -1);
    return (FbxExtrapolation){letter.size ? letter.data[0]
                                          : (uint8_t)as_uint32(fbx_number(type, 0, 'C')),
                              repeats >= 0 ? repeats : INFINITY};
}

bool fbx_read_curve(Fbx *fbx, FbxObject *object) {
    FbxNumbers times, values;
    if (!fbx_array(fbx->import, object->record, "KeyTime", &times) ||
        !fbx_array(fbx->import, object->record, "KeyValueFloat", &values))
        return false;
    if (times.count != values.count)
        return fail(fbx->import->ctx, ERROR_DAMAGED,
                    "is damaged: a curve has %d times and %d values; export it again", times.count,
                    values.count);
    if (!times.count)
        return true;
    for (int k = 0; k < times.count; k++)
        times.items[k] /= fbx->ticks_per_second;
    FbxCurve curve = {.keys = {times.items, times.count, false}, .values = values.items};
    if (!import_check_times(fbx->import, curve.keys) || !read_tangents(fbx, object->record, &curve))
        return false;
    for (int k = 1; k < times.count; k++)
        curve.keys.moves |= values.items[k] != values.items[0] ||
                            curve.tangents[k - 1].slopes[OUT] != 0 ||
                            curve.tangents[k].slopes[IN] != 0;
    curve.before = read_extrapolation(fbx_child(object->record, "Pre-Extrapolation"));
    curve.after = read_extrapolation(fbx_child(object->record, "Post-Extrapolation"));
    object->curve = COPY(fbx->import->arena, &curve, 1);
    return true;
}

static double bezier(double p0, double p1, double p2, double p3, double t) {
    double s = 1 - t;
    return s * s * (s * p0 + 3 * t * p1) + t * t * (3 * s * p2 + t * p3);
}

static double interpolate(const FbxCurve *curve, double time) {
    double t;
    int k = import_find_key(curve->keys, time, &t);
    if (t == 0)
        return curve->values[k];
    const FbxTangents *key = &curve->tangents[k];
    double from = curve->values[k], to = curve->values[k + 1];
    if (key->flags & STEPPED)
        return key->flags & STEP_TO_NEXT ? to : from;
    if (!(key->flags & CUBIC))
        return from + (to - from) * t;
    double out = key->weights[OUT], in = key[1].weights[IN];
    if (out != DEFAULT_WEIGHT || in != DEFAULT_WEIGHT) {
        // With weighted tangents, time is a Bézier curve too. Solve it for t by bisection.
        double reached = 0;
        for (int bit = 1; bit <= 30; bit++) {
            double further = reached + 1.0 / (1 << bit);
            reached = bezier(0, out, 1 - in, 1, further) <= t ? further : reached;
        }
        t = reached;
    }
    double seconds = curve->keys.times[k + 1] - curve->keys.times[k];
    return bezier(from, from + key->slopes[OUT] * out * seconds,
                  to - key[1].slopes[IN] * in * seconds, to, t);
}

double fbx_curve_at(const FbxCurve *curve, double time) {
    int last = curve->keys.count - 1;
    double start = curve->keys.times[0], span = curve->keys.times[last] - start;
    bool early = time < start;
    FbxExtrapolation extrapolation = early ? curve->before : curve->after;
    double past = early ? start - time : time - start - span; // seconds
    if (past <= KEY_TOLERANCE || !(span > 0) || !extrapolation.kind ||
        !strchr("KRMA", extrapolation.kind))
        return interpolate(curve, time);
    if (extrapolation.kind == 'K')
        return early ? curve->values[0] - past * curve->tangents[0].slopes[OUT]
                     : curve->values[last] + past * curve->tangents[last].slopes[IN];
    // Which repetition the time is in, counted from 1, and the fraction of it that has passed.
    double repetition = fmin(floor((past + KEY_TOLERANCE) / span) + 1, extrapolation.repeats);
    double fraction = fmin(past / span - repetition + 1, 1);
    bool backward = early != (extrapolation.kind == 'M' && fmod(repetition, 2) == 1);
    double value = interpolate(curve, start + span * (backward ? 1 - fraction : fraction));
    double offset =
        extrapolation.kind == 'A' ? repetition * (curve->values[last] - curve->values[0]) : 0;
    return early ? value - offset : value + offset;
}
