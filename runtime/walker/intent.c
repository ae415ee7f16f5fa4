/* Predicts a walker's heading and velocity from their springs. */
#include "walker/intent.h"

#include "walker/spring.h"
#include "walker/tuning.h"

/* Of the speed wanted: what a walker that must go round an arc keeps, however sharp the turn. */
#define LOPEI_ARC_SPEED 0.55f

/* Radians. An about-turn always goes the same way, however the rounding falls. */
static float turn_needed(float from, float to) {
    return LOPEI_TURN *
           (lopei_wrap((to - from) / LOPEI_TURN - LOPEI_ABOUT_TURN_BIAS) + LOPEI_ABOUT_TURN_BIAS);
}

static lopei_spring predict_heading(const lope_walker *walker, const lopei_intent *intent,
                                    float seconds) {
    lopei_spring now = {walker->heading, walker->internal.travel.turn_rate};
    float turn = turn_needed(now.value, intent->heading), limit = intent->max_turn_rate;
    if (limit > 0) { /* a spring keeps pace with a target that is 2 / stiffness seconds ahead */
        float lead = limit * (2 / intent->turn_stiffness + seconds / 2);
        turn = lopei_clamp(turn, -lead, lead);
    }
    return lopei_spring_toward(now, now.value + turn, intent->turn_stiffness, seconds);
}

/* The area under a spring's curve, which its equation of motion gives from its two ends. Over a
 * short time that would lose its digits, and the trapezium rule is as good. */
static float area_under(lopei_spring from, lopei_spring to, float target, float stiffness,
                        float seconds) {
    if (stiffness * seconds < 0.6f)
        return (from.value + to.value) / 2 * seconds;
    return target * seconds +
           (2 * (from.value - to.value) + (from.rate - to.rate) / stiffness) / stiffness;
}

static float predict_drift(lopei_spring *drift, float target, float stiffness, float seconds) {
    lopei_spring from = *drift;
    lopei_settle(drift, target, stiffness, seconds);
    return area_under(from, *drift, target, stiffness, seconds);
}

void lopei_predict(const lope_walker *walker, const lopei_intent *intent, float seconds,
                   lopei_prediction *prediction) {
    const lopei_travel *now = &walker->internal.travel;
    float stiffness = intent->speed_stiffness, target = 0;
    float midway = predict_heading(walker, intent, seconds / 2).value;
    if (!intent->drifts) { /* it slows for a sharp turn, and does not set off the wrong way */
        float alignment = (1 + lopei_cos((intent->heading - midway) / LOPEI_TURN)) / 2;
        target = intent->speed *
                 lopei_mix(intent->max_turn_rate > 0 ? LOPEI_ARC_SPEED : 0, 1, alignment);
    }
    prediction->heading = predict_heading(walker, intent, seconds);
    prediction->forward = lopei_spring_toward(now->forward, target, stiffness, seconds);
    if (prediction->forward.value < 0)
        prediction->forward.value = prediction->forward.rate = 0;
    float distance = area_under(now->forward, prediction->forward, target, stiffness, seconds);
    prediction->displacement = lopei_along_heading(midway, distance);

    lope_vec3 drift = intent->drifts ? intent->velocity : lopei_v3(0, 0, 0);
    prediction->drift_x = now->drift_x;
    prediction->drift_z = now->drift_z;
    prediction->displacement.x += predict_drift(&prediction->drift_x, drift.x, stiffness, seconds);
    prediction->displacement.z += predict_drift(&prediction->drift_z, drift.z, stiffness, seconds);
}
