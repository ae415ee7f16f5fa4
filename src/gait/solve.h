// Small dense least-squares problems, by their normal equations.
#ifndef LOPE_GAIT_SOLVE_H
#define LOPE_GAIT_SOLVE_H

#include "base/arena.h"

typedef struct Equations {
    int count;
    double *matrix; // count x count, symmetric; only the lower triangle is read
    double *values; // the right-hand side, and then the solution
} Equations;

Equations equations_new(Arena *arena, int count);
void equations_clear(Equations *equations);
// Asks, with this weight, that the unknowns times `row` sum to `value`.
void equations_add(Equations *equations, const float *row, float value, float weight);
// Spoils the matrix. An unknown that nothing asks about comes out as 0.
void equations_solve(Equations *equations);

#endif
