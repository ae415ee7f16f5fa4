/* Moves a whole pose, by its root joints. */
#include "walker/joints.h"

void lopei_move_roots(lope_pose *pose, lope_quat rotation, lope_vec3 shift) {
    for (int j = 0; j < pose->character->root_end; j++) {
        if (pose->character->parents[j] != LOPE_NONE)
            continue;
        lopei_rigid root = lopei_joint_local(pose, j);
        lopei_write_quat(lopei_rotation_in(pose, j), lopei_quat_mul(rotation, root.rotation));
        lopei_write_vec3(lopei_translation_in(pose, j),
                         lopei_add(lopei_rotate(rotation, root.origin), shift));
    }
}
