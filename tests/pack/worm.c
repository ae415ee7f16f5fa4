// Makes the worm and its clips.
#include "pack/worm.h"

#include "scene/poser.h"

enum { MAX_WORM_WEIGHTS = 6, MAX_WORM_CLIPS = 8 };

static vec3s random_vector(uint64_t *seed, float range) {
    vec3s vector;
    for (int axis = 0; axis < 3; axis++)
        vector.raw[axis] = random_between(seed, -range, range);
    return vector;
}

static versors rotation_from_vector(vec3s vector) {
    float angle = glms_vec3_norm(vector);
    return angle > 0 ? glms_quatv(angle, vector) : glms_quat_identity();
}

static void add_skin(Arena *arena, Scene *worm, uint64_t seed) {
    Mesh *mesh = &worm->mesh;
    int count = mesh->vertex_count = WORM_VERTICES_PER_JOINT * worm->joint_count + 1;
    mesh->positions = NEW(arena, vec3s, count);
    mesh->first_influence = NEW(arena, int, count + 1);
    mesh->influences = NEW(arena, Influence, MAX_WORM_WEIGHTS * count);
    Poser bind = poser_new(arena, worm);
    for (int v = 0; v + 1 < count; v++) {
        int joint = v / WORM_VERTICES_PER_JOINT;
        int weights = min_int(1 + v % MAX_WORM_WEIGHTS, joint + 1),
            first = mesh->first_influence[v];
        mesh->positions[v] = glms_vec3_add(poser_joint(&bind, joint), random_vector(&seed, 0.1f));
        for (int i = 0; i < weights; i++)
            mesh->influences[first + i] =
                (Influence){joint - i, 2 * (float)(weights - i) / (float)(weights * (weights + 1))};
        mesh->first_influence[v + 1] = mesh->first_influence[v + 2] = first + weights;
    }
}

Scene worm_new(Arena *arena, int joint_count, uint64_t seed) {
    static lope_line line = {{0, 3}, 0.05f, 0x112233};
    static lope_quad quad = {{3, 2, 1, 0}, 0xFFEEDD};
    static lope_triangle triangles[] = {{{0, 1, 2}, 0xC04000}, {{2, 1, 3}, 0xC04000}};
    Scene worm = {.joint_count = joint_count, .height = 1, .has_bind_pose = true};
    worm.mesh = (Mesh){.line_count = 1,
                       .quad_count = 1,
                       .triangle_count = COUNT_OF(triangles),
                       .lines = &line,
                       .quads = &quad,
                       .triangles = triangles};
    worm.clips = NEW(arena, Clip, MAX_WORM_CLIPS);
    worm.joints = NEW(arena, Joint, joint_count);
    for (int j = 0; j < joint_count; j++) {
        Joint *joint = &worm.joints[j];
        joint->name = j == 1 ? "Spine" : arena_printf(arena, "worm:Segment\xC3\xA9%d", j);
        joint->parent = j % 4 == 3 ? j - 3 : j - 1;
        joint->rest = TRANSFORM_IDENTITY;
        joint->rest.translation = random_vector(&seed, 0.15f);
        joint->rest.rotation = rotation_from_vector(random_vector(&seed, 2));
    }
    add_skin(arena, &worm, seed);
    return worm;
}

static Clip *add_clip(Arena *arena, Scene *worm, const char *name, int frames) {
    Clip *clip = &worm->clips[worm->clip_count++];
    *clip = (Clip){arena_printf(arena, "%s %d", name, frames), frames, .fps = 29.97f};
    return clip;
}

// A wave that is back at its start, to the bit, in the last frame.
static vec3s wave(int frame, int frames, int which, float size) {
    int steps = max_int(frames - 1, 1);
    vec3s value;
    for (int axis = 0; axis < 3; axis++)
        value.raw[axis] =
            size * sinf(2 * PI * (frame % steps) / steps + 1.7 * which + 2.9 * axis * which + axis);
    return value;
}

Clip *worm_sway(Arena *arena, Scene *worm, int frames, float radians) {
    Clip *clip = add_clip(arena, worm, "sway", frames);
    Transform *local = clip->poses = NEW(arena, Transform, frames * worm->joint_count);
    for (int frame = 0; frame < frames; frame++)
        for (int j = 0; j < worm->joint_count; j++, local++) {
            *local = worm->joints[j].rest;
            local->rotation = glms_quat_mul(local->rotation,
                                            rotation_from_vector(wave(frame, frames, j, radians)));
            if (j == 0)
                local->translation =
                    glms_vec3_add(local->translation, wave(frame, frames, 9, 0.05f));
        }
    return clip;
}

Clip *worm_swell(Arena *arena, Scene *worm, int frames) {
    Clip *clip = worm_sway(arena, worm, frames, 0.2f);
    clip->name = "swell";
    for (int i = 0; i < frames * worm->joint_count; i++) {
        int joint = i % worm->joint_count;
        vec3s change = wave(i / worm->joint_count, frames, joint, 0.3f);
        clip->poses[i].scale = glms_vec3_adds(joint % 2 ? change : glms_vec3_fill(change.x), 1);
    }
    return clip;
}

Clip *worm_ripple(Arena *arena, Scene *worm, int frames) {
    Clip *clip = add_clip(arena, worm, "ripple", frames);
    vec3s *position = clip->positions = NEW(arena, vec3s, frames * worm->mesh.vertex_count);
    for (int frame = 0; frame < frames; frame++)
        for (int v = 0; v < worm->mesh.vertex_count; v++)
            *position++ =
                glms_vec3_add(worm->mesh.positions[v], wave(frame, frames, v / 3, v ? 0.1f : 0));
    return clip;
}

Scene frozen_worm(Arena *arena) {
    Scene worm = worm_new(arena, 5, 7);
    // The last vertex must travel too, for the loop to close.
    worm.mesh.vertex_count--;
    Clip *loop = worm_sway(arena, &worm, 9, 0.5f);
    loop->looping = LOOP_CLOSED;
    loop->travel = v3(0, 0, 0.75f);
    for (int frame = 0; frame < loop->frame_count; frame++)
        loop->poses[frame * worm.joint_count].translation.z += 0.75f * (float)frame / 8;
    worm_sway(arena, &worm, 270, 0.1f);
    worm_swell(arena, &worm, 6);
    worm_ripple(arena, &worm, 7);
    return worm;
}
