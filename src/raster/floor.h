// The backdrop: a floor with a grid that fades into the sky, with a character's shadow on it.
#ifndef LOPE_RASTER_FLOOR_H
#define LOPE_RASTER_FLOOR_H

#include "draw/camera.h"
#include "raster/layer.h"

#define SKY_COLOUR 0xFAF8F3u
#define SHADOW_COLOUR 0x5C5666u
// Toward the sun: high, and in front of a character that faces +Z. It has unit length.
#define SUN ((lope_vec3){-0.28f, 0.86f, 0.4266f})

typedef struct Floor {
    lope_vec3 origin; // two grid lines cross here, and its height is the floor's
    float spacing;    // metres between grid lines
    lope_vec3 centre; // the grid is strongest here
    float radius;     // metres from the centre at which it has faded out
} Floor;

enum { SHADOW_SIZE = 160 };

// A shadow texture, which covers a level square.
typedef struct Shadow {
    float darkness[SHADOW_SIZE * SHADOW_SIZE]; // from 0 to 1, in rows along X
    float x, level, z;                         // metres: the square's minimum corner
    float texels_a_metre;
} Shadow;

// `level` is the height of the ground under the figure. `height` is the character's, and sets how
// soft the shadow is. `projected` is working memory, one a vertex.
void shadow_cast(Shadow *shadow, float level, float height, const lope_figure *figure,
                 const lope_vec3 *positions, ScreenVertex *projected);
// How dark the shadow is at any point in space, from 0 to 1.
float shadow_at(const Shadow *shadow, lope_vec3 point);
// Paints the whole canvas. The view's focal length is in its pixels.
void floor_paint(const Canvas *canvas, const View *view, const Floor *floor, const Shadow *shadow);

#endif
