// Detects loops and root motion by comparing the ends of a clip, and edits clips to suit.
#include "scene/motion.h"

#include "scene/gait.h"
#include "scene/poser.h"

#include <string.h>

// Fractions of the character's height.
#define MAX_SEAM 0.004f  // a gap between a clip's ends that nobody sees
#define MIN_TRAVEL 0.03f // less is sway
#define MIN_WANDER 0.25f // a path that strays less from a straight line is sway too
#define MIN_MOTION 1e-5f // less is rounding
// A gap under this fraction of one frame's motion does not show either.
#define MAX_SEAM_OF_STEP 0.6f
// A smaller change in a scale is rounding.
#define MIN_SCALE_CHANGE 1e-5f
// Seconds. Averaging the path over about a stride leaves the sway of each step out of it.
#define PATH_WINDOW 1.0f
// Frames. It bounds the cost of the average at absurd frame rates.
#define MAX_HALF_WINDOW 500
// Frame rates within this fraction of each other are the same.
#define SAME_RATE 1e-4f

// One frame as points: the joints where they cause all the motion, or else the vertices.
typedef struct FramePoints {
    int count;
    vec3s *points;
    vec3s anchor; // on the ground under the hips, or else under the points' mean
} FramePoints;

static bool is_skeletal(const Scene *scene, const Clip *clip) {
    return clip->poses && (scene->body.found || !scene->mesh.vertex_count);
}

static FramePoints points_new(Arena *arena, const Scene *scene, const Clip *clip) {
    int count = is_skeletal(scene, clip) ? scene->joint_count : scene->mesh.vertex_count;
    return (FramePoints){.count = count, .points = NEW(arena, vec3s, count)};
}

static void points_sample(FramePoints *sample, Poser *poser, const Clip *clip, int frame) {
    const Scene *scene = poser->scene;
    poser_seek(poser, clip, frame);
    const vec3s *vertices = is_skeletal(scene, clip) ? NULL : poser_vertices(poser);
    double x = 0, z = 0;
    for (int i = 0; i < sample->count; i++) {
        sample->points[i] = vertices ? vertices[i] : poser_joint(poser, i);
        x += sample->points[i].x / (double)sample->count;
        z += sample->points[i].z / (double)sample->count;
    }
    bool has_hips = !vertices && scene->body.found;
    sample->anchor = has_hips ? poser_joint(poser, scene->body.hips) : v3((float)x, 0, (float)z);
    sample->anchor.y = 0;
}

// The root mean square distance between two frames. A point that travels with the anchor matches,
// and so does one that stays behind, as root and helper bones do.
static float points_distance(const FramePoints *a, const FramePoints *b) {
    vec3s travel = glms_vec3_sub(b->anchor, a->anchor);
    double sum = 0;
    for (int i = 0; i < a->count; i++) {
        vec3s moved = glms_vec3_sub(b->points[i], a->points[i]);
        sum += fminf(glms_vec3_norm2(moved), glms_vec3_distance2(moved, travel));
    }
    return (float)sqrt(sum / max_int(1, a->count));
}

// Linear extrapolation: turns `before` into the frame that would follow `last`.
static void points_extrapolate(FramePoints *before, const FramePoints *last) {
    for (int i = 0; i < last->count; i++)
        before->points[i] = glms_vec3_lerp(before->points[i], last->points[i], 2);
    before->anchor = glms_vec3_lerp(before->anchor, last->anchor, 2);
}

void clip_analyse(const Scene *scene, Clip *clip) {
    Arena arena = {0};
    Poser poser = poser_new(&arena, scene);
    FramePoints samples[4], *first = samples, *second = samples + 1, *next = samples + 2,
                            *last = samples + 3;
    int frames[] = {0, 1, clip->frame_count - 2, clip->frame_count - 1};
    for (int i = 0; i < COUNT_OF(samples); i++) {
        samples[i] = points_new(&arena, scene, clip);
        points_sample(&samples[i], &poser, clip, frames[i]);
    }
    // The smaller step, because a capture's first frame may be a T-pose.
    float step = fminf(points_distance(first, second), points_distance(next, last));
    points_extrapolate(next, last);
    float closed = points_distance(first, last), open = points_distance(first, next);
    float allowed = fmaxf(MAX_SEAM * scene->height, MAX_SEAM_OF_STEP * step);

    clip->looping = clip->frame_count < 3 || fminf(closed, open) > allowed ? LOOP_NONE
                    : closed <= open + MIN_MOTION * scene->height          ? LOOP_CLOSED
                                                                           : LOOP_OPEN;
    clip->travel = glms_vec3_sub((clip->looping == LOOP_OPEN ? next : last)->anchor, first->anchor);
    if (glms_vec3_norm(clip->travel) < MIN_TRAVEL * scene->height)
        clip->travel = v3(0, 0, 0);
    arena_free(&arena);
}

