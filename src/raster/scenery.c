// Paints the course's blocks.
//
// They are convex and stand in a row, so the painter's algorithm orders them exactly. A face is
// filled by the planes through the eye and its edges, which needs no clipping at the near plane.
#include "raster/scenery.h"

#include "core/algebra.h"

#include <math.h>

#define STONE_COLOUR 0xF1EBDDu
#define LIFT_COLOUR 0xF5C9A4u
#define EDGE_COLOUR 0xA39A88u

// A block's faces but its bottom, anticlockwise from outside. A corner's number is 1 for the high
// end of X, plus 2 for the top, plus 4 for the high end of Z.
enum { FACE_COUNT = 5 };
static const uint8_t FACES[FACE_COUNT][4] = {
    {2, 6, 7, 3}, {4, 5, 7, 6}, {1, 0, 2, 3}, {5, 1, 3, 7}, {0, 4, 6, 2}};

// In the figure's heights. A pen's stroke is wider than a sole, and may dip this far into a block
// without being cut off.
static const float TOLERANCE = 0.03f;
// A figure shows faintly through a block, so that the player never loses it.
static const float BLOCK_OPACITY = 0.8f;
// Texels by which a stroke's soft edge or outline may overhang the depth map's figure.
enum { OVERHANG = 2 };

typedef struct Face {
    lope_vec3 corners[4], normal;
} Face;

// The faces of a block that the eye sees. Returns how many.
static int front_faces(const Course *course, int index, lope_vec3 eye, Face faces[FACE_COUNT]) {
    CourseBlock block = course_block(course, index);
    int count = 0;
    for (int f = 0; f < FACE_COUNT; f++) {
        lope_vec3 *at = faces[count].corners;
        for (int i = 0; i < 4; i++) {
            int corner = FACES[f][i];
            at[i] = (lope_vec3){block.x[corner & 1], corner & 2 ? block.top[corner & 1] : 0,
                                block.z[corner >> 2]};
        }
        lope_vec3 normal = lopei_cross(lopei_sub(at[2], at[0]), lopei_sub(at[3], at[1]));
        faces[count].normal = lopei_normalise(normal);
        count += lopei_dot(normal, lopei_sub(eye, at[0])) > 0;
    }
    return count;
}

typedef struct Painter {
    const Canvas *canvas;
    const RenderJob *job;
    const Shadow *shadow;
    View view;
    PixelRect rect;         // nothing is painted outside it
    const DepthMap *figure; // if not NULL, only what hides it is painted
} Painter;

// A linear function of a pixel's column and row.
typedef struct PixelPlane {
    float across, down, constant;
} PixelPlane;

// The dot product of a vector with the ray through a pixel's centre, which goes one metre ahead.
static PixelPlane dot_with_rays(const Painter *painter, lope_vec3 vector) {
    const View *view = &painter->view;
    float across = lopei_dot(vector, view->right) / view->focal_length;
    float down = -lopei_dot(vector, view->up) / view->focal_length;
    return (PixelPlane){across, down,
                        lopei_dot(vector, view->forward) -
                            across * (painter->canvas->width - 1) / 2 -
                            down * (painter->canvas->height - 1) / 2};
}

static inline float plane_at(const PixelPlane *plane, int x, int y) {
    return plane->across * x + plane->down * y + plane->constant;
}

// Pixels inside an edge. One of no length, as at the foot of a slope, keeps nothing out.
static PixelPlane edge_distance(const Painter *painter, lope_vec3 from, lope_vec3 to) {
    PixelPlane edge = dot_with_rays(
        painter, lopei_cross(lopei_sub(to, from), lopei_sub(from, painter->view.position)));
    float length = sqrtf(edge.across * edge.across + edge.down * edge.down);
    if (!(length > 0))
        return (PixelPlane){.constant = 1e6f};
    return (PixelPlane){edge.across / length, edge.down / length, edge.constant / length};
}

// Narrows a row's pixels to those that are at least `margin` inside every edge.
static PixelRect span_inside(const PixelPlane edges[4], PixelRect row, float margin) {
    float left = row.left, right = row.right;
    for (int i = 0; i < 4; i++) {
        float across = fabsf(edges[i].across) > 1e-9f ? edges[i].across : 1e-9f;
        float bound = (margin - plane_at(&edges[i], 0, row.top)) / across + 1;
        if (across > 0)
            left = fast_clamp(bound, left, right);
        else
            right = fast_clamp(bound, left, right);
    }
    row.left = (int)left;
    row.right = (int)right;
    return row;
}

