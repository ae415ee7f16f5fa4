/* Orientation and stride warping. To go one way and face another, the legs turn most of the way
 * toward the travel, or away from it to go backward. Each foot then keeps to its own side of one
 * line, so the legs pass each other just as in a forward walk. */
#include "walker/stride.h"

#include "walker/move_weights.h"
#include "walker/spring.h"
#include "walker/steering.h"
#include "walker/tuning.h"

/* The share of the angle to the travel that the legs turn by. The rest is a side-step. */
#define LOPEI_LEG_YAW_SHARE 0.8f
#define LOPEI_FOUR_LEG_YAW_SHARE 0.6f
/* Radians from straight ahead. Between these it keeps to forward or to backward, as it was. */
#define LOPEI_BACKWARD_FROM 1.4f
#define LOPEI_FORWARD_UNTIL 1.9f
#define LOPEI_SMALL_SWIVEL 1.0f   /* radians: the legs turn so far at any phase, uncrossed */
#define LOPEI_STANDING_TWIST 0.6f /* radians that a standing body turns before its feet follow */
#define LOPEI_HIP_LAG 0.04f       /* seconds by which the legs trail the shoulders in a turn */

/* Stiffnesses, in radians a second. */
#define LOPEI_LEG_YAW_STIFFNESS 12.0f
#define LOPEI_CADENCE_STIFFNESS 20.0f
#define LOPEI_STRIDE_STIFFNESS 14.0f
#define LOPEI_DIRECTION_RATE 25.0f

/* A stride is divided by 1 plus these, each times how much it applies. */
#define LOPEI_SHORTER_ON_SLOPE 1.5f /* for each metre that it rises in a metre */
#define LOPEI_SHORTER_SIDEWAYS 0.9f
#define LOPEI_SHORTER_BACKWARD 0.25f
#define LOPEI_SHORTER_CROUCHED 0.2f
#define LOPEI_SHORTER_FALLING 0.8f
#define LOPEI_SHORTER_LANDING 1.5f  /* for each leg length that it sinks */
#define LOPEI_SHORTER_TURNING 0.06f /* for each radian a second */

/* Brisk steps take this many cycles for each second of sqrt(leg / g), the leg's time as a pendulum.
 */
#define LOPEI_BRISK_CADENCE 0.45f
#define LOPEI_EARTH_GRAVITY 9.81f

/* Going sideways, the legs are crossed for half of each cycle. They can swap which passes in front
 * only as they open, with the leading foot on its way out. */
static bool legs_are_opening(const lope_walker *walker, float angle) {
    const lopei_step *leading =
        &walker->internal.steps[angle > 0 ? LOPE_LEFT_FOOT : LOPE_RIGHT_FOOT];
    return walker->speed < LOPEI_IDLE_BELOW * lopei_gait_of(walker)->cycles->speed ||
           (!leading->in_stance && leading->progress > 0.3f);
}

/* Radians from the way that it will soon face to the way that it wants to go. */
static float travel_angle(const lope_walker *walker, const lopei_intent *intent) {
    if (!intent->has_facing || intent->speed == 0)
        return 0;
    float turn = 2 * walker->internal.travel.turn_rate / LOPEI_LEG_YAW_STIFFNESS;
    return lopei_wrap_radians(lopei_heading_of(intent->velocity) - (walker->heading + turn));
}

/* Chooses between forward and backward, and returns the legs' yaw for it. A move's own keys need no
 * side-step, and are worth a swap. */
static float choose_leg_yaw(lope_walker *walker, const lopei_intent *intent) {
    const lopei_gait *gait = lopei_gait_of(walker);
    lopei_travel *travel = &walker->internal.travel;
    if (!intent->has_facing || intent->speed == 0) {
        travel->backward = false;
        return 0;
    }
    float share = gait->foot_count == 2 ? LOPEI_LEG_YAW_SHARE : LOPEI_FOUR_LEG_YAW_SHARE;
    share = lopei_mix(share, 1, walker->internal.moves.sideways);
    float angle = travel_angle(walker, intent);
    float reverse = lopei_wrap_radians(angle + LOPEI_TURN / 2);
    float kept = share * (travel->backward ? reverse : angle);
    float other = share * (travel->backward ? angle : reverse);
    int keyed = lopei_keyed_sense(walker, angle);
    bool can_go_forward = keyed ? keyed > 0 : fabsf(angle) < LOPEI_FORWARD_UNTIL;
    bool can_go_backward = keyed ? keyed < 0 : fabsf(angle) > LOPEI_BACKWARD_FROM;
    float swivel = fabsf(other - travel->leg_yaw.value);
    bool swaps = can_go_forward && can_go_backward
                     ? swivel + LOPEI_SMALL_SWIVEL < fabsf(kept - travel->leg_yaw.value)
                     : travel->backward == can_go_forward;
    if (swaps && (swivel < LOPEI_SMALL_SWIVEL || legs_are_opening(walker, angle))) {
        travel->backward = !travel->backward;
        kept = other;
    }
    return lopei_clamp(kept, -share * LOPEI_FORWARD_UNTIL, share * LOPEI_FORWARD_UNTIL);
}