// Whether any of `frames` rows of `width` floats differs from the first row.
static bool rows_differ(const float *rows, size_t width, int frames, float tolerance) {
    for (size_t frame = 1; rows && frame < (size_t)frames; frame++)
        for (size_t i = 0; i < width; i++)
            if (fabsf(rows[frame * width + i] - rows[i]) > tolerance)
                return true;
    return false;
}

bool clip_has_scale(const Scene *scene, const Clip *clip) {
    size_t count = clip->poses ? (size_t)clip->frame_count * (size_t)scene->joint_count : 0;
    for (size_t i = 0; i < count; i++)
        for (int axis = 0; axis < 3; axis++)
            if (fabsf(clip->poses[i].scale.raw[axis] - 1) > MIN_SCALE_CHANGE)
                return true;
    return false;
}

bool scene_has_scale(const Scene *scene) {
    bool scales = scene->gait && clip_has_scale(scene, &scene->gait->keys);
    for (int i = 0; i < scene->clip_count; i++)
        scales = scales || clip_has_scale(scene, &scene->clips[i]);
    return scales;
}

bool clip_moves(const Scene *scene, const Clip *clip) {
    size_t pose_floats = (size_t)scene->joint_count * (sizeof(Transform) / sizeof(float));
    size_t position_floats = 3 * (size_t)scene->mesh.vertex_count;
    int frames = clip->frame_count;
    return rows_differ((const float *)clip->poses, pose_floats, frames, MIN_MOTION) ||
           rows_differ((const float *)clip->positions, position_floats, frames,
                       MIN_MOTION * scene->height) ||
           rows_differ(clip->morph_weights, (size_t)scene->mesh.morph_count, frames, MIN_MOTION);
}

// Marks the joints that hold a clip's root motion: the topmost of those that move at least half as
// far as the hips or, without a body, as the joint that moves furthest.
static bool *find_motion_roots(Arena *arena, Poser *poser, const Clip *clip) {
    const Scene *scene = poser->scene;
    vec3s *start = NEW(arena, vec3s, scene->joint_count);
    float *range = NEW(arena, float, scene->joint_count), furthest = 0;
    for (int frame = 0; frame < clip->frame_count; frame++) {
        poser_seek(poser, clip, frame);
        for (int j = 0; j < scene->joint_count; j++) {
            vec3s at = glms_vec3_mul(poser_joint(poser, j), v3(1, 0, 1));
            if (frame == 0)
                start[j] = at;
            range[j] = fmaxf(range[j], glms_vec3_distance(at, start[j]));
            furthest = fmaxf(furthest, range[j]);
        }
    }
    float enough = (scene->body.found ? range[scene->body.hips] : furthest) / 2;
    bool *is_motion_root = NEW(arena, bool, scene->joint_count),
         *under_motion_root = NEW(arena, bool, scene->joint_count);
    for (int j = 0; j < scene->joint_count; j++) {
        int parent = scene->joints[j].parent;
        under_motion_root[j] =
            parent != NO_JOINT && (under_motion_root[parent] || is_motion_root[parent]);
        is_motion_root[j] = !under_motion_root[j] && range[j] >= enough;
    }
    return is_motion_root;
}

