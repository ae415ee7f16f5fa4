// The Riccati recursion over the tree of links, and substitution back down it.
#include "pack/fit/least_squares.h"

#include <string.h>

// Four sums side by side, which a compiler may vectorise without changing a bit.
static double field_dot(const Field *a, const Field *b) {
    double sums[4];
    for (int i = 0; i < 4; i++)
        sums[i] = a->m[i] * b->m[i] + a->m[4 + i] * b->m[4 + i] + a->m[8 + i] * b->m[8 + i];
    return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

static void field_add(Field *restrict sum, const Field *restrict field, double times) {
    for (int i = 0; i < FIELD_SIZE; i++)
        sum->m[i] += field->m[i] * times;
}

static vec3s attachment_displacement(const LinearModel *model, const Attachment *attachment) {
    vec3s at = attachment->position, displacement;
    const double *m = model->links[attachment->link].field.m;
    for (int row = 0; row < 3; row++, m += 4)
        displacement.raw[row] = (float)(m[0] * at.x + m[1] * at.y + m[2] * at.z + m[3]);
    return glms_vec3_scale(displacement, attachment->weight);
}

// A marker of several joints would couple them. It counts as a marker on each, with that joint's
// share of the weight: the gradient is exact, and the error no less (Jensen's inequality).
static void add_marker_errors(LinearModel *model, const float *weights) {
    for (int a = 0; a < model->attachments.count; a++) {
        const Attachment *attachment = &model->attachments.items[a];
        Quadratic *sum = &model->links[attachment->link].error;
        vec3s error = model->errors[attachment->marker], position = attachment->position;
        const double at[4] = {position.x, position.y, position.z, 1};
        double weight = weights[attachment->marker] * attachment->weight, weighted[4];
        for (int i = 0; i < 4; i++)
            weighted[i] = weight * at[i];
        for (int row = 0; row < 4; row++)
            for (int i = 0; i < 4; i++)
                sum->hessian[row].m[i] += weighted[i] * at[row];
        for (int row = 0; row < 3; row++)
            for (int i = 0; i < 4; i++)
                sum->gradient.m[4 * row + i] += weighted[i] * error.raw[row];
    }
    // The second moments are the same for the x, y and z of a displacement.
    for (Link *link = model->links; link < model->links + model->link_count; link++)
        for (int row = 4; row < FIELD_SIZE; row++)
            memcpy(&link->error.hessian[row].m[row - row % 4], link->error.hessian[row % 4].m,
                   4 * sizeof(double));
}

// Minimises the error over one unknown, which leaves a quadratic in the field from above it.
static void eliminate_unknown(Quadratic *error, Unknown *unknown) {
    Field pull = {{0}};
    for (int i = 0; i < FIELD_SIZE; i++)
        if (unknown->field.m[i] != 0)
            field_add(&pull, &error->hessian[i], unknown->field.m[i]);
    // Only rounding could make it negative.
    unknown->stiffness = fmax(field_dot(&unknown->field, &pull), 0);
    unknown->gain = (Field){{0}};
    if (unknown->locked || unknown->held) {
        unknown->free_move = unknown->locked ? 0 : unknown->held_move - unknown->start;
        field_add(&error->gradient, &pull, unknown->free_move);
        return;
    }
    double compliance = 1 / (unknown->stiffness + unknown->prior_weight);
    unknown->free_move = compliance * (unknown->prior_weight * (unknown->prior - unknown->start) -
                                       field_dot(&unknown->field, &error->gradient));
    field_add(&unknown->gain, &pull, compliance);
    // The products come first so that the Hessian stays symmetric to the bit; along a chain, any
    // skew would grow.
    for (int row = 0; row < FIELD_SIZE; row++)
        for (int i = 0; i < FIELD_SIZE; i++)
            error->hessian[row].m[i] -= pull.m[row] * pull.m[i] * compliance;
    field_add(&error->gradient, &pull, unknown->free_move);
}

void model_eliminate(LinearModel *model, const float *weights) {
    for (int i = 0; i < model->link_count; i++)
        memset(&model->links[i].error, 0, sizeof(Quadratic));
    add_marker_errors(model, weights);
    for (int i = model->link_count - 1; i >= 0; i--) {
        Link *link = &model->links[i];
        for (int u = link->end_unknown - 1; u >= link->first_unknown; u--)
            eliminate_unknown(&link->error, &model->unknowns[u]);
        if (link->parent < 0)
            continue;
        Quadratic *above = &model->links[link->parent].error;
        for (int row = 0; row < FIELD_SIZE; row++)
            field_add(&above->hessian[row], &link->error.hessian[row], 1);
        field_add(&above->gradient, &link->error.gradient, 1);
    }
}

void model_round(LinearModel *model, float jitter, uint64_t *random, float *moves, vec3s *errors) {
    for (Link *link = model->links; link < model->links + model->link_count; link++) {
        link->field = link->parent < 0 ? (Field){{0}} : model->links[link->parent].field;
        for (int u = link->first_unknown; u < link->end_unknown; u++) {
            const Unknown *unknown = &model->unknowns[u];
            double best =
                unknown->start + unknown->free_move - field_dot(&unknown->gain, &link->field);
            moves[u] = (float)round_steps(best + random_between(random, -jitter, jitter));
            field_add(&link->field, &unknown->field, moves[u] - unknown->start);
        }
    }
    memcpy(errors, model->errors, (size_t)model->points->marker_count * sizeof *errors);
    for (int a = 0; a < model->attachments.count; a++) {
        const Attachment *attachment = &model->attachments.items[a];
        errors[attachment->marker] =
            glms_vec3_add(errors[attachment->marker], attachment_displacement(model, attachment));
    }
}

float model_compensated_square(LinearModel *model, int link, int unknown) {
    const Link *top = &model->links[link];
    for (int i = link; i < top->end; i++) {
        Link *below = &model->links[i];
        below->field =
            i == link ? model->unknowns[unknown].field : model->links[below->parent].field;
        for (int u = max_int(below->first_unknown, unknown + 1); u < below->end_unknown; u++)
            field_add(&below->field, &model->unknowns[u].field,
                      -field_dot(&model->unknowns[u].gain, &below->field));
    }
    float largest = 0;
    for (const Lever *lever = top->levers; lever < top->levers + top->lever_count; lever++) {
        const int *range = &model->first_attachment[lever->marker];
        vec3s sum = v3(0, 0, 0);
        for (int a = range[0]; a < range[1]; a++) {
            const Attachment *attachment = &model->attachments.items[a];
            if (attachment->link >= link && attachment->link < top->end)
                sum = glms_vec3_add(sum, attachment_displacement(model, attachment));
        }
        largest = glm_max(largest, glms_vec3_norm2(sum));
    }
    return largest;
}
