// Packs a scene, plays the result to see that it keeps its promise, and searches for a size.
#include "pack/pack.h"

#include "pack/clips.h"
#include "scene/gait.h"
#include "scene/poser.h"

#include <string.h>

enum {
    SWEEPS = 4,
    ATTEMPTS = 4, // each with finer rounding than the last
    SIZE_TRIES = 12,
    UNIT_BITS = 9,
};
// Shares of the furthest distance from the origin. Floats have 24 bits, and the source and the
// runtime each lose a few along a limb.
#define FLOAT_NOISE 5e-7
#define LEAST_ERROR 5e-6
// A size is met when the output is within this share of it.
#define NEAR_ENOUGH 0.995

typedef struct Packer {
    const Context *ctx;
    const Scene *scene;
    bool text;
    const char *job;
    ClipFacts *facts; // a clip each
    double extent;    // metres
} Packer;

static Packer packer_new(Context *ctx, const Scene *scene, bool text) {
    Packer packer = {
        .ctx = ctx, .scene = scene, .text = text, .job = "packing", .extent = scene->height};
    packer.facts = NEW(ctx->arena, ClipFacts, scene->clip_count);
    for (int i = 0; i < scene->clip_count; i++) {
        packer.facts[i] = clip_facts(scene, &scene->clips[i]);
        packer.extent = fmax(packer.extent, packer.facts[i].extent);
    }
    for (int v = 0; v < scene->mesh.vertex_count; v++)
        packer.extent = fmax(packer.extent, glms_vec3_norm(scene->mesh.positions[v]));
    return packer;
}

// The unit is a vertex clip's step, halved a few times; `finer` halves it more.
static Grain choose_grain(const Packer *packer, double error, int finer) {
    const Scene *scene = packer->scene;
    bool scales = scene->gait && clip_scales(scene, &scene->gait->keys);
    for (int i = 0; i < scene->clip_count; i++)
        scales = scales || clip_scales(scene, &scene->clips[i]);
    int halvings = !scene->joint_count ? 0 : packer->text ? 2 : 3, weight_bits;
    frexp(scene->height / error, &weight_bits);
    return (Grain){
        .unit = real_of(ldexp(0.9999 * error * 2 / sqrt(3), -halvings - finer), UNIT_BITS),
        // A scale acts along its joint's axes, so then they must stay as they are.
        .rotation_step = scales         ? 0x1p-20f
                         : packer->text ? 0.125f
                                        : 0x1p-12f,
        .weight_bits = clamp_int(weight_bits + finer, 4, 20),
    };
}

// `caution` counts the attempts that have failed.
static bool write_scene(Arena *arena, const Packer *packer, double error, int caution,
                        Bytes *bytes) {
    const Scene *scene = packer->scene;
    ClipPlan *plans = NEW(arena, ClipPlan, scene->clip_count);
    Progress progress = {.ctx = packer->ctx, .job = packer->job, .total = 1};
    double neglected = 0;
    for (int i = 0; i < scene->clip_count; i++) {
        plans[i] = clip_plan(scene, &scene->clips[i], packer->facts[i], ldexp(error, -4 * caution),
                             packer->text);
        neglected = fmax(neglected, plans[i].neglected);
        progress.total +=
            scene->clips[i].frame_count * (plans[i].has_poses + plans[i].has_positions);
    }
    progress.total += scene->gait ? scene->gait->keys.frame_count : 0;
    error -= neglected + FLOAT_NOISE * packer->extent * (1 + 2 * caution);

    Writer *writer = writer_new(arena, packer->text);
    Rig rig = write_rig(arena, writer, scene, choose_grain(packer, error, caution));
    end_section(writer, LOPE_SECTION_CHARACTER);
    Fit fit = {.rig = &rig, .error = (float)error, .sweeps = SWEEPS, .progress = &progress};
    bool written = !scene->gait || write_gait_section(writer, fit);
    for (int i = 0; written && i < scene->clip_count; i++) {
        written = write_clip(writer, fit, &scene->clips[i], plans[i]);
    }
    *bytes = buffer_bytes(&writer->file);
    return written && !writer->overflowed;
}

// The largest distance between the source and what the runtime plays, over the bind pose and every
// frame of every clip; infinite if the runtime refuses the file.
static double measure_error(Arena *arena, const Scene *scene, Bytes bytes) {
    Context loading = {.arena = arena};
    lope_character *character;
    if (!packed_load(&loading, bytes, &character))
        return INFINITY;
    size_t size = lope_pose_size(character);
    lope_pose *pose = lope_pose_init(character, arena_new(arena, size, 1), size);
    lope_mat4 *matrices = NEW(arena, lope_mat4, scene->joint_count);
    lope_vec3 *played =
        NEW(arena, lope_vec3, max_int(scene->mesh.vertex_count, scene->joint_count));
    Poser poser = poser_new(arena, scene);
    float worst = 0;
    for (int i = LOPE_NONE; i < scene->clip_count; i++)
        for (int frame = 0; frame < (i < 0 ? 1 : scene->clips[i].frame_count); frame++) {
            if (i >= 0) {
                poser_seek(&poser, &scene->clips[i], frame);
                lope_sample(pose, i, frame / (double)lope_get_clip(character, i).fps, LOPE_HOLD);
            }
            lope_model_matrices(pose, matrices);
            for (int j = 0; !scene->mesh.vertex_count && j < scene->joint_count; j++)
                played[j] = (lope_vec3){matrices[j].m[12], matrices[j].m[13], matrices[j].m[14]};
            lope_skinning_matrices(character, matrices, matrices);
            lope_skin(pose, matrices, played, NULL);
            int count;
            const vec3s *exact = poser_points(&poser, &count);
            for (int p = 0; p < count; p++) {
                float distance =
                    glms_vec3_distance2(exact[p], v3(played[p].x, played[p].y, played[p].z));
                worst = isnan(distance) ? INFINITY : glm_max(worst, distance);
            }
        }
    return sqrt((double)worst);
}

