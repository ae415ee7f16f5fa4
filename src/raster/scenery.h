// The course in a picture: behind the figure, and then over whatever of it is hidden.
#ifndef LOPE_RASTER_SCENERY_H
#define LOPE_RASTER_SCENERY_H

#include "raster/course.h"
#include "raster/render.h"

enum { DEPTH_MAP_SIZE = 256 };

// How near a figure is, coarsely, over the part of a canvas that it covers.
typedef struct DepthMap {
    float inverse_depth[DEPTH_MAP_SIZE * DEPTH_MAP_SIZE]; // as in a Layer
    PixelRect rect;
    float texels_a_pixel;
} DepthMap;

// Paints the course over the backdrop, with the figure's shadow on it.
void scenery_paint(const Course *course, const Canvas *canvas, const RenderJob *job,
                   const Shadow *shadow);
// Once the figure is drawn, paints again whatever of the course is in front of it. `map` and
// `projected` (one a vertex) are working memory.
void scenery_hide_figure(const Course *course, const Canvas *canvas, const RenderJob *job,
                         const Shadow *shadow, DepthMap *map, ScreenVertex *projected);

#endif
