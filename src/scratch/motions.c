// Sampling and copying a scene's clips and gait.
#include "scratch/motions.h"

#include "scene/gait.h"
#include "scene/poser.h"

#include <string.h>

// Frames sampled from all the clips together, and the fewest from any one.
enum { TOTAL_SAMPLES = 96, MIN_CLIP_SAMPLES = 4 };

static int motion_count(const Scene *scene) {
    return scene->clip_count + (!scene->gait ? 0 : scene->gait->moves ? 2 : 1);
}

// The clips, then the gait's keys, then those of its moves.
static const Clip *motion(const Scene *scene, int index) {
    if (index < scene->clip_count)
        return &scene->clips[index];
    return index == scene->clip_count ? &scene->gait->keys : &scene->gait->moves->keys;
}

static int sample_count(const Scene *scene, int index) {
    const Clip *clip = motion(scene, index);
    if (index >= scene->clip_count)
        return clip->frame_count;
    return min_int(clip->frame_count, max_int(MIN_CLIP_SAMPLES, TOTAL_SAMPLES / scene->clip_count));
}

PoseSamples sample_poses(Arena *arena, const Scene *scene) {
    PoseSamples samples = {0};
    int motions = motion_count(scene);
    for (int m = 0; m < motions; m++)
        samples.count += sample_count(scene, m);
    size_t joints = (size_t)scene->joint_count, vertices = (size_t)scene->mesh.vertex_count, at = 0;
    samples.skinning = NEW(arena, mat4s, (size_t)samples.count * joints);
    samples.vertices = NEW(arena, vec3s, (size_t)samples.count * vertices);
    Poser poser = poser_new(arena, scene);
    for (int m = 0; m < motions; m++) {
        const Clip *clip = motion(scene, m);
        for (int i = 0, count = sample_count(scene, m); i < count; i++, at++) {
            int frame = i * (clip->frame_count - 1) / max_int(1, count - 1);
            poser_seek(&poser, clip, frame);
            memcpy(samples.vertices + at * vertices, poser_vertices(&poser),
                   vertices * sizeof(vec3s));
            memcpy(samples.skinning + at * joints, poser.skinning, joints * sizeof(mat4s));
        }
    }
    return samples;
}

Clip **editable_clips(Arena *arena, Scene *scene) {
    Clip **motions = NEW(arena, Clip *, motion_count(scene) + 1);
    scene->clips = COPY(arena, scene->clips, scene->clip_count);
    for (int c = 0; c < scene->clip_count; c++)
        motions[c] = &scene->clips[c];
    if (scene->gait) {
        Gait *gait = COPY(arena, scene->gait, 1);
        motions[scene->clip_count] = &gait->keys;
        if (gait->moves) {
            GaitMoves *moves = COPY(arena, gait->moves, 1);
            motions[scene->clip_count + 1] = &moves->keys;
            gait->moves = moves;
        }
        scene->gait = gait;
    }
    for (Clip **each = motions; *each; each++) {
        Clip *clip = *each;
        if (clip->poses)
            clip->poses = COPY(arena, clip->poses, clip->frame_count * scene->joint_count);
    }
    return motions;
}
