/* Aligns key poses, and sums them into a pose. */
#include "core/key_poses.h"

#include "core/algebra.h"

void lopei_align_channels(const lope_character *character, float *channels,
                          const float *reference) {
    for (int j = 0; j < character->joint_count; j++) {
        size_t at = lopei_rotation_offset(j);
        lope_quat rotation = lopei_read_quat(channels + at);
        if (lopei_quat_dot(rotation, lopei_read_quat(reference + at)) < 0)
            lopei_write_quat(channels + at, lopei_quat_scale(rotation, -1));
    }
}

void lopei_sum_keys(lope_pose *pose, const float *const *keys, const float *weights, int count) {
    pose->character->kernels.sum(pose->character, pose->channels, keys, weights, count);
    pose->layers[0].weight = pose->layers[1].weight = pose->jointless = 0;
}
