// Moves a clip's poses onto another skeleton, whose joints are bound and whose axes are known.
#include "rigging/retarget.h"

#include "scene/poser.h"

#include <stdlib.h>

typedef struct Mover {
    const Retarget *retarget;
    Poser from;
    versors *from_rotations, *to_rotations; // in world space
    mat4s *to_world;
    bool *travels;
} Mover;

void world_rotations(const Scene *scene, const Transform *pose, versors *world) {
    for (int j = 0; j < scene->joint_count; j++) {
        int parent = scene->joints[j].parent;
        world[j] =
            parent == NO_JOINT ? pose[j].rotation : glms_quat_mul(world[parent], pose[j].rotation);
    }
}

// A scale along the source's axes, along the joint's. It is exact for quarter turns.
static vec3s turn_scale(versors axes, vec3s scale) {
    mat3s turn = glms_quat_mat3(axes);
    vec3s stretch = glms_vec3_subs(scale, 1), turned;
    for (int i = 0; i < 3; i++)
        turned.raw[i] = 1 + glms_dot(glms_vec3_mul(turn.col[i], turn.col[i]), stretch);
    return turned;
}

// A point of the world in a parent's space. A parent scaled to nothing has only its origin.
static vec3s seen_from(mat4s parent, vec3s point) {
    const float flat = 1e-12f;
    return fabsf(glms_mat4_det(parent)) > flat ? matrix_point(glms_mat4_inv(parent), point)
                                               : v3(0, 0, 0);
}

static vec3s find_translation(const Mover *mover, int joint) {
    const Retarget *retarget = mover->retarget;
    const Joint *own = &retarget->to->joints[joint];
    int source = retarget->sources[joint];
    if (mover->travels[joint]) {
        vec3s place = glms_vec3_scale(poser_joint(&mover->from, source), retarget->scale);
        return own->parent == NO_JOINT ? place : seen_from(mover->to_world[own->parent], place);
    }
    const Joint *model = &retarget->from->joints[source];
    if (!retarget->same_body || retarget->sources[own->parent] != model->parent)
        return own->rest.translation;
    vec3s slide = glms_vec3_sub(mover->from.local[source].translation, model->rest.translation);
    slide = glms_quat_rotatev(glms_quat_conjugate(retarget->axes[own->parent]), slide);
    return glms_vec3_muladds(slide, retarget->scale, own->rest.translation);
}

static void move_pose(Mover *mover, Transform *pose) {
    const Retarget *retarget = mover->retarget;
    world_rotations(retarget->from, mover->from.local, mover->from_rotations);
    for (int j = 0; j < retarget->to->joint_count; j++) {
        int parent = retarget->to->joints[j].parent, source = retarget->sources[j];
        versors above = parent == NO_JOINT ? glms_quat_identity() : mover->to_rotations[parent];
        pose[j] = retarget->to->joints[j].rest;
        if (source != NO_JOINT) {
            versors world = glms_quat_mul(mover->from_rotations[source], retarget->axes[j]);
            pose[j].rotation =
                glms_quat_normalize(glms_quat_mul(glms_quat_conjugate(above), world));
            pose[j].translation = find_translation(mover, j);
            if (retarget->by_name)
                pose[j].scale = turn_scale(retarget->axes[j], mover->from.local[source].scale);
        }
        mat4s local = transform_matrix(pose[j]);
        mover->to_rotations[j] = glms_quat_mul(above, pose[j].rotation);
        mover->to_world[j] =
            parent == NO_JOINT ? local : glms_mat4_mul(mover->to_world[parent], local);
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

// A clip's feet stand at the heights that they get under in a tenth of its frames.
static void standing_in_clip(Arena *arena, Poser *poser, const Clip *clip,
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

// Moves a joint, and all below it, to a place in the world.
static void put_joint(Poser *poser, Transform *pose, int joint, vec3s place) {
    int parent = poser->scene->joints[joint].parent;
    pose[joint].translation = parent == NO_JOINT ? place : seen_from(poser->world[parent], place);
    poser_set(poser, pose);
}

// Where the source has its foot is not where another body's shin ends. The poser holds `pose`.
static void attach_loose_parts(const Retarget *retarget, Poser *poser, Transform *pose) {
    for (int i = 0; i < retarget->loose.count; i++) {
        Loose loose = retarget->loose.items[i];
        vec3s bound = matrix_origin(glms_mat4_inv(poser->inverse_bind[loose.joint]));
        vec3s on_carrier = matrix_point(poser->inverse_bind[loose.carrier], bound);
        put_joint(poser, pose, loose.joint, matrix_point(poser->world[loose.carrier], on_carrier));
    }
}

// Legs in proportion still leave another body's feet above or below the floor, because its feet
// and hips are not. So the hips move until the feet clear the floor as the source's do.
static void stand_on_floor(Arena *arena, Mover *mover, const Clip *clip, Transform *poses) {
    const float near_floor = 0.08f; // of the height: an ankle is lower
    const Retarget *retarget = mover->retarget;
    const Scene *to = retarget->to;
    float theirs[FOOT_POINTS], ours[FOOT_POINTS], soles = INFINITY;
    standing_in_clip(arena, &mover->from, clip, theirs);
    if (!to->has_bind_pose ||
        fabsf(fminf(theirs[ANKLE], theirs[BALL])) > near_floor * retarget->from->height)
        return;
    Poser poser = poser_new(arena, to);
    foot_heights(&poser, ours);
    int count, hips = to->body.hips;
    const vec3s *points = poser_points(&poser, &count);
    for (int i = 0; i < count; i++)
        soles = fminf(soles, points[i].y);
    for (int frame = 0; frame < clip->frame_count; frame++) {
        Transform *pose = poses + (size_t)frame * (size_t)to->joint_count;
        poser_seek(&mover->from, clip, frame);
        poser_set(&poser, pose);
        float wanted = retarget->scale * fmaxf(clearance(&mover->from, theirs), 0);
        float lift = wanted - clearance(&poser, ours) - soles;
        vec3s place = glms_vec3_add(poser_joint(&poser, hips), v3(0, isfinite(lift) ? lift : 0, 0));
        put_joint(&poser, pose, hips, place);
        attach_loose_parts(retarget, &poser, pose);
    }
}

Transform *retarget_poses(Arena *arena, const Retarget *retarget, const Clip *clip) {
    Arena work = {0};
    size_t count = (size_t)retarget->to->joint_count;
    Transform *poses = arena_new(arena, (size_t)clip->frame_count, count * sizeof *poses);
    Mover mover = {.retarget = retarget, .from = poser_new(&work, retarget->from)};
    mover.from_rotations = NEW(&work, versors, retarget->from->joint_count);
    mover.to_rotations = NEW(&work, versors, count);
    mover.to_world = NEW(&work, mat4s, count);
    mover.travels = NEW(&work, bool, count);
    for (int j = 0; j < retarget->to->joint_count; j++)
        mover.travels[j] = retarget_travels(retarget, j);
    Poser moved = poser_new(&work, retarget->to);
    for (int frame = 0; frame < clip->frame_count; frame++) {
        Transform *pose = poses + (size_t)frame * count;
        poser_seek(&mover.from, clip, frame);
        move_pose(&mover, pose);
        if (!retarget->same_body && retarget->loose.count) {
            poser_set(&moved, pose);
            attach_loose_parts(retarget, &moved, pose);
        }
    }
    if (!retarget->same_body && retarget_has_bodies(retarget))
        stand_on_floor(&work, &mover, clip, poses);
    arena_free(&work);
    return poses;
}
