/* Foot locking: chooses each ankle's IK target, and lowers the hips until the legs can get there.
 *
 * In stance the target is the foot as feet.c has it. In swing it blends to the animated (FK) foot,
 * which has this character's own kick and knee fold, and back again in time for the landing. */
#include "walker/foot_lock.h"

#include "walker/leg_ik.h"

/* The fraction of a swing, at each end, over which the target blends between locked and FK. */
#define LOPEI_FK_BLEND 0.25f
/* The least that a foot lifts in a full step, as a fraction of the character's height. */
#define LOPEI_CLEARANCE 0.022f
/* In leg lengths. */
#define LOPEI_MAX_EXTENSION 0.998f    /* any straighter, and the knee pops */
#define LOPEI_EXTENSION_MARGIN 0.006f /* taken off that for a walk, and again for a run */
#define LOPEI_JOG_DROP 0.012f        /* of the hips: a blend of two cycles spans less than either */
#define LOPEI_JOG_BOUNCE 0.018f      /* the amplitude of the hips' bounce in a jog */
#define LOPEI_MAX_HIP_DROP 0.6f      /* the hips follow a foot no further down */
#define LOPEI_HALF_OVERSHOOT 0.3f    /* an overshoot of this size is halved for the knee's bend */
#define LOPEI_SWING_SLACK 0.06f      /* the spare length credited to a leg in mid-swing */
#define LOPEI_DROP_SMOOTHING 0.006f  /* the hips start to drop this far before they must */
#define LOPEI_DETOUR_SMOOTHING 0.02f /* a detour eases in over twice this */
#define LOPEI_HALF_TRACK 0.15f       /* the distance from the midline that a foot needs */
#define LOPEI_LEAN_DROP 0.2f         /* of the hips, for each radian of lean */
#define LOPEI_TUCKED_LENGTH 0.52f    /* from hip to ankle, in a full tuck */
#define LOPEI_TUCK_STAGGER 0.12f     /* one knee comes up this much further than the other */
/* Radians that a heel goes on rising after the foot has lifted off. */
#define LOPEI_FOLLOW_THROUGH 0.35f

/* One leg of the blended pose, and where its ankle is to go. Model space, and metres. */
typedef struct lopei_leg_goal {
    lopei_leg_chain chain;
    lopei_rigid target;
    lope_quat toes;                      /* the ball's local rotation at the target */
    float swing_weight;                  /* 0 in stance, rising to 1 in mid-swing */
    float clearance;                     /* the least height of the foot above the floor */
    float ball_height;                   /* above the floor, while the foot is flat */
    lope_vec3 floor_point, floor_normal; /* under the foot */
    float side_margin; /* how much further from the midline its stance is than it needs to be */
    float crossing;    /* how far a turn has left it from its stance, toward the other foot */
    float overshoot;   /* the body's travel until it lands, or (negative) since it lifted off */
} lopei_leg_goal;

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

/* Sets the locked target, by rolling the foot where the walker has it: about the ankle while the
 * toes are up, and about the ball, with the toes flat, while the heel is up. */
static void roll_foot(const lope_walker *walker, const lopei_blend *blend, lope_quat to_model,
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

    lope_quat to_foot = lopei_quat_mul(to_model, foot->rotation);
    lope_vec3 floor_point =
        lopei_rotate(to_model, lopei_sub(walker->feet[index].position, walker->position));
    float u = foot->in_stance ? 0 : foot->progress;
    /* A short step lifts less, so that a last small adjustment does not stamp. */
    float lift = LOPEI_CLEARANCE * walker->internal.character->height, v = 1 - u;
    float arch = 4 * u * v * (1 + v * v * v); /* it leaves promptly, and lands more gently */
    goal->clearance = arch * lift * foot->length / (foot->length + 2 * lift);
    goal->floor_point = floor_point;
    goal->floor_normal = lopei_rotate(to_foot, lopei_v3(0, 1, 0));
    goal->side_margin =
        lopei_max(0, -lopei_inward(index) * stance.x - LOPEI_HALF_TRACK * leg->length);
    goal->crossing = lopei_inward(index) * (floor_point.x - stance.x);
    goal->overshoot =
        (u < 0.5f ? -u : 1 - u) * (1 - stance.duty) * pace->stride * walker->internal.travel.along;
    goal->swing_weight =
        lopei_smoothstep(u / LOPEI_FK_BLEND) * lopei_smoothstep((1 - u) / LOPEI_FK_BLEND);
    goal->target.rotation = lopei_quat_mul(to_foot, rolled);
    goal->target.origin = lopei_add(floor_point, lopei_rotate(to_foot, ankle));
    goal->target.origin.y += goal->clearance;
}

