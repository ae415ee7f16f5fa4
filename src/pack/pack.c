// Packs a scene within an error or a size, and plays the result to verify its error.
#include "pack/pack.h"

#include "pack/check.h"
#include "pack/clips.h"
#include "pack/mesh/sections.h"
#include "pack/precision.h"
#include "pack/size_search.h"
#include "scene/gait.h"
#include "scene/motion.h"

enum {
    ATTEMPTS = 4,  // each with finer quantization than the last
    UNIT_BITS = 9, // significant bits; few, so that the unit is short to write
};
#define MAX_EXTENT 1e6 // metres: a little less than the format's real numbers can hold
// What sweeps save of a draft: so many bits of each value, up to this fraction of the clips' bytes.
#define SWEPT_BITS 0.35
#define MAX_SWEPT_FRACTION 0.3

typedef struct Packer {
    Context *ctx;
    const Scene *scene;        // with its vertices in the order in which they are packed
    const MeshPlan *mesh_plan; // NULL for version 1
    bool text;
    const char *job;
    ClipMeasures *measures; // per clip
    double extent;          // metres
    Precision precision;
    size_t size;   // bytes that a pack may take
    size_t missed; // bytes of the last pack that took more
    Packed best;   // the last pack that was within its error and the size
    int fits;
    bool refused; // by the runtime, for a reason that no error would cure; the context has it
} Packer;

static const Scene *as_string_holds(Arena *arena, const Scene *scene) {
    Scene *held = COPY(arena, scene, 1);
    held->gait = gait_with_only_jumps(arena, scene->gait, scene->joint_count);
    return held;
}

static Packer packer_new(Context *ctx, const Scene *scene, bool text) {
    Packer packer = {.ctx = ctx,
                     .scene = text ? as_string_holds(ctx->arena, scene) : scene,
                     .text = text,
                     .job = "packing",
                     .extent = scene->height,
                     .size = SIZE_MAX};
    packer.measures = NEW(ctx->arena, ClipMeasures, scene->clip_count);
    for (int i = 0; i < scene->clip_count; i++) {
        packer.measures[i] = measure_clip(scene, &scene->clips[i]);
        packer.extent = fmax(packer.extent, packer.measures[i].extent);
    }
    for (int v = 0; v < scene->mesh.vertex_count; v++)
        packer.extent = fmax(packer.extent, glms_vec3_norm(scene->mesh.positions[v]));
    packer.precision = precision_of(scene, packer.extent);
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
        .clip_share = 1,
    };
}

// Starts a file with its skeleton and its mesh. NULL if the mesh's numbers are too large.
static Writer *write_character(Arena *arena, const Packer *packer, double error, int failures,
                               QuantizedRig *rig) {
    RigQuantization quantization = choose_quantization(packer, error, failures);
    if (!packer->mesh_plan) {
        Writer *writer = writer_new(arena, packer->text, LOPEI_FORMAT_VERSION);
        *rig = write_rig(arena, writer, packer->scene, quantization, NULL);
        end_section(writer, LOPEI_SECTION_CHARACTER);
        return writer;
    }
    MeshTolerance tolerance = mesh_tolerance(packer->mesh_plan, ldexp(error, -failures));
    EncodedMesh mesh;
    if (!encode_mesh(arena, packer->mesh_plan, tolerance, &mesh))
        return NULL;
    quantization.clip_share = fminf(1, 1.125f - tolerance.position / (float)error);
    Writer *writer = writer_new(arena, false, LOPEI_MESH_VERSION);
    *rig = write_rig(arena, writer, packer->scene, quantization, mesh.decoded);
    write_mesh_sections(writer, packer->mesh_plan, &mesh);
    return writer;
}

typedef struct Attempt {
    double error; // metres
    int failures; // of the attempts before it
    bool draft;
} Attempt;

typedef struct Written {
    Bytes bytes;
    size_t rig_size;    // of those bytes, the skeleton's and the mesh's
    size_t value_count; // of the clips' moving channels, in all frames
} Written;

