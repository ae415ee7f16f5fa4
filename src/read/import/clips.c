// Samples a rig's takes into clips of local transforms.
#include "read/import/bake.h"

static const double LEAST_SHEAR = 5e-4; // a cosine; less moves no vertex by 0.03% of its reach
static const float SCALE_NOISE = 1e-5f; // exporters write a scale of 1 as 0.999999
// Sparse keys get twice the frames while blending two of them misses the curve by more than this
// (in radians, shares of the rig's size, or weights), up to the finest rate.
static const float BLEND_ERROR = 5e-4f;
enum { FINEST_FPS = 120 };

typedef struct Sampler {
    Bake *bake;
    const Scene *scene;
    const ImportTake *take;
    Affine *locals;   // a node each
    Affine *relative; // a node each: in the space of the joint above it
    Affine *axes;     // a node each: those that a sheared one last stretched along
    float *weights;   // a dial each
    bool *shears;     // a node each: whether it was seen to need helpers
} Sampler;

static void start_take(Sampler *sampler, const ImportTake *take) {
    const Import *rig = sampler->bake->rig;
    sampler->take = take;
    for (int n = 0; n < rig->nodes.count; n++) {
        sampler->locals[n] = rig->nodes.items[n].local;
        sampler->axes[n] = AFFINE_IDENTITY;
    }
    for (int d = 0; d < rig->dials.count; d++)
        sampler->weights[d] = rig->dials.items[d].weight;
}

static Transform without_noise(Transform transform) {
    for (int axis = 0; axis < 3; axis++)
        if (fabsf(transform.scale.raw[axis] - 1) < SCALE_NOISE)
            transform.scale.raw[axis] = 1;
    return transform;
}

// Any matrix is a rotation after a stretch along some axes. The joint takes the rotation, one
// helper turns to those axes and scales, and the other turns back.
static void split_shear(Affine local, Affine *axes, Transform pose[3]) {
    affine_stretch_axes(local, axes);
    Transform stretched = without_noise(affine_transform(affine_mul(local, *axes)));
    pose[0] = pose[1] = pose[2] = TRANSFORM_IDENTITY;
    pose[1].rotation = affine_transform(*axes).rotation;
    pose[1].scale = stretched.scale;
    pose[2].rotation = glms_quat_conjugate(pose[1].rotation);
    pose[0].rotation = glms_quat_mul(stretched.rotation, pose[2].rotation);
    pose[0].translation = stretched.translation;
}

static void sample(Sampler *sampler, double time, Transform *pose, float *weights) {
    const Bake *bake = sampler->bake;
    const Import *rig = bake->rig;
    if (sampler->take->pose)
        sampler->take->pose(sampler->take->curves, time, sampler->locals, sampler->weights);
    for (int i = 0; i < rig->nodes.count; i++) {
        int n = bake->order[i], parent = rig->nodes.items[n].parent;
        const BakedNode *node = &bake->nodes[n];
        const Affine *space = parent == NO_NODE              ? &rig->to_world
                              : bake->nodes[parent].is_joint ? &bake->nodes[parent].unfold
                                                             : &sampler->relative[parent];
        sampler->relative[n] = affine_mul(*space, sampler->locals[n]);
        if (!node->is_joint)
            continue;
        Affine local = affine_mul(sampler->relative[n], node->fold);
        if (node->sheared)
            split_shear(local, &sampler->axes[n], &pose[node->joint]);
        else
            pose[node->joint] = without_noise(affine_transform(local));
        if (!node->sheared && affine_shear(local) > LEAST_SHEAR)
            sampler->shears[n] = true;
    }
    for (int m = 0; m < sampler->scene->mesh.morph_count; m++) {
        int dial = bake->morph_dials[m];
        weights[m] = sampler->weights[dial] - rig->dials.items[dial].weight;
    }
}

static double count_frames(Timing timing) {
    return round((timing.end - timing.start) * timing.fps) + 1;
}

