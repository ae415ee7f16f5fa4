// FBX's animation curves: their keys, the slopes that files leave to be worked out, and sampling.
#include "read/fbx/curves.h"

#include "base/endian.h"

// A key's flags. Most are about the segment that follows it.
enum {
    STEPPED = 0x2,
    CUBIC = 0x8,
    STEP_EARLY = 0x100, // a stepped segment has the next key's value
    TCB = 0x200,        // slopes come from tension, continuity and bias
    GIVEN_SLOPES = 0x400,
    FLAT_BESIDE_EQUAL = 0x1000,
    IGNORE_TIMING = 0x2000,
    NO_OVERSHOOT = 0x4000,
    WEIGHTED_OUT = 0x1000000,
    WEIGHTED_NEXT_IN = 0x2000000,
};
enum { IN, OUT };

static const float THIRD = 1.0f / 3;

typedef struct FbxKey {
    uint32_t flags;
    float slopes[2];  // a second, IN and OUT
    float weights[2]; // how far the Bézier handles reach, as shares of their segments
} FbxKey;

// The segments on either side of a key. One that is missing has no duration and no slope.
typedef struct Around {
    double seconds[2], slopes[2];
} Around;

static Around around(const FbxCurve *curve, int k) {
    Around a = {0};
    for (int side = IN; side <= OUT; side++) {
        int from = k - 1 + side;
        if (from < 0 || from + 1 >= curve->keys.count)
            continue;
        a.seconds[side] = curve->keys.times[from + 1] - curve->keys.times[from];
        if (a.seconds[side] > 0)
            a.slopes[side] = (curve->values[from + 1] - curve->values[from]) / a.seconds[side];
    }
    return a;
}

// Kochanek and Bartels' spline.
static void set_tcb_slopes(FbxKey *key, Around a, const float settings[3]) {
    double tension = settings[0], continuity = settings[1], bias = settings[2];
    double share = (1 - tension) * (a.seconds[IN] > 0 && a.seconds[OUT] > 0 ? 0.5 : 1);
    double behind = share * (1 + bias) * a.slopes[IN], ahead = share * (1 - bias) * a.slopes[OUT];
    key->slopes[IN] = (float)(behind * (1 - continuity) + ahead * (1 + continuity));
    key->slopes[OUT] = (float)(behind * (1 + continuity) + ahead * (1 - continuity));
}

// MotionBuilder's bias draws the slope toward one segment's, which it reaches at 100. Past 500 it
// steepens as well.
static double with_bias(double slope, double target, double bias) {
    double amount = fabs(bias) / 100, excess = fmax(amount - 5, 0), gap = target - slope;
    return slope + gap * amount + copysign(40 * excess * excess, fabs(gap) > 1e-5 ? gap : bias);
}

// The mean of two estimates: the slope between the neighbouring keys, and the two segments'
// slopes, each weighted by the other's duration.
static float automatic_slope(const FbxKey *key, Around a, double bias) {
    bool inner = a.seconds[IN] > 0 && a.seconds[OUT] > 0;
    if (!inner) {
        a.slopes[IN] = a.slopes[OUT] = a.slopes[IN] + a.slopes[OUT];
        a.seconds[IN] = a.seconds[OUT] = 1;
    }
    if ((key->flags & FLAT_BESIDE_EQUAL) && (!a.slopes[IN] || !a.slopes[OUT]))
        return 0;
    double share = a.seconds[IN] / (a.seconds[IN] + a.seconds[OUT]);
    double slope = a.slopes[IN] * share + a.slopes[OUT] * (1 - share);
    if (!(key->flags & IGNORE_TIMING)) {
        slope = (slope + a.slopes[IN] * (1 - share) + a.slopes[OUT] * share) / 2;
        slope = with_bias(slope, a.slopes[bias > 0], bias);
    }
    for (int side = IN; (key->flags & NO_OVERSHOOT) && side <= OUT; side++) {
        double steepest = inner && key->weights[side] > 0 ? a.slopes[side] / key->weights[side] : 0;
        slope = fmin(fmax(slope, fmin(steepest, 0)), fmax(steepest, 0));
    }
    return (float)slope;
}

// `data` is the slope out of this key, the slope into the next, and their two weights in
// ten-thousandths. Where slopes are automatic, it has biases in their place.
static void shape_key(FbxCurve *curve, int k, uint32_t flags, const float data[3]) {
    FbxKey *key = &curve->shapes[k], *next = key + 1;
    Around a = around(curve, k);
    bool cubic = (flags & (STEPPED | CUBIC)) == CUBIC, plain = !cubic || (flags & TCB);
    uint32_t weights = float_bits(data[2]);
    key->flags = flags;
    key->weights[OUT] = !plain && (flags & WEIGHTED_OUT) ? (weights & 0xFFFF) * 1e-4f : THIRD;
    next->weights[IN] = !plain && (flags & WEIGHTED_NEXT_IN) ? (weights >> 16) * 1e-4f : THIRD;
    if (!cubic) {
        key->slopes[OUT] = next->slopes[IN] = flags & STEPPED ? 0 : (float)a.slopes[OUT];
    } else if (flags & TCB) {
        set_tcb_slopes(key, a, data);
    } else {
        bool given = flags & GIVEN_SLOPES;
        key->slopes[IN] = given ? key->slopes[IN] : automatic_slope(key, a, -key->slopes[IN]);
        key->slopes[OUT] = given ? data[0] : automatic_slope(key, a, data[0]);
        next->slopes[IN] = data[1];
    }
}

