// Puts a picture together: floor, shadow, then pen strokes or a lit mesh.
#include "raster/render.h"

#include "base/portable.h"
#include "core/algebra.h"
#include "draw/strokes.h"
#include "raster/texturing.h"

#include <math.h>

// A canvas narrower than this, as width over height, fits the picture to its width instead.
static const float MIN_ASPECT = 0.9f;
// The floor's grid fades out this many character sizes away.
static const float FLOOR_RADIUS = 2.6f;
// Where a vertex's normal and a face's have a dot product below the first value, the corner is flat
// shaded, and shows a crease. Above the second it is smooth.
static const float CREASE_COSINE = 0.72f, SMOOTH_COSINE = 0.9f;
// A stroke with no channel below this is pale, and its edge is this much of the way to the ink.
enum { PALE_LEVEL = 0xC8 };
static const float PALE_EDGE_SHADE = 0.4f;
// Of the character's height; and the pixels below which an edge would be too faint.
static const float PALE_EDGE_WIDTH = 0.004f, MIN_EDGE_PIXELS = 0.8f;

size_t renderer_size(const lope_figure *figure, int samples) {
    size_t vertices = (size_t)figure->vertex_count,
           size = sizeof(Shadow) + vertices * sizeof(ScreenVertex);
    if (figure->triangle_count == 0)
        return size + draw_memory_needed(figure);
    return size + vertices * (sizeof(lope_vec3) + sizeof(float)) +
           (size_t)samples * (sizeof(float) + sizeof(uint32_t));
}

Renderer renderer_init(void *memory, const lope_figure *figure, int samples) {
    Renderer renderer = {.shadow = memory, .samples = samples, .supersampling = 3};
    renderer.projected = (ScreenVertex *)(renderer.shadow + 1);
    void *rest = renderer.projected + figure->vertex_count;
    if (figure->triangle_count == 0) {
        renderer.stroke_memory = rest;
        return renderer;
    }
    renderer.normals = rest;
    renderer.light = (float *)(renderer.normals + figure->vertex_count);
    renderer.layer.inverse_depth = renderer.light + figure->vertex_count;
    renderer.layer.canvas.pixels = (uint32_t *)(renderer.layer.inverse_depth + samples);
    return renderer;
}

Floor floor_for(float size, float level) {
    // A sole that dips a little under y = 0 is still standing on it.
    if (level < 0 && level > -0.04f * size)
        level = 0;
    // Half a metre for a person, and halved or doubled for a mouse or a giant.
    float spacing = 0.5f;
    for (int i = 0; i < 32 && (spacing > size / 2 || spacing < size / 5); i++)
        spacing *= spacing > size / 2 ? 0.5f : 2;
    return (Floor){.origin = {0, level, 0}, .spacing = spacing, .radius = FLOOR_RADIUS * size};
}

float lowest_point(const lope_figure *figure, const lope_vec3 *positions) {
    float lowest = INFINITY;
    for (int i = 0; i < figure->vertex_count; i++)
        lowest = fast_min(positions[i].y, lowest);
    for (int i = 0; i < 2 * figure->line_count; i++) {
        const lope_line *line = &figure->lines[i / 2];
        lowest = fast_min(positions[line->ends[i % 2]].y - line->width / 2, lowest);
    }
    return lowest;
}

void aim_camera(RenderJob *job, Orbit orbit) {
    job->camera = orbit_camera(orbit);
    job->floor.centre = (lope_vec3){orbit.target.x, job->floor.origin.y, orbit.target.z};
}

float field_of_view_pixels(const Canvas *canvas) {
    return fast_min(canvas->height, canvas->width / MIN_ASPECT);
}

View canvas_view(const RenderJob *job, const Canvas *canvas) {
    View view = camera_view(&job->camera);
    view.focal_length *= field_of_view_pixels(canvas) / STAGE_HEIGHT;
    return view;
}

ScreenVertex project_vertex(const View *view, const Canvas *canvas, lope_vec3 point) {
    lope_vec3 in_view = view_point(view, point);
    if (!(in_view.z > view->near_plane))
        return (ScreenVertex){0};
    float scale = view->focal_length / in_view.z;
    return (ScreenVertex){.x = canvas->width / 2.0f + in_view.x * scale,
                          .y = canvas->height / 2.0f - in_view.y * scale,
                          .inverse_depth = scale,
                          .scale = scale};
}

static void paint_stroke(void *user, Stroke stroke) {
    const Canvas *canvas = user;
    float x = canvas->width / 2.0f, y = canvas->height / 2.0f;
    canvas_capsule(canvas, (Capsule){x + stroke.x0, y - stroke.y0, x + stroke.x1, y - stroke.y1,
                                     stroke.size, stroke.colour});
}

