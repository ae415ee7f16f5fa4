/* How the body answers its own motion, each answer a critically damped spring. */
#include "walker/balance.h"

#include "walker/move_weights.h"
#include "walker/spring.h"
#include "walker/support.h"
#include "walker/tuning.h"

#include <string.h>

/* Stiffnesses, in radians a second. */
#define LOPEI_CROUCH_STIFFNESS 13.0f
#define LOPEI_FLIGHT_STIFFNESS 16.0f
#define LOPEI_TUCK_STIFFNESS 24.0f
#define LOPEI_FALL_STIFFNESS 10.0f
#define LOPEI_BRACE_STIFFNESS 28.0f

#define LOPEI_CURVE_GAIN 0.2f    /* radians of a long back, for each radian a second of turn */
#define LOPEI_REACHING_TIME 0.3f /* seconds before a landing at which the legs start to reach */
#define LOPEI_FALLING_TUCK 0.3f  /* of a full tuck, while there is nothing to reach for */

static void lean_toward(const lope_walker *walker, lopei_spring *lean, float acceleration,
                        float seconds) {
    float angle = LOPEI_LEAN_GAIN * acceleration;
    angle *= walker->lean / (1 + fabsf(angle) / LOPEI_MAX_LEAN);
    *lean = lopei_spring_toward(*lean, angle, LOPEI_LEAN_STIFFNESS, seconds);
}

static void update_lean(lope_walker *walker, float seconds) {
    const lopei_travel *travel = &walker->internal.travel;
    lopei_posture *posture = &walker->internal.posture;
    lope_vec3 acceleration = {travel->drift_x.rate, 0, travel->drift_z.rate};
    if (acceleration.x != 0 || acceleration.z != 0)
        acceleration = lopei_rotate(lopei_facing(-walker->heading), acceleration);
    acceleration.x += travel->forward.value * travel->turn_rate;
    acceleration.z += travel->forward.rate;
    lean_toward(walker, &posture->pitch, acceleration.z, seconds);
    lean_toward(walker, &posture->roll, -acceleration.x, seconds);
    if (lopei_gait_of(walker)->foot_count == 4 && lopei_gait_of(walker)->locks_feet)
        lopei_settle(&posture->curve,
                     lopei_clamp(LOPEI_CURVE_GAIN * travel->turn_rate, -0.6f, 0.6f),
                     LOPEI_LEAN_STIFFNESS, seconds);
}

/* The knees come up after the push-off, are highest at the top, and go down to meet the ground. */
static void update_flight(lope_walker *walker, float seconds) {
    const lopei_support *support = &walker->internal.support;
    lopei_posture *posture = &walker->internal.posture;
    float flight = 0, tuck = 0, fall = 0;
    if (walker->airborne) {
        /* Metres a second: enough to rise by a leg's length. */
        float fast = sqrtf(2 * walker->gravity * lopei_leg_length(lopei_gait_of(walker)));
        float effort = lopei_min(1.3f * support->launch / fast, 1);
        flight =
            lopei_smoothstep((support->air_time + support->time_to_land) / LOPEI_REACHING_TIME / 2);
        fall = lopei_smoothstep(-walker->velocity.y / (1.5f * fast));
        tuck = lopei_mix(lopei_max(effort, LOPEI_FALLING_TUCK), LOPEI_FALLING_TUCK, fall) *
               lopei_smoothstep(2 * lopei_push_progress(walker) - 1) *
               lopei_smoothstep((support->time_to_land - LOPEI_REACHING_TIME / 3) /
                                (LOPEI_REACHING_TIME * 2 / 3));
    }
    lopei_settle(&posture->flight, flight, LOPEI_FLIGHT_STIFFNESS, seconds);
    lopei_settle(&posture->tuck, tuck,
                 walker->airborne ? LOPEI_TUCK_STIFFNESS : 2 * LOPEI_TUCK_STIFFNESS, seconds);
    lopei_settle(&posture->fall, fall, LOPEI_FALL_STIFFNESS, seconds);
    lopei_settle(&posture->squash, 0, posture->squash_stiffness, seconds);
    lopei_settle(&posture->brace, posture->squash.value, LOPEI_BRACE_STIFFNESS, seconds);
}

void lopei_update_balance(lope_walker *walker, float crouch, float seconds) {
    const lopei_gait *gait = lopei_gait_of(walker);
    lopei_posture *posture = &walker->internal.posture;
    if (!gait->plain)
        update_lean(walker, seconds);
    update_flight(walker, seconds);
    lopei_weigh_flight_poses(walker, seconds);
    lopei_settle(&posture->crouch, gait->locks_feet ? crouch : 0, LOPEI_CROUCH_STIFFNESS, seconds);
    walker->crouch = lopei_clamp(posture->crouch.value, 0, 1);
    posture->idle_time += seconds;
    if (posture->idle_time > LOPEI_IDLE_PERIOD)
        posture->idle_time -= LOPEI_IDLE_PERIOD;
}

void lopei_reset_balance(lope_walker *walker) {
    lopei_posture *posture = &walker->internal.posture;
    lopei_spring crouch = posture->crouch;
    memset(posture, 0, sizeof *posture);
    posture->crouch = crouch;
}
