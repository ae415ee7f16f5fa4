// Puts a picture together: floor, shadow, then pen strokes or a lit mesh.
#include "raster/shot.h"

#include "base/portable.h"
#include "core/algebra.h"
#include "draw/strokes.h"

#include <math.h>

// A canvas narrower than this, as width over height, fits the picture to its width instead.
static const float NARROWEST = 0.9f;
// The floor's marks fade out this many character sizes away.
static const float FLOOR_REACH = 2.6f;
// Where a vertex's normal and a face's agree by less than the first cosine, the corner is lit as
// the face is, and shows a crease. Above the second it is smooth.
static const float CREASE = 0.72f, SMOOTH = 0.9f;

size_t studio_size(const lope_figure *figure, int samples) {
    size_t vertices = (size_t)figure->vertex_count, size = sizeof(Shadow) + vertices * sizeof(Dot);
    if (figure->triangle_count == 0)
        return size + draw_memory_needed(figure);
    return size + vertices * (sizeof(lope_vec3) + sizeof(float)) +
           (size_t)samples * (sizeof(float) + sizeof(uint32_t));
}

Studio studio_in(void *memory, const lope_figure *figure, int samples) {
    Studio studio = {.shadow = memory, .samples = samples, .finest = 3};
    studio.dots = (Dot *)(studio.shadow + 1);
    void *rest = studio.dots + figure->vertex_count;
    if (figure->triangle_count == 0) {
        studio.stroke_memory = rest;
        return studio;
    }
    studio.normals = rest;
    studio.light = (float *)(studio.normals + figure->vertex_count);
    studio.layer.nearness = studio.light + figure->vertex_count;
    studio.layer.canvas.pixels = (uint32_t *)(studio.layer.nearness + samples);
    return studio;
}

Floor floor_for(float size, float level) {
    // A sole that dips a little under y = 0 is still standing on it.
    if (level < 0 && level > -0.04f * size)
        level = 0;
    // Half a metre for a person, and halved or doubled for a mouse or a giant.
    float spacing = 0.5f;
    for (int i = 0; i < 32 && (spacing > size / 2 || spacing < size / 5); i++)
        spacing *= spacing > size / 2 ? 0.5f : 2;
    return (Floor){.origin = {0, level, 0}, .spacing = spacing, .radius = FLOOR_REACH * size};
}

void shot_aim(Shot *shot, Orbit orbit) {
    shot->camera = orbit_camera(orbit);
    shot->floor.centre = (lope_vec3){orbit.target.x, shot->floor.origin.y, orbit.target.z};
}

float shot_span(const Canvas *canvas) {
    return lesser(canvas->height, canvas->width / NARROWEST);
}

View shot_view(const Shot *shot, const Canvas *canvas) {
    View view = camera_view(&shot->camera);
    view.focal_length *= shot_span(canvas) / STAGE_HEIGHT;
    return view;
}

Dot view_dot(const View *view, const Canvas *canvas, lope_vec3 point) {
    lope_vec3 seen = view_point(view, point);
    if (!(seen.z > view->near_plane))
        return (Dot){0};
    float scale = view->focal_length / seen.z;
    return (Dot){canvas->width / 2.0f + seen.x * scale, canvas->height / 2.0f - seen.y * scale,
                 scale, scale};
}

static void paint_stroke(void *user, Stroke stroke) {
    const Canvas *canvas = user;
    float x = canvas->width / 2.0f, y = canvas->height / 2.0f;
    canvas_capsule(canvas, (Capsule){x + stroke.x0, y - stroke.y0, x + stroke.x1, y - stroke.y1,
                                     stroke.size, stroke.colour});
}

static void draw_strokes(const Studio *studio, Canvas canvas, const Shot *shot, const View *view) {
    // With this lens a pixel of the stage is one of the canvas, so eyes stay round at any size.
    Camera camera = shot->camera;
    camera.field_of_view =
        (float)(portable_atan2(STAGE_HEIGHT / 2.0, view->focal_length) * 360 / PI);
    draw_figure(&camera, &shot->figure, shot->positions, studio->stroke_memory,
                (Pen){paint_stroke, &canvas});
}

typedef struct Lights {
    const Studio *studio;
    const lope_vec3 *positions;
    lope_vec3 lamp;  // toward a light beside the camera, so that no side is left flat
    lope_vec3 eye;   // toward the camera
    lope_vec3 sheen; // the normal that glints
} Lights;