static bool write_scene(Arena *arena, const Packer *packer, Attempt attempt, Written *out) {
    const Scene *scene = packer->scene;
    ClipPlan *plans = NEW(arena, ClipPlan, scene->clip_count);
    FitProgress progress = {.ctx = packer->ctx, .job = packer->job, .total = 1};
    double spent_error = 0; // by a vertex clip, whose step the unit must suit
    for (int i = 0; i < scene->clip_count; i++) {
        plans[i] = clip_plan(scene, &scene->clips[i], packer->measures[i],
                             ldexp(attempt.error, -4 * attempt.failures), packer->text);
        spent_error = fmax(spent_error, plans[i].has_positions ? plans[i].spent_error : 0);
        progress.total +=
            scene->clips[i].frame_count * (plans[i].has_poses + plans[i].has_positions);
    }
    progress.total += scene->gait ? scene->gait->keys.frame_count : 0;
    if (scene->gait && scene->gait->moves)
        progress.total += scene->gait->moves->keys.frame_count;
    double error = attempt.error - packer->precision.noise * 2 * (1 + attempt.failures);
    if (error <= spent_error)
        return false;

    QuantizedRig rig;
    Writer *writer = write_character(arena, packer, error - spent_error, attempt.failures, &rig);
    if (!writer)
        return false;
    out->rig_size = writer->file.size;
    ClipFit fit = {.rig = &rig,
                   .tolerance = (float)error,
                   .draft = attempt.draft,
                   .value_count = &out->value_count,
                   .progress = &progress};
    bool written = !scene->gait || write_gait_sections(writer, fit);
    for (int i = 0; written && i < scene->clip_count; i++) {
        written = write_clip(writer, fit, &scene->clips[i], plans[i]);
    }
    out->bytes = buffer_bytes(&writer->file);
    return written && !writer->overflowed;
}

// Plays the bytes, and keeps them as the best if they are within the error.
static bool keep_if_within(Arena *arena, Packer *packer, Bytes bytes, double error) {
    Context loading = {.arena = arena};
    lope_character *character;
    if (!packed_load(&loading, bytes, &character)) {
        packer->refused = true;
        return fail(packer->ctx, ERROR_LIMIT, "cannot be packed so that the runtime takes it: %s",
                    loading.error.cause);
    }
    double measured = packed_error(packer->scene, character);
    // The runtime's SIMD path rounds differently from the scalar one that was measured.
    if (measured + packer->precision.noise > error)
        return false;
    bytes.data = COPY(packer->ctx->arena, bytes.data, bytes.size + 1);
    packer->best = (Packed){.bytes = bytes, .allowed = error, .error = measured};
    return true;
}

static double size_after_sweeps(const Packer *packer, const Written *draft) {
    double bits_per_byte = packer->text ? 6 : 8;
    return (double)draft->bytes.size -
           fmin(SWEPT_BITS * (double)draft->value_count / bits_per_byte,
                MAX_SWEPT_FRACTION * (double)(draft->bytes.size - draft->rig_size));
}

// The bytes of an attempt, or INFINITY. A pack that is too large is not played or kept.
static double attempt_size(Arena *arena, Packer *packer, Attempt attempt) {
    Written written = {0};
    packer->fits += !attempt.draft;
    if (!write_scene(arena, packer, attempt, &written))
        return INFINITY;
    if (attempt.draft)
        return size_after_sweeps(packer, &written);
    if (written.bytes.size > packer->size)
        packer->missed = written.bytes.size;
    else if (!keep_if_within(arena, packer, written.bytes, attempt.error))
        return INFINITY;
    return (double)written.bytes.size;
}

// The bytes of a pack within an error, or a draft's estimate of them; or INFINITY.
static double pack_within(Packer *packer, double error, bool draft) {
    double size = INFINITY;
    for (int failures = 0; failures < ATTEMPTS && isinf(size) && !packer->refused; failures++) {
        Arena work = {0};
        size = attempt_size(&work, packer, (Attempt){error, failures, draft});
        arena_free(&work);
    }
    progress(packer->ctx, packer->job, 1);
    return size;
}

static bool packs_within(Packer *packer, double error) {
    return error >= packer->precision.least_error && isfinite(pack_within(packer, error, false));
}

// The next number up with two significant digits, which a person can type.
static double round_up_to_two_digits(double metres) {
    double digit_value = 1e-12;
    while (metres > 100 * digit_value)
        digit_value *= 10;
    return ceil(metres / digit_value) * digit_value;
}