// Moves each frame by its own offset, in place.
static void shift_frames(const Scene *scene, Clip *clip, const vec3s *offsets) {
    Arena arena = {0};
    Poser poser = poser_new(&arena, scene);
    const bool *is_motion_root = clip->poses ? find_motion_roots(&arena, &poser, clip) : NULL;
    size_t joints = (size_t)scene->joint_count, vertices = (size_t)scene->mesh.vertex_count;
    for (size_t frame = 0; frame < (size_t)clip->frame_count; frame++) {
        poser_seek(&poser, clip, (double)frame);
        for (size_t j = 0; is_motion_root && j < joints; j++) {
            if (!is_motion_root[j])
                continue;
            int parent = scene->joints[j].parent;
            mat4s parent_world = parent == NO_JOINT ? glms_mat4_identity() : poser.world[parent];
            if (glms_mat4_det(parent_world) == 0)
                continue;
            vec3s *translation = &clip->poses[frame * joints + j].translation;
            vec3s offset = glms_mat4_mulv3(glms_mat4_inv(parent_world), offsets[frame], 0);
            *translation = glms_vec3_add(*translation, offset);
        }
        for (size_t v = frame * vertices; clip->positions && v < (frame + 1) * vertices; v++)
            clip->positions[v] = glms_vec3_add(clip->positions[v], offsets[frame]);
    }
    arena_free(&arena);
}

static void *copy_frames(Arena *arena, const void *rows, size_t row_size, int from, int to) {
    if (!rows)
        return NULL;
    char *copy = arena_new(arena, (size_t)to, row_size);
    for (int frame = 0; frame < to; frame++)
        memcpy(copy + (size_t)frame * row_size,
               (const char *)rows + (size_t)(frame % from) * row_size, row_size);
    return copy;
}

// A clip with arrays of its own. Frames past the end start again from the first.
static Clip clip_copy(Arena *arena, const Scene *scene, const Clip *clip, int frame_count) {
    const Mesh *mesh = &scene->mesh;
    Clip copy = *clip;
    copy.frame_count = frame_count;
    int from = clip->frame_count, to = frame_count;
    copy.poses =
        copy_frames(arena, clip->poses, (size_t)scene->joint_count * sizeof(Transform), from, to);
    copy.positions =
        copy_frames(arena, clip->positions, (size_t)mesh->vertex_count * sizeof(vec3s), from, to);
    copy.morph_weights = copy_frames(arena, clip->morph_weights,
                                     (size_t)mesh->morph_count * sizeof(float), from, to);
    return copy;
}

// The anchor's path under a moving average, whose window narrows at the ends so that they stay put.
static vec3s *smooth_path(Arena *arena, const Scene *scene, const Clip *clip) {
    Poser poser = poser_new(arena, scene);
    FramePoints sample = points_new(arena, scene, clip);
    int frames = clip->frame_count,
        max_half = (int)fminf(PATH_WINDOW * clip->fps / 2, MAX_HALF_WINDOW);
    vec3s *path = NEW(arena, vec3s, frames), *smooth = NEW(arena, vec3s, frames), start = {{0}};
    for (int frame = 0; frame < frames; frame++) {
        points_sample(&sample, &poser, clip, frame);
        if (frame == 0)
            start = sample.anchor;
        path[frame] = glms_vec3_sub(sample.anchor, start);
    }
    for (int frame = 0; frame < frames; frame++) {
        int half = min_int(max_half, min_int(frame, frames - 1 - frame));
        for (int i = frame - half; i <= frame + half; i++)
            smooth[frame] = glms_vec3_muladds(path[i], 1.0f / (float)(2 * half + 1), smooth[frame]);
    }
    return smooth;
}

void clip_make_in_place(Arena *arena, const Scene *scene, Clip *clip) {
    Arena work = {0};
    int frames = clip->frame_count, steps = max_int(1, frames - (clip->looping != LOOP_OPEN));
    vec3s *line = NEW(&work, vec3s, frames), *path = smooth_path(&work, scene, clip);
    bool wanders = false;
    for (int frame = 0; frame < frames; frame++) {
        line[frame] = glms_vec3_scale(clip->travel, (float)frame / (float)steps);
        wanders |= glms_vec3_distance(line[frame], path[frame]) > MIN_WANDER * scene->height;
    }
    if (wanders || glms_vec3_norm2(clip->travel) > 0) {
        vec3s *offsets = wanders ? path : line;
        for (int frame = 0; frame < frames; frame++)
            offsets[frame] = glms_vec3_negate(offsets[frame]);
        *clip = clip_copy(arena, scene, clip, frames);
        shift_frames(scene, clip, offsets);
        clip->travel = v3(0, 0, 0);
    }
    arena_free(&work);
}

