// Transfers a clip's poses to the target skeleton, once its joints are bound and their axes known.
#include "rigging/retarget/retarget.h"

#include "scene/poser.h"

#include <stdlib.h>

typedef struct PoseTransfer {
    const Retarget *retarget;
    Poser from;
    versors *from_rotations, *to_rotations; // in world space
    mat4s *to_world;
    bool *takes_position;
} PoseTransfer;

void world_rotations(const Scene *scene, const Transform *pose, versors *world) {
    for (int j = 0; j < scene->joint_count; j++) {
        int parent = scene->joints[j].parent;
        world[j] =
            parent == NO_JOINT ? pose[j].rotation : glms_quat_mul(world[parent], pose[j].rotation);
    }
}

// Converts a scale along the source joint's axes to the target joint's. Exact for quarter turns.
static vec3s rotate_scale(versors axes, vec3s scale) {
    mat3s turn = glms_quat_mat3(axes);
    vec3s stretch = glms_vec3_subs(scale, 1), turned;
    for (int i = 0; i < 3; i++)
        turned.raw[i] = 1 + glms_dot(glms_vec3_mul(turn.col[i], turn.col[i]), stretch);
    return turned;
}

// Takes a point from world space to a parent's. A parent scaled to nothing gives its origin.
static vec3s to_parent_space(mat4s parent, vec3s point) {
    const float singular = 1e-12f;
    return fabsf(glms_mat4_det(parent)) > singular ? matrix_point(glms_mat4_inv(parent), point)
                                                   : v3(0, 0, 0);
}

static vec3s find_translation(const PoseTransfer *transfer, int joint) {
    const Retarget *retarget = transfer->retarget;
    const Joint *target = &retarget->to->joints[joint];
    int source = retarget->sources[joint];
    if (transfer->takes_position[joint]) {
        vec3s position = glms_vec3_scale(poser_joint(&transfer->from, source), retarget->scale);
        return target->parent == NO_JOINT
                   ? position
                   : to_parent_space(transfer->to_world[target->parent], position);
    }
    const Joint *source_joint = &retarget->from->joints[source];
    if (!retarget->same_body || retarget->sources[target->parent] != source_joint->parent)
        return target->rest.translation;
    vec3s offset =
        glms_vec3_sub(transfer->from.local[source].translation, source_joint->rest.translation);
    offset = glms_quat_rotatev(glms_quat_conjugate(retarget->axes[target->parent]), offset);
    return glms_vec3_muladds(offset, retarget->scale, target->rest.translation);
}

// A limb of one bone points from where the source's starts to where it ends, however that bends.
static versors aim_one_bone_limb(const PoseTransfer *transfer, int joint, versors world) {
    const Retarget *retarget = transfer->retarget;
    for (int i = 0; !retarget->same_body && retarget_has_bodies(retarget) && i < LIMBS; i++) {
        const Limb *to = body_limb(&retarget->to->body, i),
                   *from = body_limb(&retarget->from->body, i);
        if (to->upper != joint || !limb_is_one_bone(to) || from->upper == NO_JOINT ||
            retarget->to->joints[to->end].parent != joint)
            continue;
        vec3s now = glms_quat_rotatev(world, retarget->to->joints[to->end].rest.translation);
        vec3s wanted = glms_vec3_sub(poser_joint(&transfer->from, from->end),
                                     poser_joint(&transfer->from, from->upper));
        return glms_quat_mul(glms_quat_from_vecs(glms_normalize(now), glms_normalize(wanted)),
                             world);
    }
    return world;
}

