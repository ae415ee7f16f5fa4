/* The body's height: a spring to the ground while it walks, and a parabola while it flies.
 *
 * A jump is the flight of a running step, drawn out. The legs go on to the moment before the next
 * foot lands, wait there, and take up their tempo again in time to meet the ground. */
#include "walker/support.h"

#include "walker/ground.h"
#include "walker/spring.h"

/* Stiffnesses, in radians a second. */
#define LOPEI_CLIMB_STIFFNESS 12.0f
#define LOPEI_RISE_STIFFNESS 10.0f
#define LOPEI_MIN_SQUASH_STIFFNESS 9.0f
#define LOPEI_TEMPO_RATE 30.0f

#define LOPEI_MAX_SQUASH 0.34f /* leg lengths that the hardest landing sinks */
#define LOPEI_MAX_RUNNING_SQUASH 0.2f
#define LOPEI_E 2.7182818f
#define LOPEI_MAX_PUSH 0.22f       /* seconds */
#define LOPEI_LONG_FALL 10.0f      /* seconds to land, where no ground is in sight */
#define LOPEI_MAX_FALL_SPEED 60.0f /* metres a second: about a person's terminal velocity */
/* In cycles. */
#define LOPEI_MIN_FLIGHT 0.2f /* a foot that is nearer than this to landing pushes off instead */
#define LOPEI_LEAP_POSE 0.1f  /* how long before the landing the legs wait */

/* Cycles until the next foot lands that has time to reach out; on four legs, a forefoot. */
static float cycles_to_next_landing(const lope_walker *walker) {
    const lopei_gait *gait = lopei_gait_of(walker);
    lopei_blend blend;
    lopei_choose_blend(walker, &blend);
    float least = 2;
    for (int foot = gait->foot_count - 2; foot < gait->foot_count; foot++) {
        const lopei_stance *stance = &blend.stances[foot];
        float cycles = stance->middle - stance->duty / 2 - walker->phase - LOPEI_MIN_FLIGHT;
        least = lopei_min(least, cycles - floorf(cycles) + LOPEI_MIN_FLIGHT);
    }
    return least;
}

void lopei_take_off(lope_walker *walker, float launch) {
    lopei_support *support = &walker->internal.support;
    lopei_travel *travel = &walker->internal.travel;
    walker->velocity.y = launch;
    if (walker->airborne)
        return;
    walker->airborne = true;
    if (!walker->ground)
        support->ground = walker->position.y;
    support->takeoff = walker->position.y;
    support->launch = lopei_max(launch, 0);
    support->air_time = 0;
    support->air_tempo = 1;
    support->cycles_to_land = cycles_to_next_landing(walker);
    /* With little to steer by, an acceleration would go on for the whole flight. */
    travel->forward.rate = travel->drift_x.rate = travel->drift_z.rate = 0;
    for (int foot = 0; foot < LOPE_MAX_FEET; foot++)
        walker->feet[foot].planted = false;
}

float lopei_push_progress(const lope_walker *walker) {
    const lopei_support *support = &walker->internal.support;
    if (!walker->airborne)
        return 1;
    /* At most half of the way to the top, so that the pose has caught up well before. */
    float duration = lopei_min(support->launch / (2 * walker->gravity), LOPEI_MAX_PUSH);
    return support->air_time < duration ? support->air_time / duration : 1;
}

float lopei_push_lag(const lope_walker *walker) {
    float progress = lopei_push_progress(walker);
    if (progress == 1 || !lopei_gait_of(walker)->locks_feet)
        return 0;
    return (walker->position.y - walker->internal.support.takeoff) *
           (1 - lopei_smoothstep(progress));
}

/* The hips go on at the speed of the fall, into a spring. It peaks at speed / (stiffness e). */
static void land(lope_walker *walker, float height) {
    lopei_posture *posture = &walker->internal.posture;
    float running = lopei_smoothstep(walker->blend - 1); /* a runner's knees are bent already */
    float room = lopei_mix(LOPEI_MAX_SQUASH, LOPEI_MAX_RUNNING_SQUASH, running) *
                 lopei_leg_length(lopei_gait_of(walker));
    float sunk = lopei_min(height - walker->position.y + lopei_push_lag(walker), room / 2);
    walker->impact = lopei_max(-walker->velocity.y, 1e-3f);
    posture->squash.value += sunk;
    posture->squash.rate += walker->impact;
    posture->squash_stiffness = lopei_max(
        LOPEI_MIN_SQUASH_STIFFNESS, walker->impact / (LOPEI_E * (room - lopei_max(sunk, 0) / 2)));
    walker->airborne = false;
    walker->position.y = walker->internal.support.ground = height;
    walker->velocity.y = walker->internal.support.climb_rate = 0;
}

