/* Rigid transforms of single joints in a pose: forward kinematics for one chain at a time. */
#ifndef LOPE_RIG_JOINTS_H
#define LOPE_RIG_JOINTS_H

#include "core/pose.h"
#include "rig/maths.h"

#include <string.h>

/* A joint's channels in a pose, for lopei_read_quat and the like. */
static inline float *lopei_rotation_in(const lope_pose *pose, int joint) {
    return pose->channels + lopei_rotation_offset(joint);
}

static inline float *lopei_translation_in(const lope_pose *pose, int joint) {
    return pose->channels + lopei_placement_offset(pose->character, joint);
}

/* A transform without scale. The legs of a gait are not scaled. */
typedef struct lopei_rigid {
    lope_quat rotation;
    lope_vec3 origin;
} lopei_rigid;

static inline lopei_rigid lopei_joint_local(const lope_pose *pose, int joint) {
    lopei_rigid rigid = {lopei_read_quat(lopei_rotation_in(pose, joint)),
                         lopei_read_vec3(lopei_translation_in(pose, joint))};
    return rigid;
}

static inline lopei_rigid lopei_compose(lopei_rigid parent, lopei_rigid rigid) {
    rigid.rotation = lopei_quat_mul(parent.rotation, rigid.rotation);
    rigid.origin = lopei_add(parent.origin, lopei_rotate(parent.rotation, rigid.origin));
    return rigid;
}

/* A joint's transform in the space of `top`: one of its ancestors, or LOPE_NONE for model space. */
static inline lopei_rigid lopei_joint_under(const lope_pose *pose, int joint, int top) {
    lopei_rigid rigid = lopei_joint_local(pose, joint);
    while ((joint = pose->character->parents[joint]) > top)
        rigid = lopei_compose(lopei_joint_local(pose, joint), rigid);
    return rigid;
}

static inline lopei_rigid lopei_joint_model(const lope_pose *pose, int joint) {
    return lopei_joint_under(pose, joint, LOPE_NONE);
}

/* Applies the inverse of a transform to a point. */
static inline lope_vec3 lopei_to_local(lopei_rigid rigid, lope_vec3 point) {
    return lopei_rotate(lopei_quat_inverse(rigid.rotation), lopei_sub(point, rigid.origin));
}

/* Whether a joint is `top` or one of its descendants. Every joint is under LOPE_NONE. */
static inline bool lopei_is_under(const lope_character *character, int joint, int top) {
    while (joint > top)
        joint = character->parents[joint];
    return joint == top;
}

/* A joint's rotation in model space; the identity for LOPE_NONE. */
LOPEI_PRIVATE lope_quat lopei_model_rotation(const lope_pose *pose, int joint);
/* Its position there, with every scale above it counted. */
LOPEI_PRIVATE lope_vec3 lopei_model_position(const lope_pose *pose, int joint);
/* Rotates a joint and its descendants about it, by a rotation in model space. LOPE_NONE is safe. */
LOPEI_PRIVATE void lopei_turn_joint(lope_pose *pose, int joint, lope_quat turn);
/* Moves them by a translation in model space. */
LOPEI_PRIVATE void lopei_shift_joint(lope_pose *pose, int joint, lope_vec3 shift);

/* Moves the whole pose likewise. */
LOPEI_PRIVATE void lopei_shift_roots(lope_pose *pose, lope_vec3 shift);

/* A character's bind pose, to read from. */
static inline lope_pose lopei_bind_pose(const lope_character *character) {
    lope_pose pose;
    memset(&pose, 0, sizeof pose);
    pose.character = character;
    pose.channels = character->rest;
    return pose;
}

#endif
