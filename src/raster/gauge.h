// The overlay on a viewer's picture: speed and blend, or the clip and its progress.
#ifndef LOPE_RASTER_GAUGE_H
#define LOPE_RASTER_GAUGE_H

#include "raster/viewer.h"

// Sizes follow the canvas's. This is one pixel of a canvas 360 high, in pixels of this one.
float gauge_unit(const Canvas *canvas);
// A clip's name at the top left, and along the bottom how much of it has played, from 0 to 1.
void gauge_clip(const Canvas *canvas, const char *name, float played);
// With a gait, the speed and a scale from idle to the fastest cycle. Otherwise as gauge_clip.
void gauge_viewer(const Canvas *canvas, const Viewer *viewer);

#endif
