// One whole picture: a posed figure on the floor, seen through a camera.
#ifndef LOPE_RASTER_SHOT_H
#define LOPE_RASTER_SHOT_H

#include "raster/floor.h"

// The colours of labels.
#define INK_COLOUR 0x2B303Au
#define FAINT_INK_COLOUR 0x857E70u
#define ACCENT_COLOUR 0xE4572Eu

typedef struct Shot {
    lope_figure figure;
    const lope_vec3 *positions; // one a vertex, in world space
    float height;               // the character's, in metres
    Camera camera;
    Floor floor;
} Shot;

// Working memory for drawing shots of one figure.
typedef struct Studio {
    Shadow *shadow;
    Dot *dots;
    lope_vec3 *normals;
    float *light;
    void *stroke_memory;
    Layer layer;
    int samples; // pixels in the layer
    int finest;  // the most samples across a pixel: 3, which may be lowered for speed
} Studio;

// A mesh gets as many samples a pixel as fit into `samples` over the box that it covers. With
// fewer than the canvas has pixels, one that fills the canvas loses its last rows.
size_t studio_size(const lope_figure *figure, int samples);
// `memory` is aligned as for a float.
Studio studio_in(void *memory, const lope_figure *figure, int samples);

// A floor at this level, with marks and a reach that suit a character of this size.
Floor floor_for(float size, float level);
// Sets the camera, and centres the floor's marks under its target.
void shot_aim(Shot *shot, Orbit orbit);

// Paints the whole canvas. A figure of lines and quads is drawn with Scratch's pen strokes; one
// with triangles is shaded, and depth-buffered.
void shot_draw(const Studio *studio, const Canvas *canvas, const Shot *shot);
// The pixels that a camera's field of view spans: the canvas's height, unless it is narrow.
float shot_span(const Canvas *canvas);
// The shot's camera, with its focal length in the canvas's pixels.
View shot_view(const Shot *shot, const Canvas *canvas);
// Where a point falls on the canvas. Its nearness is 0 if it is behind the near plane.
Dot view_dot(const View *view, const Canvas *canvas, lope_vec3 point);

#endif
