// Adapts a character to Scratch: resamples it, turns it to the camera, and simplifies its rig.
#include "scratch/adapt.h"

#include "scene/gait.h"
#include "scene/motion.h"
#include "scene/poser.h"
#include "scratch/cost.h"
#include "scratch/motions.h"
#include "scratch/rigid.h"
#include "scratch/simplify_rig.h"

// The cosine of 80 degrees. In a boxer's stance the hips are turned by less, and the character
// still faces +Z.
#define MIN_FACING_COSINE 0.17f

// Every frame has to be decoded, whether or not it is shown.
static bool resample_long_clips(Context *ctx, Scene *scene) {
    double frames = 0;
    for (int c = 0; c < scene->clip_count; c++)
        frames += scene->clips[c].frame_count;
    float fastest = 0;
    scene->clips = COPY(ctx->arena, scene->clips, scene->clip_count);
    for (Clip *clip = scene->clips; clip < scene->clips + scene->clip_count; clip++) {
        if (frames <= SHORT_FRAMES || clip->fps <= SCRATCH_FPS + 1)
            continue;
        fastest = fmaxf(fastest, clip->fps);
        if (!clip_resample(ctx, scene, clip, SCRATCH_FPS))
            return false;
    }
    if (fastest > 0)
        note(ctx,
             "Scratch: resampled from %.0f frames a second to the %d that it shows; --fps sets "
             "another rate",
             fastest, SCRATCH_FPS);
    return true;
}

// The mean direction of the hips over all the clips: horizontal, and zero if there is none.
static vec3s mean_facing(const Scene *scene) {
    Arena arena = {0};
    Poser poser = poser_new(&arena, scene);
    const Limb *legs = scene->body.legs;
    vec3s left = v3(0, 0, 0);
    for (const Clip *clip = scene->clips; clip < scene->clips + scene->clip_count; clip++) {
        for (int frame = 0; clip->poses && frame < clip->frame_count; frame++) {
            poser_seek(&poser, clip, frame);
            left = glms_vec3_add(left, poser_across(&poser, legs));
        }
    }
    arena_free(&arena);
    return glms_vec3_normalize(v3(-left.z, 0, left.x));
}

static void rotate_clip(Arena *arena, const Scene *scene, Clip *clip, versors rotation) {
    for (int i = 0; clip->poses && i < clip->frame_count * scene->joint_count; i++) {
        Transform *local = &clip->poses[i];
        if (scene->joints[i % scene->joint_count].parent == NO_JOINT) {
            local->translation = glms_quat_rotatev(rotation, local->translation);
            local->rotation = glms_quat_mul(rotation, local->rotation);
        }
    }
    size_t points = (size_t)clip->frame_count * (size_t)scene->mesh.vertex_count;
    if (clip->positions)
        clip->positions = COPY(arena, clip->positions, points);
    for (size_t i = 0; clip->positions && i < points; i++)
        clip->positions[i] = glms_quat_rotatev(rotation, clip->positions[i]);
    clip->travel = glms_quat_rotatev(rotation, clip->travel);
}

// The opening camera and the sprite's headings take a character to face +Z, as a gait does. All
// clips turn alike, so that they still fade into each other.
static void face_front(Context *ctx, Scene *scene) {
    if (scene->gait || !scene->body.found)
        return;
    vec3s facing = mean_facing(scene);
    if (facing.z > MIN_FACING_COSINE || glms_vec3_norm2(facing) == 0)
        return;
    bool is_behind = -facing.z > fabsf(facing.x);
    float half = sqrtf(0.5f);
    versors rotation =
        is_behind ? (versors){{0, 1, 0, 0}} : (versors){{0, facing.x > 0 ? -half : half, 0, half}};
    for (Clip **each = editable_clips(ctx->arena, scene); *each; each++)
        rotate_clip(ctx->arena, scene, *each, rotation);
    Mesh *mesh = &scene->mesh;
    mesh->positions = COPY(ctx->arena, mesh->positions, mesh->vertex_count);
    for (int v = 0; v < mesh->vertex_count; v++)
        if (vertex_joint(mesh, v) == NO_JOINT)
            mesh->positions[v] = glms_quat_rotatev(rotation, mesh->positions[v]);
    note(ctx, "Scratch: it faced %s, and is turned to face the camera, along +Z",
         is_behind      ? "-Z"
         : facing.x > 0 ? "+X"
                        : "-X");
}

bool scratch_adapt(Context *ctx, Scene *scene, AdaptOptions options, Adapted *adapted) {
    *adapted = (Adapted){.faces = scene->mesh.triangle_count};
    if (!scene->mesh.vertex_count)
        return true;
    scene->gait = gait_with_only_jumps(ctx->arena, scene->gait, scene->joint_count);
    if (!options.is_packed) {
        if (!options.keeps_frame_rate && !resample_long_clips(ctx, scene))
            return false;
        face_front(ctx, scene);
    }
    if (!options.is_delta)
        adapted->moved = make_rigid(ctx, scene);
    if (!options.is_delta && !options.is_packed)
        adapted->faces = simplify_rig(ctx, scene, options.keeps_shape, &adapted->moved);
    return true;
}
