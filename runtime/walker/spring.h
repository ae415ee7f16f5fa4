/* The critically damped spring that smooths all of the walker's motion. */
#ifndef LOPE_WALKER_SPRING_H
#define LOPE_WALKER_SPRING_H

#include "lope_walker_state.h"
#include "rig/maths.h"

/* Advances a spring by `seconds`, by its closed-form solution, so any time step is stable.
 * `stiffness` is its natural frequency, in radians a second. */
static inline lopei_spring lopei_spring_toward(lopei_spring spring, float target, float stiffness,
                                               float seconds) {
    float x = stiffness * seconds, offset = spring.value - target;
    float decay = 1 / (1 + x * (1 + x * (1 / 2.f + x * (1 / 6.f + x * (1 / 24.f))))); /* e^-x */
    float slope = spring.rate + stiffness * offset;
    spring.value = target + (offset + slope * seconds) * decay;
    spring.rate = (spring.rate - slope * x) * decay;
    return spring;
}

/* The same in place, for a spring that often has nothing to do: once it is as good as there, it
 * snaps to its target, so that the work that depends on it can be skipped. */
static inline void lopei_settle(lopei_spring *spring, float target, float stiffness,
                                float seconds) {
    const float near = 1e-4f; /* of a weight, a radian or a metre: too little to see */
    if (fabsf(spring->value - target) < near && fabsf(spring->rate) < near * stiffness) {
        spring->value = target;
        spring->rate = 0;
    } else {
        *spring = lopei_spring_toward(*spring, target, stiffness, seconds);
    }
}

/* The weight of one step of exponential smoothing, 1 - e^-x, where x is rate times time. This is
 * its Pade approximant x / (1 + x / 2), capped at 1. */
static inline float lopei_smoothing_weight(float x) {
    return x / lopei_max(1 + x / 2, x);
}

#endif
