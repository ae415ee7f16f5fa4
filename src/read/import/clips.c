// Samples an import's takes into clips of local transforms.
#include "read/import/span.h"
#include "read/import/steps.h"
#include "read/import/timing.h"

static const double MIN_SHEAR = 5e-4;   // a cosine; less moves no vertex by 0.03% of its radius
static const float SCALE_NOISE = 1e-5f; // exporters write a scale of 1 as 0.999999
// The frame rate of sparse keys is doubled, up to MAX_FPS, while interpolating between frames has a
// larger error than this (in radians, fractions of the character's size, or morph weights).
static const float MAX_BLEND_ERROR = 5e-4f;
enum { MAX_FPS = 120 };

typedef struct TakeSampler {
    Bake *bake;
    const Scene *scene;
    const ImportTake *take;
    Affine *locals;   // per node
    Affine *relative; // per node: in the space of the joint above it
    Affine *axes;     // per node: its stretch axes in the previous frame, if it is sheared
    float *weights;   // per morph channel
    bool *shears;     // per node: whether it was seen to need helpers
} TakeSampler;

static void start_take(TakeSampler *sampler, const ImportTake *take) {
    const Import *import = sampler->bake->import;
    sampler->take = take;
    for (int n = 0; n < import->nodes.count; n++) {
        sampler->locals[n] = import->nodes.items[n].local;
        sampler->axes[n] = AFFINE_IDENTITY;
    }
    for (int d = 0; d < import->morph_channels.count; d++)
        sampler->weights[d] = import->morph_channels.items[d].weight;
}

static Transform snap_unit_scale(Transform transform) {
    for (int axis = 0; axis < 3; axis++)
        if (fabsf(transform.scale.raw[axis] - 1) < SCALE_NOISE)
            transform.scale.raw[axis] = 1;
    return transform;
}

// Polar decomposition: any matrix is a rotation after a stretch along some axes. The joint takes
// the rotation, one helper rotates to those axes and scales, and the other rotates back.
static void split_shear(Affine local, Affine *axes, Transform pose[3]) {
    affine_stretch_axes(local, axes);
    Transform stretched = snap_unit_scale(affine_transform(affine_mul(local, *axes)));
    pose[0] = pose[1] = pose[2] = TRANSFORM_IDENTITY;
    pose[1].rotation = affine_transform(*axes).rotation;
    pose[1].scale = stretched.scale;
    pose[2].rotation = glms_quat_conjugate(pose[1].rotation);
    pose[0].rotation = glms_quat_mul(stretched.rotation, pose[2].rotation);
    pose[0].translation = stretched.translation;
}

static void sample(TakeSampler *sampler, double time, Transform *pose, float *weights) {
    const Bake *bake = sampler->bake;
    const Import *import = bake->import;
    if (sampler->take->pose)
        sampler->take->pose(sampler->take->curves, time, sampler->locals, sampler->weights);
    for (int i = 0; i < import->nodes.count; i++) {
        int n = bake->order[i], parent = import->nodes.items[n].parent;
        const BakedNode *node = &bake->nodes[n];
        const Affine *space = parent == NO_NODE              ? &import->to_world
                              : bake->nodes[parent].is_joint ? &bake->nodes[parent].from_rigid
                                                             : &sampler->relative[parent];
        sampler->relative[n] = affine_mul(*space, sampler->locals[n]);
        if (!node->is_joint)
            continue;
        Affine local = affine_mul(sampler->relative[n], node->to_rigid);
        if (node->sheared)
            split_shear(local, &sampler->axes[n], &pose[node->joint]);
        else
            pose[node->joint] = snap_unit_scale(affine_transform(local));
        if (!node->sheared && affine_shear(local) > MIN_SHEAR)
            sampler->shears[n] = true;
    }
    for (int m = 0; m < sampler->scene->mesh.morph_count; m++) {
        int morph_channel = bake->channel_of_morph[m];
        weights[m] =
            sampler->weights[morph_channel] - import->morph_channels.items[morph_channel].weight;
    }
}

static double count_frames(TakeTiming timing) {
    return round((timing.end - timing.start) * timing.fps) + 1;
}