// The pixels that a fraction of the character's height covers, at the distance of its first vertex.
static float edge_pixels(const RenderJob *job, const View *view, float fraction) {
    float depth = job->figure.vertex_count ? view_point(view, job->positions[0]).z : 0;
    float pixels = fraction * job->height * view->focal_length / fast_max(depth, job->height);
    return fast_max(pixels, MIN_EDGE_PIXELS);
}

// Strokes are painted twice: first all of them wider and darker, of which only an edge round the
// whole figure is left. Edges between strokes would show how it is put together, and flicker.
typedef struct EdgePen {
    Canvas *canvas;
    bool is_outline;
    float width; // pixels
} EdgePen;

static bool is_pale(uint32_t colour) {
    return colour >> 16 >= PALE_LEVEL && (colour >> 8 & 255) >= PALE_LEVEL &&
           (colour & 255) >= PALE_LEVEL;
}

static void paint_edge(void *user, Stroke stroke) {
    const EdgePen *pen = user;
    if (!pen->is_outline && !is_pale(stroke.colour))
        return;
    stroke.size += 2 * pen->width;
    stroke.colour =
        pen->is_outline ? OUTLINE_COLOUR : colour_mix(stroke.colour, INK_COLOUR, PALE_EDGE_SHADE);
    paint_stroke(pen->canvas, stroke);
}

static void draw_strokes(const Renderer *renderer, Canvas canvas, const RenderJob *job,
                         const View *view) {
    // With this field of view a pixel of the stage is one of the canvas, so eyes stay round at any
    // size.
    Camera camera = job->camera;
    camera.field_of_view =
        (float)(portable_atan2(STAGE_HEIGHT / 2.0, view->focal_length) * 360 / PI);
    EdgePen edge = {&canvas, renderer->outline,
                    edge_pixels(job, view, renderer->outline ? OUTLINE_WIDTH : PALE_EDGE_WIDTH)};
    draw_figure(&camera, &job->figure, job->positions, renderer->stroke_memory,
                (Pen){paint_edge, &edge});
    draw_figure(&camera, &job->figure, job->positions, renderer->stroke_memory,
                (Pen){paint_stroke, &canvas});
}

typedef struct MeshLights {
    const Renderer *renderer;
    const RenderJob *job;
    lope_vec3 fill_light;  // toward a light beside the camera, so that no side is left flat
    lope_vec3 eye;         // toward the camera
    lope_vec3 half_vector; // the half vector, for the Blinn-Phong highlight
} MeshLights;

// Ambient and sky light, Lambert terms for the sun and the fill light, and a highlight.
static float light_on(const MeshLights *lights, lope_vec3 normal) {
    float specular = fast_clamp(lopei_dot(normal, lights->half_vector), 0, 1);
    for (int i = 0; i < 4; i++)
        specular *= specular;
    float light = 0.42f + 0.1f * normal.y + 0.22f * fast_max(lopei_dot(normal, SUN), 0) +
                  0.46f * fast_max(lopei_dot(normal, lights->fill_light), 0);
    // The rim darkens, so that a white figure stands out from the sky.
    float rim = 1 - fast_clamp(lopei_dot(normal, lights->eye), 0, 1);
    return fast_clamp(light * (1 - 0.42f * rim * rim) + 0.12f * specular, 0.1f, 1.9f);
}

static void light_corners(const void *user, const lope_triangle *triangle, bool back,
                          float light[3]) {
    const MeshLights *lights = user;
    const uint32_t *corners = triangle->corners;
    const lope_vec3 *positions = lights->job->positions;
    lope_vec3 normal = lopei_cross(lopei_sub(positions[corners[1]], positions[corners[0]]),
                                   lopei_sub(positions[corners[2]], positions[corners[0]]));
    normal = lopei_scale(normal, (back ? -1 : 1) / sqrtf(lopei_dot(normal, normal) + 1e-36f));
    float flat = light_on(lights, normal);
    for (int i = 0; i < 3; i++) {
        float cosine = lopei_dot(normal, lights->renderer->normals[corners[i]]);
        float smooth =
            fast_clamp((cosine - CREASE_COSINE) * (1 / (SMOOTH_COSINE - CREASE_COSINE)), 0, 1);
        light[i] = flat + (lights->renderer->light[corners[i]] - flat) * smooth;
    }
}

// A surface knows its hard edges, so there are no creases to guess.
static void light_surface(const void *user, const lope_triangle *triangle, bool back,
                          float light[3]) {
    const MeshLights *lights = user;
    const lope_vec3 *normals = lights->job->textured->normals;
    for (int i = 0; i < 3; i++)
        light[i] = light_on(lights, lopei_scale(normals[triangle->corners[i]], back ? -1 : 1));
}

static MeshLights lights_for(const Renderer *renderer, const RenderJob *job, const View *view) {
    MeshLights lights = {renderer, job, .eye = lopei_scale(view->forward, -1)};
    lights.fill_light =
        lopei_add(lopei_add(lopei_scale(view->forward, -0.75f), lopei_scale(view->right, -0.5f)),
                  lopei_scale(view->up, 0.433f));
    lights.half_vector = lopei_normalise(lopei_add(lights.fill_light, lights.eye));
    return lights;
}

