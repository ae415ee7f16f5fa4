// A sensitivity is the largest over the markers where a link lists them, and is estimated from the
// sum of their squares further up a chain.
#include "pack/fit/sensitivity.h"

#include "pack/fit/least_squares.h"

#include <string.h>

// The largest square over the mean square. It is 3 for markers spread evenly along a rod.
#define PEAK_TO_MEAN 4

static float largest_square(const Link *link, const Unknown *unknown) {
    float largest = 0;
    for (const Lever *lever = link->levers; lever < link->levers + link->lever_count; lever++)
        largest = glm_max(largest, glms_vec3_norm2(lever_displacement(lever, unknown)));
    return largest;
}

// In squared tolerances a step.
static float squared_sensitivity(LinearModel *model, int index, int u, Compensation compensation) {
    const Link *link = &model->links[index];
    const Unknown *unknown = &model->unknowns[u];
    if (link->height <= MAX_LEVER_HEIGHT)
        return compensation == COMPENSATED ? model_compensated_square(model, index, u)
                                           : largest_square(link, unknown);
    // Compensation confines the error to a few markers, so their sum is a fair bound.
    if (compensation == COMPENSATED)
        return (float)unknown->stiffness;
    double markers_below = link->error.hessian[0].m[0]; // each resists a translation
    double mean = unknown->stiffness / fmax(markers_below, 1);
    return (float)(unknown->slot == TRANSLATION_SLOT ? mean : PEAK_TO_MEAN * mean);
}

void add_squared_sensitivities(LinearModel *model, Compensation compensation, float *sums) {
    int markers = model->points->marker_count;
    model_linearise(model);
    memset(model->errors, 0, (size_t)markers * sizeof(vec3s));
    float *weights = NEW(model->arena, float, markers);
    for (int p = 0; p < markers; p++)
        weights[p] = 1;
    for (int u = 0; u < model->count; u++) {
        model->unknowns[u].prior_weight = 1;
        model->unknowns[u].locked = compensation == UNCOMPENSATED;
    }
    model_eliminate(model, weights);
    for (int i = 0; i < model->link_count; i++)
        for (int u = model->links[i].first_unknown; u < model->links[i].end_unknown; u++) {
            int channel = model->unknowns[u].channel;
            float metres = model->tolerance / model->track->channels[channel].step;
            sums[channel] += squared_sensitivity(model, i, u, compensation) * metres * metres;
        }
}
