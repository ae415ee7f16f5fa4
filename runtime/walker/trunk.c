/* Spreads a turn evenly along a chain of joints. */
#include "walker/trunk.h"

#include "rig/joints.h"

enum { LOPEI_MAX_CHAIN = 8 }; /* of a longer back or neck, only the upper joints bend */

lope_quat lopei_rotation_of(lopei_angles angles) {
    return lopei_quat_mul(lopei_facing(angles.yaw),
                          lopei_small_rotation(angles.pitch, 0, angles.roll));
}

/* Bends the joints from just above `base` to `top`. False if those are no chain. */
static bool bend_chain(lope_pose *pose, int base, int top, lopei_angles from, lopei_angles to) {
    if (base == LOPE_NONE || top <= base || !lopei_is_under(pose->character, top, base))
        return false;
    int chain[LOPEI_MAX_CHAIN], count = 0;
    for (int j = top; j != base && count < LOPEI_MAX_CHAIN; j = pose->character->parents[j])
        chain[count++] = j;
    lope_quat below = lopei_rotation_of(from);
    for (int i = count - 1; i >= 0; i--) {
        float t = (float)(count - i) / (float)count;
        lopei_angles angles = {lopei_mix(from.pitch, to.pitch, t), lopei_mix(from.yaw, to.yaw, t),
                               lopei_mix(from.roll, to.roll, t)};
        lope_quat rotation = lopei_rotation_of(angles);
        lopei_turn_joint(pose, chain[i], lopei_quat_mul(rotation, lopei_quat_inverse(below)));
        below = rotation;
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
