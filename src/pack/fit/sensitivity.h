// How far each channel moves the skin, from which its step is chosen.
#ifndef LOPE_PACK_FIT_SENSITIVITY_H
#define LOPE_PACK_FIT_SENSITIVITY_H

#include "pack/fit/linear_model.h"

// Whether the channels below one may move to cancel its error while its sensitivity is measured.
typedef enum Compensation { UNCOMPENSATED, COMPENSATED } Compensation;

// Linearises the model's pose, and adds to `sums`, for each moving channel, the square of the
// metres that it moves some marker for each unit of its own.
void add_squared_sensitivities(LinearModel *model, Compensation compensation, float *sums);

#endif
