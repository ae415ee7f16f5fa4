// Sampling and copying a scene's clips and gait.
#include "scratch/motions.h"

#include "scene/gait.h"
#include "scene/poser.h"

#include <string.h>

// Frames taken of all the clips together, and of any one at the least.
enum { CLIP_MOMENTS = 96, LEAST_MOMENTS = 4 };

static int moments_in(const Scene *scene, const Clip *clip) {
    if (scene->gait && clip == &scene->gait->keys)
        return clip->frame_count;
    return min_int(clip->frame_count, max_int(LEAST_MOMENTS, CLIP_MOMENTS / scene->clip_count));
}

static const Clip *motion(const Scene *scene, int index) {
    return index < scene->clip_count ? &scene->clips[index] : &scene->gait->keys;
}

Moments moments_of(Arena *arena, const Scene *scene) {
    Moments moments = {0};
    int motions = scene->clip_count + (scene->gait != NULL);
    for (int m = 0; m < motions; m++)
        moments.count += moments_in(scene, motion(scene, m));
    size_t joints = (size_t)scene->joint_count, vertices = (size_t)scene->mesh.vertex_count, at = 0;
    moments.skinning = NEW(arena, mat4s, (size_t)moments.count * joints);
    moments.vertices = NEW(arena, vec3s, (size_t)moments.count * vertices);
    Poser poser = poser_new(arena, scene);
    for (int m = 0; m < motions; m++) {
        const Clip *clip = motion(scene, m);
        for (int i = 0, count = moments_in(scene, clip); i < count; i++, at++) {
            int frame = i * (clip->frame_count - 1) / max_int(1, count - 1);
            poser_seek(&poser, clip, frame);
            memcpy(moments.vertices + at * vertices, poser_vertices(&poser),
                   vertices * sizeof(vec3s));
            memcpy(moments.skinning + at * joints, poser.skinning, joints * sizeof(mat4s));
        }
    }
    return moments;
}

Clip **own_motions(Arena *arena, Scene *scene) {
    Clip **motions = NEW(arena, Clip *, scene->clip_count + 2);
    scene->clips = COPY(arena, scene->clips, scene->clip_count);
    for (int c = 0; c < scene->clip_count; c++)
        motions[c] = &scene->clips[c];
    if (scene->gait) {
        Gait *gait = COPY(arena, scene->gait, 1);
        motions[scene->clip_count] = &gait->keys;
        scene->gait = gait;
    }
    for (Clip **each = motions; *each; each++) {
        Clip *clip = *each;
        if (clip->poses)
            clip->poses = COPY(arena, clip->poses, clip->frame_count * scene->joint_count);
    }
    return motions;
}