// Packs within an error, into `arena`.
static bool pack_within(Arena *arena, const Packer *packer, double error, Packed *packed) {
    bool holds = false;
    for (int caution = 0; caution < ATTEMPTS && !holds; caution++) {
        Arena work = {0};
        Bytes bytes;
        if (write_scene(&work, packer, error, caution, &bytes)) {
            double measured = measure_error(&work, packer->scene, bytes);
            holds = measured <= error;
            if (holds)
                *packed = (Packed){{arena_copy(arena, bytes.data, bytes.size + 1, 1), bytes.size},
                                   error,
                                   measured};
        }
        arena_free(&work);
    }
    progress(packer->ctx, packer->job, 1);
    return holds;
}

// The next number up with two significant digits, which a person can type.
static double round_up(double metres) {
    double place = 1e-12;
    while (metres > 100 * place)
        place *= 10;
    return ceil(metres / place) * place;
}

static bool pack_to_error(Context *ctx, const Packer *packer, double error, Packed *packed) {
    double least = LEAST_ERROR * packer->extent;
    if (error >= least && pack_within(ctx->arena, packer, error, packed))
        return true;
    least = round_up(error >= least ? 2 * error : least);
    for (; least < packer->extent; least = round_up(2 * least))
        if (pack_within(ctx->arena, packer, least, packed))
            return fail(
                ctx,
                "an error of %g mm is out of reach; the least that can be kept is --error %gmm",
                error * 1000, least * 1000);
    return fail(ctx, "cannot be packed at any error: its numbers are too large");
}

// Bytes fall about as the logarithm of the error rises, so the search interpolates in those terms
// between the largest error known to be too small and the least known to fit.
static bool pack_to_size(Context *ctx, Packer *packer, size_t size, Packed *packed) {
    double finest = portable_log(LEAST_ERROR * packer->extent) + 1e-6;
    double coarsest = fmax(portable_log(packer->scene->height / 4), finest);
    double low = -INFINITY, high = INFINITY, low_size = 0, high_size = 0;
    double at = fmax(portable_log(1e-3 * packer->scene->height), finest);
    for (int i = 0; i < SIZE_TRIES; i++) {
        packer->job = arena_printf(ctx->arena, "packing at %.2g mm", 1000 * portable_exp(at));
        Packed trial = {.bytes.size = 2 * size};
        if (pack_within(ctx->arena, packer, portable_exp(at), &trial) && trial.bytes.size <= size) {
            *packed = trial;
            high = at;
            high_size = (double)trial.bytes.size;
        } else {
            low = at;
            low_size = (double)trial.bytes.size;
        }
        if (high_size >= NEAR_ENOUGH * (double)size || high <= finest || low >= coarsest ||
            high - low < 0.02)
            break;
        if (isinf(low) || isinf(high)) {
            double guess = 3 * portable_log((double)trial.bytes.size / (double)size);
            at = fmax(finest, fmin(at + guess + (isinf(high) ? 0.2 : -0.2) * (1 << i), coarsest));
        } else {
            double share =
                (low_size - (1 + NEAR_ENOUGH) / 2 * (double)size) / (low_size - high_size);
            at = low + (high - low) * fmax(0.15, fmin(share, 0.85));
        }
    }
    if (isinf(high))
        return fail(
            ctx,
            "does not fit in %zu bytes: it takes %.0f even at an error of a quarter of its height; keep fewer clips or faces",
            size, low_size);
    return true;
}

bool pack_scene(Context *ctx, const Scene *scene, PackOptions options, Packed *packed) {
    Packer packer = packer_new(ctx, scene, options.text);
    if (!(packer.extent < 1e6 && scene->height > 1e-9))
        return fail(ctx, "cannot be packed: it is %g m tall and goes %g m from the origin",
                    scene->height, packer.extent);
    if (!(options.size ? pack_to_size(ctx, &packer, options.size, packed)
                       : pack_to_error(ctx, &packer, fmin(options.error, 1e3), packed)))
        return false;
    for (int i = 0; i < scene->clip_count; i++) {
        const Clip *clip = &scene->clips[i];
        if (!clip->positions &&
            clip_plan(scene, clip, packer.facts[i], packed->allowed, options.text).has_positions)
            note(ctx, "\"%s\" has blend shapes, so it is packed vertex by vertex", clip->name);
    }
    return true;
}
