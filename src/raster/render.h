// One whole picture: a posed figure on the floor, seen through a camera.
#ifndef LOPE_RASTER_RENDER_H
#define LOPE_RASTER_RENDER_H

#include "raster/floor.h"
#include "raster/textured.h"

// The colours of labels.
#define INK_COLOUR 0x2B303Au
#define FAINT_INK_COLOUR 0x857E70u
#define ACCENT_COLOUR 0xE4572Eu

// What one picture shows.
typedef struct RenderJob {
    lope_figure figure;
    const TexturedMesh *textured; // drawn in place of its triangles; or NULL
    const lope_vec3 *positions;   // one a vertex, in world space
    float height;                 // the character's, in metres
    Camera camera;
    Floor floor;
    lope_vec3 underfoot; // where it stands on the course; y is 0 on the floor
} RenderJob;

// Working memory for rendering one figure.
typedef struct Renderer {
    Shadow *shadow;
    ScreenVertex *projected;
    lope_vec3 *normals;
    float *light;
    void *stroke_memory;
    Layer layer;
    int samples;       // pixels in the layer
    int supersampling; // the most samples across a pixel: 3, which may be lowered for speed
    bool outline;      // a dark line goes round the figure
} Renderer;

// A mesh gets as many samples a pixel as fit into `samples` over its screen bounds. With
// fewer than the canvas has pixels, one that fills the canvas loses its last rows.
size_t renderer_size(const lope_figure *figure, int samples);
// `memory` is aligned as for a float.
Renderer renderer_init(void *memory, const lope_figure *figure, int samples);

// A floor at this level, with a grid spacing and radius that suit a character of this size.
Floor floor_for(float size, float level);
// The height of the lowest point of a posed figure, counting the width of its lines.
float lowest_point(const lope_figure *figure, const lope_vec3 *positions);
// Sets the camera, and centres the floor's grid under its target.
void aim_camera(RenderJob *job, Orbit orbit);

// Paints the whole canvas. A figure of lines and quads is drawn with Scratch's pen strokes; one
// with triangles is shaded, and depth-buffered. Without an outline, pale strokes still get a thin
// edge of their own shade, to show against the sky.
void render(const Renderer *renderer, const Canvas *canvas, const RenderJob *job);
// Its two halves, for painting something between them.
void render_backdrop(const Renderer *renderer, const Canvas *canvas, const RenderJob *job);
void render_figure(const Renderer *renderer, const Canvas *canvas, const RenderJob *job);
// The pixels that a camera's field of view spans: the canvas's height, unless it is narrow.
float field_of_view_pixels(const Canvas *canvas);
// The job's camera, with its focal length in the canvas's pixels.
View canvas_view(const RenderJob *job, const Canvas *canvas);
// Where a point falls on the canvas. Its inverse depth is 0 if it is behind the near plane.
ScreenVertex project_vertex(const View *view, const Canvas *canvas, lope_vec3 point);
// Projects every vertex, and returns the pixels that the figure may cover with its outline.
PixelRect project_figure(const Canvas *canvas, const RenderJob *job, const View *view,
                         ScreenVertex *projected);

#endif
