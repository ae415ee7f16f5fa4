// A pose, linearised: how one step of each moving channel moves the markers.
//
// A small move of a channel displaces all that lies below its joint by one affine field, and the
// fields of the channels on a path add up. least_squares.h solves for the moves.
#ifndef LOPE_PACK_FIT_LINEAR_MODEL_H
#define LOPE_PACK_FIT_LINEAR_MODEL_H

#include "pack/fit/field.h"
#include "pack/fit/points.h"
#include "pack/track.h"

enum {
    SECOND_MOMENTS = 10,
    // Links list the markers below them only this far up from the leaves, since the lists of a
    // whole chain would grow with its square. A human's hips are about 12 links high.
    MAX_LEVER_HEIGHT = 24,
};

// The weighted squared error of some markers under a field f: f·Hf + 2 f·gradient + a constant.
typedef struct Quadratic {
    Field hessian[FIELD_SIZE], gradient;
} Quadratic;

// Of a weighted point p = (x, y, z, 1) and its error, or of a sum of such.
typedef struct Moments {
    double second[SECOND_MOMENTS]; // the upper triangle of p times p, by rows
    Field work;                    // of the error, under each field of the basis
} Moments;

// A moving channel.
typedef struct Unknown {
    int channel, joint;
    int slot;    // TRANSLATION_SLOT, ROTATION_SLOT or SCALE_SLOT
    vec3s axis;  // in model space: of one step's translation, rotation or scaling
    float sign;  // of a scale
    Field field; // of one step

    // Moves are whole steps from the channel's present value. The pose need not be on a whole step.
    float start; // the move that gives the pose
    // Regularisation: the move that it would make if the markers did not matter, and the weight of
    // that.
    float prior, prior_weight;
    bool locked; // it must stay as it is, so its `start` is 0
    bool held;   // it keeps `held_move`, from an earlier try
    float held_move;

    // After elimination, its best move is start + free_move - gain·(the field from above).
    Field gain;
    double free_move;
    double stiffness; // the error that one step adds, once the channels below have compensated
} Unknown;

// The part of a marker that lies below a link.
typedef struct Lever {
    int marker;
    float weight; // of the skin
    vec3s offset; // from the link's joint, times that weight
} Lever;

// A joint with moving channels, and the joints without any that it carries.
typedef struct Link {
    int joint;
    int parent; // a link, or -1
    int end;    // links are in depth-first order, and this is the first after its subtree
    int height; // links on the longest path down from it, itself included
    int first_unknown, end_unknown;
    vec3s position; // of its joint, from the model's origin
    Lever *levers;  // none above MAX_LEVER_HEIGHT
    int lever_count;

    Moments moments; // working space of the elimination,
    Quadratic error;
    Field field; // and of the substitution: of all moves down to its own
} Link;

// One influence of a marker.
typedef struct Attachment {
    int marker, link;
    float weight;
    vec3s position; // from the model's origin
    Moments moments;
} Attachment;

typedef struct LinearModel {
    Arena *arena;
    ErrorPoints *points;
    const Track *track;
    float tolerance; // metres
    int field_size;  // RIGID_FIELD_SIZE, unless some scale moves

    int count, link_count;
    Unknown *unknowns; // link by link
    Link *links;
    int *joint_links; // per joint: the link that carries it, or -1

    float *channels; // the pose
    mat4s *world;
    vec3s origin;          // of the fields: near the markers, however far they have travelled
    vec3s *targets;        // per marker: where the source has it
    vec3s *errors;         // per marker: from its target, in tolerances
    int *first_attachment; // per marker, and one more
    LIST(Attachment) attachments;
    LIST(Lever) levers;
} LinearModel;

// For the channels that move now. The track's steps may change later, but not its modes.
LinearModel model_new(Arena *arena, ErrorPoints *points, const Track *track, float tolerance);
// Poses `channels`, and writes each marker's error.
void model_errors(LinearModel *model, vec3s *errors);
// Takes `channels` as the pose to start from, with the source where points_seek left it.
void model_linearise(LinearModel *model);
// Adds the linear effect of moving an unknown of a link with levers to `errors`.
void model_move(const Link *link, const Unknown *unknown, float steps, vec3s *errors);

// How far one step of an unknown moves a lever's marker, in tolerances.
static inline vec3s lever_displacement(const Lever *lever, const Unknown *unknown) {
    if (unknown->slot == ROTATION_SLOT)
        return glms_vec3_cross(unknown->axis, lever->offset);
    return glms_vec3_scale(unknown->axis,
                           unknown->slot == TRANSLATION_SLOT
                               ? lever->weight
                               : unknown->sign * glms_vec3_dot(unknown->axis, lever->offset));
}

#endif
