/* Builds a walker's pose, as a pure function of its state, in stages: blend, layers, posture, foot
 * lock, and the IK of the hands and the head. That comes last because the lock moves the hips. */
#include "rig/joints.h"
#include "walker/attention.h"
#include "walker/foot_lock.h"
#include "walker/layer_blend.h"
#include "walker/posture.h"

void lope_walker_pose(const lope_walker *walker, lope_pose *pose, lope_pose *spare) {
    const lopei_gait *gait = lopei_gait_of(walker);
    if (!gait) {
        lope_sample(pose, LOPE_NONE, 0, LOPE_HOLD);
        return;
    }
    lopei_blend blend;
    lopei_choose_blend(walker, &blend);
    lopei_blend_keys(walker, &blend, pose);

    lopei_cover cover = {0, 0, {0, 0}, {0, 0, 0, 0}};
    if (spare && spare != pose && walker->internal.playing_count)
        lopei_blend_layers(walker, pose, spare, &cover);

    lopei_carriage carriage;
    lopei_apply_posture(walker, &blend, &cover, pose, &carriage);
    if (blend.free_legs > 0) { /* a jump's keys take over the legs as a clip does */
        cover.hips = lopei_mix(cover.hips, 1, blend.free_legs);
        for (int foot = 0; foot < gait->foot_count; foot++)
            cover.legs[foot] = lopei_mix(cover.legs[foot], 1, blend.free_legs);
    }
    if (gait->locks_feet)
        lopei_lock_feet(walker, &blend, &cover, &carriage, pose);
    if (carriage.leg_yaw != 0 || carriage.lag != 0) /* from leg space to model space */
        lopei_move_roots(pose, lopei_facing(carriage.leg_yaw), lopei_v3(0, -carriage.lag, 0));
    lopei_apply_attention(walker, pose);
}

lope_mat4 lope_walker_matrix(const lope_walker *walker) {
    lope_transform world = {lopei_facing(walker->heading), walker->position, {1, 1, 1}};
    return lopei_matrix_of(world);
}

void lope_walker_to_world(const lope_walker *walker, lope_pose *pose) {
    lopei_move_roots(pose, lopei_facing(walker->heading), walker->position);
}
