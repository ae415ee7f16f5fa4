/* Steering: speed and heading are critically damped springs. */
#include "walker/steering.h"

#include "rig/guard.h"
#include "walker/gait.h"
#include "walker/spring.h"
#include "walker/tuning.h"

#define LOPEI_FOLLOW_STIFFNESS 30.0f /* the pose keeps close behind a game's own velocity */
/* Four legs turn at this many radians a second on the spot, and faster the faster they go: by one
 * radian more for each of these fractions of the distance from hind feet to forefeet. */
#define LOPEI_SPOT_TURN_RATE 1.0f
#define LOPEI_ARC_RADIUS 1.1f

static float stiffness_for(float response) {
    return LOPEI_SETTLING_TIME / lopei_clamp(response, 0.01f, 100);
}

/* Radians a second; 0 for no limit. A long body cannot spin: its feet would have to run sideways.
 */
static float max_turn_rate(const lope_walker *walker, float turn_stiffness) {
    const lopei_gait *gait = lopei_gait_of(walker);
    if (gait->foot_count == 2 || !gait->locks_feet)
        return 0;
    float wheelbase = gait->legs[LOPE_LEFT_FOREFOOT].idle.translation.z -
                      gait->legs[LOPE_LEFT_FOOT].idle.translation.z;
    float radius = LOPEI_ARC_RADIUS * lopei_max(fabsf(wheelbase), lopei_leg_length(gait) / 2);
    float agility = turn_stiffness / stiffness_for(LOPEI_DEFAULT_TURN_RESPONSE);
    return agility *
           (LOPEI_SPOT_TURN_RATE + lopei_min(walker->speed, 1.5f * gait->cycles->speed) / radius);
}

void lopei_redirect(const lope_walker *walker, lope_vec3 velocity, lopei_intent *intent) {
    intent->speed = lopei_ground_length(velocity);
    if (intent->speed < LOPEI_STOP_THRESHOLD * lopei_gait_of(walker)->cycles->speed)
        intent->speed = velocity.x = velocity.z = 0;
    intent->velocity = lopei_v3(velocity.x, 0, velocity.z);
    if (intent->has_facing)
        return;
    /* With no direction given, the target is the heading at which its turn would coast to rest. */
    intent->heading = intent->speed > 0 ? lopei_heading_of(velocity)
                                        : walker->heading + walker->internal.travel.turn_rate /
                                                                intent->turn_stiffness;
}

void lopei_form_intent(const lope_walker *walker, const lope_controls *controls,
                       lopei_intent *intent) {
    intent->game_sets_velocity = controls->physics != LOPE_STEER;
    intent->has_facing = lopei_ground_length(controls->facing) > 0;
    intent->drifts = intent->has_facing || intent->game_sets_velocity || walker->airborne;
    intent->turn_stiffness = stiffness_for(walker->turn_response);
    intent->speed_stiffness = stiffness_for(walker->response);
    if (intent->game_sets_velocity)
        intent->speed_stiffness = LOPEI_FOLLOW_STIFFNESS;
    else if (walker->airborne)
        intent->speed_stiffness *= lopei_clamp(walker->air_control, 0, 1);
    intent->max_turn_rate = max_turn_rate(walker, intent->turn_stiffness);
    intent->leg_yaw = intent->leg_stiffness = 0;
    if (intent->has_facing)
        intent->heading = lopei_heading_of(controls->facing);
    lopei_redirect(walker, controls->velocity, intent);
}

void lopei_start_drifting(lope_walker *walker) {
    lopei_travel *travel = &walker->internal.travel;
    if (travel->forward.value == 0)
        return;
    lope_vec3 ahead = lopei_along_heading(walker->heading, 1);
    float sideways = travel->forward.value * travel->turn_rate;
    travel->drift_x.value += ahead.x * travel->forward.value;
    travel->drift_z.value += ahead.z * travel->forward.value;
    travel->drift_x.rate += ahead.x * travel->forward.rate + ahead.z * sideways;
    travel->drift_z.rate += ahead.z * travel->forward.rate - ahead.x * sideways;
    travel->forward.value = travel->forward.rate = 0;
}

lope_vec3 lopei_shown_velocity(const lope_walker *walker) {
    const lopei_travel *travel = &walker->internal.travel;
    return lopei_add(lopei_along_heading(walker->heading, travel->forward.value),
                     lopei_v3(travel->drift_x.value, 0, travel->drift_z.value));
}

lope_vec3 lopei_steer(lope_walker *walker, const lopei_intent *intent, float seconds) {
    lopei_travel *travel = &walker->internal.travel;
    if (intent->drifts)
        lopei_start_drifting(walker);
    lopei_prediction next;
    lopei_predict(walker, intent, seconds, &next);
    walker->heading = lopei_wrap_radians(next.heading.value);
    travel->turn_rate = next.heading.rate;
    travel->forward = next.forward;
    travel->drift_x = next.drift_x;
    travel->drift_z = next.drift_z;

    lope_vec3 velocity = lopei_shown_velocity(walker);
    bool is_drifting = travel->drift_x.value != 0 || travel->drift_z.value != 0;
    walker->speed = is_drifting ? lopei_ground_length(velocity) : travel->forward.value;
    if (intent->speed == 0 &&
        walker->speed < LOPEI_STOP_THRESHOLD * lopei_gait_of(walker)->cycles->speed) {
        lopei_spring still = {0, 0};
        travel->forward = travel->drift_x = travel->drift_z = still;
        walker->speed = velocity.x = velocity.z = 0;
    }
    if (intent->game_sets_velocity)
        velocity = intent->velocity;
    walker->velocity.x = velocity.x;
    walker->velocity.z = velocity.z;
    return intent->game_sets_velocity ? lopei_scale(velocity, seconds) : next.displacement;
}
