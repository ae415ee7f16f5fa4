// Projects a figure, drops what faces away, sorts the rest by depth and hands it to the fillers.
#include "draw/strokes.h"

#include "draw/fill.h"

#include <math.h>
#include <stdbool.h>

// The brightness of a face square to the camera, and what it gains or loses by turning toward or
// away from the light.
#define SHADE_LEVEL 0.78f
#define SHADE_RANGE 0.22f

// Something to draw. Lines are numbered first, then quads, then triangles.
typedef struct Shape {
    float depth;
    int number;
} Shape;

typedef struct Drawing {
    View view;
    lope_vec3 *seen; // each vertex, as the camera has it
    Shape *shapes;
    int shape_count;
    Pen pen;
} Drawing;

size_t draw_memory_needed(const lope_figure *figure) {
    size_t shapes = (size_t)figure->line_count + figure->quad_count + figure->triangle_count;
    return figure->vertex_count * sizeof(lope_vec3) + shapes * sizeof(Shape);
}

static Spot project(const View *view, lope_vec3 seen) {
    return (Spot){seen.x * view->focal_length / seen.z, seen.y * view->focal_length / seen.z};
}

// Slides `end` toward `other` until it is no closer than the near plane.
static lope_vec3 cut(const View *view, lope_vec3 end, lope_vec3 other) {
    if (end.z >= view->near_plane) {
        return end;
    }
    float share = (view->near_plane - end.z) / (other.z - end.z);
    return (lope_vec3){end.x + (other.x - end.x) * share, end.y + (other.y - end.y) * share,
                       view->near_plane};
}

// Cuts a line at the near plane, and says whether any of it is left.
static bool clip(const View *view, lope_vec3 *a, lope_vec3 *b) {
    if (!(a->z > view->near_plane || b->z > view->near_plane)) {
        return false;
    }
    *a = cut(view, *a, *b);
    *b = cut(view, *b, *a);
    return true;
}

void draw_world_line(const View *view, lope_vec3 from, lope_vec3 to, float width, uint32_t colour,
                     Pen pen) {
    lope_vec3 a = view_point(view, from), b = view_point(view, to);
    if (clip(view, &a, &b)) {
        fill_stroke(project(view, a), project(view, b), width, colour, pen);
    }
}

static void draw_line(const Drawing *drawing, const lope_line *line) {
    const View *view = &drawing->view;
    lope_vec3 a = drawing->seen[line->ends[0]], b = drawing->seen[line->ends[1]];
    if (clip(view, &a, &b)) {
        float size = line->width * view->focal_length * 2 / (a.z + b.z);
        fill_stroke(project(view, a), project(view, b), size, line->colour, drawing->pen);
    }
}

static void project_corners(const Drawing *drawing, const uint32_t *corners, int count, Spot *out) {
    for (int i = 0; i < count; i++) {
        out[i] = project(&drawing->view, drawing->seen[corners[i]]);
    }
}

static void draw_quad(const Drawing *drawing, const lope_quad *quad) {
    Spot spots[4];
    project_corners(drawing, quad->corners, 4, spots);
    fill_ellipse(spots, quad->colour, drawing->pen);
}

static uint32_t shaded(uint32_t colour, float brightness) {
    uint32_t result = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        result |= (uint32_t)((colour >> shift & 255) * brightness + 0.5f) << shift;
    }
    return result;
}

// Weighs the area that a light at the upper left sees against the area that the camera sees. In
// blocks that costs a third of what a unit normal would.
static void draw_triangle(const Drawing *drawing, const lope_triangle *triangle, float depth) {
    Spot spots[3], from_light[3];
    project_corners(drawing, triangle->corners, 3, spots);
    for (int i = 0; i < 3; i++) {
        from_light[i] = (Spot){spots[i].x + spots[i].y, drawing->seen[triangle->corners[i]].z};
    }
    float pixels_a_metre = drawing->view.focal_length / depth;
    float lit = spot_area(from_light[0], from_light[1], from_light[2]) * pixels_a_metre;
    float tilt = lit / (fabsf(lit) + spot_area(spots[0], spots[1], spots[2]));
    if (isfinite(tilt)) {
        fill_triangle(spots, shaded(triangle->colour, SHADE_LEVEL + SHADE_RANGE * tilt),
                      drawing->pen);
    }
}

static void add_shape(Drawing *drawing, int number, const uint32_t *corners, int count) {
    float depth = 0;
    for (int i = 0; i < count; i++) {
        depth += drawing->seen[corners[i]].z;
    }
    drawing->shapes[drawing->shape_count++] = (Shape){depth / count, number};
}

static void add_face(Drawing *drawing, int number, const uint32_t *corners, int count) {
    for (int i = 0; i < count; i++) {
        if (!(drawing->seen[corners[i]].z > drawing->view.near_plane)) {
            return;
        }
    }
    Spot spots[4];
    project_corners(drawing, corners, count, spots);
    float area = spot_area(spots[0], spots[1], spots[2]);
    if (count == 4) {
        area += spot_area(spots[0], spots[2], spots[3]);
    }
    if (area > 0) {
        add_shape(drawing, number, corners, count);
    }
}

static bool drawn_before(Shape a, Shape b) {
    return a.depth != b.depth ? a.depth > b.depth : a.number < b.number;
}

// Shell's sort: it needs no memory, and qsort may allocate.
static void sort_shapes(Shape *shapes, int count) {
    for (int gap = count; gap > 1;) {
        gap = gap < 5 ? 1 : gap * 5 / 11;
        for (int i = gap; i < count; i++) {
            Shape shape = shapes[i];
            int at = i;
            for (; at >= gap && drawn_before(shape, shapes[at - gap]); at -= gap) {
                shapes[at] = shapes[at - gap];
            }
            shapes[at] = shape;
        }
    }
}

void draw_figure(const Camera *camera, const lope_figure *figure, const lope_vec3 *positions,
                 void *memory, Pen pen) {
    Drawing drawing = {.view = camera_view(camera), .seen = memory, .pen = pen};
    drawing.shapes = (Shape *)(drawing.seen + figure->vertex_count);
    for (int i = 0; i < figure->vertex_count; i++) {
        drawing.seen[i] = view_point(&drawing.view, positions[i]);
    }

    int first_quad = figure->line_count, first_triangle = first_quad + figure->quad_count;
    for (int i = 0; i < figure->line_count; i++) {
        add_shape(&drawing, i, figure->lines[i].ends, 2);
    }
    for (int i = 0; i < figure->quad_count; i++) {
        add_face(&drawing, first_quad + i, figure->quads[i].corners, 4);
    }
    for (int i = 0; i < figure->triangle_count; i++) {
        add_face(&drawing, first_triangle + i, figure->triangles[i].corners, 3);
    }
    sort_shapes(drawing.shapes, drawing.shape_count);

    for (int i = 0; i < drawing.shape_count; i++) {
        int number = drawing.shapes[i].number;
        if (number < first_quad) {
            draw_line(&drawing, &figure->lines[number]);
        } else if (number < first_triangle) {
            draw_quad(&drawing, &figure->quads[number - first_quad]);
        } else {
            draw_triangle(&drawing, &figure->triangles[number - first_triangle],
                          drawing.shapes[i].depth);
        }
    }
}
