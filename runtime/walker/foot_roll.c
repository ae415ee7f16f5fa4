/* A foot rolls about its ankle while its toes are up, and about its ball, with the toes flat, while
 * its heel is up. */
#include "walker/foot_roll.h"

#include "walker/terrain.h"

/* The fraction of a swing, at each end, over which the target blends between locked and FK. */
#define LOPEI_FK_BLEND 0.25f
#define LOPEI_HURDLE_BLEND 0.35f /* likewise, over which a foot rises to clear a stair */
/* The least that a foot lifts in a full step, as a fraction of the character's height. */
#define LOPEI_CLEARANCE 0.022f
/* Radians. */
#define LOPEI_FOLLOW_THROUGH                                                                       \
    0.35f /* a heel goes on rising this far after the foot has lifted off */
#define LOPEI_MAX_HEEL_RISE 1.0f
/* In leg lengths: the heel starts to rise this far before the leg would be straight. */
#define LOPEI_TIPTOE_SMOOTHING 0.04f

/* Radians, positive with the heel up. */
static float pitch_of_foot(const lopei_step *foot, const lopei_stance *stance) {
    if (foot->in_stance)
        return lopei_stance_pitch(stance, foot->progress);
    float rate = 2 * stance->lift_off_pitch / ((1 - LOPEI_FLAT_UNTIL) * stance->duty);
    float rise = rate * (1 - stance->duty) * foot->progress;
    rise /= 1 + fabsf(rise) / LOPEI_FOLLOW_THROUGH;
    return lopei_mix(stance->lift_off_pitch + rise, stance->landing_pitch,
                     lopei_smoothstep(foot->progress));
}

void lopei_roll_foot(const lope_walker *walker, const lopei_blend *blend, lope_quat to_leg_space,
                     int index, lopei_leg_goal *goal) {
    const lopei_leg *leg = &lopei_gait_of(walker)->legs[index];
    const lopei_step *foot = &walker->internal.steps[index];
    const lopei_pace *pace = &blend->pace;
    lopei_stance stance = blend->stances[index];
    lope_quat flat = lopei_nlerp(leg->flat, leg->idle.rotation, pace->idle);
    float pitch = pitch_of_foot(foot, &stance);
    lope_quat rolled = lopei_quat_mul(lopei_axis_angle(lopei_v3(1, 0, 0), pitch), flat);
    lope_vec3 to_ball = lopei_rotate(flat, leg->to_ball);
    lope_vec3 ankle = {0, lopei_mix(leg->ankle_height, leg->idle.translation.y, pace->idle), 0};
    goal->ball_height = ankle.y + to_ball.y;
    goal->toes = leg->toes;
    if (pitch > 0) {
        ankle = lopei_add(ankle, lopei_sub(to_ball, lopei_rotate(rolled, leg->to_ball)));
        goal->toes = lopei_quat_mul(lopei_quat_mul(lopei_quat_inverse(rolled), flat), leg->toes);
    }

    lope_quat to_foot = lopei_quat_mul(to_leg_space, foot->rotation);
    lope_vec3 floor_point =
        lopei_rotate(to_leg_space, lopei_sub(walker->feet[index].position, walker->position));
    float u = foot->in_stance ? 0 : foot->progress;
    /* A short step lifts less, so that a last small adjustment does not stamp. */
    float lift = LOPEI_CLEARANCE * walker->internal.character->height, v = 1 - u;
    float arch = 4 * u * v * (1 + v * v * v); /* it leaves promptly, and lands more gently */
    goal->clearance = arch * lift * foot->length / (foot->length + 2 * lift);
    if (foot->hurdle > 0)
        goal->clearance += foot->hurdle * lopei_smoothstep(u / LOPEI_HURDLE_BLEND) *
                           lopei_smoothstep(v / LOPEI_HURDLE_BLEND);
    goal->floor_point = floor_point;
    goal->floor_normal = lopei_rotate(to_foot, lopei_v3(0, 1, 0));
    goal->unevenness = floor_point.y - lopei_plane_height(walker, floor_point.x, floor_point.z);
    goal->pitch = pitch;
    goal->overshoot =
        (u < 0.5f ? -u : 1 - u) * (1 - stance.duty) * pace->stride * walker->internal.travel.along;
    goal->swing_weight =
        lopei_smoothstep(u / LOPEI_FK_BLEND) * lopei_smoothstep((1 - u) / LOPEI_FK_BLEND);
    goal->target.rotation = lopei_quat_mul(to_foot, rolled);
    goal->target.origin = lopei_add(floor_point, lopei_rotate(to_foot, ankle));
    goal->shift = lopei_v3(0, 0, 0);
    if (walker->ground) {
        lope_vec3 level = lopei_rotate(lopei_yaw_of(to_foot), ankle);
        lope_vec3 footprint = lopei_sub(floor_point, lopei_rotate(to_leg_space, foot->shift));
        footprint.y = 0;
        goal->shift = lopei_sub(goal->target.origin, lopei_add(footprint, level));
    }
    goal->target.origin.y += goal->clearance;
}

/* Soft IK: the heel takes up ever more of the distance, and what it cannot, the foot hovers by. */
void lopei_stand_on_tiptoe(const lopei_leg *leg, lopei_leg_goal *goal) {
    lopei_rigid *target = &goal->target;
    lope_vec3 gap = lopei_sub(goal->chain.hip.origin, target->origin);

    float most = lopei_max(-goal->unevenness, 0) + lopei_ground_length(goal->shift) / 2;
    float width = lopei_min(LOPEI_TIPTOE_SMOOTHING * leg->length, most / 2);
    float shortfall =
        lopei_smooth_ramp(lopei_length(gap) - goal->chain.max_length + width / 2, width);
    shortfall = (1 - goal->swing_weight) * lopei_min(shortfall, most);
    if (!(shortfall > 0))
        return;
    lope_vec3 to_ball = lopei_rotate(target->rotation, leg->to_ball);
    lope_vec3 axis = lopei_rotate(lopei_quat_mul(target->rotation, lopei_quat_inverse(leg->flat)),
                                  lopei_v3(1, 0, 0));
    float angle = shortfall / (lopei_length(to_ball) + LOPEI_TINY);
    angle /= 1 + angle / lopei_max(LOPEI_MAX_HEEL_RISE - goal->pitch, 0.1f);
    lope_quat turn = lopei_quat_of(lopei_scale(axis, angle), 2);
    lope_vec3 rise = lopei_sub(to_ball, lopei_rotate(turn, to_ball));
    lope_quat raised = lopei_quat_mul(turn, target->rotation);
    goal->toes =
        lopei_quat_mul(lopei_quat_mul(lopei_quat_inverse(raised), target->rotation), goal->toes);
    target->rotation = raised;
    gap = lopei_normalise(gap);
    float hover = lopei_max(shortfall - lopei_dot(rise, gap), 0);
    target->origin = lopei_add(target->origin, rise);
    target->origin.y += hover * shortfall / (shortfall + 2 * width);
}
