// Mirrors, constrains and measures pen shapes.
#include "figure/likeness/shape.h"

// Of the size. Anything thinner would be under two pixels on Scratch's stage.
#define MIN_RADIUS 0.016f
// The pen fills an ellipse whose shorter axis is longer than this with two lines, or more.
#define ONE_LINE_AXIS 0.1f

static vec3s onto_plane(MirrorPlane plane, vec3s point) {
    return glms_vec3_center(point, mirror_point(plane, point));
}

static vec3s at_least(vec3s vector, float length) {
    return glms_vec3_norm(vector) < length ? glms_vec3_scale_as(vector, length) : vector;
}

static void constrain_axes(const Reference *reference, PenShape *shape) {
    vec3s *axes = shape->axes, normal = reference->plane.normal;
    if (shape->mirroring == MIRROR_IN_PLANE)
        axes[0] = glms_vec3_scale(normal, glms_vec3_dot(axes[0], normal));
    axes[0] = at_least(axes[0], MIN_RADIUS * reference->size);
    axes[1] = glms_vec3_sub(axes[1], glms_vec3_proj(axes[1], axes[0]));
    axes[1] = at_least(axes[1], MIN_RADIUS * reference->size);
}

void shape_constrain(const Reference *reference, PenShape *shape) {
    if (shape->kind != PEN_LINE && shape->mirroring == MIRROR_ACROSS)
        shape->mirroring = MIRROR_IN_PLANE;
    for (int end = 0; shape->mirroring == MIRROR_IN_PLANE && end < 2; end++)
        shape->ends[end] = onto_plane(reference->plane, shape->ends[end]);
    if (shape->mirroring == MIRROR_ACROSS)
        shape->ends[1] = mirror_point(reference->plane, shape->ends[0]);
    else if (shape->kind != PEN_LINE)
        shape->ends[1] = shape->ends[0];
    if (shape->kind != PEN_LINE || shape->mirroring == MIRROR_ACROSS)
        shape->segments[1] = shape->segments[0];

    if (shape_is_ellipse(shape))
        constrain_axes(reference, shape);
    else
        shape->radius = fmaxf(shape->radius, MIN_RADIUS * reference->size);
}

PenShape shape_mirrored(MirrorPlane plane, const PenShape *shape) {
    PenShape image = *shape;
    for (int i = 0; i < 2; i++) {
        image.ends[i] = mirror_point(plane, shape->ends[i]);
        image.axes[i] = mirror_vector(plane, shape->axes[i]);
    }
    image.axes[0] = glms_vec3_negate(image.axes[0]); // a mirror turns its front to the back
    return image;
}

int shape_copies(const Reference *reference, const PenShape *shape, PenShape copies[2]) {
    copies[0] = *shape;
    if (shape->mirroring != MIRROR_PAIR)
        return 1;
    copies[1] = shape_mirrored(reference->plane, shape);
    for (int i = 0; i < 2; i++)
        copies[1].segments[i] = reference->segments[shape->segments[i]].mirror;
    return 2;
}

int shape_moves(const Reference *reference, const PenShape *shape) {
    float shorter = fminf(glms_vec3_norm(shape->axes[0]), glms_vec3_norm(shape->axes[1]));
    bool is_double = shape->kind == PEN_SHEET || (shape->kind == PEN_DECAL && !shape->is_eye &&
                                                  shorter > ONE_LINE_AXIS * reference->size);
    return (is_double ? 2 : 1) * (shape->mirroring == MIRROR_PAIR ? 2 : 1);
}

int shape_vertices(const PenShape *shape) {
    int each = shape->kind == PEN_BALL ? 1 : shape->kind == PEN_LINE ? 2 : 4;
    return each * (shape->mirroring == MIRROR_PAIR ? 2 : 1);
}

static float ellipse_distance(const PenShape *shape, vec3s point) {
    vec3s offset = glms_vec3_sub(point, shape->ends[0]);
    float u = glms_vec3_dot(offset, shape->axes[0]) / glms_vec3_norm2(shape->axes[0]);
    float v = glms_vec3_dot(offset, shape->axes[1]) / glms_vec3_norm2(shape->axes[1]);
    float beyond = fmaxf(sqrtf(u * u + v * v), 1); // near enough: toward the centre, not the rim
    vec3s nearest =
        glms_vec3_muladds(shape->axes[0], u / beyond, glms_vec3_scale(shape->axes[1], v / beyond));
    return glms_vec3_distance(offset, nearest);
}

float shape_distance(const PenShape *shape, vec3s point) {
    if (shape_is_ellipse(shape))
        return ellipse_distance(shape, point);
    vec3s along = glms_vec3_sub(shape->ends[1], shape->ends[0]);
    vec3s offset = glms_vec3_sub(point, shape->ends[0]);
    float t = glms_vec3_dot(offset, along) / fmaxf(glms_vec3_norm2(along), FLT_MIN);
    return glms_vec3_distance(offset, glms_vec3_scale(along, glm_clamp_zo(t))) - shape->radius;
}

float shapes_gap(const PenShape *a, const PenShape *b) {
    float least = INFINITY;
    for (int i = 0; i <= 2; i++) {
        least = glm_min(least, shape_distance(a, glms_vec3_lerp(b->ends[0], b->ends[1], i / 2.0f)) -
                                   b->radius);
        least = glm_min(least, shape_distance(b, glms_vec3_lerp(a->ends[0], a->ends[1], i / 2.0f)) -
                                   a->radius);
    }
    return least;
}