// Where the figure is not, its nearest neighbour counts. 0 if it is nowhere near.
static float figure_inverse_depth(const DepthMap *map, int x, int y) {
    int column = OVERHANG + (int)((x + 0.5f - map->rect.left) * map->texels_a_pixel);
    int row = OVERHANG + (int)((y + 0.5f - map->rect.top) * map->texels_a_pixel);
    const float *at = map->inverse_depth + row * DEPTH_MAP_SIZE + column;
    float nearest = *at;
    for (int down = -OVERHANG; *at == 0 && down <= OVERHANG; down++)
        for (int across = -OVERHANG; across <= OVERHANG; across++)
            nearest = fast_max(at[down * DEPTH_MAP_SIZE + across], nearest);
    return nearest;
}

// The shadow that a point would have cast on the floor. What is above the figure's feet and on the
// sun's side of it gets none.
static float darkness_at(const Painter *painter, lope_vec3 point) {
    lope_vec3 from_feet = lopei_sub(point, painter->job->underfoot);
    float sunward = fast_min(from_feet.y, from_feet.x * SUN.x + from_feet.z * SUN.z);
    return shadow_at(painter->shadow, point) *
           fast_clamp(1 - sunward / (TOLERANCE * painter->job->height), 0, 1);
}

// The part of the canvas in which the shadow may fall on the course: round the figure's feet.
static PixelRect shadow_bounds(const Painter *painter) {
    const Canvas *canvas = painter->canvas;
    ScreenVertex feet = project_vertex(&painter->view, canvas, painter->job->underfoot);
    float reach = feet.inverse_depth > 0 ? 1.2f * painter->job->height * feet.scale : 1e6f;
    return canvas_rect(canvas, feet.x - reach, feet.y - reach, feet.x + reach, feet.y + reach);
}

// A face, ready to be filled.
typedef struct FaceFill {
    PixelPlane edges[4];
    PixelPlane inverse_depth; // over metres ahead
    uint32_t colour, edge_colour;
    bool is_sunlit;
} FaceFill;

static uint32_t shaded_colour(const Painter *painter, const FaceFill *paint, int x, int y) {
    const View *view = &painter->view;
    float right = (x - (painter->canvas->width - 1) / 2.0f) / view->focal_length;
    float up = ((painter->canvas->height - 1) / 2.0f - y) / view->focal_length;
    float ahead = 1 / plane_at(&paint->inverse_depth, x, y);
    lope_vec3 point = {
        view->position.x + (view->forward.x + view->right.x * right + view->up.x * up) * ahead,
        view->position.y + (view->forward.y + view->up.y * up) * ahead,
        view->position.z + (view->forward.z + view->right.z * right + view->up.z * up) * ahead};
    return colour_mix(paint->colour, SHADOW_COLOUR, darkness_at(painter, point));
}

static bool hides_figure(const Painter *painter, const FaceFill *paint, int x, int y) {
    float figure = figure_inverse_depth(painter->figure, x, y);
    return figure > 0 &&
           painter->view.focal_length / figure - 1 / plane_at(&paint->inverse_depth, x, y) >
               TOLERANCE * painter->job->height;
}

// Draws a line along the edges, and smooths them. Coverage is summed, so that it is right for a
// face that is thinner than a pixel too.
static uint32_t near_edge(const FaceFill *paint, int x, int y, uint32_t colour, uint32_t behind) {
    float coverage = 1, nearest = INFINITY;
    for (int i = 0; i < 4; i++) {
        float inside = plane_at(&paint->edges[i], x, y);
        coverage -= fast_clamp(0.5f - inside, 0, 1);
        nearest = fast_min(inside, nearest);
    }
    colour = colour_mix(colour, paint->edge_colour, fast_clamp(1.2f - nearest, 0, 1));
    return colour_mix(behind, colour, fast_max(coverage, 0));
}

static void paint_face(const Painter *painter, const FaceFill *paint) {
    PixelRect shaded = paint->is_sunlit ? shadow_bounds(painter) : (PixelRect){0};
    for (PixelRect row = painter->rect; row.top < row.bottom; row.top++) {
        PixelRect outer = span_inside(paint->edges, row, -0.5f);
        PixelRect inner = span_inside(paint->edges, outer, 1.2f);
        int y = row.top;
        bool has_shade = y >= shaded.top && y < shaded.bottom;
        uint32_t *pixels = painter->canvas->pixels + y * painter->canvas->width;
        for (int x = outer.left; x < outer.right; x++) {
            if (painter->figure && !hides_figure(painter, paint, x, y))
                continue;
            uint32_t colour = has_shade && x >= shaded.left && x < shaded.right
                                  ? shaded_colour(painter, paint, x, y)
                                  : paint->colour;
            if (x < inner.left || x >= inner.right)
                colour = near_edge(paint, x, y, colour, pixels[x]);
            pixels[x] = painter->figure ? colour_mix(pixels[x], colour, BLOCK_OPACITY) : colour;
        }
    }
}

