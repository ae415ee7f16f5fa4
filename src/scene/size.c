// Measures a character's height, and scales it.
#include "scene/size.h"

#include "scene/poser.h"

// A bind pose under this fraction of the first frame's height is lying down, as Z-up exports leave
// it.
#define MIN_STANDING_HEIGHT 0.6f
// Looking for the tallest frame of a long, dense clip, skip frames to stay near this many vertices.
#define VERTEX_BUDGET 2e7
// A height under this fraction of the width is only rounding: the scene is flat.
#define FLAT_HEIGHT 1e-4f

static vec3s bounds_size(Poser *poser) {
    int count;
    const vec3s *points = poser_points(poser, &count);
    vec3s low = count ? points[0] : v3(0, 0, 0), high = low;
    for (int i = 1; i < count; i++) {
        low = glms_vec3_minv(low, points[i]);
        high = glms_vec3_maxv(high, points[i]);
    }
    return glms_vec3_sub(high, low);
}

static float tallest_frame(Poser *poser) {
    const Scene *scene = poser->scene;
    double vertices = 0;
    for (int c = 0; c < scene->clip_count; c++)
        vertices += (double)scene->clips[c].frame_count * scene->mesh.vertex_count;
    int frame_step = 1 + (int)(vertices / VERTEX_BUDGET);
    float tallest = 0;
    for (int c = 0; c < scene->clip_count; c++) {
        for (int frame = 0; frame < scene->clips[c].frame_count; frame += frame_step) {
            poser_seek(poser, &scene->clips[c], frame);
            tallest = fmaxf(tallest, bounds_size(poser).y);
        }
    }
    return tallest;
}

float scene_height(const Scene *scene) {
    Arena arena = {0};
    Poser poser = poser_new(&arena, scene);
    vec3s bind = bounds_size(&poser);
    float height = bind.y;
    if (scene->clip_count) {
        poser_seek(&poser, &scene->clips[0], 0);
        if (!scene->has_bind_pose || bind.y < MIN_STANDING_HEIGHT * bounds_size(&poser).y)
            height = tallest_frame(&poser);
    }
    arena_free(&arena);
    float width = fmaxf(bind.x, bind.z);
    return height > width * FLAT_HEIGHT ? height : width > 0 ? width : 1;
}

static vec3s *scaled_points(Arena *arena, const vec3s *points, size_t count, float factor) {
    if (!points)
        return NULL;
    vec3s *scaled = NEW(arena, vec3s, count);
    for (size_t i = 0; i < count; i++)
        scaled[i] = glms_vec3_scale(points[i], factor);
    return scaled;
}

static void scale_mesh(Arena *arena, Mesh *mesh, float factor) {
    mesh->positions = scaled_points(arena, mesh->positions, (size_t)mesh->vertex_count, factor);
    for (int i = 0; i < mesh->line_count; i++)
        mesh->lines[i].width *= factor;
    for (int m = 0; m < mesh->morph_count; m++) {
        Morph *morph = &mesh->morphs[m];
        morph->offsets = scaled_points(arena, morph->offsets, (size_t)morph->count, factor);
    }
}

void scene_scale(Arena *arena, Scene *scene, float factor) {
    scene->height *= factor;
    scale_mesh(arena, &scene->mesh, factor);
    for (int j = 0; j < scene->joint_count; j++)
        scene->joints[j].rest.translation =
            glms_vec3_scale(scene->joints[j].rest.translation, factor);
    for (int c = 0; c < scene->clip_count; c++) {
        Clip *clip = &scene->clips[c];
        size_t frames = (size_t)clip->frame_count;
        clip->travel = glms_vec3_scale(clip->travel, factor);
        clip->positions = scaled_points(arena, clip->positions,
                                        frames * (size_t)scene->mesh.vertex_count, factor);
        for (size_t i = 0; clip->poses && i < frames * (size_t)scene->joint_count; i++)
            clip->poses[i].translation = glms_vec3_scale(clip->poses[i].translation, factor);
    }
}