static void draw_flat(const Layer *layer, const MeshLights *lights) {
    const Renderer *renderer = lights->renderer;
    const lope_figure *figure = &lights->job->figure;
    lope_compute_normals(figure, lights->job->positions, renderer->normals);
    for (int i = 0; i < figure->vertex_count; i++)
        renderer->light[i] = light_on(lights, renderer->normals[i]);
    layer_figure(layer, figure, renderer->projected, &(Lighting){light_corners, lights});
}

static void draw_textured(const Layer *layer, int size, const MeshLights *lights) {
    const TexturedMesh *mesh = lights->job->textured;
    const ScreenVertex *projected = lights->renderer->projected;
    lope_surface_normals(mesh->surface, lights->job->positions, mesh->normals);
    for (int i = 0; i < mesh->surface->vertex_count; i++)
        mesh->projected[i] = projected[mesh->surface->vertices[i].source];
    layer_solid_texels(layer, size, mesh, &(Lighting){light_surface, lights});
    lope_figure rest = lights->job->figure;
    rest.triangle_count = 0;
    layer_figure(layer, &rest, projected, NULL);
}

PixelRect project_figure(const Canvas *canvas, const RenderJob *job, const View *view,
                         ScreenVertex *projected) {
    float left = INFINITY, right = -INFINITY, top = INFINITY, bottom = -INFINITY, widest = 0;
    for (int i = 0; i < job->figure.line_count; i++)
        widest = fast_max(job->figure.lines[i].width, widest);
    for (int i = 0; i < job->figure.vertex_count; i++) {
        ScreenVertex vertex = project_vertex(view, canvas, job->positions[i]);
        projected[i] = vertex;
        float radius = (widest / 2 + OUTLINE_WIDTH * job->height) * vertex.scale + 1;
        left = fast_min(vertex.x - radius, left);
        right = fast_max(vertex.x + radius, right);
        top = fast_min(vertex.y - radius, top);
        bottom = fast_max(vertex.y + radius, bottom);
    }
    return canvas_rect(canvas, left, top, right, bottom);
}

static void draw_mesh(const Renderer *renderer, const Canvas *canvas, const RenderJob *job,
                      const View *view) {
    PixelRect rect = project_figure(canvas, job, view, renderer->projected);
    int size = renderer->supersampling,
        width = (rect.right - rect.left + LANES - 1) / LANES * LANES;
    if (width <= 0 || rect.bottom <= rect.top)
        return;
    int rows = renderer->samples / width;
    while (size > 1 && (rect.bottom - rect.top) * size * size > rows)
        size--;
    rect.bottom = rect.bottom - rect.top > rows ? rect.top + rows : rect.bottom;
    Layer layer = {{renderer->layer.canvas.pixels, width * size, (rect.bottom - rect.top) * size},
                   renderer->layer.inverse_depth};

    for (int i = 0; i < job->figure.vertex_count; i++) {
        ScreenVertex *vertex = &renderer->projected[i];
        *vertex = (ScreenVertex){.x = (vertex->x - rect.left) * size,
                                 .y = (vertex->y - rect.top) * size,
                                 .inverse_depth = vertex->inverse_depth,
                                 .scale = vertex->scale * size};
    }
    MeshLights lights = lights_for(renderer, job, view);
    bool is_textured = DRAWS_TEXTURES && job->textured;
    layer_clear(&layer);
    if (is_textured)
        draw_textured(&layer, size, &lights);
    else
        draw_flat(&layer, &lights);
    if (renderer->outline)
        layer_outline(&layer, size, canvas, rect, edge_pixels(job, view, OUTLINE_WIDTH),
                      OUTLINE_COLOUR);
    if (is_textured)
        layer_blended_texels(&layer, size, job->textured, &(Lighting){light_surface, &lights},
                             canvas, rect);
    layer_resolve(&layer, size, canvas, rect);
}

void render_backdrop(const Renderer *renderer, const Canvas *canvas, const RenderJob *job) {
    View view = canvas_view(job, canvas);
    shadow_cast(renderer->shadow, job->floor.origin.y + job->underfoot.y, job->height, &job->figure,
                job->positions, renderer->projected);
    floor_paint(canvas, &view, &job->floor, renderer->shadow);
}

void render_figure(const Renderer *renderer, const Canvas *canvas, const RenderJob *job) {
    View view = canvas_view(job, canvas);
    if (job->figure.triangle_count > 0)
        draw_mesh(renderer, canvas, job, &view);
    else
        draw_strokes(renderer, *canvas, job, &view);
}

void render(const Renderer *renderer, const Canvas *canvas, const RenderJob *job) {
    render_backdrop(renderer, canvas, job);
    render_figure(renderer, canvas, job);
}