static float difference(Transform a, Transform b, float size) {
    float sign = glms_quat_dot(a.rotation, b.rotation) < 0 ? -1 : 1, most = 0;
    for (int i = 0; i < 4; i++)
        most = fmaxf(most, 2 * fabsf(a.rotation.raw[i] - sign * b.rotation.raw[i]));
    most = fmaxf(most, glms_vec3_distance(a.scale, b.scale));
    return fmaxf(most, size > 0 ? glms_vec3_distance(a.translation, b.translation) / size : 0);
}

// Whether blending neighbouring frames follows the curves. It looks at the quarters of each step,
// since an S-curve and a blend of rotations are both right at the middle.
static bool blends_well(Sampler *sampler, Timing timing) {
    int joints = sampler->scene->joint_count, morphs = sampler->scene->mesh.morph_count;
    Arena arena = {0};
    Transform *a = NEW(&arena, Transform, 3 * joints), *b = a + joints, *exact = b + joints;
    float *from = NEW(&arena, float, 3 * morphs), *to = from + morphs, *wanted = to + morphs;
    float worst = 0;
    for (int f = 0; worst <= BLEND_ERROR && f + 1 < count_frames(timing); f++) {
        sample(sampler, timing.start + f / timing.fps, a, from);
        sample(sampler, timing.start + (f + 1) / timing.fps, b, to);
        for (int quarter = 1; quarter < 4; quarter += 2) {
            float t = quarter / 4.0f;
            sample(sampler, timing.start + (f + (double)t) / timing.fps, exact, wanted);
            for (int j = 0; j < joints; j++)
                worst = fmaxf(
                    worst, difference(transform_mix(a[j], b[j], t), exact[j], sampler->bake->size));
            for (int m = 0; m < morphs; m++)
                worst = fmaxf(worst, fabsf(glm_lerp(from[m], to[m], t) - wanted[m]));
        }
    }
    arena_free(&arena);
    return worst <= BLEND_ERROR;
}

// The work of one frame, against MAX_SAMPLES.
static double frame_cost(const Sampler *sampler, const ImportTake *take) {
    const Import *rig = sampler->bake->rig;
    int outputs = max_int(rig->nodes.count, sampler->scene->joint_count) +
                  max_int(rig->dials.count, sampler->scene->mesh.morph_count);
    return max_int(outputs, take->cost / 3); // a node has three properties
}

// Times every take, and refuses before any is sampled.
static bool plan_takes(Sampler *sampler, Timing *timings) {
    const Import *rig = sampler->bake->rig;
    double samples = 0;
    for (int t = 0; t < rig->takes.count; t++) {
        const ImportTake *take = &rig->takes.items[t];
        timings[t] = take_timing(take);
        double frames = count_frames(timings[t]);
        if (!(frames >= 1 && frames <= MAX_FRAMES))
            return fail(rig->ctx, ERROR_LIMIT,
                        "has a clip of %.0f frames; the limit is %d; shorten it", frames,
                        MAX_FRAMES);
        samples += frames * frame_cost(sampler, take);
    }
    if (samples > MAX_SAMPLES)
        return fail(rig->ctx, ERROR_LIMIT,
                    "has %.0f frames x joints; the limit is %d; export fewer or shorter "
                    "clips",
                    samples, MAX_SAMPLES);
    for (int t = 0; t < rig->takes.count; t++) {
        const ImportTake *take = &rig->takes.items[t];
        start_take(sampler, take);
        for (Timing *timing = &timings[t]; timing->sparse; timing->fps *= 2) {
            double frames = count_frames(*timing), added = frames * frame_cost(sampler, take);
            if (2 * timing->fps > FINEST_FPS || 2 * frames > MAX_FRAMES ||
                samples + added > MAX_SAMPLES || blends_well(sampler, *timing))
                break;
            samples += added;
        }
    }
    return true;
}