static float transform_error(Transform a, Transform b, float size) {
    float sign = glms_quat_dot(a.rotation, b.rotation) < 0 ? -1 : 1, largest = 0;
    for (int i = 0; i < 4; i++)
        largest = fmaxf(largest, 2 * fabsf(a.rotation.raw[i] - sign * b.rotation.raw[i]));
    largest = fmaxf(largest, glms_vec3_distance(a.scale, b.scale));
    return fmaxf(largest, size > 0 ? glms_vec3_distance(a.translation, b.translation) / size : 0);
}

// Whether blending neighbouring frames follows the curves. It looks at the quarters of each step,
// since an S-curve and a blend of rotations are both right at the middle.
static bool interpolates_accurately(TakeSampler *sampler, TakeTiming timing) {
    int joints = sampler->scene->joint_count, morphs = sampler->scene->mesh.morph_count;
    Arena arena = {0};
    Transform *a = NEW(&arena, Transform, 3 * joints), *b = a + joints, *exact = b + joints;
    float *from = NEW(&arena, float, 3 * morphs), *to = from + morphs, *exact_weights = to + morphs;
    float worst = 0;
    for (int f = 0; worst <= MAX_BLEND_ERROR && f + 1 < count_frames(timing); f++) {
        sample(sampler, timing.start + f / timing.fps, a, from);
        sample(sampler, timing.start + (f + 1) / timing.fps, b, to);
        for (int quarter = 1; quarter < 4; quarter += 2) {
            float t = quarter / 4.0f;
            sample(sampler, timing.start + (f + (double)t) / timing.fps, exact, exact_weights);
            for (int j = 0; j < joints; j++)
                worst = fmaxf(worst, transform_error(transform_mix(a[j], b[j], t), exact[j],
                                                     sampler->bake->size));
            for (int m = 0; m < morphs; m++)
                worst = fmaxf(worst, fabsf(glm_lerp(from[m], to[m], t) - exact_weights[m]));
        }
    }
    arena_free(&arena);
    return worst <= MAX_BLEND_ERROR;
}

// The work of one frame, against MAX_SAMPLES.
static double frame_cost(const TakeSampler *sampler, const ImportTake *take) {
    const Import *import = sampler->bake->import;
    int outputs = max_int(import->nodes.count, sampler->scene->joint_count) +
                  max_int(import->morph_channels.count, sampler->scene->mesh.morph_count);
    return max_int(outputs, take->cost / 3); // a node has three properties
}

// Chooses every take's frames, and checks the limits before any is sampled.
static bool plan_takes(TakeSampler *sampler, TakeTiming *timings) {
    const Import *import = sampler->bake->import;
    double samples = 0;
    for (int t = 0; t < import->takes.count; t++) {
        const ImportTake *take = &import->takes.items[t];
        timings[t] = take_timing(take);
        double frames = count_frames(timings[t]);
        if (!(frames >= 1 && frames <= MAX_FRAMES))
            return fail(import->ctx, ERROR_LIMIT,
                        "has a clip of %.0f frames; the limit is %d; shorten it", frames,
                        MAX_FRAMES);
        samples += frames * frame_cost(sampler, take);
    }
    if (samples > MAX_SAMPLES)
        return fail(import->ctx, ERROR_LIMIT,
                    "has %.0f frames x joints; the limit is %d; export fewer or shorter "
                    "clips",
                    samples, MAX_SAMPLES);
    for (int t = 0; t < import->takes.count; t++) {
        const ImportTake *take = &import->takes.items[t];
        start_take(sampler, take);
        for (TakeTiming *timing = &timings[t]; timing->sparse; timing->fps *= 2) {
            double frames = count_frames(*timing), added = frames * frame_cost(sampler, take);
            if (2 * timing->fps > MAX_FPS || 2 * frames > MAX_FRAMES ||
                samples + added > MAX_SAMPLES || interpolates_accurately(sampler, *timing))
                break;
            samples += added;
        }
    }
    return true;
}

// Keeps each quaternion in the hemisphere of the previous frame's, and reuses that one where a zero
// scale leaves the rotation undefined.
static void keep_continuous(Transform *pose, const Transform *previous) {
    if (glms_vec3_eq(pose->scale, 0))
        pose->rotation = previous->rotation;
    if (glms_quat_dot(pose->rotation, previous->rotation) < 0)
        for (int i = 0; i < 4; i++)
            pose->rotation.raw[i] = -pose->rotation.raw[i];
}

