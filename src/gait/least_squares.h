// Solves small, dense, weighted least-squares problems by their normal equations.
#ifndef LOPE_GAIT_LEAST_SQUARES_H
#define LOPE_GAIT_LEAST_SQUARES_H

#include "base/arena.h"

typedef struct NormalEquations {
    int count;
    double *matrix; // count x count, symmetric; only the lower triangle is read
    double *values; // the right-hand side, and then the solution
} NormalEquations;

NormalEquations equations_new(Arena *arena, int count);
void equations_clear(NormalEquations *equations);
// Adds the weighted equation dot(row, unknowns) = value.
void equations_add(NormalEquations *equations, const float *row, float value, float weight);
// Overwrites the matrix with its factor. An unknown that is in no equation comes out as 0.
void equations_solve(NormalEquations *equations);

#endif