static bool fly(lope_walker *walker, const lope_controls *controls, float seconds) {
    lopei_support *support = &walker->internal.support;
    if (walker->ground)
        support->ground = lopei_ground_at(walker, walker->position);
    if (controls->physics == LOPE_ON_GROUND) {
        bool agrees =
            walker->ground && fabsf(support->ground - walker->position.y) < walker->max_step;
        land(walker, agrees ? support->ground : walker->position.y);
        return true;
    }
    bool by_game = controls->physics == LOPE_IN_AIR;
    float before = by_game ? controls->velocity.y : walker->velocity.y;
    float rate =
        by_game ? before : lopei_max(before - walker->gravity * seconds, -LOPEI_MAX_FALL_SPEED);
    walker->position.y += (before + rate) / 2 * seconds;
    walker->velocity.y = rate;
    support->air_time += seconds;

    float height = walker->position.y - support->ground;
    if (!by_game && height <= 0 && (rate <= 0 || height < -walker->max_step)) {
        land(walker, support->ground);
        return true;
    }
    float square = rate * rate + 2 * walker->gravity * height;
    support->time_to_land = height < -walker->max_step || square < 0
                                ? LOPEI_LONG_FALL
                                : lopei_max(rate + sqrtf(square), 0) / walker->gravity;
    return false;
}

static void follow_ground(lope_walker *walker, float seconds) {
    lopei_support *support = &walker->internal.support;
    /* It samples the ground ahead, to cancel the spring's lag. */
    float lag = 2 / LOPEI_CLIMB_STIFFNESS - seconds / 2;
    lope_vec3 ahead;
    lopei_trace_ground(walker, lopei_add(walker->position, lopei_scale(walker->velocity, lag)),
                       &ahead);
    lopei_spring height = {walker->position.y, support->climb_rate};
    height = lopei_spring_toward(height, ahead.y, LOPEI_CLIMB_STIFFNESS, seconds);
    walker->position.y = height.value;
    walker->velocity.y = support->climb_rate = height.rate;
}

bool lopei_move_vertically(lope_walker *walker, const lope_controls *controls, float seconds) {
    lopei_support *support = &walker->internal.support;
    if (!walker->airborne && controls->physics == LOPE_IN_AIR) {
        lopei_take_off(walker, controls->velocity.y);
    } else if (!walker->airborne && walker->ground) {
        float ground = lopei_ground_at(walker, walker->position);
        /* A fast runner goes down several stairs between two samples. */
        if (support->ground - ground <= walker->max_step + walker->speed * seconds)
            support->ground = ground;
        else if (controls->physics != LOPE_ON_GROUND)
            lopei_take_off(walker, support->climb_rate);
    }
    float slowest = lopei_gait_of(walker)->cycles->speed;
    float rise = walker->airborne ? 0 : support->climb_rate / lopei_max(walker->speed, slowest / 2);
    lopei_settle(&support->rise, rise, LOPEI_RISE_STIFFNESS, seconds);
    if (walker->airborne)
        return fly(walker, controls, seconds);
    if (walker->ground) {
        follow_ground(walker, seconds);
    } else {
        support->climb_rate = 0;
        walker->velocity.y = controls->physics == LOPE_STEER ? 0 : controls->velocity.y;
        support->ground = walker->position.y += walker->velocity.y * seconds;
    }
    return false;
}

float lopei_pace_flight(lope_walker *walker, float cadence, float seconds) {
    lopei_support *support = &walker->internal.support;
    if (walker->internal.travel.at_rest)
        return support->air_tempo = 1;
    float left = support->cycles_to_land;
    float wait = lopei_clamp((left - LOPEI_LEAP_POSE) / (2 * LOPEI_LEAP_POSE), 0, 1);
    float resume = lopei_smoothstep(2 - support->time_to_land * cadence / lopei_max(left, 1e-3f));
    float wanted = left > 0 ? lopei_max(wait, resume) : 0;
    support->air_tempo =
        lopei_mix(support->air_tempo, wanted, lopei_smoothing_weight(LOPEI_TEMPO_RATE * seconds));
    support->cycles_to_land -= support->air_tempo * cadence * seconds;
    return support->air_tempo;
}
