// Gives a wrist or an ankle to limbs that stop at the shoulder, hip, elbow or knee, as those of
// simple rigs do in glTF, which does not store the tail of a bone.
#include "rigging/body/guess.h"

#include "base/text.h"
#include "scene/poser.h"

// How far along the mesh of a stump the new joint goes. The rest is hand or foot.
#define END_FRACTION 0.85f
// A bone this near to an axis lies along it, and its skin is only off centre: the cosine of 30
// degrees.
#define ALONG_AXIS 0.866f

typedef LIST(Joint) NewJoints;

// A point near the far end of the vertices that a joint dominates; for a leg of one bone, its sole.
static vec3s far_end(const BindSkeleton *skeleton, const Limb *limb, int joint) {
    const Mesh *mesh = &skeleton->scene->mesh;
    const MeasuredJoint *measured = &skeleton->joints[joint];
    if (!limb_is_one_bone(limb))
        return glms_vec3_lerp(measured->position, measured->skin_end, END_FRACTION);
    vec3s along = glms_normalize(measured->skin_centroid);
    if (glms_dot(along, snap_to_axis(along)) < ALONG_AXIS)
        return measured->skin_end;
    along = snap_to_axis(along);
    float length = 0;
    for (int v = 0; v < mesh->vertex_count; v++)
        if (vertex_bone(skeleton, v) == joint)
            length = fmaxf(length,
                           glms_dot(glms_vec3_sub(mesh->positions[v], measured->position), along));
    return glms_vec3_muladds(along, length, measured->position);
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

static void add_ends(Context *ctx, const BindSkeleton *skeleton, Body *body, NewJoints *added) {
    const Scene *scene = skeleton->scene;
    Arena scratch = {0};
    Poser poser = poser_new(&scratch, scene);
    for (int i = 0; i < LIMBS + body->extra_leg_count; i++) {
        Limb *limb = nth_limb(body, i);
        if (limb->lower == NO_JOINT || limb->end != NO_JOINT)
            continue;
        int stump = chain_last(skeleton, limb->lower);
        if (!(skin_length(skeleton, stump) > 0)) {
            limb->end = stump == limb->lower ? NO_JOINT : stump;
            continue;
        }
        Joint end = {arena_printf(ctx->arena, "%s_end", scene->joints[stump].name), stump,
                     TRANSFORM_IDENTITY};
        end.rest.translation =
            matrix_point(poser.inverse_bind[stump], far_end(skeleton, limb, stump));
        limb->end = scene->joint_count + added->count;
        LIST_ADD(ctx->arena, *added, end);
    }
    arena_free(&scratch);
    if (added->count)
        note(ctx, "added joints at the ends of %d limbs that have no wrist or ankle", added->count);
}

// In a figure of rigid parts, one that never moves is on no joint, and would not go along with the
// legs. This gives all such vertices to `joint`, and says whether there were any.
static bool bind_loose_vertices(Arena *arena, Mesh *mesh, int joint) {
    int loose = 0;
    for (int v = 0; v < mesh->vertex_count; v++)
        loose += vertex_joint(mesh, v) == NO_JOINT;
    if (!loose)
        return false;
    const Mesh old = *mesh;
    mesh->first_influence = NEW(arena, int, mesh->vertex_count + 1);
    mesh->influences = NEW(arena, Influence, old.first_influence[mesh->vertex_count] + loose);
    for (int v = 0, count = 0; v < mesh->vertex_count; v++) {
        if (vertex_joint(&old, v) == NO_JOINT)
            mesh->influences[count++] = (Influence){joint, 1};
        for (int i = old.first_influence[v]; i < old.first_influence[v + 1]; i++)
            mesh->influences[count++] = old.influences[i];
        mesh->first_influence[v + 1] = count;
    }
    return true;
}

static void add_trunk(Context *ctx, const BindSkeleton *skeleton, Body *body, Scene *scene,
                      NewJoints *added) {
    int joint = scene->joint_count + added->count;
    if (scene->joints[body->legs[LEFT].upper].parent != NO_JOINT ||
        !bind_loose_vertices(ctx->arena, &scene->mesh, joint))
        return;
    Joint hips = {"hips", NO_JOINT, TRANSFORM_IDENTITY};
    hips.rest.translation = pair_midpoint(skeleton, body->legs);
    LIST_ADD(ctx->arena, *added, hips);
    body->hips = joint;
    note(ctx, "added a joint for the hips, to carry the parts that no joint moves");
}

bool add_missing_joints(Context *ctx, const BindSkeleton *skeleton, Body *body, Scene *scene) {
    if (!scene->mesh.first_influence || !pair_is_guessed(body->legs) ||
        scene->joint_count + LIMBS + body->extra_leg_count >= MAX_JOINTS)
        return false;
    NewJoints added = {0};
    add_ends(ctx, skeleton, body, &added);
    add_trunk(ctx, skeleton, body, scene, &added);
    if (!added.count)
        return false;
    const Scene old = *scene;
    scene->joint_count += added.count;
    scene->joints = NEW(ctx->arena, Joint, scene->joint_count);
    for (int j = 0; j < scene->joint_count; j++)
        scene->joints[j] = j < old.joint_count ? old.joints[j] : added.items[j - old.joint_count];
    widen_clips(ctx->arena, scene, (size_t)old.joint_count);
    return true;
}
