// Packs a scene, plays the result to verify its error, and searches for the error that meets a
// size.
#include "pack/pack.h"

#include "pack/check.h"
#include "pack/clips.h"
#include "scene/gait.h"
#include "scene/motion.h"

enum {
    SWEEPS = 4,      // of rate optimisation over each clip
    ATTEMPTS = 4,    // each with finer quantization than the last
    SIZE_TRIES = 12, // each packs the whole scene
    UNIT_BITS = 9,   // significant bits; few, so that the unit is short to write
};
// Fractions of the furthest distance from the origin. Floats have 24 bits, and the source and the
// runtime each lose a few along a limb.
#define FLOAT_NOISE 5e-7
#define MIN_ERROR 5e-6
#define MAX_EXTENT 1e6 // metres: a little less than the format's real numbers can hold
// A size is met when the output fills this fraction of it.
#define MIN_FILL 0.995

typedef struct Packer {
    Context *ctx;
    const Scene *scene;
    bool text;
    const char *job;
    ClipMeasures *measures; // per clip
    double extent;          // metres
    bool refused; // by the runtime, for a reason that no error would cure; the context has it
} Packer;

static Packer packer_new(Context *ctx, const Scene *scene, bool text) {
    Packer packer = {
        .ctx = ctx, .scene = scene, .text = text, .job = "packing", .extent = scene->height};
    packer.measures = NEW(ctx->arena, ClipMeasures, scene->clip_count);
    for (int i = 0; i < scene->clip_count; i++) {
        packer.measures[i] = measure_clip(scene, &scene->clips[i]);
        packer.extent = fmax(packer.extent, packer.measures[i].extent);
    }
    for (int v = 0; v < scene->mesh.vertex_count; v++)
        packer.extent = fmax(packer.extent, glms_vec3_norm(scene->mesh.positions[v]));
    return packer;
}

// The unit is the longest step that keeps a vertex within the error (half a cell's diagonal),
// halved a few times where there are joints. `extra_bits` halves it more.
static RigQuantization choose_quantization(const Packer *packer, double error, int extra_bits) {
    const Scene *scene = packer->scene;
    bool scales = scene_has_scale(scene);
    int halvings = !scene->joint_count ? 0 : packer->text ? 2 : 3, weight_bits;
    frexp(scene->height / error, &weight_bits);
    return (RigQuantization){
        .unit =
            quantize_real(ldexp(0.9999 * error * 2 / sqrt(3), -halvings - extra_bits), UNIT_BITS),
        // A string's joints take the model's own axes, which cost nothing to write. But a scale
        // acts along its joint's axes, so then they must stay as they are.
        .rotation_step = scales         ? 0x1p-20f
                         : packer->text ? 0
                                        : 0x1p-12f,
        .weight_bits = clamp_int(weight_bits + extra_bits, 4, 20),
    };
}

// `attempt` counts the attempts that have failed.
static bool write_scene(Arena *arena, const Packer *packer, double error, int attempt,
                        Bytes *bytes) {
    const Scene *scene = packer->scene;
    ClipPlan *plans = NEW(arena, ClipPlan, scene->clip_count);
    FitProgress progress = {.ctx = packer->ctx, .job = packer->job, .total = 1};
    double spent_error = 0; // by a vertex clip, whose step the unit must suit
    for (int i = 0; i < scene->clip_count; i++) {
        plans[i] = clip_plan(scene, &scene->clips[i], packer->measures[i],
                             ldexp(error, -4 * attempt), packer->text);
        spent_error = fmax(spent_error, plans[i].has_positions ? plans[i].spent_error : 0);
        progress.total +=
            scene->clips[i].frame_count * (plans[i].has_poses + plans[i].has_positions);
    }
    progress.total += scene->gait ? scene->gait->keys.frame_count : 0;
    error -= FLOAT_NOISE * packer->extent * 2 * (1 + attempt);

    Writer *writer = writer_new(arena, packer->text);
    QuantizedRig rig =
        write_rig(arena, writer, scene, choose_quantization(packer, error - spent_error, attempt));
    end_section(writer, LOPEI_SECTION_CHARACTER);
    ClipFit fit = {.rig = &rig, .tolerance = (float)error, .sweeps = SWEEPS, .progress = &progress};
    bool written = !scene->gait || write_gait_section(writer, fit);
    for (int i = 0; written && i < scene->clip_count; i++) {
        written = write_clip(writer, fit, &scene->clips[i], plans[i]);
    }
    *bytes = buffer_bytes(&writer->file);
    return written && !writer->overflowed;
}

// Packs within an error, into the context's arena.
static bool pack_within(Packer *packer, double error, Packed *packed) {
    bool within_error = false;
    for (int attempt = 0; attempt < ATTEMPTS && !within_error && !packer->refused; attempt++) {
        Arena work = {0};
        Context loading = {.arena = &work};
        Bytes bytes;
        lope_character *character;
        if (write_scene(&work, packer, error, attempt, &bytes)) {
            if (!packed_load(&loading, bytes, &character)) {
                packer->refused = true;
                set_error(packer->ctx, ERROR_LIMIT,
                          "cannot be packed so that the runtime takes it: %s", loading.error.cause);
            }
            double measured = packer->refused ? INFINITY : packed_error(packer->scene, character);
            // The runtime's SIMD path rounds differently from the scalar one that was measured.
            within_error = measured + FLOAT_NOISE * packer->extent <= error;
            if (within_error) {
                bytes.data = COPY(packer->ctx->arena, bytes.data, bytes.size + 1);
                *packed = (Packed){.bytes = bytes, .allowed = error, .error = measured};
            }
        }
        arena_free(&work);
    }
    progress(packer->ctx, packer->job, 1);
    return within_error;
}

