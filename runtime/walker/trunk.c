/* Spreads a turn evenly along a chain of joints. */
#include "walker/trunk.h"

#include "rig/joints.h"

enum { LOPEI_MAX_CHAIN = 8 }; /* of a longer back or neck, only the upper joints bend */

lope_quat lopei_rotation_of(lopei_angles angles) {
    if (angles.pitch == 0 && angles.roll == 0)
        return lopei_facing(angles.yaw);
    return lopei_quat_mul(lopei_facing(angles.yaw),
                          lopei_small_rotation(angles.pitch, 0, angles.roll));
}

/* One of `count` equal parts of a turn. Half is exact, and a blend toward that is as good. */
static lope_quat part_of(lope_quat turn, int count) {
    if (count == 1)
        return turn;
    float one = turn.w < 0 ? -1.0f : 1.0f; /* the identity that is the short way round */
    lope_quat half = lopei_quat_of(lopei_v3(turn.x, turn.y, turn.z), turn.w + one);
    return lopei_nlerp(lopei_identity().rotation, half, 2 / (float)count);
}

/* Bends the joints from just above `base` to `top`. False if those are no chain. */
static bool bend_chain(lope_pose *pose, int base, int top, lopei_angles from, lopei_angles to) {
    if (base == LOPE_NONE || top <= base || !lopei_is_under(pose->character, top, base))
        return false;
    if (from.pitch == to.pitch && from.yaw == to.yaw && from.roll == to.roll)
        return true;
    int chain[LOPEI_MAX_CHAIN], count = 0;
    for (; top != base && count < LOPEI_MAX_CHAIN; top = pose->character->parents[top])
        chain[count++] = top;
    lope_quat turn = part_of(
        lopei_quat_mul(lopei_rotation_of(to), lopei_quat_inverse(lopei_rotation_of(from))), count);
    /* A turn leaves its own axis alone, so that is only carried from each joint's space to the
     * next. */
    lope_quat parent = lopei_model_rotation(pose, top);
    lope_vec3 axis = {turn.x, turn.y, turn.z};
    while (count--) {
        float *rotation = lopei_rotation_in(pose, chain[count]);
        axis = lopei_rotate(lopei_quat_inverse(parent), axis);
        lope_quat local = {axis.x, axis.y, axis.z, turn.w};
        parent = lopei_read_quat(rotation);
        lopei_write_quat(rotation, lopei_quat_mul(local, parent));
    }
    return true;
}

void lopei_bend_trunk(lope_pose *pose, const lope_body *body, lopei_angles hips, lopei_angles chest,
                      lopei_angles head) {
    if (bend_chain(pose, body->hips, body->chest, hips, chest))
        bend_chain(pose, body->chest, body->head, chest, head);
    else
        bend_chain(pose, body->hips, body->head, hips, head);
}
