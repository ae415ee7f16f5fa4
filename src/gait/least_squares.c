// Cholesky factorisation, with light Levenberg-Marquardt damping of the diagonal.
#include "gait/least_squares.h"

#include <math.h>
#include <string.h>

#define DAMPING 1e-6 // of the diagonal

NormalEquations equations_new(Arena *arena, int count) {
    NormalEquations equations = {.count = count, .matrix = NEW(arena, double, count *count)};
    equations.values = NEW(arena, double, count);
    return equations;
}

void equations_clear(NormalEquations *equations) {
    size_t count = (size_t)equations->count;
    memset(equations->matrix, 0, count * count * sizeof(double));
    memset(equations->values, 0, count * sizeof(double));
}

void equations_add(NormalEquations *equations, const float *row, float value, float weight) {
    for (int i = 0; i < equations->count; i++) {
        double scaled = (double)weight * row[i];
        for (int j = 0; j <= i; j++)
            equations->matrix[i * equations->count + j] += scaled * row[j];
        equations->values[i] += scaled * value;
    }
}

void equations_solve(NormalEquations *equations) {
    int n = equations->count;
    double *m = equations->matrix, *x = equations->values;
    for (int i = 0; i < n; i++) {
        m[i * n + i] *= 1 + DAMPING;
        for (int j = 0; j <= i; j++) {
            double sum = m[i * n + j];
            for (int k = 0; k < j; k++)
                sum -= m[i * n + k] * m[j * n + k];
            m[i * n + j] = j < i ? sum / m[j * n + j] : sum > 0 ? sqrt(sum) : INFINITY;
        }
        for (int k = 0; k < i; k++)
            x[i] -= m[i * n + k] * x[k];
        x[i] /= m[i * n + i];
    }
    for (int i = n - 1; i >= 0; i--) {
        for (int k = i + 1; k < n; k++)
            x[i] -= m[k * n + i] * x[k];
        x[i] /= m[i * n + i];
    }
}
