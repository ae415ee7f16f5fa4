// Frame rate and facing, and the order of the other changes.
#include "scratch/adapt.h"

#include "scene/motion.h"
#include "scene/poser.h"
#include "scratch/cost.h"
#include "scratch/lighten.h"
#include "scratch/motions.h"
#include "scratch/rigid.h"

// The cosine of 80 degrees. A boxer's hips stand less far round than that, and he still faces +Z.
#define STILL_FACING 0.17f

// Every frame has to be decoded, whether or not it is shown.
static bool drop_unseen_frames(Context *ctx, Scene *scene) {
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

// The way that the hips face, over all the clips. It is level, and zero if they face no one way.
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

static void turn_clip(Arena *arena, const Scene *scene, Clip *clip, versors turn) {
    for (int i = 0; clip->poses && i < clip->frame_count * scene->joint_count; i++) {
        Transform *local = &clip->poses[i];
        if (scene->joints[i % scene->joint_count].parent == NO_JOINT) {
            local->translation = glms_quat_rotatev(turn, local->translation);
            local->rotation = glms_quat_mul(turn, local->rotation);
        }
    }
    size_t points = (size_t)clip->frame_count * (size_t)scene->mesh.vertex_count;
    if (clip->positions)
        clip->positions = COPY(arena, clip->positions, points);
    for (size_t i = 0; clip->positions && i < points; i++)
        clip->positions[i] = glms_quat_rotatev(turn, clip->positions[i]);
    clip->travel = glms_quat_rotatev(turn, clip->travel);
}

// The opening camera and the sprite's headings take a character to face +Z, as a gait does. All
// clips turn alike, so that they still fade into each other.
static void face_front(Context *ctx, Scene *scene) {
    if (scene->gait || !scene->body.found)
        return;
    vec3s facing = mean_facing(scene);
    if (facing.z > STILL_FACING || glms_vec3_norm2(facing) == 0)
        return;
    bool is_behind = -facing.z > fabsf(facing.x);
    float half = sqrtf(0.5f);
    versors turn =
        is_behind ? (versors){{0, 1, 0, 0}} : (versors){{0, facing.x > 0 ? -half : half, 0, half}};
    for (Clip **each = own_motions(ctx->arena, scene); *each; each++)
        turn_clip(ctx->arena, scene, *each, turn);
    Mesh *mesh = &scene->mesh;
    mesh->positions = COPY(ctx->arena, mesh->positions, mesh->vertex_count);
    for (int v = 0; v < mesh->vertex_count; v++)
        if (vertex_joint(mesh, v) == NO_JOINT)
            mesh->positions[v] = glms_quat_rotatev(turn, mesh->positions[v]);
    note(ctx, "Scratch: it faced %s, and is turned to face the camera, along +Z",
         is_behind      ? "-Z"
         : facing.x > 0 ? "+X"
                        : "-X");
}

bool scratch_adapt(Context *ctx, Scene *scene, Adapting how, int *faces) {
    *faces = scene->mesh.triangle_count;
    if (!scene->mesh.vertex_count)
        return true;
    if (!how.is_packed) {
        if (!how.keeps_fps && !drop_unseen_frames(ctx, scene))
            return false;
        face_front(ctx, scene);
    }
    if (!how.is_delta)
        make_rigid(ctx, scene);
    if (!how.is_delta && !how.is_packed)
        *faces = lighten_rig(ctx, scene);
    return true;
}