// The next number up with two significant digits, which a person can type.
static double round_up_to_two_digits(double metres) {
    double digit_value = 1e-12;
    while (metres > 100 * digit_value)
        digit_value *= 10;
    return ceil(metres / digit_value) * digit_value;
}

static bool pack_to_error(Context *ctx, Packer *packer, double error, Packed *packed) {
    double least = MIN_ERROR * packer->extent;
    if (error >= least && pack_within(packer, error, packed))
        return true;
    least = round_up_to_two_digits(error >= least ? 2 * error : least);
    while (least < packer->extent && !pack_within(packer, least, packed))
        least = round_up_to_two_digits(2 * least);
    if (least < packer->extent)
        return fail(ctx, ERROR_MISMATCH,
                    "an error of %g mm is out of reach; the least that can be kept is --error %gmm",
                    error * 1000, least * 1000);
    return !packer->refused &&
           fail(ctx, ERROR_LIMIT, "cannot be packed at any error: its numbers are too large");
}

// Size falls about linearly with the logarithm of the error, so the search is regula falsi on that
// logarithm, between the largest error known not to fit and the least known to fit.
static bool pack_to_size(Context *ctx, Packer *packer, size_t size, Packed *packed) {
    double finest = portable_log(MIN_ERROR * packer->extent) + 1e-6;
    double coarsest = fmax(portable_log(packer->scene->height / 4), finest);
    double low = -INFINITY, high = INFINITY, low_size = 0, high_size = 0;
    double log_error = fmax(portable_log(1e-3 * packer->scene->height), finest);
    for (int i = 0; i < SIZE_TRIES; i++) {
        packer->job =
            arena_printf(ctx->arena, "packing at %.2g mm", 1000 * portable_exp(log_error));
        Packed trial = {.bytes.size = 2 * size};
        if (pack_within(packer, portable_exp(log_error), &trial) && trial.bytes.size <= size) {
            *packed = trial;
            high = log_error;
            high_size = (double)trial.bytes.size;
        } else {
            low = log_error;
            low_size = (double)trial.bytes.size;
        }
        if (high_size >= MIN_FILL * (double)size || high <= finest || low >= coarsest ||
            high - low < 0.02)
            break;
        if (isinf(low) || isinf(high)) {
            double guess = 3 * portable_log((double)trial.bytes.size / (double)size);
            log_error = fmax(
                finest, fmin(log_error + guess + (isinf(high) ? 0.2 : -0.2) * (1 << i), coarsest));
        } else {
            double fraction =
                (low_size - (1 + MIN_FILL) / 2 * (double)size) / (low_size - high_size);
            log_error = low + (high - low) * fmax(0.15, fmin(fraction, 0.85));
        }
    }
    if (packer->refused)
        return false;
    if (isinf(high))
        return fail(
            ctx, ERROR_MISMATCH,
            "does not fit in %zu bytes: it takes %.0f even at an error of a quarter of its height; keep fewer clips or faces",
            size, low_size);
    return true;
}

// Fitting a clip takes a few times the memory that playing it does, so this is asked first.
static bool check_limits(Context *ctx, const Packer *packer, double error) {
    const Scene *scene = packer->scene;
    double bytes = 0;
    for (int i = 0; i < scene->clip_count; i++) {
        ClipPlan plan =
            clip_plan(scene, &scene->clips[i], packer->measures[i], error, packer->text);
        bytes += (double)scene->clips[i].frame_count *
                 (plan.has_poses * (double)scene->joint_count * sizeof(lope_transform) +
                  plan.has_positions * (double)scene->mesh.vertex_count * sizeof(lope_vec3));
    }
    if (bytes > MAX_UNPACKED)
        return fail(
            ctx, ERROR_LIMIT,
            "its clips would unpack to %.0f MB, and the limit is %d MB; use --clip, --fps or --faces",
            bytes / (1 << 20), MAX_UNPACKED >> 20);
    if (!(packer->extent < MAX_EXTENT && scene->height > 1 / MAX_EXTENT))
        return fail(
            ctx, ERROR_LIMIT,
            "cannot be packed: it is %g m tall and goes %g m from the origin; use --height or --in-place",
            scene->height, packer->extent);
    return true;
}

bool pack_scene(Context *ctx, const Scene *scene, PackOptions options, Packed *packed) {
    Packer packer = packer_new(ctx, scene, options.text);
    if (!check_limits(ctx, &packer, options.size ? 0 : options.error))
        return false;
    if (!(options.size ? pack_to_size(ctx, &packer, options.size, packed)
                       : pack_to_error(ctx, &packer, fmin(options.error, MAX_EXTENT), packed)))
        return false;
    for (int i = 0; i < scene->clip_count; i++) {
        const Clip *clip = &scene->clips[i];
        if (!clip->positions &&
            clip_plan(scene, clip, packer.measures[i], packed->allowed, options.text).has_positions)
            note(ctx, "\"%s\" has blend shapes, so it is packed vertex by vertex", clip->name);
    }
    return true;
}