static float light_on(const Lights *lights, lope_vec3 normal) {
    float glint = between(lopei_dot(normal, lights->sheen), 0, 1);
    for (int i = 0; i < 4; i++)
        glint *= glint;
    float light = 0.42f + 0.1f * normal.y + 0.22f * greater(lopei_dot(normal, SUN), 0) +
                  0.46f * greater(lopei_dot(normal, lights->lamp), 0);
    // The rim darkens, so that a white figure stands out from the sky.
    float rim = 1 - between(lopei_dot(normal, lights->eye), 0, 1);
    return between(light * (1 - 0.42f * rim * rim) + 0.12f * glint, 0.1f, 1.9f);
}

static void light_corners(const void *user, const lope_triangle *triangle, bool back,
                          float light[3]) {
    const Lights *lights = user;
    const uint32_t *corners = triangle->corners;
    lope_vec3 first = lights->positions[corners[0]];
    lope_vec3 normal = lopei_cross(lopei_sub(lights->positions[corners[1]], first),
                                   lopei_sub(lights->positions[corners[2]], first));
    normal = lopei_scale(normal, (back ? -1 : 1) / sqrtf(lopei_dot(normal, normal) + 1e-36f));
    float flat = light_on(lights, normal);
    for (int i = 0; i < 3; i++) {
        float agreement = lopei_dot(normal, lights->studio->normals[corners[i]]);
        float smooth = between((agreement - CREASE) * (1 / (SMOOTH - CREASE)), 0, 1);
        light[i] = flat + (lights->studio->light[corners[i]] - flat) * smooth;
    }
}

// Projects the vertices into the studio's dots, and returns the pixels that the figure may cover.
static Box project(const Studio *studio, const Canvas *canvas, const Shot *shot, const View *view) {
    float left = INFINITY, right = -INFINITY, top = INFINITY, bottom = -INFINITY, widest = 0;
    for (int i = 0; i < shot->figure.line_count; i++)
        widest = greater(shot->figure.lines[i].width, widest);
    for (int i = 0; i < shot->figure.vertex_count; i++) {
        Dot dot = studio->dots[i] = view_dot(view, canvas, shot->positions[i]);
        float reach = widest / 2 * dot.scale + 1;
        left = lesser(dot.x - reach, left);
        right = greater(dot.x + reach, right);
        top = lesser(dot.y - reach, top);
        bottom = greater(dot.y + reach, bottom);
    }
    return canvas_box(canvas, left, top, right, bottom);
}

static void draw_mesh(const Studio *studio, const Canvas *canvas, const Shot *shot,
                      const View *view) {
    Box box = project(studio, canvas, shot, view);
    int size = studio->finest, width = (box.right - box.left + LANES - 1) / LANES * LANES;
    if (width <= 0 || box.bottom <= box.top)
        return;
    int rows = studio->samples / width;
    while (size > 1 && (box.bottom - box.top) * size * size > rows)
        size--;
    box.bottom = box.bottom - box.top > rows ? box.top + rows : box.bottom;
    Layer layer = {{studio->layer.canvas.pixels, width * size, (box.bottom - box.top) * size},
                   studio->layer.nearness};

    Lights lights = {.studio = studio, .positions = shot->positions};
    lights.lamp =
        lopei_add(lopei_add(lopei_scale(view->forward, -0.75f), lopei_scale(view->right, -0.5f)),
                  lopei_scale(view->up, 0.433f));
    lights.eye = lopei_scale(view->forward, -1);
    lights.sheen = lopei_unit(lopei_add(lights.lamp, lights.eye));
    lope_compute_normals(&shot->figure, shot->positions, studio->normals);
    for (int i = 0; i < shot->figure.vertex_count; i++) {
        Dot *dot = &studio->dots[i];
        *dot = (Dot){(dot->x - box.left) * size, (dot->y - box.top) * size, dot->nearness,
                     dot->scale * size};
        studio->light[i] = light_on(&lights, studio->normals[i]);
    }
    layer_clear(&layer);
    layer_figure(&layer, &shot->figure, studio->dots, &(Lighting){light_corners, &lights});
    layer_flatten(&layer, size, canvas, box);
}

void shot_draw(const Studio *studio, const Canvas *canvas, const Shot *shot) {
    View view = shot_view(shot, canvas);
    shadow_cast(studio->shadow, &shot->floor, shot->height, &shot->figure, shot->positions,
                studio->dots);
    floor_paint(canvas, &view, &shot->floor, studio->shadow);
    if (shot->figure.triangle_count > 0)
        draw_mesh(studio, canvas, shot, &view);
    else
        draw_strokes(studio, *canvas, shot, &view);
}