static void transfer_pose(PoseTransfer *transfer, Transform *pose) {
    const Retarget *retarget = transfer->retarget;
    world_rotations(retarget->from, transfer->from.local, transfer->from_rotations);
    for (int j = 0; j < retarget->to->joint_count; j++) {
        int parent = retarget->to->joints[j].parent, source = retarget->sources[j];
        versors parent_rotation =
            parent == NO_JOINT ? glms_quat_identity() : transfer->to_rotations[parent];
        pose[j] = retarget->to->joints[j].rest;
        if (source != NO_JOINT) {
            versors world = glms_quat_mul(transfer->from_rotations[source], retarget->axes[j]);
            world = aim_one_bone_limb(transfer, j, world);
            pose[j].rotation =
                glms_quat_normalize(glms_quat_mul(glms_quat_conjugate(parent_rotation), world));
            pose[j].translation = find_translation(transfer, j);
            if (retarget->by_name)
                pose[j].scale = rotate_scale(retarget->axes[j], transfer->from.local[source].scale);
        }
        mat4s local = transform_matrix(pose[j]);
        transfer->to_rotations[j] = glms_quat_mul(parent_rotation, pose[j].rotation);
        transfer->to_world[j] =
            parent == NO_JOINT ? local : glms_mat4_mul(transfer->to_world[parent], local);
    }
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

enum { ANKLE, BALL, FOOT_POINTS };

// The height of the lower ankle and of the lower ball. A rig without one has it infinitely high.
static void foot_heights(const Poser *poser, float heights[FOOT_POINTS]) {
    heights[ANKLE] = heights[BALL] = INFINITY;
    for (int side = LEFT; side <= RIGHT; side++) {
        const Limb *leg = &poser->scene->body.legs[side];
        const int joints[FOOT_POINTS] = {leg->end, leg->ball};
        for (int i = 0; i < FOOT_POINTS; i++)
            if (joints[i] != NO_JOINT)
                heights[i] = fminf(heights[i], poser_joint(poser, joints[i]).y);
    }
}

// How far the feet are above the floor, given their heights when they stand on it.
static float clearance(const Poser *poser, const float standing[FOOT_POINTS]) {
    float now[FOOT_POINTS];
    foot_heights(poser, now);
    return fminf(now[ANKLE] - standing[ANKLE], now[BALL] - standing[BALL]); // fminf skips a NaN
}

// The heights of a clip's feet when they are on the floor: their 10th percentile.
static void find_standing_heights(Arena *arena, Poser *poser, const Clip *clip,
                                  float standing[FOOT_POINTS]) {
    float *heights = NEW(arena, float, clip->frame_count);
    for (int i = 0; i < FOOT_POINTS; i++) {
        for (int frame = 0; frame < clip->frame_count; frame++) {
            poser_seek(poser, clip, frame);
            float now[FOOT_POINTS];
            foot_heights(poser, now);
            heights[frame] = now[i];
        }
        qsort(heights, (size_t)clip->frame_count, sizeof *heights, compare_floats);
        standing[i] = heights[clip->frame_count / 10];
    }
}

// Moves a joint, with its descendants, to a position in world space.
static void set_world_position(Poser *poser, Transform *pose, int joint, vec3s position) {
    int parent = poser->scene->joints[joint].parent;
    pose[joint].translation =
        parent == NO_JOINT ? position : to_parent_space(poser->world[parent], position);
    poser_set(poser, pose);
}

// Puts each detached part back on its anchor, as in the bind pose: with other bone lengths, the
// source's foot is not where the shin ends. The poser holds `pose`.
static void reattach_parts(const Retarget *retarget, Poser *poser, Transform *pose) {
    for (int i = 0; i < retarget->detached.count; i++) {
        DetachedPart detached = retarget->detached.items[i];
        vec3s bind_position = matrix_origin(glms_mat4_inv(poser->inverse_bind[detached.joint]));
        vec3s on_anchor = matrix_point(poser->inverse_bind[detached.anchor], bind_position);
        set_world_position(poser, pose, detached.joint,
                           matrix_point(poser->world[detached.anchor], on_anchor));
    }
}

// Scaling by leg length still leaves the target's feet above or below the floor, as its feet and
// hips have other proportions. So the hips move until the feet clear the floor as the source's do.
static void stand_on_floor(Arena *arena, PoseTransfer *transfer, const Clip *clip,
                           Transform *poses) {
    const float near_floor = 0.08f; // of the height: an ankle is lower
    const Retarget *retarget = transfer->retarget;
    const Scene *to = retarget->to;
    float source_standing[FOOT_POINTS], target_standing[FOOT_POINTS], lowest_point = INFINITY;
    find_standing_heights(arena, &transfer->from, clip, source_standing);
    if (!to->has_bind_pose || fabsf(fminf(source_standing[ANKLE], source_standing[BALL])) >
                                  near_floor * retarget->from->height)
        return;
    Poser poser = poser_new(arena, to);
    foot_heights(&poser, target_standing);
    int count, hips = to->body.hips;
    const vec3s *points = poser_points(&poser, &count);
    for (int i = 0; i < count; i++)
        lowest_point = fminf(lowest_point, points[i].y);
    for (int frame = 0; frame < clip->frame_count; frame++) {
        Transform *pose = poses + (size_t)frame * (size_t)to->joint_count;
        poser_seek(&transfer->from, clip, frame);
        poser_set(&poser, pose);
        float wanted = retarget->scale * fmaxf(clearance(&transfer->from, source_standing), 0);
        float lift = wanted - clearance(&poser, target_standing) - lowest_point;
        vec3s position =
            glms_vec3_add(poser_joint(&poser, hips), v3(0, isfinite(lift) ? lift : 0, 0));
        set_world_position(&poser, pose, hips, position);
        reattach_parts(retarget, &poser, pose);
    }
}

Transform *retarget_poses(Arena *arena, const Retarget *retarget, const Clip *clip) {
    Arena work = {0};
    size_t count = (size_t)retarget->to->joint_count;
    Transform *poses = arena_new(arena, (size_t)clip->frame_count, count * sizeof *poses);
    PoseTransfer transfer = {.retarget = retarget, .from = poser_new(&work, retarget->from)};
    transfer.from_rotations = NEW(&work, versors, retarget->from->joint_count);
    transfer.to_rotations = NEW(&work, versors, count);
    transfer.to_world = NEW(&work, mat4s, count);
    transfer.takes_position = NEW(&work, bool, count);
    for (int j = 0; j < retarget->to->joint_count; j++)
        transfer.takes_position[j] = retarget_takes_position(retarget, j);
    Poser moved = poser_new(&work, retarget->to);
    for (int frame = 0; frame < clip->frame_count; frame++) {
        Transform *pose = poses + (size_t)frame * count;
        poser_seek(&transfer.from, clip, frame);
        transfer_pose(&transfer, pose);
        if (!retarget->same_body && retarget->detached.count) {
            poser_set(&moved, pose);
            reattach_parts(retarget, &moved, pose);
        }
    }
    if (!retarget->same_body && retarget_has_bodies(retarget))
        stand_on_floor(&work, &transfer, clip, poses);
    arena_free(&work);
    return poses;
}
