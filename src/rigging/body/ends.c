// Gives a wrist or an ankle to limbs that stop at the elbow or the knee, as those of simple rigs do
// in glTF, which does not store the tail of a bone.
#include "rigging/body/guess.h"

#include "base/text.h"
#include "scene/poser.h"

// How far along the mesh of a stump the new joint goes. The rest is hand or foot.
#define END_FRACTION 0.85f

// A point near the far end of the vertices that a joint dominates. False if none lies beyond it.
static bool far_end(const BindSkeleton *skeleton, int joint, vec3s *end) {
    const Mesh *mesh = &skeleton->scene->mesh;
    vec3s start = skeleton->joints[joint].position;
    vec3s along =
        glms_vec3_normalize(joint_offset(skeleton, skeleton->joints[joint].parent, joint));
    float length = 0;
    for (int v = 0; v < mesh->vertex_count; v++) {
        if (vertex_joint(mesh, v) != joint)
            continue;
        length = fmaxf(length, glms_vec3_dot(glms_vec3_sub(mesh->positions[v], start), along));
    }
    *end = glms_vec3_muladds(glms_vec3_normalize(skeleton->joints[joint].skin_centroid),
                             END_FRACTION * length, start);
    return length > 0;
}

// Extends every pose with the joints from `old_count` on, which stay at rest.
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

bool add_limb_ends(Context *ctx, const BindSkeleton *skeleton, const Body *body, Scene *scene) {
    if (!scene->mesh.first_influence || scene->joint_count > MAX_JOINTS - LIMBS)
        return false;
    Arena scratch = {0};
    Poser poser = poser_new(&scratch, scene);
    Joint ends[LIMBS];
    int count = 0;
    for (int i = 0; i < LIMBS; i++) {
        bool is_leg = i < 2;
        int stump = named_stump(skeleton, i % 2, is_leg ? LIMB_LEG : LIMB_ARM);
        vec3s end;
        if (stump == NO_JOINT || pair_is_whole(is_leg ? body->legs : body->arms) ||
            !far_end(skeleton, stump, &end))
            continue;
        const char *name = arena_printf(ctx->arena, "%s_end", scene->joints[stump].name);
        ends[count] = (Joint){.name = name, .parent = stump, .rest = TRANSFORM_IDENTITY};
        ends[count++].rest.translation = matrix_point(poser.inverse_bind[stump], end);
    }
    arena_free(&scratch);
    if (!count)
        return false;
    const Scene old = *scene;
    scene->joint_count += count;
    scene->joints = NEW(ctx->arena, Joint, scene->joint_count);
    for (int j = 0; j < scene->joint_count; j++)
        scene->joints[j] = j < old.joint_count ? old.joints[j] : ends[j - old.joint_count];
    widen_clips(ctx->arena, scene, (size_t)old.joint_count);
    note(ctx, "added joints at the ends of %d limbs that have no wrist or ankle", count);
    return true;
}