static FaceFill paint_for(const Painter *painter, const Face *face, uint32_t colour) {
    lope_vec3 to_face = lopei_sub(face->corners[0], painter->view.position);
    float sun = lopei_dot(face->normal, SUN);
    FaceFill paint = {
        .inverse_depth =
            dot_with_rays(painter, lopei_scale(face->normal, 1 / lopei_dot(face->normal, to_face))),
        .colour = colour_mix(colour, SHADOW_COLOUR, 0.2f * fast_max(SUN.y - sun, 0)),
        .edge_colour = EDGE_COLOUR,
        .is_sunlit = sun > 0,
    };
    for (int i = 0; i < 4; i++)
        paint.edges[i] = edge_distance(painter, face->corners[i], face->corners[(i + 1) % 4]);
    return paint;
}

// A convex block can hide a point only if that is behind every face that the eye sees.
static bool may_hide_figure(const RenderJob *job, const Face *faces, int count) {
    for (int i = 0; count > 0 && i < job->figure.vertex_count; i++) {
        int behind = 0;
        while (behind < count && lopei_dot(faces[behind].normal,
                                           lopei_sub(faces[behind].corners[0], job->positions[i])) >
                                     TOLERANCE * job->height)
            behind++;
        if (behind == count)
            return true;
    }
    return false;
}

// The farthest of the blocks that are left is always at one end of them.
static void paint_blocks(const Course *course, const Painter *painter) {
    lope_vec3 eye = painter->view.position;
    for (int first = 0, last = COURSE_BLOCKS - 1; first <= last;) {
        int index = course_block(course, first).x[1] < eye.x ? first++ : last--;
        Face faces[FACE_COUNT];
        int count = front_faces(course, index, eye, faces);
        for (int f = 0; f < count; f++) {
            FaceFill paint =
                paint_for(painter, &faces[f], index == COURSE_LIFT ? LIFT_COLOUR : STONE_COLOUR);
            paint_face(painter, &paint);
        }
    }
}

void scenery_paint(const Course *course, const Canvas *canvas, const RenderJob *job,
                   const Shadow *shadow) {
    paint_blocks(course, &(Painter){.canvas = canvas,
                                    .job = job,
                                    .shadow = shadow,
                                    .view = canvas_view(job, canvas),
                                    .rect = {0, 0, canvas->width, canvas->height}});
}

static void map_depth(DepthMap *map, const Painter *painter, ScreenVertex *projected) {
    const RenderJob *job = painter->job;
    PixelRect rect = map->rect = project_figure(painter->canvas, job, &painter->view, projected);
    float longest = fast_max(rect.right - rect.left, rect.bottom - rect.top);
    float scale = map->texels_a_pixel =
        fast_min((DEPTH_MAP_SIZE - 2 * OVERHANG) / fast_max(longest, 1), 1);
    for (int i = 0; i < job->figure.vertex_count; i++) {
        projected[i].x = OVERHANG + (projected[i].x - rect.left) * scale;
        projected[i].y = OVERHANG + (projected[i].y - rect.top) * scale;
        projected[i].scale *= scale;
    }
    Layer layer = {{.width = DEPTH_MAP_SIZE, .height = DEPTH_MAP_SIZE}, map->inverse_depth};
    layer_clear(&layer);
    layer_silhouette(&layer, &job->figure, projected);
}

// Pen strokes have no depth, so the figure is drawn whole and then painted over. That serves for a
// mesh too, and it leaves the edges of both smooth.
void scenery_hide_figure(const Course *course, const Canvas *canvas, const RenderJob *job,
                         const Shadow *shadow, DepthMap *map, ScreenVertex *projected) {
    Painter painter = {.canvas = canvas,
                       .job = job,
                       .shadow = shadow,
                       .view = canvas_view(job, canvas),
                       .figure = map};
    bool may_hide = false;
    for (int i = 0; i < COURSE_BLOCKS && !may_hide; i++) {
        Face faces[FACE_COUNT];
        may_hide =
            may_hide_figure(job, faces, front_faces(course, i, painter.view.position, faces));
    }
    if (!may_hide)
        return;
    map_depth(map, &painter, projected);
    painter.rect = map->rect;
    paint_blocks(course, &painter);
}
