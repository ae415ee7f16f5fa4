// A stick figure's head: a ball where the mesh has its head, with a face.
#include "figure/stick/shapes.h"

#include "figure/face.h"

#define MIN_SNOUT_LENGTH 1.4f // radii of the head

static HeadFrame locate_head(const StrokeSet *strokes, const StickStyle *style,
                             RigidVertex collar) {
    const Body *body = &strokes->scene->body;
    int joint = body->head == NO_JOINT ? collar.joint : body->head;
    HeadFrame head = head_frame(strokes, joint, style->lines[HEAD].width / 2);

    vec3s base = body->head == NO_JOINT ? collar.position : bind_position(strokes, head.joint);
    float clearance = style->lines[TRUNK].width / 2 + 0.95f * head.radius;
    float rise = 0.6f * head.radius, ahead = 0;
    if (segment_centroid(style, HEAD, &head.centre)) {
        rise = glms_vec3_dot(glms_vec3_sub(head.centre, base), head.up);
        ahead = glms_vec3_dot(glms_vec3_sub(head.centre, base), head.forward);
    } else if (body->head_top != NO_JOINT) {
        rise =
            glms_vec3_distance(bind_position(strokes, body->head_top), base) - 0.8f * head.radius;
    }
    if (!body->four_legged) // the chin clears the trunk
        rise =
            fmaxf(rise, clearance - glms_vec3_dot(glms_vec3_sub(base, collar.position), head.up));
    head.centre = glms_vec3_muladds(head.forward, ahead, glms_vec3_muladds(head.up, rise, base));
    return head;
}

// In radii from the centre of the head.
static float snout_length(const StickStyle *style, const HeadFrame *head) {
    vec3s shortest = head_point(head, (HeadOffset){.forward = MIN_SNOUT_LENGTH});
    vec3s tip = segment_extreme_point(style, HEAD, shortest, head->forward);
    return glms_vec3_dot(glms_vec3_sub(tip, head->centre), head->forward) / head->radius;
}

int stick_add_head(StrokeSet *strokes, const StickStyle *style, RigidVertex collar,
                   const Mesh *kept) {
    HeadFrame head = locate_head(strokes, style, collar);
    int centre = strokes_add_vertex(strokes, head.joint, head.centre);
    strokes_add_line(strokes, centre, centre, style->lines[HEAD]);
    if (has_own_face(strokes, &head, kept))
        return centre;
    uint32_t skin = style->lines[HEAD].colour;
    face_add_eyes(strokes, &head, skin);
    if (strokes->scene->body.four_legged)
        face_add_muzzle(strokes, &head, skin, snout_length(style, &head));
    else
        face_add_smile(strokes, &head, skin);
    return centre;
}

void stick_add_block(StrokeSet *strokes, const StickStyle *style, RigidVertex centre,
                     const Mesh *kept) {
    LineStyle ball = style->lines[TRUNK];
    HeadFrame head = head_frame(strokes, centre.joint, ball.width / 2);
    head.centre = centre.position;
    int vertex = strokes_add_vertex(strokes, centre.joint, centre.position);
    strokes_add_line(strokes, vertex, vertex, ball);
    if (has_own_face(strokes, &head, kept))
        return;
    face_add_eyes(strokes, &head, ball.colour);
    face_add_smile(strokes, &head, ball.colour);
}
