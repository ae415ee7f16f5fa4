/* Rigid transforms of single joints in a pose: forward kinematics for one chain at a time. */
#ifndef LOPE_WALKER_JOINTS_H
#define LOPE_WALKER_JOINTS_H

#include "core/pose.h"
#include "walker/maths.h"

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

/* Rotates a pose about the origin, and then translates it. */
LOPEI_PRIVATE void lopei_move_roots(lope_pose *pose, lope_quat rotation, lope_vec3 shift);

#endif
