/* Reads and moves single joints of a pose in model space. */
#include "rig/joints.h"

lope_quat lopei_model_rotation(const lope_pose *pose, int joint) {
    lope_quat rotation = {0, 0, 0, 1};
    for (; joint != LOPE_NONE; joint = pose->character->parents[joint])
        rotation = lopei_quat_mul(lopei_read_quat(lopei_rotation_in(pose, joint)), rotation);
    return rotation;
}

lope_vec3 lopei_model_position(const lope_pose *pose, int joint) {
    lope_vec3 point = lopei_read_vec3(lopei_translation_in(pose, joint));
    while ((joint = pose->character->parents[joint]) != LOPE_NONE) {
        lopei_rigid local = lopei_joint_local(pose, joint);
        lope_vec3 scale = lopei_read_vec3(lopei_translation_in(pose, joint) + 3 * LOPEI_BLOCK);
        point = lopei_v3(point.x * scale.x, point.y * scale.y, point.z * scale.z);
        point = lopei_add(local.origin, lopei_rotate(local.rotation, point));
    }
    return point;
}

void lopei_turn_joint(lope_pose *pose, int joint, lope_quat turn) {
    if (joint == LOPE_NONE)
        return;
    lope_quat to_parent =
        lopei_quat_inverse(lopei_model_rotation(pose, pose->character->parents[joint]));
    lope_vec3 axis = lopei_rotate(to_parent, lopei_v3(turn.x, turn.y, turn.z));
    lope_quat local = {axis.x, axis.y, axis.z, turn.w};
    float *rotation = lopei_rotation_in(pose, joint);
    lopei_write_quat(rotation, lopei_quat_mul(local, lopei_read_quat(rotation)));
}

void lopei_shift_joint(lope_pose *pose, int joint, lope_vec3 shift) {
    lope_quat to_parent =
        lopei_quat_inverse(lopei_model_rotation(pose, pose->character->parents[joint]));
    float *origin = lopei_translation_in(pose, joint);
    lopei_write_vec3(origin, lopei_add(lopei_read_vec3(origin), lopei_rotate(to_parent, shift)));
}

void lopei_shift_roots(lope_pose *pose, lope_vec3 shift) {
    for (int j = 0; j < pose->character->root_end; j++) {
        float *origin = lopei_translation_in(pose, j);
        if (pose->character->parents[j] == LOPE_NONE)
            lopei_write_vec3(origin, lopei_add(lopei_read_vec3(origin), shift));
    }
}
