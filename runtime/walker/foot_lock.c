/* Foot locking: chooses each ankle's IK target, and lowers the hips until the legs can get there.
 *
 * In stance the target is the foot as feet.c has it. In swing it blends to the animated (FK) foot,
 * which has this character's own kick and knee fold, and back again in time for the landing. */
#include "walker/foot_lock.h"

#include "walker/foot_roll.h"
#include "walker/hip_height.h"
#include "walker/swing.h"
#include "walker/terrain.h"

/* In leg lengths. */
#define LOPEI_MAX_EXTENSION 0.998f    /* any straighter, and the knee pops */
#define LOPEI_EXTENSION_MARGIN 0.006f /* taken off that for a walk, and again for a run */

/* Lowers the pose and tilts it to the ground, and the goals' chains with it. */
static void lower_body(const lope_walker *walker, float drop, lope_pose *pose,
                       lopei_leg_goal *goals) {
    lopei_leg_goal *end = goals + lopei_gait_of(walker)->foot_count;
    lopei_shift_roots(pose, lopei_v3(0, -drop, 0));
    for (lopei_leg_goal *goal = goals; goal < end; goal++) {
        goal->chain.hip.origin.y -= drop;
        goal->chain.knee.origin.y -= drop;
        goal->chain.ankle.origin.y -= drop;
    }
    if (!lopei_is_tilted(walker))
        return;
    lopei_rigid tilt = lopei_tilt_of(walker);
    lopei_move_roots(pose, tilt.rotation, tilt.origin);
    for (lopei_leg_goal *goal = goals; goal < end; goal++) {
        goal->chain.hip = lopei_compose(tilt, goal->chain.hip);
        goal->chain.knee = lopei_compose(tilt, goal->chain.knee);
        goal->chain.ankle = lopei_compose(tilt, goal->chain.ankle);
    }
}

/* Gives a leg back, by `weight`, to the clip that the pose has on it. */
static void release_leg(const lope_pose *pose, const lopei_leg *leg, float weight, float drop,
                        lopei_leg_goal *goal) {
    lope_vec3 ankle = goal->chain.ankle.origin;
    ankle.y += drop * (1 - weight);
    goal->target.origin = lopei_lerp(goal->target.origin, ankle, weight);
    goal->target.rotation = lopei_nlerp(goal->target.rotation, goal->chain.ankle.rotation, weight);
    goal->toes = lopei_nlerp(goal->toes, lope_get_joint(pose, leg->ball).rotation, weight);
}

void lopei_lock_feet(const lope_walker *walker, const lopei_blend *blend, const lopei_cover *cover,
                     const lopei_carriage *carriage, lope_pose *pose) {
    const lopei_gait *gait = lopei_gait_of(walker);
    lopei_leg_goal goals[LOPE_MAX_FEET];
    lope_quat to_leg_space = lopei_facing(-walker->heading - carriage->leg_yaw);
    float max_extension =
        LOPEI_MAX_EXTENSION - LOPEI_EXTENSION_MARGIN * lopei_min(walker->blend, 2);
    for (int i = 0; i < gait->foot_count; i++) {
        lopei_find_leg_chain(pose, &gait->legs[i], lopei_mix(max_extension, 1, cover->legs[i]),
                             &goals[i].chain);
        lopei_roll_foot(walker, blend, to_leg_space, i, &goals[i]);
    }
    float drop = lopei_hip_drop(walker, blend, carriage, goals) * (1 - cover->hips);
    lower_body(walker, drop, pose, goals);

    for (int i = 0; i < gait->foot_count; i++) {
        if (walker->ground)
            lopei_stand_on_tiptoe(&gait->legs[i], &goals[i]);
        if (goals[i].swing_weight > 0)
            lopei_shape_swing(walker, blend, carriage, pose, i, goals);
    }
    for (int i = 0; i < gait->foot_count; i += 2)
        lopei_keep_ankles_apart(walker, &goals[i], &goals[i + 1]);

    for (int i = 0; i < gait->foot_count; i++) {
        const lopei_leg *leg = &gait->legs[i];
        lopei_leg_goal *goal = &goals[i];
        if (cover->legs[i] == 1)
            continue;
        if (carriage->tuck != 0 || carriage->toe_point != 0)
            lopei_tuck_leg(carriage, i, goal);
        if (cover->legs[i] > 0)
            release_leg(pose, leg, cover->legs[i], drop, goal);
        lopei_solve_leg(pose, leg, &goal->chain, &goal->target);
        if (leg->ball != LOPE_NONE)
            lopei_write_quat(lopei_rotation_in(pose, leg->ball), goal->toes);
    }
}
