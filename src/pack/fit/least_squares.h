// The moves that bring a linearised pose's markers nearest their targets, in time linear in the
// joints.
//
// The error of a subtree is a quadratic in the twelve numbers of the field that reaches it, however
// many channels are above. A Riccati recursion carries that quadratic up from the leaves, as
// Featherstone's articulated-body algorithm carries inertia. Substitution from the root then rounds
// as it goes, each channel compensating for those above it (Babai's nearest-plane method).
#ifndef LOPE_PACK_FIT_LEAST_SQUARES_H
#define LOPE_PACK_FIT_LEAST_SQUARES_H

#include "pack/fit/linear_model.h"

// Eliminates the unknowns, weighing each marker's squared error against the priors.
void model_eliminate(LinearModel *model, const float *weights);
// After elimination: whole `moves`, each rounded after adding up to `jitter` steps of dither, and
// the markers' `errors` that the model expects of them.
void model_round(LinearModel *model, float jitter, uint64_t *random, float *moves, vec3s *errors);
// After elimination with no errors or priors to pull on it: the square of the furthest that a
// marker goes when an unknown of a link with levers moves a step, and those below it compensate.
float model_compensated_square(LinearModel *model, int link, int unknown);

#endif