// Frame N is at N / fps seconds on the tool's timeline, wherever the take starts.
static void number_frames(Clip *clip, TakeTiming timing) {
    double first = round(timing.start * timing.numbered_fps);
    double last = first + round((timing.end - timing.start) * timing.numbered_fps);
    if (!(fabs(first) <= MAX_FRAME_NUMBER && fabs(last) <= MAX_FRAME_NUMBER))
        return;
    clip->numbers = (FrameRange){(int)first, (int)last};
    clip->numbered_fps = (float)timing.numbered_fps;
}

// Samples into the clip's arrays, which are resized if this is the second time.
static void sample_clip(TakeSampler *sampler, TakeTiming timing, Clip *clip) {
    const Scene *scene = sampler->scene;
    Arena *arena = sampler->bake->import->ctx->arena;
    size_t joints = (size_t)scene->joint_count, morphs = (size_t)scene->mesh.morph_count;
    size_t frames = (size_t)count_frames(timing);
    Transform *poses = arena_resize(arena, clip->poses, frames * joints, sizeof *poses);
    float *weights = arena_resize(arena, clip->morph_weights, frames * morphs, sizeof *weights);
    for (size_t f = 0; f < frames; f++) {
        Transform *pose = poses + f * joints;
        sample(sampler, fmin(timing.start + f / timing.fps, timing.end), pose,
               weights + f * morphs);
        for (size_t j = 0; j < joints; j++)
            keep_continuous(&pose[j], f ? pose + j - joints : &scene->joints[j].rest);
    }
    bool morphed = false;
    for (size_t i = 0; i < frames * morphs; i++)
        morphed |= weights[i] != 0;
    *clip = (Clip){.name = arena_printf(arena, "%s", sampler->take->name),
                   .frame_count = (int)frames,
                   .fps = (float)timing.fps,
                   .poses = joints ? poses : NULL,
                   .morph_weights = morphed || (morphs && !joints) ? weights : NULL};
    number_frames(clip, timing);
}

// Drops the takes without keys. A file with none whose skin is posed gets that pose as a clip.
static void choose_takes(const Bake *bake, const Scene *scene) {
    Import *import = bake->import;
    int kept = 0;
    for (int t = 0; t < import->takes.count; t++) {
        const ImportTake *take = &import->takes.items[t];
        if (take->keys.count && (scene->joint_count || scene->mesh.morph_count))
            import->takes.items[kept++] = *take;
        else
            note(import->ctx, "skipped the empty take \"%s\"", take->name);
    }
    import->takes.count = kept;
    if (!kept && bake->posed)
        LIST_ADD(import->arena, import->takes, (ImportTake){.name = "pose"});
}

static bool sample_clips(TakeSampler *sampler, Clip *clips) {
    const Import *import = sampler->bake->import;
    TakeTiming *timings = NEW(import->arena, TakeTiming, import->takes.count);
    if (!plan_takes(sampler, timings))
        return false;
    for (int t = 0; t < import->takes.count; t++) {
        start_take(sampler, &import->takes.items[t]);
        sample_clip(sampler, timings[t], &clips[t]);
    }
    return true;
}

bool bake_clips(Bake *bake, Scene *scene) {
    const Import *import = bake->import;
    choose_takes(bake, scene);
    import_mend_spans(bake->import);
    scene->clip_count = import->takes.count;
    scene->clips = NEW(import->ctx->arena, Clip, scene->clip_count);
    TakeSampler sampler = {.bake = bake, .scene = scene};
    sampler.locals = NEW(import->arena, Affine, import->nodes.count);
    sampler.relative = NEW(import->arena, Affine, import->nodes.count);
    sampler.axes = NEW(import->arena, Affine, import->nodes.count);
    sampler.shears = NEW(import->arena, bool, import->nodes.count);
    sampler.weights = NEW(import->arena, float, import->morph_channels.count);
    if (!sample_clips(&sampler, scene->clips))
        return false;
    int sheared = 0;
    for (int n = 0; n < import->nodes.count; n++) {
        bake->nodes[n].sheared = sampler.shears[n];
        sheared += sampler.shears[n];
    }
    if (!sheared)
        return true;
    note(import->ctx, "added %d helper joints, because uneven scales shear some bones",
         2 * sheared);
    return bake_skeleton(bake, scene) && sample_clips(&sampler, scene->clips);
}
