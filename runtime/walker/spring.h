/* The critically damped spring that smooths all of the walker's motion. */
#ifndef LOPE_WALKER_SPRING_H
#define LOPE_WALKER_SPRING_H

#include "lope_walker.h"

/* Advances a spring by `seconds`, by its closed-form solution, so any time step is stable.
 * `stiffness` is its natural frequency, in radians a second. */
static inline lope_spring lopei_spring_toward(lope_spring spring, float target, float stiffness,
                                              float seconds) {
    float x = stiffness * seconds, offset = spring.value - target;
    float decay = 1 / (1 + x * (1 + x * (1 / 2.f + x * (1 / 6.f + x * (1 / 24.f))))); /* e^-x */
    float slope = spring.rate + stiffness * offset;
    spring.value = target + (offset + slope * seconds) * decay;
    spring.rate = (spring.rate - slope * x) * decay;
    return spring;
}

#endif