/* How far the hips must drop for a leg to get to its target; negative if it has length to spare. A
 * swinging leg needs no drop, but the hips would jerk if that changed at once: near each end of the
 * swing, the foot counts as being where it lifted off or where it will land. */
static float hip_drop_for(const lopei_leg_goal *goal) {
    lope_vec3 gap = lopei_sub(goal->chain.hip.origin, goal->target.origin);
    gap.y += goal->clearance;
    gap.z += goal->overshoot;
    float square = goal->chain.max_length * goal->chain.max_length;
    float drop = gap.y - sqrtf(lopei_max(square - gap.x * gap.x - gap.z * gap.z, square / 2));
    return lopei_mix(drop, -LOPEI_SWING_SLACK * goal->chain.max_length, goal->swing_weight);
}

/* How bent a leg is when it spans `gap`: about the sine of half the knee's angle. With some
 * `softness` (soft IK) it never quite straightens, however wide the gap. */
static float bend_for(lope_vec3 gap, float max_length, float softness) {
    float slack = 1 - lopei_dot(gap, gap) / (max_length * max_length);
    return sqrtf(lopei_clamp((slack + sqrtf(slack * slack + softness * softness)) / 2, 0, 1));
}

/* Metres outward. In a turn the body passes over the planted foot; the other must go round it. */
static float detour_of(const lopei_leg_goal *goal, const lopei_leg_goal *other, float fk_weight) {
    float width = LOPEI_DETOUR_SMOOTHING * goal->chain.max_length;
    float intrusion =
        (1 - other->swing_weight) * other->crossing + (1 - fk_weight) * goal->crossing;
    return goal->swing_weight * lopei_smooth_ramp(intrusion - goal->side_margin - width, width);
}

/* Blends a swinging foot's target toward the FK foot. It blends the leg's direction and its bend:
 * a straight line between the two ankles would make the knee pop. */
static void blend_toward_fk(const lope_pose *pose, const lopei_leg *leg, float fk_weight,
                            float detour, const lopei_carriage *carriage, lopei_leg_goal *goal) {
    lope_vec3 locked = lopei_sub(goal->target.origin, goal->chain.hip.origin);
    lope_vec3 fk = lopei_sub(goal->chain.ankle.origin, goal->chain.hip.origin);
    fk.y += goal->floor_point.y + carriage->sink;
    fk.z += carriage->setback;

    /* Just off the ground the foot trails or leads further than the leg is long. The bend
     * discounts more and more of that, so that the knee stops straightening before it locks. */
    lope_vec3 discounted = locked;
    discounted.z -= (1 - goal->swing_weight) * goal->overshoot * fabsf(goal->overshoot) /
                    (fabsf(goal->overshoot) + LOPEI_HALF_OVERSHOOT * leg->length);
    float bend = lopei_mix(
        bend_for(discounted, goal->chain.max_length, goal->clearance / goal->chain.max_length),
        bend_for(fk, goal->chain.max_length, 0), fk_weight);
    lope_vec3 direction = lopei_lerp(locked, fk, fk_weight);
    direction.x += detour;
    direction = lopei_normalise(direction);
    lopei_rigid *target = &goal->target;
    target->origin =
        lopei_add(goal->chain.hip.origin,
                  lopei_scale(direction, goal->chain.max_length * sqrtf(1 - bend * bend)));
    target->rotation = lopei_nlerp(target->rotation, goal->chain.ankle.rotation, fk_weight);
    goal->toes = lopei_nlerp(goal->toes, lope_get_joint(pose, leg->ball).rotation, fk_weight);
}

/* Raises a swinging foot's target until its ankle, ball and toe tip clear the floor, which a few
 * keys cannot guarantee. The toes are taken to be half as long as the foot. */
