/* The hips drop by a smooth maximum of what the legs would need on even ground. terrain.c answers
 * for the rest. */
#include "walker/hip_height.h"

/* In leg lengths. */
#define LOPEI_JOG_DROP 0.012f       /* a blend of two cycles spans less than either */
#define LOPEI_JOG_BOUNCE 0.018f     /* the amplitude of the hips' bounce in a jog */
#define LOPEI_MAX_HIP_DROP 0.55f    /* the hips follow a foot no further down */
#define LOPEI_SWING_SLACK 0.06f     /* the spare length credited to a leg in mid-swing */
#define LOPEI_DROP_SMOOTHING 0.006f /* the hips start to drop this far before they must */
#define LOPEI_LEAN_DROP 0.2f        /* for each radian of lean */

/* Metres that the hips are lowered from the blended pose, before the feet are considered. */
static float base_hip_drop(const lope_walker *walker, const lopei_blend *blend) {
    const lopei_pace *pace = &blend->pace;
    const lopei_gait *gait = lopei_gait_of(walker);
    const lopei_posture *posture = &walker->internal.posture;
    float lean = lopei_length(lopei_v3(posture->pitch.value, 0, posture->roll.value));
    /* A walk is highest in mid-stance and a run lowest, so half way between the two they would
     * glide. A jog gets a run's bounce back. */
    bool from_walk = gait->foot_count == 2 && gait->cycles[pace->slower].stances->duty > 0.5f;
    float bounce = from_walk ? LOPEI_JOG_BOUNCE * (0.5f + lopei_cos(2 * walker->phase)) : 0;
    float jog = blend->jog * (LOPEI_JOG_DROP + bounce);
    /* Less amplitude lowers the top of the hips' bounce. Raise it back, or a slow walk crouches. */
    float slow_rise = (1 - pace->amplitude) * (1 - pace->idle) * gait->legs->bounce;
    return gait->legs->length * (LOPEI_LEAN_DROP * lean + jog) - slow_rise;
}

/* How far the hips must drop for a leg to get to its target; negative if it has length to spare. A
 * swinging leg needs no drop, but the hips would jerk if that changed at once: near each end of the
 * swing, the foot counts as being where it lifted off or where it will land. */
static float hip_drop_for(const lopei_leg_goal *goal) {
    lope_vec3 gap = lopei_sub(goal->chain.hip.origin, lopei_sub(goal->target.origin, goal->shift));
    gap.y += goal->clearance;
    gap.z += goal->overshoot;
    float square = goal->chain.max_length * goal->chain.max_length;
    float drop = gap.y - sqrtf(lopei_max(square - gap.x * gap.x - gap.z * gap.z, square / 2));
    return lopei_mix(drop, -LOPEI_SWING_SLACK * goal->chain.max_length, goal->swing_weight);
}

/* What holds the hips at their mean height. In the air they follow a parabola, with no bounce. */
static float drop_to_mean(const lopei_gait *gait, const lopei_pace *pace,
                          const lopei_leg_goal *goals) {
    float height = 0;
    for (int i = 0; i < gait->foot_count; i++)
        height += goals[i].chain.hip.origin.y / (float)gait->foot_count;
    float mean = lopei_mix(gait->cycles[pace->slower].hip_height,
                           gait->cycles[pace->faster].hip_height, pace->t);
    return height - mean;
}

float lopei_hip_drop(const lope_walker *walker, const lopei_blend *blend,
                     const lopei_carriage *carriage, const lopei_leg_goal *goals) {
    const lopei_gait *gait = lopei_gait_of(walker);
    float length = lopei_leg_length(gait), drop = base_hip_drop(walker, blend) + carriage->sink;
    for (int i = 0; i < gait->foot_count; i++)
        drop += lopei_smooth_ramp(hip_drop_for(&goals[i]) - drop, LOPEI_DROP_SMOOTHING * length);
    float hang = walker->internal.posture.flight.value * blend->procedural.flight *
                 (1 - blend->pace.idle) * (1 - walker->crouch);
    if (hang > 0)
        drop = lopei_mix(drop, drop_to_mean(gait, &blend->pace, goals) + carriage->sink, hang);
    return lopei_min(drop + walker->internal.terrain.drop.value, LOPEI_MAX_HIP_DROP * length);
}