// Gives each rotation the sign nearest the one before, and keeps that one where a zero scale has
// left none.
static void follow_on(Transform *pose, const Transform *before) {
    if (glms_vec3_eq(pose->scale, 0))
        pose->rotation = before->rotation;
    if (glms_quat_dot(pose->rotation, before->rotation) < 0)
        for (int i = 0; i < 4; i++)
            pose->rotation.raw[i] = -pose->rotation.raw[i];
}

// Samples into the clip's arrays, which are resized if this is the second time.
static void sample_clip(Sampler *sampler, Timing timing, Clip *clip) {
    const Scene *scene = sampler->scene;
    Arena *arena = sampler->bake->rig->ctx->arena;
    size_t joints = (size_t)scene->joint_count, morphs = (size_t)scene->mesh.morph_count;
    size_t frames = (size_t)count_frames(timing);
    Transform *poses = arena_resize(arena, clip->poses, frames * joints, sizeof *poses);
    float *weights = arena_resize(arena, clip->morph_weights, frames * morphs, sizeof *weights);
    for (size_t f = 0; f < frames; f++) {
        Transform *pose = poses + f * joints;
        sample(sampler, fmin(timing.start + f / timing.fps, timing.end), pose,
               weights + f * morphs);
        for (size_t j = 0; j < joints; j++)
            follow_on(&pose[j], f ? pose + j - joints : &scene->joints[j].rest);
    }
    bool morphed = false;
    for (size_t i = 0; i < frames * morphs; i++)
        morphed |= weights[i] != 0;
    *clip = (Clip){.name = arena_printf(arena, "%s", sampler->take->name),
                   .frame_count = (int)frames,
                   .fps = (float)timing.fps,
                   .poses = joints ? poses : NULL,
                   .morph_weights = morphed || (morphs && !joints) ? weights : NULL};
}

// Drops the takes without keys. A file with none that shows its skin posed gets that as a clip.
static void choose_takes(const Bake *bake, const Scene *scene) {
    Import *rig = bake->rig;
    int kept = 0;
    for (int t = 0; t < rig->takes.count; t++) {
        const ImportTake *take = &rig->takes.items[t];
        if (take->keys.count && (scene->joint_count || scene->mesh.morph_count))
            rig->takes.items[kept++] = *take;
        else
            note(rig->ctx, "skipped the empty take \"%s\"", take->name);
    }
    rig->takes.count = kept;
    if (!kept && bake->posed)
        LIST_ADD(rig->arena, rig->takes, (ImportTake){.name = "pose"});
}

static bool sample_clips(Sampler *sampler, Clip *clips) {
    const Import *rig = sampler->bake->rig;
    Timing *timings = NEW(rig->arena, Timing, rig->takes.count);
    if (!plan_takes(sampler, timings))
        return false;
    for (int t = 0; t < rig->takes.count; t++) {
        start_take(sampler, &rig->takes.items[t]);
        sample_clip(sampler, timings[t], &clips[t]);
    }
    return true;
}

bool bake_clips(Bake *bake, Scene *scene) {
    const Import *rig = bake->rig;
    choose_takes(bake, scene);
    scene->clip_count = rig->takes.count;
    scene->clips = NEW(rig->ctx->arena, Clip, scene->clip_count);
    Sampler sampler = {.bake = bake, .scene = scene};
    sampler.locals = NEW(rig->arena, Affine, rig->nodes.count);
    sampler.relative = NEW(rig->arena, Affine, rig->nodes.count);
    sampler.axes = NEW(rig->arena, Affine, rig->nodes.count);
    sampler.shears = NEW(rig->arena, bool, rig->nodes.count);
    sampler.weights = NEW(rig->arena, float, rig->dials.count);
    if (!sample_clips(&sampler, scene->clips))
        return false;
    int sheared = 0;
    for (int n = 0; n < rig->nodes.count; n++) {
        bake->nodes[n].sheared = sampler.shears[n];
        sheared += sampler.shears[n];
    }
    if (!sheared)
        return true;
    note(rig->ctx, "added %d helper joints, because uneven scales shear some bones", 2 * sheared);
    return bake_skeleton(bake, scene) && sample_clips(&sampler, scene->clips);
}
