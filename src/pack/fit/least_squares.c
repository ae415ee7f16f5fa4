// The Riccati recursion over the tree of links, and substitution back down it.
#include "pack/fit/least_squares.h"

#include <string.h>

static inline vec3s attachment_displacement(const LinearModel *model, const Attachment *attachment,
                                            int size) {
    return glms_vec3_scale(
        field_at(&model->links[attachment->link].field, attachment->position, size),
        attachment->weight);
}

static inline void add_moments(Moments *restrict sum, const Moments *restrict moments, double times,
                               int size) {
    for (int i = 0; i < SECOND_MOMENTS; i++)
        sum->second[i] += moments->second[i] * times;
    field_add(&sum->work, &moments->work, times, size);
}

// A marker of several joints would couple them. It counts as a marker on each, with that joint's
// share of the weight: the gradient is exact, and the error no less (Jensen's inequality).
static inline void sum_moments(LinearModel *model, const float *weights, int size) {
    for (int i = 0; i < model->link_count; i++)
        model->links[i].moments = (Moments){0};
    for (int a = 0; a < model->attachments.count; a++) {
        const Attachment *attachment = &model->attachments.items[a];
        add_moments(&model->links[attachment->link].moments, &attachment->moments,
                    weights[attachment->marker], size);
    }
}

// Sets a link's error to that of its own markers. Each row of the Hessian is the work of the errors
// that one field of the basis would cause.
static inline void start_error(Link *link, int size) {
    const double *m = link->moments.second;
    const double second[4][4] = {{m[0], m[1], m[2], m[3]},
                                 {m[1], m[4], m[5], m[6]},
                                 {m[2], m[5], m[7], m[8]},
                                 {m[3], m[6], m[8], m[9]}};
    link->error.gradient = link->moments.work;
    Field *rows = link->error.hessian, *strain_row = rows + RIGID_FIELD_SIZE;
    for (int axis = 0; axis < 3; axis++) {
        Forces shift = {0}, turn = {0};
        int next = (axis + 1) % 3, last = (axis + 2) % 3;
        for (int i = 0; i < 4; i++) {
            shift.m[axis][i] = second[3][i];
            turn.m[last][i] = second[next][i];
            turn.m[next][i] = -second[last][i];
        }
        rows[axis] = field_of_work(&shift);
        rows[3 + axis] = field_of_work(&turn);
        for (int column = axis; size > RIGID_FIELD_SIZE && column < 3; column++) {
            memcpy(shift.m[axis], second[column], sizeof second[column]);
            *strain_row++ = field_of_work(&shift);
        }
    }
}

// Minimises the error over one unknown, which leaves a quadratic in the field from above it.
static inline void eliminate_unknown(Quadratic *error, Unknown *unknown, int size) {
    Field pull = {{0}};
    for (int i = 0; i < size; i++)
        field_add(&pull, &error->hessian[i], unknown->field.m[i], size);
    // Only rounding could make it negative.
    double stiffness = field_dot(&unknown->field, &pull, size);
    unknown->stiffness = stiffness > 0 ? stiffness : 0;
    if (unknown->locked || unknown->held) {
        unknown->gain = (Field){{0}};
        unknown->free_move = unknown->locked ? 0 : unknown->held_move - unknown->start;
        field_add(&error->gradient, &pull, unknown->free_move, size);
        return;
    }
    double compliance = 1 / (unknown->stiffness + unknown->prior_weight);
    unknown->free_move = compliance * (unknown->prior_weight * (unknown->prior - unknown->start) -
                                       field_dot(&unknown->field, &error->gradient, size));
    for (int i = 0; i < size; i++)
        unknown->gain.m[i] = pull.m[i] * compliance;
    // The products come first so that the Hessian stays symmetric to the bit; along a chain, any
    // skew would grow.
    for (int row = 0; row < size; row++)
        for (int i = 0; i < size; i++)
            error->hessian[row].m[i] -= pull.m[row] * pull.m[i] * compliance;
    field_add(&error->gradient, &pull, unknown->free_move, size);
}

static inline void eliminate_links(LinearModel *model, const float *weights, int size) {
    sum_moments(model, weights, size);
    for (int i = 0; i < model->link_count; i++)
        start_error(&model->links[i], size);
    for (int i = model->link_count - 1; i >= 0; i--) {
        Link *link = &model->links[i];
        for (int u = link->end_unknown - 1; u >= link->first_unknown; u--)
            eliminate_unknown(&link->error, &model->unknowns[u], size);
        if (link->parent < 0)
            continue;
        Quadratic *above = &model->links[link->parent].error;
        for (int row = 0; row < size; row++)
            field_add(&above->hessian[row], &link->error.hessian[row], 1, size);
        field_add(&above->gradient, &link->error.gradient, 1, size);
    }
}

void model_eliminate(LinearModel *model, const float *weights) {
    // With a constant size, the compiler unrolls the loops.
    if (model->field_size == RIGID_FIELD_SIZE)
        eliminate_links(model, weights, RIGID_FIELD_SIZE);
    else
        eliminate_links(model, weights, FIELD_SIZE);
}

static inline void round_links(LinearModel *model, float jitter, uint64_t *random, float *moves,
                               int size) {
    for (Link *link = model->links; link < model->links + model->link_count; link++) {
        Field field = link->parent < 0 ? (Field){{0}} : model->links[link->parent].field;
        for (int u = link->first_unknown; u < link->end_unknown; u++) {
            const Unknown *unknown = &model->unknowns[u];
            double best =
                unknown->start + unknown->free_move - field_dot(&unknown->gain, &field, size);
            moves[u] = (float)round_steps(best + random_between(random, -jitter, jitter));
            field_add(&field, &unknown->field, moves[u] - unknown->start, size);
        }
        link->field = field;
    }
}

void model_round(LinearModel *model, float jitter, uint64_t *random, float *moves, vec3s *errors) {
    if (model->field_size == RIGID_FIELD_SIZE)
        round_links(model, jitter, random, moves, RIGID_FIELD_SIZE);
    else
        round_links(model, jitter, random, moves, FIELD_SIZE);
    memcpy(errors, model->errors, (size_t)model->points->marker_count * sizeof *errors);
    for (int a = 0; a < model->attachments.count; a++) {
        const Attachment *attachment = &model->attachments.items[a];
        errors[attachment->marker] =
            glms_vec3_add(errors[attachment->marker],
                          attachment_displacement(model, attachment, model->field_size));
    }
}

float model_compensated_square(LinearModel *model, int link, int unknown) {
    const Link *top = &model->links[link];
    int size = model->field_size;
    for (int i = link; i < top->end; i++) {
        Link *below = &model->links[i];
        below->field =
            i == link ? model->unknowns[unknown].field : model->links[below->parent].field;
        for (int u = max_int(below->first_unknown, unknown + 1); u < below->end_unknown; u++)
            field_add(&below->field, &model->unknowns[u].field,
                      -field_dot(&model->unknowns[u].gain, &below->field, size), size);
    }
    float largest = 0;
    for (const Lever *lever = top->levers; lever < top->levers + top->lever_count; lever++) {
        const int *range = &model->first_attachment[lever->marker];
        vec3s sum = v3(0, 0, 0);
        for (int a = range[0]; a < range[1]; a++) {
            const Attachment *attachment = &model->attachments.items[a];
            if (attachment->link >= link && attachment->link < top->end)
                sum = glms_vec3_add(sum, attachment_displacement(model, attachment, size));
        }
        largest = glm_max(largest, glms_vec3_norm2(sum));
    }
    return largest;
}