// An open loop with its first frame appended, moved on by its root motion.
static Clip close_loop(Arena *arena, const Scene *scene, const Clip *clip) {
    Clip closed = clip_copy(arena, scene, clip, clip->frame_count + 1);
    closed.looping = LOOP_CLOSED;
    if (glms_vec3_norm2(clip->travel) > 0) {
        vec3s *offsets = NEW(arena, vec3s, closed.frame_count);
        offsets[clip->frame_count] = clip->travel;
        shift_frames(scene, &closed, offsets);
    }
    return closed;
}

// Fills the clip's frames from the source's, at `start` and every `step` frames after it.
static void sample_frames(const Scene *scene, const Clip *source, double start, double step,
                          Clip *clip) {
    Arena arena = {0};
    Poser poser = poser_new(&arena, scene);
    size_t joints = (size_t)scene->joint_count, vertices = (size_t)scene->mesh.vertex_count;
    size_t morphs = (size_t)scene->mesh.morph_count;
    for (size_t frame = 0; frame < (size_t)clip->frame_count; frame++) {
        poser_seek(&poser, source, start + (double)frame * step);
        if (clip->poses)
            memcpy(clip->poses + frame * joints, poser.local, joints * sizeof(Transform));
        if (clip->positions)
            memcpy(clip->positions + frame * vertices, poser_vertices(&poser),
                   vertices * sizeof(vec3s));
        for (size_t m = 0; clip->morph_weights && m < morphs; m++)
            clip->morph_weights[frame * morphs + m] = poser_morph_weight(&poser, (int)m);
    }
    arena_free(&arena);
}

bool clip_resample(Context *ctx, const Scene *scene, Clip *clip, float fps) {
    if (fabsf(fps - clip->fps) < SAME_RATE * fps)
        return true;
    double steps = fmax(clip->looping != LOOP_NONE, round(clip_period(clip) * fps));
    if (steps >= MAX_FRAMES)
        return fail(ctx, ERROR_LIMIT, "at %g fps \"%s\" would pass the limit of %d frames", fps,
                    clip->name, MAX_FRAMES);
    Arena arena = {0};
    Clip source = clip->looping == LOOP_OPEN ? close_loop(&arena, scene, clip) : *clip;
    double frame_step = source.looping ? (source.frame_count - 1) / steps : source.fps / fps;
    *clip = clip_copy(ctx->arena, scene, &source, (int)steps + 1);
    clip->fps = fps;

    sample_frames(scene, &source, 0, frame_step, clip);
    arena_free(&arena);
    return true;
}

// The clip's frames for each frame number.
static double frames_per_number(const Clip *clip) {
    double ratio = (double)clip->fps / clip->numbered_fps;
    return fabs(ratio - round(ratio)) < SAME_RATE * ratio ? round(ratio) : ratio;
}

double clip_frame_at(const Clip *clip, int number) {
    return (number - clip->numbers.first) * frames_per_number(clip);
}

// A cut has a frame at every number, and is no coarser than its take.
double clip_cut_length(const Clip *take, FrameRange numbers) {
    return (numbers.last - numbers.first) * ceil(frames_per_number(take)) + 1;
}

Clip clip_cut(Arena *arena, const Scene *scene, const Clip *take, FrameRange numbers) {
    double ratio = frames_per_number(take);
    Clip cut = clip_copy(arena, scene, take, (int)clip_cut_length(take, numbers));
    cut.fps = (float)ceil(ratio) * take->numbered_fps;
    cut.numbers = numbers;
    sample_frames(scene, take, clip_frame_at(take, numbers.first), ratio / ceil(ratio), &cut);
    clip_analyse(scene, &cut);
    return cut;
}

void clip_start_with(const Scene *scene, Clip *cut, const Clip *take) {
    Arena arena = {0};
    Poser poser = poser_new(&arena, scene);
    FramePoints from = points_new(&arena, scene, cut), to = points_new(&arena, scene, take);
    points_sample(&from, &poser, cut, 0);
    points_sample(&to, &poser, take, 0);
    vec3s *offsets = NEW(&arena, vec3s, cut->frame_count);
    for (int frame = 0; frame < cut->frame_count; frame++)
        offsets[frame] = glms_vec3_sub(to.anchor, from.anchor);
    if (glms_vec3_norm(*offsets) > MIN_WANDER * scene->height)
        shift_frames(scene, cut, offsets);
    arena_free(&arena);
}