// A number that stands for 32 bits, which files write with or without a sign.
static uint32_t as_word(double number) {
    return fabs(number) <= UINT32_MAX ? (uint32_t)(int64_t)number : 0;
}

// Runs of keys share their flags and data. Keys past the last run are linear.
static bool read_shapes(Fbx *fbx, const FbxRecord *record, FbxCurve *curve) {
    FbxNumbers flags, data, runs;
    if (!fbx_array(fbx->rig, record, "KeyAttrFlags", &flags) ||
        !fbx_array(fbx->rig, record, "KeyAttrDataFloat", &data) ||
        !fbx_array(fbx->rig, record, "KeyAttrRefCount", &runs) ||
        !import_allow_bytes(fbx->rig, (size_t)curve->keys.count, sizeof(FbxKey)))
        return false;
    curve->shapes = NEW(fbx->rig->arena, FbxKey, curve->keys.count + 1);
    bool as_bits = fbx->tree.is_text && fbx->tree.version >= 7200;
    int k = 0, count = min_int(runs.count, min_int(flags.count, data.count / 4));
    for (int run = 0; run < count; run++) {
        float shared[3];
        for (int i = 0; i < 3; i++) {
            double item = data.items[4 * run + i];
            shared[i] = as_bits ? float_from_bits(as_word(item)) : (float)item;
        }
        for (int i = 0; i < runs.items[run] && k < curve->keys.count; i++)
            shape_key(curve, k++, as_word(flags.items[run]), shared);
    }
    while (k < curve->keys.count)
        shape_key(curve, k++, 0, (float[3]){0});
    return true;
}

static FbxBeyond read_beyond(const FbxRecord *record) {
    const FbxRecord *type = fbx_child(record, "Type");
    Bytes letter = fbx_bytes(type, 0);
    double repeats = fbx_number(fbx_child(record, "Repetition"), 0, -1);
    return (FbxBeyond){letter.size ? letter.data[0] : (uint8_t)as_word(fbx_number(type, 0, 'C')),
                       repeats >= 0 ? repeats : INFINITY};
}

bool fbx_read_curve(Fbx *fbx, FbxObject *object) {
    FbxNumbers times, values;
    if (!fbx_array(fbx->rig, object->record, "KeyTime", &times) ||
        !fbx_array(fbx->rig, object->record, "KeyValueFloat", &values))
        return false;
    if (times.count != values.count)
        return fail(fbx->rig->ctx, ERROR_DAMAGED,
                    "is damaged: a curve has %d times and %d values; export it again", times.count,
                    values.count);
    if (!times.count)
        return true;
    for (int k = 0; k < times.count; k++)
        times.items[k] /= fbx->ticks;
    FbxCurve curve = {.keys = {times.items, times.count, false}, .values = values.items};
    if (!import_check_times(fbx->rig, curve.keys) || !read_shapes(fbx, object->record, &curve))
        return false;
    for (int k = 1; k < times.count; k++)
        curve.keys.moves |= values.items[k] != values.items[0] ||
                            curve.shapes[k - 1].slopes[OUT] != 0 || curve.shapes[k].slopes[IN] != 0;
    curve.before = read_beyond(fbx_child(object->record, "Pre-Extrapolation"));
    curve.after = read_beyond(fbx_child(object->record, "Post-Extrapolation"));
    object->curve = COPY(fbx->rig->arena, &curve, 1);
    return true;
}

static double bezier(double a, double b, double c, double d, double t) {
    double s = 1 - t;
    return s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d);
}

static double between_keys(const FbxCurve *curve, double time) {
    double t;
    int k = import_find_key(curve->keys, time, &t);
    if (t == 0)
        return curve->values[k];
    const FbxKey *key = &curve->shapes[k];
    double from = curve->values[k], to = curve->values[k + 1];
    if (key->flags & STEPPED)
        return key->flags & STEP_EARLY ? to : from;
    if (!(key->flags & CUBIC))
        return from + (to - from) * t;
    double out = key->weights[OUT], in = key[1].weights[IN];
    if (out != THIRD || in != THIRD) {
        // Time is a Bézier curve too: find where it reaches t, one bit at a time.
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
    FbxBeyond beyond = early ? curve->before : curve->after;
    double past = early ? start - time : time - start - span; // seconds
    if (past <= KEY_SLACK || !(span > 0) || !beyond.kind || !strchr("KRMA", beyond.kind))
        return between_keys(curve, time);
    if (beyond.kind == 'K')
        return early ? curve->values[0] - past * curve->shapes[0].slopes[OUT]
                     : curve->values[last] + past * curve->shapes[last].slopes[IN];
    // The lap that it is in, counted from 1, and how far through that.
    double whole = fmin(floor((past + KEY_SLACK) / span) + 1, beyond.repeats);
    double part = fmin(past / span - whole + 1, 1);
    bool backward = early != (beyond.kind == 'M' && fmod(whole, 2) == 1);
    double value = between_keys(curve, start + span * (backward ? 1 - part : part));
    double rise = beyond.kind == 'A' ? whole * (curve->values[last] - curve->values[0]) : 0;
    return early ? value - rise : value + rise;
}