// Doubles the error until it can be kept.
static bool pack_coarser(Packer *packer, double error) {
    double least = round_up_to_two_digits(
        error >= packer->precision.least_error ? 2 * error : packer->precision.least_error);
    for (; least < packer->extent && !packer->refused; least = round_up_to_two_digits(2 * least))
        if (packs_within(packer, least))
            return true;
    return !packer->refused && fail(packer->ctx, ERROR_LIMIT,
                                    "cannot be packed at any error: its numbers are too large");
}

static bool pack_to_error(Context *ctx, Packer *packer, PackOptions options) {
    double error = fmin(options.error, MAX_EXTENT);
    const Precision *precision = &packer->precision;
    if (packs_within(packer, error))
        return true;
    if (!pack_coarser(packer, error))
        return false;
    double least = packer->best.allowed;
    if (options.is_default && least / precision->size <= error / packer->scene->height) {
        note(ctx, "32-bit floats cannot keep the default error along it, so %g mm is allowed",
             least * 1000);
        return true;
    }
    if (packer->extent > FAR_TRAVEL * precision->size)
        return fail(ctx, ERROR_MISMATCH,
                    "it travels %.0f m from the origin, where an error of %.3g mm is out of reach "
                    "of 32-bit floats; use --in-place, or --error %gmm",
                    packer->extent, error * 1000, least * 1000);
    return fail(ctx, ERROR_MISMATCH,
                "an error of %g mm is out of reach; the least that can be kept is --error %gmm",
                error * 1000, least * 1000);
}

static double size_at_error(void *user, double error, bool draft) {
    Packer *packer = user;
    packer->job = arena_printf(packer->ctx->arena, "%s at %.2g mm",
                               draft ? "estimating" : "packing", 1000 * error);
    return pack_within(packer, error, draft);
}

static bool pack_to_size(Context *ctx, Packer *packer, size_t size) {
    packer->size = size;
    SizeSearch search = {
        .size = (double)size,
        .finest = fmin(packer->precision.safe_error, 2 * packer->precision.least_error),
        .coarsest = packer->scene->height / 4,
        .first = packer->scene->height / 1000,
        .size_at = size_at_error,
        .user = packer,
    };
    if (size_search(search) || packer->refused)
        return !packer->refused;
    if (!packer->missed)
        return fail(ctx, ERROR_LIMIT, "cannot be packed at any error: its numbers are too large");
    return fail(
        ctx, ERROR_MISMATCH,
        "does not fit in %zu bytes: it takes %zu even at an error of a quarter of its height; keep fewer clips or faces",
        size, packer->missed);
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

// Plans the mesh's coding if it is to be in version 2, and puts it in its new order if it gets one.
static bool plan_mesh(Context *ctx, Packer *packer, bool reorder) {
    const Mesh *mesh = &packer->scene->mesh;
    bool is_coded = !packer->text && mesh_wants_coder(mesh);
    if (!is_coded && !(reorder && mesh->triangle_count))
        return true;
    const MeshPlan *plan = mesh_plan_new(ctx->arena, packer->scene, reorder);
    if (is_coded && plan->welded.used.materials.count > LOPEI_MAX_MATERIALS)
        return fail(ctx, ERROR_LIMIT, "has %d materials; the limit is %d",
                    plan->welded.used.materials.count, LOPEI_MAX_MATERIALS);
    packer->mesh_plan = is_coded ? plan : NULL;
    if (reorder)
        packer->scene = reordered_scene(ctx->arena, plan);
    return true;
}

bool pack_scene(Context *ctx, const Scene *scene, PackOptions options, Packed *packed) {
    Packer packer = packer_new(ctx, scene, options.text);
    if (!check_limits(ctx, &packer, options.size ? 0 : options.error) ||
        !plan_mesh(ctx, &packer, options.reorder))
        return false;
    if (!(options.size ? pack_to_size(ctx, &packer, options.size)
                       : pack_to_error(ctx, &packer, options)))
        return false;
    *packed = packer.best;
    packed->fits = packer.fits;
    for (int i = 0; i < scene->clip_count; i++) {
        const Clip *clip = &scene->clips[i];
        if (!clip->positions &&
            clip_plan(scene, clip, packer.measures[i], packed->allowed, options.text).has_positions)
            note(ctx, "\"%s\" has blend shapes, so it is packed vertex by vertex", clip->name);
    }
    return true;
}
