// Projects pen shapes.
#include "figure/likeness/footprint.h"

#define TINY 1e-6f // pixels

static vec3s view_vector(const mat4s *m, vec3s v) {
    return v3(m->raw[0][0] * v.x + m->raw[1][0] * v.y + m->raw[2][0] * v.z,
              m->raw[0][1] * v.x + m->raw[1][1] * v.y + m->raw[2][1] * v.z,
              m->raw[0][2] * v.x + m->raw[1][2] * v.y + m->raw[2][2] * v.z);
}

static vec3s view_position(const mat4s *m, vec3s point) {
    return glms_vec3_add(view_vector(m, point), v3(m->raw[3][0], m->raw[3][1], m->raw[3][2]));
}

static void project_ellipse(const PenShape *shape, const mat4s *to_view, Footprint *footprint) {
    vec3s u = view_vector(to_view, shape->axes[0]), v = view_vector(to_view, shape->axes[1]);
    float area = u.x * v.y - u.y * v.x, yy = u.y * u.y + v.y * v.y + TINY;
    bool shows = area > 0 || shape->kind == PEN_SHEET;
    footprint->middle = view_position(to_view, shape->ends[0]);
    footprint->ellipse.half_height = shows ? sqrtf(yy) : 0;
    footprint->ellipse.shear = (u.x * u.y + v.x * v.y) / yy;
    footprint->ellipse.aspect = fabsf(area) / yy;
    footprint->low = footprint->middle.y - footprint->ellipse.half_height;
    footprint->top = footprint->middle.y + footprint->ellipse.half_height;
}

static void project_line(vec3s a, vec3s b, float radius, Footprint *footprint) {
    vec3s start = a.y <= b.y ? a : b, end = a.y <= b.y ? b : a;
    float dx = end.x - start.x, dy = end.y - start.y + TINY;
    float scale = radius / sqrtf(dx * dx + dy * dy);
    footprint->middle = glms_vec3_center(a, b);
    footprint->low = start.y - radius;
    footprint->top = end.y + radius;
    footprint->line.start = (vec2s){{start.x, start.y}};
    footprint->line.end = (vec2s){{end.x, end.y}};
    footprint->line.normal = (vec2s){{dy * scale, -dx * scale}};
    footprint->line.radius = radius;
    footprint->line.slope = dx / dy;
}

Footprint footprint_of(const PenShape *shape, const mat4s *to_view, float pixels_per_metre) {
    Footprint footprint = {.colour = shape->colour,
                           .is_ellipse = shape_is_ellipse(shape),
                           .is_decal = shape->kind == PEN_DECAL,
                           .is_eye = shape->is_eye};
    if (footprint.is_ellipse)
        project_ellipse(shape, &to_view[shape->segments[0]], &footprint);
    else
        project_line(view_position(&to_view[shape->segments[0]], shape->ends[0]),
                     view_position(&to_view[shape->segments[1]], shape->ends[1]),
                     shape->radius * pixels_per_metre, &footprint);
    return footprint;
}
