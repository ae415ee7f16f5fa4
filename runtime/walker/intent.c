/* Predicts a walker's speed and heading from their springs. */
#include "walker/intent.h"

#include "walker/maths.h"
#include "walker/spring.h"
#include "walker/tuning.h"

/* Radians. An about-turn always goes the same way, however the rounding falls. */
static float turn_needed(float from, float to) {
    return LOPEI_TURN *
           (lopei_wrap((to - from) / LOPEI_TURN - LOPEI_ABOUT_TURN_BIAS) + LOPEI_ABOUT_TURN_BIAS);
}

lope_spring lopei_predict_heading(const lope_walker *walker, const lopei_intent *intent,
                                  float seconds) {
    lope_spring heading = {walker->heading, walker->turn_rate};
    float target = walker->heading + turn_needed(walker->heading, intent->heading);
    return lopei_spring_toward(heading, target, intent->turn_stiffness, seconds);
}

lope_spring lopei_predict_speed(const lope_walker *walker, const lopei_intent *intent,
                                float seconds) {
    lope_spring speed = {walker->speed, walker->acceleration};
    float target = intent->speed;
    if (!intent->game_sets_velocity) { /* it slows for a sharp turn, and does not set off the wrong
                                          way */
        float heading_error =
            intent->heading - lopei_predict_heading(walker, intent, seconds / 2).value;
        target *= (1 + lopei_cos(heading_error / LOPEI_TURN)) / 2;
    }
    speed = lopei_spring_toward(speed, target, intent->speed_stiffness, seconds);
    if (speed.value < 0)
        speed.value = speed.rate = 0;
    return speed;
}