static void turn_legs(lope_walker *walker, lopei_intent *intent, float turned, float seconds) {
    const lopei_gait *gait = lopei_gait_of(walker);
    lopei_travel *travel = &walker->internal.travel;
    bool twists = gait->locks_feet && gait->foot_count == 2;
    if (twists && travel->at_rest && intent->has_facing && intent->speed == 0 &&
        !walker->airborne && fabsf(travel->leg_yaw.value - turned) < LOPEI_STANDING_TWIST) {
        intent->leg_yaw = travel->leg_yaw.value -= turned;
        travel->leg_yaw.rate = -travel->turn_rate;
        return;
    }
    intent->leg_yaw = choose_leg_yaw(walker, intent);
    intent->leg_stiffness = LOPEI_LEG_YAW_STIFFNESS;
    float lag = twists ? lopei_clamp(LOPEI_HIP_LAG * travel->turn_rate, -0.5f, 0.5f) : 0;
    lopei_settle(&travel->leg_yaw, intent->leg_yaw - lag, LOPEI_LEG_YAW_STIFFNESS, seconds);
}

static void measure_direction(lope_walker *walker, float seconds) {
    lopei_travel *travel = &walker->internal.travel;
    lope_vec3 direction = {0, 0, 1};
    if (walker->speed > 0 && (travel->leg_yaw.value != 0 || walker->speed != travel->forward.value))
        direction = lopei_rotate(lopei_facing(-walker->heading - travel->leg_yaw.value),
                                 lopei_normalise(lopei_shown_velocity(walker)));
    float weight = lopei_smoothing_weight(LOPEI_DIRECTION_RATE * seconds);
    travel->along = lopei_mix(travel->along, direction.z, weight);
    travel->across = lopei_mix(travel->across, direction.x, weight);
    if (direction.z == 1 && 1 - travel->along + fabsf(travel->across) < 1e-4f) {
        travel->along = 1;
        travel->across = 0;
    }
}

static float shortening_wanted(const lope_walker *walker) {
    const lopei_travel *travel = &walker->internal.travel;
    const lopei_move_weights *keyed = &walker->internal.moves; /* their strides suit already */
    float excess =
        LOPEI_SHORTER_ON_SLOPE * lopei_min(fabsf(walker->internal.support.rise.value), 1) +
        LOPEI_SHORTER_SIDEWAYS * fabsf(travel->across) +
        LOPEI_SHORTER_BACKWARD * lopei_max(-travel->along - keyed->backward, 0) +
        LOPEI_SHORTER_CROUCHED * (walker->crouch - keyed->crouched) +
        LOPEI_SHORTER_FALLING * walker->internal.posture.fall.value +
        LOPEI_SHORTER_LANDING * walker->internal.posture.squash.value /
            lopei_leg_length(lopei_gait_of(walker)) +
        LOPEI_SHORTER_TURNING * lopei_min(fabsf(travel->turn_rate), 10);
    excess = lopei_max(excess, 0) /
             lopei_clamp(walker->blend, 1, 2); /* a run's steps are quick already */
    return excess / (1 + excess);
}

/* Setting off, stopping and turning take brisk steps, though they cover little ground. */
static float min_cadence_wanted(const lope_walker *walker, const lopei_intent *intent) {
    const lopei_gait *gait = lopei_gait_of(walker);
    const lopei_travel *travel = &walker->internal.travel;
    float walk = gait->cycles->speed / gait->cycles->stride;
    float brisk = LOPEI_BRISK_CADENCE * sqrtf(LOPEI_EARTH_GRAVITY / lopei_leg_length(gait));
    float change = 2 * fabsf(intent->speed - walker->speed) / gait->cycles->speed;
    float turn = fabsf(travel->turn_rate + travel->leg_yaw.rate) / 3;
    if (intent->speed == 0)
        return lopei_max(walk, brisk);
    return lopei_max(walk * lopei_min(change, 1), brisk * lopei_min(turn, 1));
}

void lopei_adapt_stride(lope_walker *walker, lopei_intent *intent, float turned, float seconds) {
    const lopei_gait *gait = lopei_gait_of(walker);
    lopei_travel *travel = &walker->internal.travel;
    turn_legs(walker, intent, turned, seconds);
    measure_direction(walker, seconds);
    if (gait->moves)
        lopei_weigh_move_gaits(walker, travel_angle(walker, intent), LOPEI_LEG_YAW_STIFFNESS,
                               seconds);
    if (!gait->locks_feet) /* only IK can take other steps than the keys' */
        return;
    lopei_settle(&travel->shortening, shortening_wanted(walker), LOPEI_STRIDE_STIFFNESS, seconds);
    lopei_settle(&travel->min_cadence, min_cadence_wanted(walker, intent), LOPEI_CADENCE_STIFFNESS,
                 seconds);
    /* A reversal passes through a standstill, where the idle must not flash. */
    float wish = lopei_smoothstep(intent->speed / (LOPEI_IDLE_BELOW * gait->cycles->speed));
    lopei_settle(&travel->eagerness, wish * wish, LOPEI_CADENCE_STIFFNESS, seconds);
}