static void clear_floor(const lopei_leg *leg, lopei_leg_goal *goal) {
    lopei_rigid *target = &goal->target;
    lope_quat toes =
        lopei_quat_mul(target->rotation, lopei_quat_mul(goal->toes, lopei_quat_inverse(leg->toes)));
    lope_quat tilt = lopei_quat_mul(toes, lopei_quat_inverse(leg->flat));
    lope_vec3 to_tip = lopei_rotate(tilt, lopei_v3(0, 0, lopei_length(leg->to_ball) / 2));
    lope_vec3 to_ball = lopei_rotate(target->rotation, leg->to_ball);
    float tip = lopei_dot(goal->floor_normal, to_tip);
    float ball = lopei_dot(goal->floor_normal, to_ball) - goal->ball_height;
    float lowest = lopei_max(leg->ankle_height, -ball - lopei_min(tip, 0));
    float height = lopei_dot(goal->floor_normal, lopei_sub(target->origin, goal->floor_point));
    float shortfall = goal->clearance + lowest - height;
    float weight = lopei_min(1, 3 * goal->swing_weight); /* full for most of the swing */
    target->origin.y += weight * lopei_smooth_ramp(shortfall, goal->clearance / 2 + LOPEI_TINY);
}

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
    return gait->legs->length * (LOPEI_LEAN_DROP * lean + jog) - slow_rise +
           posture->slope_drop.value;
}

static void lower_chain(lopei_leg_chain *chain, float drop) {
    chain->hip.origin.y -= drop;
    chain->knee.origin.y -= drop;
    chain->ankle.origin.y -= drop;
}

/* In the air, draws a foot up toward its hip and lets it hang. */
static void tuck_leg(const lopei_carriage *carriage, int foot, lopei_leg_goal *goal) {
    lope_vec3 hip = goal->chain.hip.origin, span = lopei_sub(goal->target.origin, hip);
    float length = lopei_length(span) + LOPEI_TINY, leg = goal->chain.max_length;
    float stagger = -lopei_inward(foot) * LOPEI_TUCK_STAGGER * leg;
    float tucked = LOPEI_TUCKED_LENGTH * leg + LOPEI_TUCK_STAGGER * leg / 2 - stagger / 2;
    float shorter = carriage->tuck * lopei_smooth_ramp(length - tucked, leg / 10);
    goal->target.origin = lopei_add(hip, lopei_scale(span, 1 - shorter / length));
    goal->target.origin.z += carriage->tuck * stagger;
    float hang = carriage->toe_point * (1 - goal->swing_weight);
    goal->target.rotation = lopei_quat_mul(lopei_small_rotation(hang, 0, 0), goal->target.rotation);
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
    float length = lopei_leg_length(gait), drop = base_hip_drop(walker, blend) + carriage->sink;
    float max_extension =
        LOPEI_MAX_EXTENSION - LOPEI_EXTENSION_MARGIN * lopei_min(walker->blend, 2);

    /* The hips drop by a smooth maximum of what the legs need. */
    for (int i = 0; i < gait->foot_count; i++) {
        lopei_find_leg_chain(pose, &gait->legs[i], lopei_mix(max_extension, 1, cover->legs[i]),
                             &goals[i].chain);
        roll_foot(walker, blend, to_leg_space, i, &goals[i]);
        drop += lopei_smooth_ramp(hip_drop_for(&goals[i]) - drop, LOPEI_DROP_SMOOTHING * length);
    }
    drop = lopei_min(drop, LOPEI_MAX_HIP_DROP * length) * (1 - cover->hips);
    lopei_move_roots(pose, lopei_identity().rotation, lopei_v3(0, -drop, 0));

    /* Under low hips there is no room for a run's kick. */
    float trust = blend->swing_from_keys * (1 - lopei_clamp(carriage->sink / length, 0, 1));
    for (int i = 0; i < gait->foot_count; i++) {
        const lopei_leg *leg = &gait->legs[i];
        lopei_leg_goal *goal = &goals[i], *other = &goals[i ^ 1];
        if (cover->legs[i] == 1)
            continue;
        lower_chain(&goal->chain, drop);
        if (goal->swing_weight > 0) {
            float fk_weight = goal->swing_weight * trust;
            float detour = -lopei_inward(i) * detour_of(goal, other, fk_weight);
            blend_toward_fk(pose, leg, fk_weight, detour, carriage, goal);
            clear_floor(leg, goal);
        }
        if (carriage->tuck != 0 || carriage->toe_point != 0)
            tuck_leg(carriage, i, goal);
        if (cover->legs[i] > 0)
            release_leg(pose, leg, cover->legs[i], drop, goal);
        lopei_solve_leg(pose, leg, &goal->chain, &goal->target);
        if (leg->ball != LOPE_NONE)
            lopei_write_quat(lopei_rotation_in(pose, leg->ball), goal->toes);
    }
}
