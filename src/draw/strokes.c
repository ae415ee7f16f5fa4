// The painter's algorithm: projects a figure, culls back faces, sorts by depth and fills each
// shape.
#include "draw/strokes.h"

#include "draw/fill.h"

#include <math.h>
#include <stdbool.h>

// Something to draw. Lines are numbered first, then quads, then triangles.
typedef struct SortedShape {
    float depth;
    int number;
} SortedShape;

typedef struct FigureDrawing {
    View view;
    lope_vec3 *in_view; // each vertex, in view space
    SortedShape *shapes;
    int shape_count;
    Pen pen;
} FigureDrawing;

size_t draw_memory_needed(const lope_figure *figure) {
    size_t shapes = (size_t)figure->line_count + figure->quad_count + figure->triangle_count;
    return figure->vertex_count * sizeof(lope_vec3) + shapes * sizeof(SortedShape);
}

static StagePoint project(const View *view, lope_vec3 in_view) {
    return (StagePoint){in_view.x * view->focal_length / in_view.z,
                        in_view.y * view->focal_length / in_view.z};
}

// Slides `end` toward `other` until it is no closer than the near plane.
static lope_vec3 clip_end(const View *view, lope_vec3 end, lope_vec3 other) {
    if (end.z >= view->near_plane) {
        return end;
    }
    float t = (view->near_plane - end.z) / (other.z - end.z);
    return (lope_vec3){end.x + (other.x - end.x) * t, end.y + (other.y - end.y) * t,
                       view->near_plane};
}

// Clips a line at the near plane, and says whether any of it is left.
static bool clip_line(const View *view, lope_vec3 *a, lope_vec3 *b) {
    if (!(a->z > view->near_plane || b->z > view->near_plane)) {
        return false;
    }
    *a = clip_end(view, *a, *b);
    *b = clip_end(view, *b, *a);
    return true;
}

void draw_world_line(const View *view, lope_vec3 from, lope_vec3 to, float width, uint32_t colour,
                     Pen pen) {
    lope_vec3 a = view_point(view, from), b = view_point(view, to);
    if (clip_line(view, &a, &b)) {
        fill_stroke(project(view, a), project(view, b), width, colour, pen);
    }
}

static void draw_line(const FigureDrawing *drawing, const lope_line *line) {
    const View *view = &drawing->view;
    lope_vec3 a = drawing->in_view[line->ends[0]], b = drawing->in_view[line->ends[1]];
    if (clip_line(view, &a, &b)) {
        float size = line->width * view->focal_length * 2 / (a.z + b.z);
        fill_stroke(project(view, a), project(view, b), size, line->colour, drawing->pen);
    }
}

static void project_corners(const FigureDrawing *drawing, const uint32_t *corners, int count,
                            StagePoint *out) {
    for (int i = 0; i < count; i++) {
        out[i] = project(&drawing->view, drawing->in_view[corners[i]]);
    }
}

static void draw_quad(const FigureDrawing *drawing, const lope_quad *quad) {
    StagePoint points[4];
    project_corners(drawing, quad->corners, 4, points);
    fill_ellipse(points, quad->colour, drawing->pen);
}

static uint32_t shaded(uint32_t colour, float brightness) {
    uint32_t result = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        result |= (uint32_t)((colour >> shift & 255) * brightness + 0.5f) << shift;
    }
    return result;
}

// Flat shading. Weighs the area that a light at the upper left sees against the area that the
// camera sees. In blocks that costs a third of what a unit normal would.
static void draw_triangle(const FigureDrawing *drawing, const lope_triangle *triangle,
                          float depth) {
    StagePoint points[3], from_light[3];
    project_corners(drawing, triangle->corners, 3, points);
    for (int i = 0; i < 3; i++) {
        from_light[i] =
            (StagePoint){points[i].x + points[i].y, drawing->in_view[triangle->corners[i]].z};
    }
    float pixels_a_metre = drawing->view.focal_length / depth;
    float lit = signed_area(from_light[0], from_light[1], from_light[2]) * pixels_a_metre;
    float tilt = lit / (fabsf(lit) + signed_area(points[0], points[1], points[2]));
    if (isfinite(tilt)) {
        fill_triangle(points, shaded(triangle->colour, SHADE_LEVEL + SHADE_RANGE * tilt),
                      drawing->pen);
    }
}

static void add_shape(FigureDrawing *drawing, int number, const uint32_t *corners, int count) {
    float depth = 0;
    for (int i = 0; i < count; i++) {
        depth += drawing->in_view[corners[i]].z;
    }
    drawing->shapes[drawing->shape_count++] =
        (SortedShape){.depth = depth / count, .number = number};
}

static void add_face(FigureDrawing *drawing, int number, const uint32_t *corners, int count) {
    for (int i = 0; i < count; i++) {
        if (!(drawing->in_view[corners[i]].z > drawing->view.near_plane)) {
            return;
        }
    }
    StagePoint points[4];
    project_corners(drawing, corners, count, points);
    float area = signed_area(points[0], points[1], points[2]);
    if (count == 4) {
        area += signed_area(points[0], points[2], points[3]);
    }
    if (area > 0) {
        add_shape(drawing, number, corners, count);
    }
}

static bool drawn_before(SortedShape a, SortedShape b) {
    return a.depth != b.depth ? a.depth > b.depth : a.number < b.number;
}

// Shell's sort: it needs no memory, and qsort may allocate.
static void sort_shapes(SortedShape *shapes, int count) {
    for (int gap = count; gap > 1;) {
        gap = gap < 5 ? 1 : gap * 5 / 11;
        for (int i = gap; i < count; i++) {
            SortedShape shape = shapes[i];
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
    FigureDrawing drawing = {.view = camera_view(camera), .in_view = memory, .pen = pen};
    drawing.shapes = (SortedShape *)(drawing.in_view + figure->vertex_count);
    for (int i = 0; i < figure->vertex_count; i++) {
        drawing.in_view[i] = view_point(&drawing.view, positions[i]);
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
