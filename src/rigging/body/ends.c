// Gives a wrist or an ankle to limbs that stop at the elbow or the knee, as those of simple rigs do
// in glTF, which has no place for the tail of a bone.
#include "rigging/body.h"

#include "base/text.h"
#include "rigging/body/guess.h"
#include "scene/poser.h"

#define SHORT_OF_TIP 0.85f // of the flesh beyond the last joint: the rest is hand or foot

// Inside the far end of what a joint moves. False if it moves nothing beyond itself.
static bool far_end(const Rig *rig, int joint, vec3s *end) {
    const Mesh *mesh = &rig->scene->mesh;
    vec3s start = rig->bones[joint].place;
    vec3s along = glms_vec3_normalize(between(rig, rig->bones[joint].parent, joint));
    float length = 0;
    for (int v = 0; v < mesh->vertex_count; v++) {
        if (vertex_joint(mesh, v) != joint)
            continue;
        length = fmaxf(length, glms_vec3_dot(glms_vec3_sub(mesh->positions[v], start), along));
    }
    *end = glms_vec3_muladds(glms_vec3_normalize(rig->bones[joint].flesh), SHORT_OF_TIP * length,
                             start);
    return length > 0;
}

// The poses get room for the joints from `old_count` on, which stay at rest.
static void widen_clips(Arena *arena, Scene *scene, size_t old_count) {
    size_t count = (size_t)scene->joint_count;
    scene->clips = COPY(arena, scene->clips, scene->clip_count);
    for (Clip *clip = scene->clips; clip < scene->clips + scene->clip_count; clip++) {
        const Transform *old = clip->poses;
        if (!old)
            continue;
        clip->poses = arena_new(arena, (size_t)clip->frame_count, count * sizeof *old);
        for (size_t frame = 0; frame < (size_t)clip->frame_count; frame++)
            for (size_t j = 0; j < count; j++)
                clip->poses[frame * count + j] =
                    j < old_count ? old[frame * old_count + j] : scene->joints[j].rest;
    }
}

void body_add_ends(Context *ctx, Scene *scene) {
    if (!scene->mesh.first_influence || scene->joint_count > MAX_JOINTS - LIMBS)
        return;
    Arena scratch = {0};
    Rig rig = measure_rig(&scratch, scene);
    Body body = guess_limbs(&scratch, &rig);
    Poser poser = poser_new(&scratch, scene);
    Joint ends[LIMBS];
    int count = 0;
    for (int i = 0; i < LIMBS; i++) {
        bool is_leg = i < 2;
        int stump = named_stump(&rig, i % 2, is_leg);
        vec3s end;
        if (stump == NO_JOINT || pair_is_whole(is_leg ? body.legs : body.arms) ||
            !far_end(&rig, stump, &end))
            continue;
        const char *name = arena_printf(ctx->arena, "%s_end", scene->joints[stump].name);
        ends[count] = (Joint){name, stump, TRANSFORM_IDENTITY};
        ends[count++].rest.translation = matrix_point(poser.inverse_bind[stump], end);
    }
    arena_free(&scratch);
    if (!count)
        return;
    const Scene old = *scene;
    scene->joint_count += count;
    scene->joints = NEW(ctx->arena, Joint, scene->joint_count);
    for (int j = 0; j < scene->joint_count; j++)
        scene->joints[j] = j < old.joint_count ? old.joints[j] : ends[j - old.joint_count];
    widen_clips(ctx->arena, scene, (size_t)old.joint_count);
    note(ctx, "added joints at the ends of %d limbs that have no wrist or ankle", count);
}
